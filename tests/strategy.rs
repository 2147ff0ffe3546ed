//! The strategies keep their promises, also while they shrink.

mod common;

use common::{any_board, cases, replay};
use gridcomb::{Board, Connectivity, Grid, Neighborhood, Wrap, strategy};
use itertools::Itertools;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{TestError, TestRunner};

fn smallest<S: Strategy>(strategy: &S, fails: impl Fn(&S::Value) -> bool) -> S::Value {
    let config = ProptestConfig { max_shrink_iters: u32::MAX - 1, ..cases(2000) };
    match TestRunner::new(config)
        .run(strategy, |value| if fails(&value) { Err(TestCaseError::fail("")) } else { Ok(()) })
    {
        Err(TestError::Fail(_, value)) => value,
        other => panic!("expected a failure, found {other:?}"),
    }
}

fn count(grid: &Grid<u8>, value: u8) -> usize {
    grid.positions(|&cell| cell == value).count()
}

#[test]
fn grids_shrink_by_any_row_or_column_and_then_by_cells() {
    let has_large_cell = |grid: &Grid<u8>| grid.iter().any(|&cell| cell >= 97);
    assert_eq!(
        smallest(&strategy::grids(0..100_u8, 1..=9, 1..=9), has_large_cell).as_slice(),
        [97]
    );
    let bounded = smallest(&strategy::grids(0..100_u8, 2..=9, 3..=9), has_large_cell);
    assert_eq!((bounded.shape(), count(&bounded, 0), count(&bounded, 97)), ((2, 3), 5, 1));
    let fixed = smallest(&strategy::grids(Just(0_u8), 4, 4).scatter(5..50_u8, 2..=9), |_| true);
    assert_eq!((count(&fixed, 5), count(&fixed, 0)), (2, 14));
}

#[test]
fn shrinking_goes_round_again_and_reaches_uncovered_cells() {
    // A cell of zero lets a lone row fail, but rows are tried before cells.
    let two_rows_or_zero = |grid: &Grid<u8>| grid.rows() > 1 || grid[(0, 0)] == 0;
    assert_eq!(smallest(&strategy::grids(0..=255_u8, 1..=9, 1), two_rows_or_zero).as_slice(), [0]);
    let uncovered =
        smallest(&strategy::grids(0..100_u8, 4, 4).scatter(Just(200), 1..=16), |grid| {
            count(grid, 200) > 0
        });
    assert_eq!((count(&uncovered, 200), count(&uncovered, 0)), (1, 15));
}

#[test]
fn scattered_counts_hold_through_shrinking() {
    let grids = strategy::grids(0..2_u8, 0..=4, 0..=3).scatter(Just(7), 3..=20).scatter(Just(8), 2);
    let mut runner = TestRunner::new(cases(1));
    for round in 0..200 {
        let mut tree = grids.new_tree(&mut runner).unwrap();
        for step in 0..60 {
            let grid = tree.current();
            assert!(
                count(&grid, 7) >= 3
                    && count(&grid, 8) == 2
                    && grid.rows() <= 4
                    && grid.cols() <= 3,
                "{grid}"
            );
            let _ = if (round + step) % 3 == 0 { tree.complicate() } else { tree.simplify() };
        }
    }
}

#[test]
#[should_panic(expected = "cannot scatter 5 cells on a grid of at most 4")]
fn too_much_to_scatter_is_reported() {
    let _ = strategy::grids(Just(0), 2, 2).scatter(Just(1), 5);
}

#[test]
fn boards_cover_every_topology_and_shrink_to_the_plainest() {
    let (boards, mut runner) = (strategy::boards(2..=4, 2..=4), TestRunner::new(cases(1)));
    let drawn = (0..500).map(|_| boards.new_tree(&mut runner).unwrap().current()).collect_vec();
    let kind = |board: &Board| (std::mem::discriminant(board.neighborhood()), board.wrap());
    assert_eq!(drawn.iter().map(kind).unique().count(), 16);
    assert_eq!(
        drawn.iter().map(|board| board.cell_count() < board.rows() * board.cols()).unique().count(),
        2
    );
    let plainest = smallest(&boards, |_| true);
    assert_eq!(
        (plainest.cell_count(), plainest.neighborhood(), plainest.wrap()),
        (4, &Neighborhood::Four, Wrap::None)
    );
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn choices_lie_in_their_space(
        (subset, connected, seeds, board) in any_board().prop_flat_map(|board| {
            (strategy::subsets(&board, 2..=5), strategy::connected_subsets(&board, 3..=6), strategy::seeds(&board, 1..=4, 3, 9), Just(board))
        }),
    ) {
        let mut check = Connectivity::on(&board);
        let largest = check.components(board.cells()).iter().map(Vec::len).max().unwrap_or(0);
        prop_assert!((board.cell_count().min(2)..=5).contains(&subset.len()) && subset.iter().all_unique());
        prop_assert!((largest.min(3)..=6).contains(&connected.len()) && connected.iter().all_unique());
        prop_assert_eq!(check.is_connected(&connected), largest > 0);
        prop_assert_eq!(seeds.is_empty(), largest == 0);
        prop_assert!(seeds.iter().all(|seed| board.contains(seed.cell()) && seed.color() < Some(3) && seed.start() <= Some(9)));
    }
}

