//! The forms that serde writes are stored data: what is pinned here must read the same for ever.

mod common;

use std::fmt::Debug;

use common::cases;
use gridcomb::{Board, Graph, Grid, Neighborhood, Pos, Space, Wrap, strategy};
use proptest::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

#[track_caller]
fn pin<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T, form: &str) {
    assert_eq!(serde_json::to_string(value).unwrap(), form);
    assert_eq!(&serde_json::from_str::<T>(form).unwrap(), value);
}

#[track_caller]
fn refuses<T: DeserializeOwned + Debug>(form: &str, cause: &str) {
    let error = serde_json::from_str::<T>(form).unwrap_err().to_string();
    assert!(error.contains(cause), "{error}");
}

fn round_trip<T: Serialize + DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

#[test]
fn the_forms_are_pinned() {
    pin(&Pos::new(1, 2), r#"{"row":1,"col":2}"#);
    pin(&Grid::from_rows([[1, 0, 1], [0, 1, 1]]).unwrap(), "[[1,0,1],[0,1,1]]");
    pin(&Grid::from_rows([['=', '"']]).unwrap(), r#"[["=","\""]]"#);
    pin(&Grid::filled(2, 0, 0).unwrap(), "[[],[]]");
    pin(&Grid::<u8>::default(), "[]");
    pin(&[Wrap::None, Wrap::Rows, Wrap::Cols, Wrap::Both], r#"["none","rows","cols","both"]"#);
    pin(&[Neighborhood::Four, Neighborhood::Eight, Neighborhood::Hex], r#"["four","eight","hex"]"#);
    pin(&Graph::new(4, [(2, 1), (0, 1)]).unwrap(), r#"{"vertices":4,"edges":[[0,1],[1,2]]}"#);
    let jumps = Neighborhood::from_offsets([(0, 2), (0, -2)]).unwrap();
    let board = Board::from_fn(2, 3, |pos| pos != Pos::new(1, 0)).unwrap();
    pin(
        &board.with_neighborhood(jumps).unwrap().with_wrap(Wrap::Cols).unwrap(),
        r#"{"rows":2,"cols":3,"closed":[{"row":1,"col":0}],"neighborhood":{"offsets":[[0,-2],[0,2]]},"wrap":"cols"}"#,
    );
}

#[test]
fn a_board_needs_only_its_sides() {
    let read = |form| serde_json::from_str::<Board>(form).unwrap();
    assert_eq!(read(r#"{"cols":40000,"rows":50000}"#), Board::new(50_000, 40_000));
    assert_eq!(read(r#"{"rows":1,"cols":3,"closed":[[0,2],[0,0],[0,2]]}"#).cell_count(), 1);
}

#[test]
fn a_huge_board_opens_in_a_bit_for_each_cell() {
    let form = r#"{"rows":46340,"cols":46340,"closed":[{"row":0,"col":0}],"neighborhood":"four","wrap":"none"}"#;
    let cells = 46340 * 46340;
    let mut board = Board::new(0, 0);
    let used = allocation_counter::measure(|| board = serde_json::from_str(form).unwrap());
    assert!(used.bytes_max < cells as u64 / 8 + 1024, "{used:?}");
    assert_eq!(board.cell_count(), cells - 1);
    assert_eq!(
        (board.index_of(Pos::new(0, 0)), board.index_of(Pos::new(1, 0))),
        (None, Some(46339))
    );
    assert_eq!(board.cells().next_back(), Some(Pos::new(46339, 46339)));
    assert_eq!(serde_json::to_string(&board).unwrap(), form);
}

#[test]
fn directions_are_stored_by_name() {
    let form = r#"["up","right","down","left"]"#;
    assert_eq!(serde_json::to_string(&gridcomb::Direction::ALL).unwrap(), form);
    assert_eq!(
        serde_json::from_str::<[gridcomb::Direction; 4]>(form).unwrap(),
        gridcomb::Direction::ALL
    );
}

#[test]
fn what_a_constructor_refuses_is_not_read() {
    refuses::<Grid<u8>>("[[1,0,1],[0,1]]", "row 1");
    refuses::<Pos>(r#"{"x":1,"y":2}"#, "unknown field `x`");
    refuses::<Neighborhood>(r#"{"offsets":[[0,1]]}"#, "(0, 1)");
    refuses::<Graph>(r#"{"vertices":2,"edges":[[0,1],[1,2]]}"#, "edge 1 has the vertex 2");
    refuses::<Board>(
        r#"{"rows":2,"cols":2,"closed":[[2,0]]}"#,
        "(2, 0) is outside the 2 x 2 board",
    );
    refuses::<Board>(r#"{"rows":3,"cols":2,"neighborhood":"hex","wrap":"rows"}"#, "3");
    refuses::<Board>(r#"{"rows":70000,"cols":70000,"closed":[[0,0]]}"#, "70000 x 70000");
    refuses::<Board>(r#"{"rows":2,"cols":2,"warp":"both"}"#, "unknown field `warp`");
}

proptest! {
    #![proptest_config(cases(256))]

    #[test]
    fn what_is_written_reads_back_equal(
        grid in strategy::grids(any::<char>(), 1..=4, 0..=4),
        board in strategy::boards(0..=5, 0..=5),
        graph in common::graphs(8),
    ) {
        prop_assert_eq!(round_trip(&grid), grid);
        prop_assert_eq!(round_trip(&board), board);
        prop_assert_eq!(round_trip(&graph), graph);
    }
}
