//! Laws of `Grid`, `Board` and `Graph`.

mod common;

use common::{any_board, assert_overrides_agree, cases};
use gridcomb::{
    Board, Graph, Grid, Layers, Neighborhood, Pos, ShapeError, Space, TopologyError, Wrap, strategy,
};
use itertools::{Itertools, iproduct};
use proptest::prelude::*;

/// Whether `b` is a neighbour of `a`, from the definitions: some copy of `b` on the unrolled plane
/// is.
fn touch(board: &Board, a: Pos, b: Pos) -> bool {
    let copies = |wraps: bool, from: usize, to: usize, side: usize| {
        let turns = if wraps { -4..=4 } else { 0..=0 };
        turns.map(move |turn| to.cast_signed() - from.cast_signed() + turn * side.cast_signed())
    };
    let downs = copies(matches!(board.wrap(), Wrap::Rows | Wrap::Both), a.row, b.row, board.rows());
    let rights =
        copies(matches!(board.wrap(), Wrap::Cols | Wrap::Both), a.col, b.col, board.cols());
    a != b
        && iproduct!(downs, rights).any(|(down, right)| match board.neighborhood() {
            Neighborhood::Four => down.abs() + right.abs() == 1,
            Neighborhood::Eight => down.abs().max(right.abs()) == 1,
            Neighborhood::Hex => {
                let half_cells = 2 * right + (b.row % 2).cast_signed() - (a.row % 2).cast_signed();
                matches!((down.abs(), half_cells.abs()), (0, 2) | (1, 1))
            }
            Neighborhood::Offsets(offsets) => offsets.as_slice().contains(&(down, right)),
            other => panic!("no definition for {other:?}"),
        })
}

proptest! {
    #![proptest_config(cases(128))]

    #[test]
    fn neighbors_follow_their_definitions(board in any_board()) {
        let grid = Grid::filled(board.rows(), board.cols(), ())?;
        for (index, cell) in board.cells().enumerate() {
            prop_assert_eq!(board.index_of(cell), Some(index));
            let expected = board.cells().filter(|&other| touch(&board, cell, other)).collect_vec();
            prop_assert_eq!(board.neighbors(cell).sorted().collect_vec(), expected);
            let on_grid = grid.neighbors_in(cell, board.neighborhood(), board.wrap())?;
            prop_assert!(on_grid.filter(|&pos| board.contains(pos)).eq(board.neighbors(cell)));
        }
        prop_assert!(board.cells().is_sorted() && board.cells().rev().eq(board.cells().sorted().rev()));
        prop_assert_eq!(board.neighbors((0, board.cols())).count(), 0);
        assert_overrides_agree(|| board.cells());
        for cell in board.cells().step_by(7) {
            assert_overrides_agree(|| board.neighbors(cell));
        }
        prop_assert!(board.border().eq(grid.border().filter(|&pos| board.contains(pos))));
        prop_assert_eq!(board.shape(), grid.shape());
    }

    #[test]
    fn positions_come_in_reading_order(grid in strategy::grids(0..3, 0..=4, 0..=70)) {
        let all = iproduct!(0..grid.rows(), 0..grid.cols()).map(|pos| (Pos::from(pos), &grid[pos])).collect_vec();
        prop_assert_eq!(&grid.indexed_iter().collect_vec(), &all);
        prop_assert!(grid.indexed_iter().skip(3).rev().eq(all.iter().copied().skip(3).rev()));
        prop_assert!(grid.positions(|&v| v > 0).eq(all.iter().filter(|cell| *cell.1 > 0).map(|cell| cell.0)));
        assert_overrides_agree(|| grid.indexed_iter());
        assert_overrides_agree(|| grid.positions(|&v| v > 0));
    }

    #[test]
    fn layers_join_along_one_axis_at_a_time(board in strategy::boards(0..=4, 0..=4), count in 0..4_usize) {
        let layers = Layers::new(&board, count)?;
        let cells = iproduct!(0..count, board.cells()).map(|(layer, pos)| (pos, layer)).collect_vec();
        prop_assert_eq!(&layers.cells().collect_vec(), &cells);
        for (index, &(pos, layer)) in cells.iter().enumerate() {
            prop_assert_eq!((layers.index_of((pos, layer)), layers.index_of((pos, count))), (Some(index), None));
            let is_next = |&(other, level): &(Pos, usize)| match level.abs_diff(layer) {
                0 => touch(&board, pos, other),
                apart => apart == 1 && other == pos,
            };
            prop_assert!(layers.neighbors((pos, layer)).sorted().eq(cells.iter().copied().filter(is_next).sorted()));
        }
    }

    #[test]
    fn geometry_composes(grid in strategy::grids(0..100, 0..=5, 0..=5), width in 0..3_usize) {
        let (rows, cols) = grid.shape();
        prop_assert_eq!(grid.rotate_clockwise(), grid.transpose().flip_cols());
        prop_assert_eq!(grid.rotate_counterclockwise(), grid.transpose().flip_rows());
        prop_assert_eq!(&grid.rotate_clockwise().rotate_counterclockwise(), &grid);
        prop_assert!(grid.flip_rows().iter_rows().eq(grid.iter_rows().rev()));
        let padded = grid.pad(width, -1)?;
        prop_assert_eq!(padded.positions(|&v| v == -1).count(), (rows + 2 * width) * (cols + 2 * width) - rows * cols);
        prop_assert_eq!(&padded.crop(width..width + rows, width..width + cols)?, &grid);
        let on_edge = |pos: &Pos| pos.row == 0 || pos.col == 0 || pos.row + 1 == rows || pos.col + 1 == cols;
        prop_assert!(grid.border().eq(grid.positions(|_| true).filter(on_edge)));
        prop_assert_eq!(&Grid::from_fn(rows, cols, |pos| grid[pos])?, &grid);
        prop_assert_eq!(&Grid::from_vec(rows, cols, grid.clone().into_vec())?, &grid);
        assert_overrides_agree(|| grid.iter_rows());
    }
}

