use gridcomb::{
    Board, Combinations, ConnectedSets, Connectivity, CountError, Engine, Grid, Space, strategy,
};
use itertools::Itertools;
use proptest::prelude::*;

use crate::common::{any_board, assert_overrides_agree, cases, graphs};
use crate::conditions::{Conditions, with_conditions};

fn sorted<S: Space<Cell: Ord>>(query: &ConnectedSets<'_, S>) -> Vec<Vec<S::Cell>> {
    query.iter().map(Vec::from).sorted().collect()
}

fn check_listing<S: Space<Cell: Ord>>((space, conditions): &(S, Conditions<S::Cell>)) {
    let mut check = Connectivity::on(space);
    let largest = space.cell_count().min(*conditions.sizes.end());
    let mut expected = Vec::new();
    for size in *conditions.sizes.start()..=largest {
        Combinations::new(space.cells(), size).iter().for_each_ref(|set| {
            expected.extend(conditions.accept(space, &mut check, set).then(|| set.to_vec()));
        });
    }
    expected.sort();
    let by_size = (0..=largest)
        .map(|size| expected.iter().filter(|set| set.len() == size).count() as u128)
        .collect_vec();

    let query = conditions.query(space);
    assert_eq!(sorted(&query), expected);
    let mut borrowed = Vec::new();
    query.iter().for_each_ref(|set| borrowed.push(set.iter().copied().sorted().collect_vec()));
    assert!(borrowed.into_iter().eq(query.iter().map(Vec::from)));
    assert_eq!(query.total(), Ok(expected.len() as u128));
    assert_eq!(query.clone().with_engine(Engine::Listing).totals_by_size().as_ref(), Ok(&by_size));
    assert_overrides_agree(|| query.iter());

    let halves = [query.shard(0, 2).unwrap(), query.shard(1, 2).unwrap()];
    let shards = (0..3)
        .map(|index| halves[0].shard(index, 3).unwrap())
        .chain([halves[1].clone()])
        .collect_vec();
    assert_eq!(shards.iter().flat_map(sorted).sorted().collect_vec(), expected);
    assert!(shards.iter().all(|shard| shard.total() == Ok(sorted(shard).len() as u128)));
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn small_boards_equal_filtered_combinations(case in with_conditions(strategy::boards(0..=3, 0..=4), usize::MAX)) {
        check_listing(&case);
    }

    #[test]
    fn graphs_equal_filtered_combinations(case in with_conditions(graphs(11), usize::MAX)) {
        check_listing(&case);
    }
}

proptest! {
    #![proptest_config(cases(64))]

    #[test]
    fn large_boards_equal_filtered_combinations(case in with_conditions(any_board(), 3)) {
        check_listing(&case);
    }
}

#[test]
fn shards_are_about_even() {
    let (square, small, wide) = (Board::new(8, 8), Board::new(5, 5), Board::new(150, 150));
    for query in [
        ConnectedSets::on(&square).size(11),
        ConnectedSets::on(&small),
        ConnectedSets::on(&small).size(12),
        ConnectedSets::on(&small).size(16),
        ConnectedSets::on(&wide).size(5),
    ] {
        let totals =
            (0..8).map(|index| query.shard(index, 8).unwrap().total().unwrap()).collect_vec();
        assert_eq!(Ok(totals.iter().sum()), query.total());
        assert!(totals.iter().max().unwrap() * 4 < totals.iter().min().unwrap() * 5, "{totals:?}");
    }
    assert!(ConnectedSets::on(&small).shard(3, 3).is_err());
}

