use std::hash::Hash;
use std::ops::{ControlFlow, RangeInclusive};

use gridcomb::{
    Board, Burden, ConnectedSets, Connectivity, CountError, Engine, Graph, Grid, Neighborhood,
    Partition, Partitions, Space, strategy,
};
use itertools::Itertools;
use proptest::prelude::*;

use crate::common::uniformity::looks_uniform;
use crate::common::{assert_overrides_agree, cases, check_enough_cases, graphs};

const ENGINES: [Engine; 2] = [Engine::Listing, Engine::Frontier];

#[derive(Clone, Debug)]
struct Rules {
    parts: Option<usize>,
    sizes: RangeInclusive<usize>,
    /// By index, over and over.
    weights: Vec<u32>,
    sums: RangeInclusive<u64>,
}

impl Rules {
    fn weight<S: Space>(&self, space: &S, cell: S::Cell) -> u32 {
        self.weights[space.index_of(cell).unwrap() % self.weights.len()]
    }

    fn query<'s, S: Space>(&self, space: &'s S) -> Partitions<'s, S> {
        let query = Partitions::on(space)
            .part_sizes(self.sizes.clone())
            .part_weights(|cell| self.weight(space, cell), self.sums.clone());
        self.parts.into_iter().fold(query, Partitions::parts)
    }

    fn accepts<S: Space>(&self, space: &S, parts: &[Vec<S::Cell>]) -> bool {
        let sum =
            |part: &[S::Cell]| part.iter().map(|&cell| u64::from(self.weight(space, cell))).sum();
        let mut check = Connectivity::on(space);
        self.parts.is_none_or(|count| count == parts.len())
            && parts.iter().all(|part| {
                self.sizes.contains(&part.len())
                    && self.sums.contains(&sum(part))
                    && check.is_connected(part)
            })
    }
}

fn rules() -> impl Strategy<Value = Rules> {
    let sizes = prop_oneof![
        3 => Just(0..=usize::MAX),
        1 => (0..4_usize).prop_map(|least| least..=usize::MAX),
        3 => (0..4_usize, 1..7_usize).prop_map(|(least, most)| least..=most),
    ];
    let sums = prop_oneof![
        3 => Just(0..=u64::MAX),
        1 => (0..6_u64).prop_map(|least| least..=u64::MAX),
        3 => (0..6_u64, 0..14_u64).prop_map(|(least, most)| least..=most),
    ];
    // The larger unit fills the words of a state.
    let unit = prop_oneof![Just(1), Just(u32::MAX / 4)];
    (proptest::option::of(0..7_usize), sizes, proptest::collection::vec(0..5_u32, 1..9), sums, unit)
        .prop_map(|(parts, sizes, weights, sums, unit)| Rules {
            parts,
            sizes,
            weights: weights.iter().map(|weight| weight * unit).collect(),
            sums: sums.start() * u64::from(unit)..=sums.end().saturating_mul(unit.into()),
        })
}

/// Every way to share out the cells, connected or not, in the promised order of cells and parts.
fn set_partitions<T: Copy>(cells: impl Iterator<Item = T>) -> Vec<Vec<Vec<T>>> {
    cells.fold(vec![Vec::new()], |ways, cell| {
        let with_cell = |(mut parts, own): (Vec<Vec<T>>, usize)| {
            parts.resize(parts.len().max(own + 1), Vec::new());
            parts[own].push(cell);
            parts
        };
        ways.iter()
            .flat_map(|parts| (0..=parts.len()).map(|own| (parts.clone(), own)))
            .map(with_cell)
            .collect()
    })
}

fn parts_of<T: Copy>(partition: &Partition<T>) -> Vec<Vec<T>> {
    partition.parts().map(<[T]>::to_vec).collect()
}

fn check_against_brute_force<S: Space<Cell: Ord>>(space: &S, rules: &Rules) {
    let all = set_partitions(space.cells()).into_iter();
    let expected = all.filter(|parts| rules.accepts(space, parts)).sorted().collect_vec();
    let query = rules.query(space);
    assert_eq!(query.iter().map(|item| parts_of(&item)).sorted().collect_vec(), expected);
    assert_eq!(query.total(), Ok(expected.len() as u128));
    for engine in ENGINES {
        assert_eq!(query.clone().with_engine(engine).total(), query.total(), "{engine:?}");
    }
}

fn check_samples<S: Space<Cell: Hash>>(space: &S, rules: &Rules, seed: u64) {
    for query in ENGINES.map(|engine| rules.query(space).with_engine(engine)) {
        let samples = query.samples(seed).unwrap();
        assert_eq!(samples.clone().next().is_some(), query.iter().next().is_some());
        assert!(looks_uniform(query.iter(), samples));
    }
}