#[test]
fn impossible_shapes_are_refused() {
    assert!(matches!(
        Grid::from_rows([vec![1], vec![2, 3]]),
        Err(ShapeError::Ragged { row: 1, .. })
    ));
    assert!(matches!(Grid::filled(2, usize::MAX / 2 + 1, 0_u8), Err(ShapeError::TooLarge { .. })));
    assert!(matches!(Grid::filled(1 << 31, 1 << 31, 0_u32), Err(ShapeError::TooLarge { .. })));
    assert!(matches!(
        Grid::from_vec(2, usize::MAX / 2 + 1, Vec::<u8>::new()),
        Err(ShapeError::TooLarge { .. })
    ));
    assert!(Board::try_new(2, usize::MAX / 2 + 1).is_err() && Board::try_new(2, 1 << 30).is_err());
    assert!(Board::try_new(1, (1 << 31) - 1).is_ok());
    let grid = Grid::filled(2, 2, 0).unwrap();
    assert!(grid.pad(usize::MAX, 0).is_err() && grid.crop(3.., ..).is_err());
    assert_eq!(
        grid.crop(.., 1..=2).unwrap_err().to_string(),
        "rows 0..2 and columns 1..3 are not within 2 x 2"
    );
    assert_eq!(
        Grid::from_vec(2, 2, vec![1]).unwrap_err().to_string(),
        "the shape takes 4 cells, found 1"
    );
}

#[test]
fn too_many_layers_are_refused() {
    let pair = Board::new(1, 2);
    assert!(Layers::new(&pair, (1 << 30) - 1).is_ok());
    for count in [1 << 30, usize::MAX] {
        let error = Layers::new(&pair, count).unwrap_err().to_string();
        assert!(error.starts_with(&format!("{count} layers of 2 cells are too many")));
    }
    assert_eq!(Layers::new(&Board::new(0, 0), usize::MAX).unwrap().cells().count(), 0);
}

#[test]
fn an_endless_side_without_cells_costs_nothing() {
    let thin = Grid::filled(usize::MAX, 0, 'x').unwrap();
    assert_eq!(
        (thin.transpose().shape(), thin.border().count(), thin.to_string()),
        ((0, usize::MAX), 0, String::new())
    );
    let board = Board::from_grid(&thin.transpose(), |_| true);
    #[cfg(feature = "shapes")]
    assert_eq!(gridcomb::ConnectedSets::on(&board).total(), Ok(0));
    assert_eq!(gridcomb::Spread::on(&board).run(board.cells()).summary().last_tick(), None);
    let tall = Board::from_grid(&thin, |_| true);
    assert_eq!(gridcomb::Connectivity::on(&tall).labels().to_grid().shape(), thin.shape());
    assert_eq!(gridcomb::Spread::on(&tall).run(tall.border()).next_steps().shape(), thin.shape());
}

#[test]
fn cells_can_be_changed() {
    let mut grid = Grid::from_rows([[1, 2], [3, 4]]).unwrap();
    *grid.get_mut((0, 1)).unwrap() = 5;
    for cell in &mut grid {
        *cell *= 2;
    }
    assert_eq!(grid.get_mut((0, 2)), None);
    assert!(grid.into_iter().eq([2, 10, 6, 8]));
    assert_eq!(<(usize, usize)>::from(Pos::new(3, 4)), (3, 4));
}

