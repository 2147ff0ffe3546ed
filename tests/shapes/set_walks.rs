//! `ConnectedSets::walk` against the listing of all sets.

use std::collections::HashSet;
use std::ops::ControlFlow;

use gridcomb::{
    Alternative, Board, Burden, ConnectedSets, Connectivity, CountError, Graph, Pos, Space,
    strategy,
};
use itertools::Itertools;
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;

use crate::common::uniformity::distance_from_law;
use crate::common::{cases, check_enough_cases, graphs};

#[test]
fn in_the_long_run_all_sets_are_equally_likely() {
    let (square, oblong) = (Board::new(3, 3), Board::new(3, 4));
    for (number, query) in [
        ConnectedSets::on(&square),
        ConnectedSets::on(&square).size(1),
        ConnectedSets::on(&oblong).size(5),
        ConnectedSets::on(&oblong).sizes(3..=5).quota([(0, 0), (1, 1), (2, 3)], 1..=1),
        ConnectedSets::on(&oblong).size(6).quota([(0, 0), (2, 3)], 2..),
        ConnectedSets::on(&oblong).rest_connected(),
        ConnectedSets::on(&oblong).sizes(7..).without_holes(oblong.border()),
        ConnectedSets::on(&oblong).sizes(4..=6).without_holes([(0, 0), (2, 3)]),
    ]
    .iter()
    .enumerate()
    {
        let steps = query.walk(5).unwrap().step_by(8).take(120_000);
        let distance = distance_from_law(query.iter().map(|set| (set, 1.0)), steps);
        assert!(distance < 0.045, "query {number} is {distance} from uniform");
    }
}

/// To close the ring, or to open it, takes a check of more than the least budget.
#[test]
fn a_check_that_runs_out_of_budget_favours_no_set() {
    let ring = Graph::new(50, (0..50).map(|vertex| (vertex, (vertex + 1) % 50))).unwrap();
    let walk = ConnectedSets::on(&ring).sizes(49..).walk(2).unwrap();
    let closed = walk.step_by(50).take(30_000).filter(|set| set.len() == 50).count();
    assert!(closed.abs_diff(30_000 / 51) < 90, "{closed}");
}

fn check_items<S: Space<Cell: std::hash::Hash + 'static> + Clone + std::fmt::Debug>(
    spaces: impl Strategy<Value = S>,
) {
    let inputs = spaces.prop_flat_map(|space| {
        let cells = || strategy::subsets(&space, 0..=5);
        let quotas = vec((cells(), 0..3_usize, 0..3_usize), 0..3);
        let conditions = (
            (1..7_usize, 0..6_usize),
            quotas,
            proptest::bool::weighted(0.3),
            option::weighted(0.3, crate::conditions::outsides(&space, 5)),
        );
        (Just(space.clone()), conditions, any::<u64>())
    });
    check_enough_cases(
        cases(500),
        25,
        &inputs,
        |(space, ((least, more), quotas, rest, outside), seed)| {
            let mut query = ConnectedSets::on(&space).sizes(least..=least + more);
            for (cells, least, more) in quotas {
                query = query.quota(cells, least..=least + more);
            }
            query = if rest { query.rest_connected() } else { query };
            query = outside.into_iter().fold(query, ConnectedSets::without_holes);
            let all: HashSet<_> = query.iter().collect();
            for other in ConnectedSets::on(&space).iter().step_by(23).take(10) {
                assert_eq!(query.walk_from(&other, 0).is_ok(), all.contains(&other));
            }
            // With no memory to spare there is no exact sample, and the local search must do.
            if seed % 2 == 1 {
                query = query.memory_limit(0).work_limit(50_000);
                while let Err(CountError::MemoryLimit { needed, .. }) = query.walk(seed) {
                    query = query.memory_limit(needed.try_into().unwrap());
                }
                if let Err(CountError::CannotWalk { .. }) = query.walk(seed) {
                    return false;
                }
            }
            let Ok(walk) =
                query.work_limit(if all.is_empty() { 50_000 } else { 100_000_000 }).walk(seed)
            else {
                assert!(all.is_empty(), "it found none of {}", all.len());
                return false;
            };
            assert_eq!(walk.size_hint(), (usize::MAX, None));
            let items = walk.clone().take(200).collect_vec();
            assert!(items.iter().all(|set| all.contains(set)));
            assert!(
                items.iter().tuple_windows().all(|(a, b)| b
                    .iter()
                    .filter(|cell| !a.contains(cell))
                    .count()
                    <= 1)
            );
            assert!(walk.step_by(9).take(20).eq(items.iter().step_by(9).take(20).cloned()));
            true
        },
    );
}