proptest! {
    #![proptest_config(cases(400))]

    #[test]
    fn they_equal_brute_force_on_boards(board in prop_oneof![strategy::boards(0..=2, 0..=4), strategy::boards(3, 2)], rules in rules()) {
        check_against_brute_force(&board, &rules);
    }

    #[test]
    fn they_equal_brute_force_on_graphs(graph in graphs(8), rules in rules()) {
        check_against_brute_force(&graph, &rules);
    }
}

proptest! {
    #![proptest_config(cases(120))]

    #[test]
    fn two_parts_are_a_set_and_its_connected_rest(board in strategy::boards(1..=4, 1..=5), least in 0..6_usize) {
        let sizes = least..=board.cell_count().saturating_sub(least);
        let sets = ConnectedSets::on(&board).rest_connected().sizes(sizes).total().unwrap();
        prop_assert_eq!(Partitions::on(&board).parts(2).part_sizes(least..).total(), Ok(sets / 2));
    }

    #[test]
    fn samples_are_uniform(board in strategy::boards(0..=2, 0..=3), graph in graphs(6), rules in rules(), seed: u64) {
        check_samples(&board, &rules, seed);
        check_samples(&graph, &rules, seed);
    }
}

#[test]
fn the_engines_agree_past_brute_force() {
    check_enough_cases(
        cases(120),
        85,
        &(strategy::boards(3..=4, 3..=4), rules()),
        |(board, rules)| {
            let query = rules.query(&board).work_limit(20_000_000);
            let [listed, by_frontier] =
                ENGINES.map(|engine| query.clone().with_engine(engine).total());
            if matches!(listed, Err(CountError::WorkLimit { .. })) {
                return false;
            }
            assert_eq!(listed.unwrap(), by_frontier.unwrap());
            true
        },
    );
}

fn equal_parts(board: &Board, parts: usize) -> Partitions<'_, Board> {
    let size = board.cell_count() / parts;
    Partitions::on(board).parts(parts).part_sizes(size..=size)
}

#[test]
fn published_counts() {
    let squares = (1..=6).map(|side| Board::new(side, side)).collect_vec();
    let jigsaws = squares.iter().map(|board| equal_parts(board, board.rows()).total().unwrap());
    assert_eq!(jigsaws.collect_vec(), [1, 2, 10, 117, 4006, 451_206], "A172477");
    let all = squares.iter().map(|board| Partitions::on(board).total().unwrap());
    assert_eq!(
        all.collect_vec(),
        [1, 12, 1434, 1_691_690, 19_719_299_768, 2_271_230_282_824_746],
        "A145835"
    );
    let totals =
        [2, 3, 4, 6, 9, 12, 18].map(|parts| equal_parts(&squares[5], parts).total().unwrap());
    assert_eq!(totals, [80_518, 264_500, 442_791, 451_206, 178_939, 80_092, 6728], "A348453");
    assert_eq!(equal_parts(&squares[4], 5).iter().unique().count(), 4006);
}

#[test]
fn a_wide_frontier_has_room_for_all_its_labels() {
    // On K(n), every way to pair up the vertices counts.
    let pairs = Graph::new(18, (0..18).array_combinations().map(<[_; 2]>::into)).unwrap();
    let query = Partitions::on(&pairs).part_sizes(2..=2).with_engine(Engine::Frontier);
    assert_eq!(query.total(), Ok((1..18).step_by(2).product()));
}

#[test]
fn listing_finds_its_way_on_large_boards() {
    for (side, size) in [(30, 450), (30, 180), (30, 9), (60, 5), (60, 400), (100, 1000), (200, 2)] {
        let board = Board::new(side, side);
        let found = Partitions::on(&board).part_sizes(size..=size).iter().take(5).collect_vec();
        let mut check = Connectivity::on(&board);
        assert!(found.len() == 5 && found.iter().all_unique(), "{side}, {size}");
        assert!(
            found
                .iter()
                .flat_map(Partition::parts)
                .all(|part| part.len() == size && check.is_connected(part))
        );
    }
}

#[track_caller]
fn check_first_plan(board: &Board, parts: Option<usize>, sizes: RangeInclusive<usize>) {
    let rules = Rules { parts, sizes, weights: vec![1], sums: 0..=u64::MAX };
    let plan = parts_of(&rules.query(board).iter().next().unwrap());
    assert!(rules.accepts(board, &plan) && plan.concat().into_iter().sorted().eq(board.cells()));
}

