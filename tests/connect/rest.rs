//! The conditions on the cells that a set leaves.

use gridcomb::{
    Board, Burden, ConnectedSets, Connectivity, CountError, Engine, Grid, Space, strategy,
};
use itertools::Itertools;
use proptest::prelude::*;

use crate::common::{cases, graphs};
use crate::conditions::{Conditions, with_a_rest};

fn check<S: Space>((space, conditions): &(S, Conditions<S::Cell>)) {
    let (query, mut check) = (conditions.query(space), Connectivity::on(space));
    let all = ConnectedSets::on(space).sizes(conditions.sizes.clone());
    let expected =
        all.iter().filter(|set| conditions.accept(space, &mut check, set)).count() as u128;
    let listed = query.clone().with_engine(Engine::Listing);
    assert_eq!([listed.total(), listed.force_lists().total()], [Ok(expected), Ok(expected)]);
    assert_eq!(query.with_engine(Engine::Frontier).total(), Ok(expected));
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn both_engines_equal_a_filter_on_boards(case in with_a_rest(strategy::boards(0..=4, 0..=3), usize::MAX)) {
        check(&case);
    }

    #[test]
    fn both_engines_equal_a_filter_on_graphs(case in with_a_rest(graphs(11), usize::MAX)) {
        check(&case);
    }

    #[test]
    fn both_engines_equal_a_filter_on_long_boards(case in with_a_rest(strategy::boards(8..=14, 2..=3), 3)) {
        check(&case);
    }
}

/// Two rows split in two: along a cut from side to side, or around a stretch of one row.
#[test]
fn a_long_ladder_is_cut_in_two() {
    let ladder = Board::new(2, 30);
    let cuts = ConnectedSets::on(&ladder).rest_connected().quota([(0, 0)], 1..);
    assert_eq!(cuts.total(), Ok(30 * (2 * 30 - 1)));
}

/// Four heptominoes enclose a cell, of 760. Each fits in the board in as many places as its box does.
#[test]
fn small_sets_on_a_wide_board_are_checked_nearby() {
    let (grid, board) = (Grid::filled(60, 60, ()).unwrap(), Board::new(60, 60));
    let sets = ConnectedSets::on(&board).size(7);
    let whole = sets.clone().without_holes(grid.border()).work_limit(1_000_000_000).total();
    assert_eq!(whole, Ok(sets.total().unwrap() - 4 * 58 * 58));
}

#[test]
fn a_refusal_names_the_condition_to_blame() {
    let burden = |error| match error {
        CountError::WorkLimit { burden, .. } | CountError::MemoryLimit { burden, .. } => burden,
        _ => None,
    };
    let (grid, board, wide) =
        (Grid::filled(16, 16, ()).unwrap(), Board::new(16, 16), Board::new(22, 22));
    let sets = || ConnectedSets::on(&board).memory_limit(400 << 20);
    let dark = board.cells().filter(|pos| (pos.row + pos.col) % 2 == 0).collect_vec();
    for (refusal, expected, words) in [
        (sets().rest_connected().total().err(), Burden::RestConnected, "rest_connected"),
        (sets().without_holes(grid.border()).total().err(), Burden::WithoutHoles, "without_holes"),
        (sets().size(128).total().err(), Burden::Sizes, "sizes"),
        (sets().quota(&dark, 64..=64).total().err(), Burden::Quotas, "quotas"),
        (sets().samples(0).err(), Burden::KeptTables, "tables that are kept"),
        (sets().shard(0, 2).unwrap().total().err(), Burden::Shard, "shard"),
    ] {
        let refusal = refusal.unwrap();
        assert!(refusal.to_string().contains(words), "{refusal}");
        assert_eq!(burden(refusal), Some(expected));
    }
    let refusal = ConnectedSets::on(&wide).sizes(2..).total().unwrap_err();
    assert!(refusal.to_string().contains("22 cells"), "{refusal}");
    assert!(matches!(burden(refusal), Some(Burden::Width { cells: 22, .. })));
}