#[test]
fn it_finds_a_start_and_every_item_meets_the_conditions() {
    check_items(strategy::boards(2..=3, 2..=4));
    check_items(graphs(11));
}

#[test]
fn it_walks_at_real_sizes() {
    for (side, size) in [(60, 1200), (256, 29_491)] {
        let board = Board::new(side, side);
        let doors = [Pos::new(side / 2, 0), Pos::new(side / 3, side - 1)];
        let mut walk = ConnectedSets::on(&board)
            .size(size)
            .quota(doors, 2..)
            .without_holes(board.border())
            .walk(0)
            .unwrap();
        let (start, set) = (walk.next().unwrap(), walk.nth(200_000).unwrap());
        let holds = |pos: &Pos| set.binary_search(pos).is_ok();
        assert!(
            set.len() == size
                && doors.iter().all(holds)
                && start.iter().filter(|pos| !holds(pos)).count() > 300
        );
        let mut check = Connectivity::on(&board);
        assert!(check.is_connected(&set));
        let rest = check.components(board.cells().filter(|pos| !holds(pos)));
        assert!(
            rest.iter().all(|piece| board.border().any(|pos| piece.binary_search(&pos).is_ok()))
        );
    }
}

#[test]
fn it_finds_the_one_room_among_many_lone_cells() {
    let board =
        Board::from_fn(200, 200, |pos| (pos.row + pos.col) % 2 == 0 || pos.row.max(pos.col) < 6)
            .unwrap();
    assert_eq!(
        ConnectedSets::on(&board)
            .size(30)
            .work_limit(5_000_000)
            .walk(0)
            .unwrap()
            .next()
            .unwrap()
            .len(),
        30
    );
}

/// For how many of five seeds a walk is in the first `cols` columns.
fn seeds_in_first(cols: usize, query: &ConnectedSets<'_, Board>) -> usize {
    (0..5).filter(|&seed| query.walk(seed).unwrap().nth(300).unwrap()[0].col < cols).count()
}

#[test]
fn it_settles_in_a_piece_by_its_share_of_the_sets() {
    let room_and_strip = |side, width, cols| {
        Board::from_fn(side, cols, |pos| pos.col < side || (pos.col > side && pos.row < width))
            .unwrap()
    };
    let small = room_and_strip(5, 1, 40);
    assert_eq!(seeds_in_first(5, &ConnectedSets::on(&small).size(12)), 5);

    // These are too many to count. The strip has more cells, but the room has nearly all the sets,
    // until they come close to filling it.
    let corridor = room_and_strip(30, 1, 3000);
    assert_eq!(seeds_in_first(30, &ConnectedSets::on(&corridor).sizes(..=200)), 5);
    assert_eq!(seeds_in_first(30, &ConnectedSets::on(&corridor).size(880)), 5);
    let strip = room_and_strip(30, 3, 1000);
    let sets = ConnectedSets::on(&strip);
    assert_eq!(seeds_in_first(30, &sets.clone().size(200)), 5);
    assert_eq!(
        seeds_in_first(30, &sets.clone().size(200).quota(strip.cells().step_by(2), 10..)),
        5
    );
    assert_eq!(seeds_in_first(30, &sets.clone().size(860)), 0);
    let doors = sets.size(200).quota([(0, 0), (0, 999)], 1..);
    assert!(matches!(doors.walk(0), Err(CountError::CannotWalk { .. })));

    // Forbidden cells divide the space as walls do.
    let open = Board::new(30, 400);
    let walls = open.cells().filter(|pos| pos.col == 30 || (pos.col > 30 && pos.row % 2 == 1));
    assert_eq!(seeds_in_first(30, &ConnectedSets::on(&open).size(100).quota(walls, ..=0)), 5);

    let twins = Board::from_fn(30, 61, |pos| pos.col != 30).unwrap();
    assert!((1..=4).contains(&seeds_in_first(30, &ConnectedSets::on(&twins).size(100))));
}