#[test]
fn a_looser_query_has_a_first_plan_too() {
    check_first_plan(&Board::new(40, 40), Some(8), 199..=201);
    check_first_plan(&Board::new(20, 20), Some(8), 48..=52);
    check_first_plan(&Board::new(39, 43), Some(365), 2..=7);
    // The first attempt meets a deep dead end here, so it takes a restart.
    let kings = Board::new(45, 39).with_neighborhood(Neighborhood::Eight).unwrap();
    check_first_plan(&kings, Some(67), 24..=29);
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn an_open_board_has_a_first_plan(
        (rows, cols) in (2..=40_usize, 2..=40_usize),
        neighborhood in proptest::sample::select(vec![Neighborhood::Four, Neighborhood::Eight, Neighborhood::Hex]),
        parts in prop_oneof![1..=12_usize, 1..=400_usize],
        slack in prop_oneof![0..3_usize, 0..50_usize],
        is_counted: bool,
    ) {
        let board = Board::new(rows, cols).with_neighborhood(neighborhood).unwrap();
        let cells = rows * cols;
        let parts = parts.min(cells);
        let sizes = (cells / parts).saturating_sub(slack)..=cells.div_ceil(parts) + slack;
        check_first_plan(&board, is_counted.then_some(parts), sizes);
    }
}

#[test]
fn later_plans_come_as_readily_as_the_first() {
    for neighborhood in [Neighborhood::Four, Neighborhood::Eight, Neighborhood::Hex] {
        for (side, parts, sizes, sums) in [
            (16, None, 36..=37, 0..=u64::MAX),
            (20, None, 48..=52, 0..=u64::MAX),
            (30, Some(12), 74..=76, 0..=u64::MAX),
            (24, Some(8), 0..=usize::MAX, 210..=222),
        ] {
            let board = Board::new(side, side).with_neighborhood(neighborhood.clone()).unwrap();
            let rules = Rules { parts, sizes, weights: vec![1, 5, 2, 4, 3], sums };
            let plans = rules.query(&board).iter().take(100).collect_vec();
            assert_eq!(plans.iter().unique().count(), 100);
            assert!(plans.iter().all(|plan| rules.accepts(&board, &parts_of(plan))));
        }
    }
}

#[test]
fn restarts_neither_repeat_nor_lose_a_partition() {
    let inputs = (strategy::boards(3..=4, 3..=5), rules(), any::<bool>());
    check_enough_cases(cases(120), 10, &inputs, |(board, rules, is_even)| {
        // Only parts of a fixed number aim at their mean.
        let query = rules.query(&board);
        let query = if is_even { query.parts(3).part_sizes(3..=7) } else { query };
        let Ok(total @ 30..3000) = query.total() else { return false };
        let listed = query.iter().force_patience(1).collect_vec();
        assert!(listed.len() as u128 == total && listed.iter().all_unique());
        !query.iter().eq(listed)
    });
}

#[test]
fn listing_gives_up_where_there_is_nothing_to_find() {
    let without = |closed: [(usize, usize); 2]| {
        Board::from_fn(10, 10, |pos| !closed.contains(&(pos.row, pos.col))).unwrap()
    };
    let dominoes = |board: &Board| Partitions::on(board).part_sizes(2..=2).iter().next().is_some();
    assert!(!dominoes(&without([(0, 0), (9, 9)])) && dominoes(&without([(0, 0), (9, 8)])));

    let room = "........................................\n".repeat(40);
    let map: Grid<char> =
        format!("{room}{0}####\n{0}#...\n{0}##.#", "#".repeat(36)).parse().unwrap();
    assert!(!dominoes(&Board::from_grid(&map, |&c| c == '.')));
}

#[test]
fn wide_spaces_are_listed_where_that_is_quick() {
    let board = Board::new(40, 40);
    let totals = [0, 1, 1599, 1600, 1601].map(|parts| Partitions::on(&board).parts(parts).total());
    assert_eq!(totals, [0, 1, 2 * 39 * 40, 1, 0].map(Ok));
    assert_eq!(Partitions::on(&board).part_sizes(7..=7).total(), Ok(0));
    let samples = Partitions::on(&board).parts(1599).samples(1).unwrap().take(20);
    assert!(
        samples
            .map(|sample| sample.parts().position(|part| part.len() == 2).unwrap())
            .unique()
            .count()
            > 15
    );
}

#[test]
fn samples_by_listing_reach_every_part_of_a_deep_search() {
    let path = Board::new(1, 20_000);
    let weight = |pos: gridcomb::Pos| u32::from(pos.col == 0 || pos.col == 600);
    let query = Partitions::on(&path).part_weights(weight, 1..=1).with_engine(Engine::Listing);
    let firsts =
        query.samples(3).unwrap().take(30).map(|sample| sample.parts().next().unwrap().len());
    assert_eq!(firsts.map(|len| (len - 1) / 200).unique().sorted().collect_vec(), [0, 1, 2]);
}

