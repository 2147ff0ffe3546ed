//! The conditions on the cells that a set leaves.

use gridcomb::{
    Board, Burden, ConnectedSets, Connectivity, CountError, Engine, Graph, Grid, Pos, Space, Wrap,
    strategy,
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
    assert_eq!(listed.total(), Ok(expected));
    assert_eq!(query.with_engine(Engine::Frontier).total(), Ok(expected));
}

/// Adds a path that starts at the last vertex.
fn with_tail(graph: &Graph) -> Graph {
    let tail = (graph.cell_count().max(1)..66).map(|vertex| (vertex - 1, vertex));
    Graph::new(66, graph.edges().chain(tail)).unwrap()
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

    /// Listing checks the rest in another way on more than 64 cells.
    #[test]
    fn both_engines_equal_a_filter_on_graphs_with_a_long_tail(case in with_a_rest(graphs(8).prop_map(|graph| with_tail(&graph)), 9)) {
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

/// Four heptominoes enclose a cell, of 760. Each fits in the board in as many places as its box
/// does.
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

fn board_of(map: &str) -> Board {
    Board::from_grid(&map.parse::<Grid<char>>().unwrap(), |&c| c != '#')
}

fn totals_of_every_engine<S: Space>(query: &ConnectedSets<'_, S>) -> u128 {
    let listed = query.clone().with_engine(Engine::Listing);
    let total = listed.total().unwrap();
    assert_eq!(query.clone().with_engine(Engine::Frontier).total(), Ok(total));
    total
}

#[test]
fn a_room_within_walls_has_its_outline_as_its_outside() {
    let room = board_of("#####\n#...#\n#...#\n#...#\n#####");
    let sets = || ConnectedSets::on(&room);
    assert_eq!(totals_of_every_engine(&sets().size(2).without_holes(room.border())), 12);
    assert_eq!(totals_of_every_engine(&sets().without_holes(room.outline())), 213);
    let seen = sets().size(2).without_holes(room.border()).walk(1).unwrap().take(2000).unique();
    assert_eq!(seen.count(), 12);
}

#[test]
fn another_piece_is_no_hole() {
    let board = board_of("...####\n...#.##\n...####\n####..#\n#######");
    for outside in [board.outline(), Grid::filled(3, 3, ()).unwrap().border().collect()] {
        let sets = ConnectedSets::on(&board).without_holes(outside);
        assert_eq!(totals_of_every_engine(&sets), 213 + 1 + 3);
    }
}

#[test]
fn a_piece_of_a_graph_needs_an_outside_only_if_a_set_can_leave_a_hole_in_it() {
    let graph = Graph::new(6, [(0, 1), (1, 2), (3, 4)]).unwrap();
    let sets = || ConnectedSets::on(&graph).without_holes([0]);
    assert_eq!(
        sets().total().unwrap_err().to_string(),
        "the piece of the space that holds 3 has no cell of the outside; give without_holes one"
    );
    assert_eq!(totals_of_every_engine(&sets().sizes(2..)), 3);
    assert_eq!(totals_of_every_engine(&sets().quota([0, 1, 2], 1..)), 3);
}

#[test]
fn an_outline_leaves_out_pillars_and_takes_in_the_rooms_within_them() {
    let map: Grid<char> = "\
        #ooooooo\n\
        o......o\n\
        o.###..o\n\
        o.#o#.o#\n\
        o.###..o\n\
        o......o\n\
        oooooooo"
        .parse()
        .unwrap();
    let board = Board::from_grid(&map, |&c| c != '#');
    assert_eq!(board.outline(), map.positions(|&c| c == 'o').collect_vec());
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn a_frame_of_walls_changes_no_outline_and_no_count(board in strategy::boards(1..=4, 1..=4)) {
        let board = board.with_wrap(Wrap::None).unwrap();
        // Two rows keep the shift of hex rows.
        let inner = |pos: Pos| pos.checked_offset(-2, -1).filter(|&pos| board.contains(pos));
        let framed = Board::from_fn(board.rows() + 3, board.cols() + 2, |pos| inner(pos).is_some());
        let framed = framed.unwrap().with_neighborhood(board.neighborhood().clone()).unwrap();
        prop_assert_eq!(framed.outline().into_iter().filter_map(inner).collect_vec(), board.outline());
        let total = ConnectedSets::on(&board).without_holes(board.outline()).total().unwrap();
        let by_border = ConnectedSets::on(&framed).without_holes(framed.border());
        prop_assert_eq!(by_border.total(), Ok(total));
    }
}