/// The shortest path has 59 cells, so a set that grows at random would hardly ever hold both.
#[test]
fn it_joins_far_doors_with_no_cell_to_spare() {
    let board = Board::new(30, 30);
    let doors = [Pos::new(0, 0), Pos::new(29, 29)];
    let corridors = ConnectedSets::on(&board).size(59).quota(doors, 2..).work_limit(1_000_000);
    for seed in 0..5 {
        let start = corridors.walk(seed).unwrap().next().unwrap();
        assert_eq!([start[0], start[58]], doors);
    }
}

#[test]
fn a_bad_start_is_refused_with_its_cause() {
    let board = Board::new(3, 3);
    let refusal = |query: ConnectedSets<'_, Board>, indices: &[usize]| {
        let cells = indices.iter().map(|index| (index / 3, index % 3));
        query.walk_from(cells, 0).unwrap_err().to_string().replace("the start ", "")
    };
    let any = || ConnectedSets::on(&board);
    assert_eq!(refusal(any(), &[]), "is empty");
    assert!(
        refusal(any().quota([(0, 0)], usize::MAX..), &[0]).starts_with("holds 1 cells of quota 0")
    );
    assert_eq!(refusal(any(), &[9]), "holds (3, 0), which is not in the space");
    assert_eq!(refusal(any(), &[0, 2]), "is not connected: nothing joins (0, 0) to (0, 2)");
    assert_eq!(refusal(any().size(2), &[0, 1, 2]), "has 3 cells, expected at most 2");
    assert_eq!(
        refusal(any().quota([(0, 0)], ..).quota([(2, 2)], 1..), &[0]),
        "holds 0 cells of quota 1, expected at least 1"
    );
    assert_eq!(
        refusal(any().without_holes(board.border()), &[0, 1, 2, 3, 5, 6, 7]),
        "has a hole at (1, 1)"
    );
    assert_eq!(
        refusal(any().rest_connected(), &[3, 4, 5]),
        "cuts the other cells apart: nothing joins (0, 0) to (2, 0)"
    );
    assert_eq!(
        refusal(any().rest_connected(), &[0, 1, 2, 3, 4, 5, 6, 7, 8]),
        "leaves no other cell"
    );
}

#[test]
fn the_search_for_a_start_keeps_the_limits() {
    let board = Board::new(40, 40);
    let too_short = ConnectedSets::on(&board).size(30).quota([(0, 0), (0, 39)], 2..);
    let refusal = too_short.clone().work_limit(1_000_000).walk(0).unwrap_err();
    assert!(matches!(refusal, CountError::WorkLimit { burden: Some(Burden::Start), .. }));
    assert_eq!(
        too_short.clone().on_progress(|_| ControlFlow::Break(())).walk(0).unwrap_err(),
        CountError::Canceled
    );
    assert!(matches!(too_short.clone().size(1601).walk(0), Err(CountError::NoStart { .. })));
    assert!(too_short.clone().size(40).walk(0).is_ok());
    assert!(matches!(too_short.shard(0, 2).unwrap().walk(0), Err(CountError::CannotWalk { .. })));

    let refusal = ConnectedSets::on(&board).size(500).samples(0).unwrap_err();
    assert!(
        refusal.alternative() == Some(Alternative::Walk) && refusal.to_string().contains("`walk`")
    );
}