#[test]
#[should_panic(expected = "(0, 2) is out of bounds of a 2 x 2 grid")]
fn a_column_past_the_edge_never_reads_the_next_row() {
    let _ = Grid::filled(2, 2, 0).unwrap()[(0, 2)];
}

#[test]
fn small_tori_have_no_loops_or_double_edges() {
    let edges = |(rows, cols)| {
        let torus = Board::new(rows, cols).with_wrap(Wrap::Both).unwrap();
        torus.cells().flat_map(|cell| torus.neighbors(cell)).count() / 2
    };
    assert_eq!([(1, 1), (1, 2), (2, 2), (2, 3)].map(edges), [0, 1, 4, 9]);
}

#[test]
fn asymmetric_topologies_are_refused() {
    let hex = |board: Board| board.with_neighborhood(Neighborhood::Hex);
    let odd = |result| matches!(result, Err(TopologyError::OddHexWrap { rows: 3, .. }));
    assert!(odd(hex(Board::new(3, 4)).unwrap().with_wrap(Wrap::Rows)));
    assert!(odd(hex(Board::new(3, 4).with_wrap(Wrap::Both).unwrap())));
    assert!(hex(Board::new(3, 4)).unwrap().with_wrap(Wrap::Cols).is_ok());
    assert!(
        Grid::filled(3, 4, 0)
            .unwrap()
            .neighbors_in((0, 0), &Neighborhood::Hex, Wrap::Rows)
            .is_err()
    );
    assert!(Neighborhood::from_offsets([(isize::MIN, 0)]).is_err());
    let far = Neighborhood::from_offsets([(0, isize::MAX), (0, -isize::MAX)]).unwrap();
    let ring = Board::new(1, 10).with_neighborhood(far).unwrap().with_wrap(Wrap::Cols).unwrap();
    assert!(ring.neighbors((0, 0)).eq([Pos::new(0, 3), Pos::new(0, 7)]));
}

#[test]
fn graphs_take_edges_in_any_form() {
    let graph = Graph::new(4, [(0, 1), (1, 0), (2, 1), (2, 2), (0, 1)]).unwrap();
    assert_eq!(
        graph.cells().map(|v| graph.neighbors(v).collect_vec()).collect_vec(),
        [vec![1], vec![0, 2], vec![1], vec![]]
    );
    assert_eq!(
        (graph.cell_count(), graph.neighbors(4).len(), graph.neighbors(1).len(), graph.index_of(4)),
        (4, 0, 2, None)
    );
    assert!(
        Graph::new(usize::MAX, []).unwrap_err().to_string().contains("at most 2147483647 vertices")
    );
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn a_shape_is_its_cells_moved_to_the_corner(cells in proptest::collection::vec((0..9_usize, 0..9_usize), 1..12)) {
        let (top, left) = (cells.iter().map(|cell| cell.0).min().unwrap(), cells.iter().map(|cell| cell.1).min().unwrap());
        let moved = cells.iter().map(|(row, col)| Pos::new(row - top, col - left)).sorted().dedup().collect_vec();
        let shape = Grid::from_positions(&cells).unwrap();
        prop_assert_eq!(&shape.positions(|&held| held).collect_vec(), &moved);
        prop_assert!(moved.iter().any(|pos| pos.row + 1 == shape.rows()) && moved.iter().any(|pos| pos.col + 1 == shape.cols()));
        let board = Board::from_fn(shape.rows(), shape.cols(), |pos| moved.contains(&pos));
        prop_assert_eq!(board, Ok(Board::from_grid(&shape, |&held| held)));
        let least = |shape: &Grid<bool>| shape.symmetries().into_iter().min();
        prop_assert!(shape.symmetries().iter().all(|image| least(image) == least(&shape)));
    }
}

#[test]
fn symmetries_come_as_turns_and_then_mirrors() {
    let images = "ab\ncd".parse::<Grid<char>>().unwrap().symmetries().map(String::from_iter);
    assert_eq!(images, ["abcd", "cadb", "dcba", "bdac", "badc", "acbd", "cdab", "dbca"]);
}

#[test]
fn far_cells_and_offsets_do_not_overflow() {
    assert_eq!(Grid::from_positions(None::<Pos>), Ok(Grid::default()));
    assert!(Grid::from_positions([(0, 0), (usize::MAX, 0)]).is_err());
    assert!(Board::from_fn(1 << 16, 1 << 16, |_| true).is_err());
    assert_eq!(Pos::new(usize::MAX, 3).checked_offset(1, 0), None);
    assert_eq!(Pos::new(3, 3).checked_offset(0, isize::MIN), None);
}