/// Without its pruning, none of these would end.
#[test]
fn hopeless_branches_are_cut() {
    let (open, strip) = (Board::new(30, 30), Board::new(3, 60));
    let halves =
        Board::from_grid(&Grid::from_fn(20, 21, |pos| pos.col != 10).unwrap(), |&open| open);
    assert_eq!(ConnectedSets::on(&halves).size(201).iter().next(), None);
    assert_eq!(
        ConnectedSets::on(&open).size(40).quota([(0, 0), (29, 29)], 2..).iter().next(),
        None
    );
    assert_eq!(ConnectedSets::on(&open).size(12).quota([(0, 0), (0, 11)], 2..).iter().count(), 1);
    assert_eq!(ConnectedSets::on(&strip).size(179).iter().count(), 180);
    assert_eq!(ConnectedSets::on(&open).size(40).quota([(0, 0)], 2..).iter().next(), None);
    assert_eq!(
        ConnectedSets::on(&open)
            .quota([(9, 9)], 1..)
            .quota(open.neighbors((9, 9)), ..1)
            .iter()
            .count(),
        1
    );
    let (top_row, others): (Vec<_>, Vec<_>) = open.cells().partition(|pos| pos.row == 0);
    assert_eq!(
        ConnectedSets::on(&open).quota(&top_row, 30..).quota(others, ..=1).iter().count(),
        31
    );
    assert_eq!(ConnectedSets::on(&open).size(29).quota(&top_row, 29..).iter().count(), 2);
}

#[test]
fn ranges_of_every_form() {
    use std::ops::Bound::{Excluded, Unbounded};
    let square = Board::new(2, 2);
    let all = || ConnectedSets::on(&square);
    assert_eq!(all().sizes(..3).total(), Ok(8));
    assert_eq!(all().sizes(..0).total(), Ok(0));
    assert_eq!(all().sizes((Excluded(3), Unbounded)).total(), Ok(1));
    assert_eq!(all().sizes((Excluded(usize::MAX), Unbounded)).total(), Ok(0));
    assert_eq!(all().quota([(0, 0)], ..0).total(), Ok(0));
    assert_eq!(all().quota([(0, 0), (0, 0)], 2..).total(), Ok(0));
    assert!(matches!(all().quota([(5, 5)], 1..).total(), Err(CountError::BeyondEdge { .. })));
    let counted_before = all();
    assert_eq!((counted_before.total(), counted_before.size(1).total()), (Ok(13), Ok(4)));
}

#[cfg(feature = "rayon")]
#[test]
fn threads_change_neither_sets_nor_their_order() {
    use rayon::prelude::*;

    use crate::common::on_threads;

    let board = Board::new(12, 12);
    let query = ConnectedSets::on(&board).sizes(7..=8).quota(board.cells().step_by(3), 2..);
    assert!(query.par_shards().len() > 1);
    let on_one = on_threads(1, || query.par_iter().collect::<Vec<_>>());
    assert_eq!(on_threads(3, || (&query).into_par_iter().collect::<Vec<_>>()), on_one);
    assert!(on_one.into_iter().sorted().eq(query.iter().sorted()));
    let third = query.shard(1, 3).unwrap();
    assert_eq!(third.par_iter().count(), third.iter().count());
    let large = query.size(10).with_engine(Engine::Listing);
    assert_eq!(on_threads(3, || large.clone().parallel().totals_by_size()), large.totals_by_size());
    let canceled = large.parallel().on_progress(|_| std::ops::ControlFlow::Break(()));
    assert_eq!(on_threads(3, || canceled.total()), Err(gridcomb::CountError::Canceled));
}

/// The last levels take a faster way, on masks of the cells nearby.
#[test]
fn visits_and_totals_agree_with_plain_steps_for_any_number_of_quotas() {
    for (board, sizes) in
        [(Board::new(3, 4), 2..=10), (Board::new(2, 33), 6..=9), (Board::new(1, 4200), 2..=3)]
    {
        let mut sets =
            ConnectedSets::on(&board).sizes(sizes).with_engine(gridcomb::Engine::Listing);
        for (modulus, wanted) in
            [(2, 1..=4), (3, 0..=2), (4, 0..=2), (5, 0..=1), (7, 0..=1), (1, 0..=9)]
        {
            let (mut steps, mut stepped, mut visited) = (sets.iter(), Vec::new(), Vec::new());
            while let Some(set) = steps.next_ref() {
                stepped.push(set.to_vec());
            }
            sets.iter().for_each_ref(|set| visited.push(set.to_vec()));
            assert!(!stepped.is_empty() && visited == stepped, "{board:?} before {modulus}");
            assert_eq!(sets.total(), Ok(stepped.len() as u128));
            sets =
                sets.quota(board.cells().filter(|pos| (pos.row + pos.col) % modulus == 0), wanted);
        }
    }
}