#[test]
fn a_refusal_comes_early_and_names_its_cause() {
    let refusal = |query: Partitions<'_, Board>| {
        let (sender, receiver) = std::sync::mpsc::channel();
        let error = query
            .on_progress(move |_| {
                sender.send(()).map_or(ControlFlow::Break(()), ControlFlow::Continue)
            })
            .total();
        assert!(receiver.iter().count() < 2500);
        error.unwrap_err()
    };
    let burden = |query| match refusal(query) {
        CountError::MemoryLimit { burden, .. } => burden,
        other => panic!("{other}"),
    };
    let (board, wide) = (Board::new(10, 10), Board::new(14, 14));
    let people = |pos: gridcomb::Pos| u32::try_from(pos.row * 7 + pos.col * pos.col).unwrap();
    assert_eq!(burden(equal_parts(&board, 10)), Some(Burden::Sizes));
    assert_eq!(
        burden(Partitions::on(&board).part_weights(people, 1000..1400)),
        Some(Burden::PartWeights)
    );
    assert!(matches!(burden(Partitions::on(&wide)), Some(Burden::Width { cells: 14, .. })));
    let too_wide = refusal(Partitions::on(&Board::new(30, 30)));
    assert!(too_wide.to_string().contains("wider than 25 cells"), "{too_wide}");
    // The estimate must not stop just past the limit, as if a little more would do.
    for limit in [1000, 10_u64.pow(14)] {
        let refusal = refusal(Partitions::on(&Board::new(30, 30)).work_limit(limit));
        let seems_near =
            matches!(refusal, CountError::WorkLimit { needed, .. } if needed < 10_u128.pow(16));
        assert!(!seems_near && refusal.to_string().contains("25 cells"), "{refusal}");
    }
    assert!(matches!(
        refusal(Partitions::on(&board).work_limit(1000)),
        CountError::WorkLimit { .. }
    ));
}

#[test]
fn long_counts_overflow_or_grow() {
    let path = Board::new(1, 200);
    assert_eq!(Partitions::on(&path).total(), Err(CountError::Overflow));
    let sizes =
        Partitions::on(&path).samples(0).unwrap().take(200).map(|sample| sample.parts().len());
    assert!((98..=103).contains(&(sizes.sum::<usize>() / 200)));
    assert_eq!(Partitions::on(&path).total_big(), Ok(gridcomb::BigUint::from(1_u8) << 199));
}

#[test]
fn its_iterators_keep_to_next() {
    let board = Board::new(3, 3);
    assert_overrides_agree(|| Partitions::on(&board).parts(2).iter());
    let singles = Partitions::on(&board).parts(9).iter().next().unwrap();
    assert_overrides_agree(|| singles.parts());
    assert!(singles.parts().rev().flatten().copied().eq(board.cells().rev()));
}

#[cfg(feature = "rayon")]
#[test]
fn threads_change_nothing() {
    let board = Board::new(6, 6);
    let draw = |query: Partitions<'_, Board>| query.samples(5).unwrap().take(20).collect_vec();
    let query = equal_parts(&board, 6);
    assert_eq!(crate::common::on_threads(3, || draw(query.clone().parallel())), draw(query));
}

#[cfg(feature = "rayon")]
#[test]
fn listing_counts_on_several_threads() {
    let board = Board::new(6, 6);
    let (sender, receiver) = std::sync::mpsc::channel();
    let query = equal_parts(&board, 12).with_engine(Engine::Listing).parallel();
    let query = query.on_progress(move |_| {
        sender.send(rayon::current_thread_index()).unwrap();
        ControlFlow::Continue(())
    });
    // The caller is outside the pool, so only work that is handed to the pool has an index.
    assert_eq!(query.total(), Ok(80_092));
    assert!(rayon::current_num_threads() == 1 || receiver.try_iter().any(|index| index.is_some()));

    let inputs = (strategy::boards(4, 4..=5), rules());
    check_enough_cases(cases(60), 20, &inputs, |(board, rules)| {
        let query = rules.query(&board).work_limit(20_000_000);
        let listing = query.clone().with_engine(Engine::Listing).parallel();
        let Ok(listed) = crate::common::on_threads(3, || listing.total()) else { return false };
        assert_eq!(query.total(), Ok(listed));
        true
    });
}

#[test]
fn partitions_are_ordered_as_their_lists_of_parts() {
    let all = Partitions::on(&Board::new(2, 2)).iter().collect_vec();
    for (left, right) in all.iter().cartesian_product(&all) {
        let by_parts = Vec::from_iter(left).cmp(&Vec::from_iter(right));
        assert_eq!((left.cmp(right), left.partial_cmp(right)), (by_parts, Some(by_parts)));
    }
}
