//! Counts from the On-Line Encyclopedia of Integer Sequences (oeis.org), by their numbers there.

use gridcomb::{Board, ConnectedSets, Engine, Graph, Grid, Neighborhood, Pos, Space, Wrap};
use itertools::{Itertools, iproduct};

/// On a torus with sides above k, each fixed shape of k cells occurs once for each cell; so k of
/// its copies hold the first cell.
fn assert_fixed_shapes<S: Space>(torus: &S, published: &[usize]) {
    let sets = ConnectedSets::on(torus).sizes(..=published.len()).quota([torus.cell_at(0)], 1..);
    let mut by_size = vec![0; published.len()];
    sets.iter().for_each_ref(|set| by_size[set.len() - 1] += 1);
    assert_eq!(
        by_size,
        published.iter().zip(1..).map(|(shapes, cells)| shapes * cells).collect_vec()
    );
}

fn torus(side: usize, neighborhood: Neighborhood) -> Board {
    Board::new(side, side).with_neighborhood(neighborhood).unwrap().with_wrap(Wrap::Both).unwrap()
}

fn assert_swept(boards: impl Iterator<Item = Board>, published: &[u128]) {
    for (board, &total) in boards.zip(published) {
        assert_eq!(ConnectedSets::on(&board).with_engine(Engine::Frontier).total(), Ok(total));
    }
}

#[test]
fn a001168_fixed_polyominoes() {
    assert_fixed_shapes(
        &torus(13, Neighborhood::Four),
        &[1, 2, 6, 19, 63, 216, 760, 2725, 9910, 36_446, 135_268, 505_861],
    );
}

#[test]
fn a006770_fixed_polyplets() {
    assert_fixed_shapes(
        &torus(9, Neighborhood::Eight),
        &[1, 4, 20, 110, 638, 3832, 23_592, 147_941],
    );
}

#[test]
fn a001207_fixed_polyhexes() {
    assert_fixed_shapes(&torus(10, Neighborhood::Hex), &[1, 3, 11, 44, 186, 814, 3652, 16_689]);
}

#[test]
fn a001931_fixed_polycubes() {
    let edges = iproduct!(0..512, [1, 8, 64])
        .map(|(v, step)| (v, v - v / step % 8 * step + (v / step + 1) % 8 * step));
    assert_fixed_shapes(&Graph::new(512, edges).unwrap(), &[1, 3, 15, 86, 534, 3481, 23_502]);
}

#[test]
fn a000105_free_polyominoes() {
    let canonical = |cells: &[Pos]| {
        let (rows, cols) = (
            cells.iter().map(|p| p.row + 1).max().unwrap(),
            cells.iter().map(|p| p.col + 1).max().unwrap(),
        );
        let shape = Grid::from_fn(rows, cols, |pos| cells.contains(&pos)).unwrap();
        let turns =
            std::iter::successors(Some(shape), |shape| Some(shape.rotate_clockwise())).take(4);
        turns.flat_map(|shape| [shape.flip_cols(), shape]).min()
    };
    for (size, published) in (1..).zip([1, 1, 2, 5, 12, 35, 108, 369, 1285, 4655]) {
        let board = Board::new(size, size);
        let in_the_corner = ConnectedSets::on(&board)
            .size(size)
            .quota(board.cells().filter(|pos| pos.row == 0), 1..)
            .quota(board.cells().filter(|pos| pos.col == 0), 1..);
        assert_eq!(in_the_corner.iter().map(|cells| canonical(&cells)).unique().count(), published);
    }
}

#[test]
fn a068416_squares_cut_in_two() {
    for (side, published) in (1..).zip([0, 6, 53, 627, 16_213]) {
        let board = Board::new(side, side);
        assert_eq!(
            ConnectedSets::on(&board).quota([(0, 0)], 1..).rest_connected().iter().count(),
            published
        );
    }
}

#[test]
fn a059525_connected_sets_of_a_square() {
    let published = [
        1,
        13,
        218,
        11_506,
        2_301_877,
        1_732_082_741,
        4_872_949_974_666,
        51_016_818_604_894_742,
        1_980_555_831_431_088_025_753,
        284_374_318_545_830_329_487_309_785,
    ];
    assert_swept((1..).map(|side| Board::new(side, side)), &published);
}

#[test]
fn a286139_the_same_with_eight_neighbors() {
    let boards =
        (1..).map(|side| Board::new(side, side).with_neighborhood(Neighborhood::Eight).unwrap());
    assert_swept(boards, &[1, 15, 388, 37_196, 14_765_089, 24_076_152_503, 159_850_328_891_568]);
}

#[test]
fn a298124_the_same_on_a_torus() {
    assert_swept(
        (3..).map(|side| torus(side, Neighborhood::Four)),
        &[397, 37_293, 12_746_301, 15_822_272_735],
    );
}

#[test]
fn a068416_by_the_frontier() {
    let published =
        [0, 6, 53, 627, 16_213, 1_123_743, 221_984_391, 127_561_384_993, 215_767_063_451_331];
    for (side, total) in (1..).zip(published) {
        assert_eq!(
            ConnectedSets::on(&Board::new(side, side)).rest_connected().total(),
            Ok(2 * total)
        );
    }
}

#[test]
fn a348456_squares_cut_in_equal_halves() {
    for (side, total) in [(2, 2), (4, 70), (6, 80_518), (8, 7_157_114_189)] {
        let board = Board::new(side, side);
        assert_eq!(
            ConnectedSets::on(&board).size(side * side / 2).rest_connected().total(),
            Ok(2 * total)
        );
    }
}

#[test]
fn a140517_connected_sets_without_holes() {
    let published = [
        1,
        13,
        213,
        9349,
        1_222_363,
        487_150_371,
        603_841_648_931,
        2_318_527_339_461_265,
        27_359_264_067_916_806_101,
    ];
    for (side, total) in (1..).zip(published) {
        let (grid, board) = (Grid::filled(side, side, ()).unwrap(), Board::new(side, side));
        assert_eq!(ConnectedSets::on(&board).without_holes(grid.border()).total(), Ok(total));
    }
}

/// The shapes that just fill a box are a second difference of the sets within boxes, in each
/// direction.
#[test]
fn a006724_fixed_polyominoes_without_holes() {
    let published = [1, 2, 6, 19, 63, 216, 756, 2684, 9638, 34_930, 127_560, 468_837];
    let within = Grid::from_fn(15, 15, |Pos { row, col }| {
        let (rows, cols) = (row.saturating_sub(2), col.saturating_sub(2));
        let (grid, board) = (Grid::filled(rows, cols, ()).unwrap(), Board::new(rows, cols));
        let sets = ConnectedSets::on(&board).sizes(..=12).without_holes(grid.border());
        if rows + cols <= 13 { sets.totals_by_size().unwrap() } else { Vec::new() }
    })
    .unwrap();
    for (size, total) in (1..).zip(published) {
        let boxes = iproduct!(1..=size, 1..=size).filter(|(rows, cols)| rows + cols <= size + 1);
        let terms = iproduct!(boxes, 0..3, 0..3).map(|((rows, cols), up, left)| {
            let sets = within[(rows + up, cols + left)].get(size).copied().unwrap_or(0);
            [1, -2, 1][up] * [1, -2, 1][left] * i128::try_from(sets).unwrap()
        });
        assert_eq!(terms.sum::<i128>(), total);
    }
}