proptest! {
    #![proptest_config(cases(100))]

    #[cfg(feature = "shapes")]
    #[test]
    fn partitions_and_costs_fit_their_space(
        (partition, costs, board) in any_board().prop_flat_map(|board| {
            (strategy::partitions(&board, 2..=5), strategy::costs(&board, 3..8), Just(board))
        }),
    ) {
        let mut check = Connectivity::on(&board);
        let fewest = check.components(board.cells()).len();
        prop_assert!((board.cell_count().min(2).max(fewest)..=fewest.max(5)).contains(&partition.parts().len()));
        prop_assert!(partition.parts().flatten().copied().sorted().eq(board.cells()));
        prop_assert!(partition.parts().all(|part| check.is_connected(part)));
        prop_assert!(costs.iter().all(|(&(from, to), ticks)| board.neighbors(from).contains(&to) && (3..=7).contains(ticks)));
    }
}

#[cfg(feature = "shapes")]
#[test]
fn partitions_and_costs_vary_and_shrink() {
    let (board, mut runner) = (Board::new(2, 3), TestRunner::deterministic());
    let partitions = strategy::partitions(&board, 1..=6);
    let drawn = (0..3000).map(|_| partitions.new_tree(&mut runner).unwrap().current());
    assert_eq!(Ok(drawn.unique().count() as u128), gridcomb::Partitions::on(&board).total());
    assert_eq!(smallest(&partitions, |_| true).parts().len(), 1);
    let costs = strategy::costs(&board, 2..=9);
    assert_eq!(smallest(&costs, |_| true).into_values().collect_vec(), [2; 14]);
    assert_eq!(smallest(&costs, |costs| costs.len() < 14).len(), 13);
}

#[test]
fn a_connected_set_shrinks_to_the_cells_that_matter() {
    let board = Board::new(6, 6);
    for cell in board.cells() {
        let holds_it = |set: &Vec<_>| set.contains(&cell);
        assert_eq!(smallest(&strategy::connected_subsets(&board, 1..=20), holds_it), [cell]);
        let least = smallest(&strategy::connected_subsets(&board, 3..=20), holds_it);
        assert!(least.len() == 3 && Connectivity::on(&board).is_connected(least));
    }
    // Cells that were needed get another turn once others are gone.
    let row = Board::new(1, 9);
    let leans_left = |set: &Vec<gridcomb::Pos>| {
        set[0].col + set[set.len() - 1].col < 9
            && set.iter().any(|pos| pos.col == 4)
            && set[0].col + set[set.len() - 1].col > 6
    };
    assert_eq!(smallest(&strategy::connected_subsets(&row, 1..=9), leans_left), [(0, 4).into()]);
}

#[test]
fn value_trees_keep_proptests_contract() {
    let board = Board::new(2, 3);
    replay::check_sanity(strategy::grids(0..4_u8, 0..=2, 1..=2));
    replay::check_sanity(strategy::grids(0..3_u8, 1..=2, 1..=2).scatter(5..9_u8, 1..=2));
    replay::check_sanity(strategy::neighborhoods());
    replay::check_sanity(strategy::boards(0..=2, 0..=2));
    replay::check_sanity(strategy::subsets(&board, 1..=4));
    replay::check_sanity(strategy::connected_subsets(&board, 1..=6));
    #[cfg(feature = "shapes")]
    replay::check_sanity(strategy::partitions(&Board::new(1, 3), 1..=3));
    replay::check_sanity(strategy::costs(&Board::new(1, 2), 1..=5));
    replay::check_sanity(strategy::seeds(&board, 0..=2, 2, 3));
}
