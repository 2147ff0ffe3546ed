//! `Labels` and `GrowingSet` against a plain flood.

use gridcomb::{
    Board, Connectivity, Graph, Grid, GrowingSet, Labels, Layers, Neighborhood, Pos, Space,
    strategy,
};
use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::common::{any_board, cases, graphs};

/// The label of each cell that is `held`, by index. `joins` takes the lower index first.
fn flooded<S: Space>(
    space: &S,
    held: impl Fn(usize) -> bool,
    joins: impl Fn(usize, usize) -> bool,
) -> Vec<Option<usize>> {
    let mut labels = vec![None; space.cell_count()];
    let mut count = 0;
    for first in (0..labels.len()).filter(|&index| held(index)) {
        if labels[first].is_some() {
            continue;
        }
        labels[first] = Some(count);
        let mut pending = vec![first];
        while let Some(at) = pending.pop() {
            for to in space.neighbors(space.cell_at(at)).filter_map(|cell| space.index_of(cell)) {
                if held(to) && labels[to].is_none() && joins(at.min(to), at.max(to)) {
                    labels[to] = Some(count);
                    pending.push(to);
                }
            }
        }
        count += 1;
    }
    labels
}

fn pieces<S: Space>(space: &S, labels: &[Option<usize>]) -> Vec<Vec<S::Cell>> {
    let mut pieces = vec![Vec::new(); labels.iter().flatten().max().map_or(0, |last| last + 1)];
    for (cell, &label) in space.cells().zip(labels) {
        if let Some(label) = label {
            pieces[label].push(cell);
        }
    }
    pieces
}

/// Holds the sizes, the cells and the borders of `labels` to the `expected` label of each cell.
fn check_reading<S: Space>(space: &S, labels: &Labels<'_, S>, expected: &[Option<usize>]) {
    let pieces = pieces(space, expected);
    assert_eq!(labels.sizes(), pieces.iter().map(Vec::len).collect_vec());
    assert_eq!((0..pieces.len()).map(|label| labels.cells(label)).collect_vec(), pieces);
    assert!(labels.cells(pieces.len()).is_empty());

    let index = |cell| space.index_of(cell).unwrap();
    let pairs = space.cells().flat_map(|a| space.neighbors(a).map(move |b| (index(a), index(b))));
    let differ = |a: usize, b: usize| expected[a].zip(expected[b]).is_some_and(|(a, b)| a != b);
    let borders = pairs.filter(|&(a, b)| a < b && differ(a, b)).sorted().dedup();
    let found = labels.borders().map(|(a, b)| (index(a), index(b))).sorted();
    assert_eq!(found.collect_vec(), borders.collect_vec());
}

/// Lists each neighbour twice, and the cell itself too, as a user's space may.
struct Repeating(Graph);

impl Space for Repeating {
    type Cell = usize;

    fn cell_count(&self) -> usize {
        self.0.cell_count()
    }

    fn index_of(&self, cell: usize) -> Option<usize> {
        self.0.index_of(cell)
    }

    fn cell_at(&self, index: usize) -> usize {
        index
    }

    fn neighbors(&self, cell: usize) -> impl Iterator<Item = usize> {
        self.0.neighbors(cell).chain([cell]).chain(self.0.neighbors(cell))
    }
}

fn check_labels<S: Space>(space: &S, salt: usize) {
    let mut check = Connectivity::on(space);
    let index = |cell| space.index_of(cell).unwrap();
    let joins = |low: usize, high: usize| match salt {
        0..7 => (low * salt + high * high) % 7 <= salt,
        // On a board these make upright stripes, whose rows repeat, with a few breaks.
        _ => (high - low > 1 || high.is_multiple_of(salt - 6)) && !high.is_multiple_of(151),
    };
    let mut asked = Vec::new();
    let by_rule = check.labels_by(|a, b| {
        asked.push((index(a), index(b)));
        joins(index(a), index(b))
    });
    let are_neighbors = |a, b| space.neighbors(space.cell_at(a)).contains(&space.cell_at(b));
    assert!(asked.iter().all(|&(a, b)| a < b && are_neighbors(a, b)));
    // No pair is asked about twice, or once the earlier answers have joined it.
    assert!(asked.iter().all_unique());
    let yeses = asked.iter().filter(|&&(a, b)| joins(a, b)).count();
    assert_eq!(yeses + by_rule.sizes().len(), space.cell_count());

    let whole = flooded(space, |_| true, |_, _| true);
    for (labels, expected) in [(check.labels(), whole), (by_rule, flooded(space, |_| true, joins))]
    {
        assert_eq!(space.cells().map(|cell| labels.get(cell)).collect_vec(), expected);
        check_reading(space, &labels, &expected);
    }
    let regions = check.regions(|a, b| joins(index(a), index(b)));
    assert_eq!(regions, pieces(space, &flooded(space, |_| true, joins)));

    // Two subsets in turn, so that what the first leaves behind is tested too.
    for step in [3, 5] {
        let held = |index: usize| !(index * index / step + salt).is_multiple_of(4);
        let cells = space.cells().filter(|&cell| held(index(cell))).collect_vec();
        let expected = pieces(space, &flooded(space, held, |_, _| true));
        assert_eq!(check.components(&cells), expected);
        assert_eq!(check.components(cells.iter().rev().chain(&cells)), expected);
    }
}

fn check_growth<S: Space>(space: &S, picks: &[Index]) {
    let mut set = GrowingSet::on(space);
    for picks in picks.chunks(picks.len() / 2 + 1).filter(|_| space.cell_count() > 0) {
        let mut held = vec![false; space.cell_count()];
        for index in picks.iter().map(|pick| pick.index(space.cell_count())) {
            let cell = space.cell_at(index);
            assert_eq!(set.insert(cell), !std::mem::replace(&mut held[index], true));
            let labels = flooded(space, |index| held[index], |_, _| true);
            let pieces = pieces(space, &labels);
            assert_eq!(set.piece_count(), pieces.len());
            for (other, &label) in space.cells().zip(&labels) {
                assert_eq!(set.piece_size(other), label.map_or(0, |label| pieces[label].len()));
                assert_eq!(set.are_joined(other, cell), label == labels[index]);
            }
        }
        set.clear();
    }
    assert_eq!(set.piece_count(), 0);
}

/// Rows of several words, with runs from one cell to a whole row. Rows may repeat the one above,
/// and whole words may be closed.
fn wide_boards() -> impl Strategy<Value = Board> {
    let neighborhoods = select(vec![Neighborhood::Four, Neighborhood::Eight, Neighborhood::Hex]);
    let cols = select(&[63, 64, 65, 127, 128, 130, 200][..]);
    let grids = (cols, select(&[0.3, 0.6, 0.95, 1.0][..]))
        .prop_flat_map(|(cols, open)| strategy::grids(proptest::bool::weighted(open), 1..=6, cols));
    let closed_words = prop_oneof![Just(0), any::<u32>()];
    (grids, neighborhoods, 1..=3_usize, closed_words).prop_map(|(grid, around, height, closed)| {
        let is_open =
            |Pos { row, col }| grid[(row / height, col)] && closed >> (4 * row + col / 64) & 1 == 0;
        let board = Board::from_fn(grid.rows(), grid.cols(), is_open).unwrap();
        board.with_neighborhood(around).unwrap()
    })
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn labels_on_boards_equal_a_flood(board in prop_oneof![any_board(), wide_boards()], salt in 0..10_usize) {
        check_labels(&board, salt);
        let labels = Connectivity::on(&board).labels();
        let by_cell = Grid::from_fn(board.rows(), board.cols(), |pos| labels.get(pos))?;
        prop_assert!(by_cell.indexed_iter().all(|(pos, label)| label.is_some() == board.contains(pos)));
        prop_assert_eq!(labels.to_grid_with(|label| label.map(|label| label % 3)), by_cell.map(|label| label.map(|label| label % 3)));
        prop_assert_eq!(labels.to_grid(), by_cell);
        prop_assert_eq!((labels.get((0, board.cols())), labels.get((board.rows(), 0))), (None, None));
    }

    #[test]
    fn bands_of_equal_rows_equal_a_flood(
        grid in strategy::grids(any::<bool>(), 1..=2, 1..=70),
        height in 6..=10_usize,
        salt in 6..10_usize,
    ) {
        let is_open = |pos: Pos| grid[(pos.row / height, pos.col)];
        check_labels(&Board::from_fn(grid.rows() * height, grid.cols(), is_open)?, salt);
    }

    #[test]
    fn labels_on_graphs_and_layers_equal_a_flood(graph in graphs(30), layers in 0..3_usize, salt in 0..7_usize) {
        check_labels(&graph, salt);
        check_labels(&Layers::new(&graph, layers)?, salt);
        let space = Repeating(graph);
        let joins = |a, b| (a + b) % 7 < salt;
        check_reading(&space, &Connectivity::on(&space).labels_by(joins), &flooded(&space, |_| true, joins));
    }

    #[test]
    fn a_growing_set_equals_a_flood(board in any_board(), graph in graphs(20), picks in vec(any::<Index>(), 0..60)) {
        check_growth(&board, &picks);
        check_growth(&graph, &picks);
    }

    #[cfg(feature = "shapes")]
    #[test]
    fn a_partition_labels_its_parts(
        (board, partition) in any_board().prop_filter("has cells", |board| board.cell_count() > 0)
            .prop_flat_map(|board| (strategy::partitions(&board, 1..=5), Just(board)).prop_map(|(cut, board)| (board, cut))),
    ) {
        let labels = partition.labels(&board);
        prop_assert_eq!(labels.sizes(), partition.parts().map(<[_]>::len).collect_vec());
        for (label, part) in partition.parts().enumerate() {
            prop_assert!(part.iter().all(|cell| labels.get(cell) == Some(label)));
        }
        check_reading(&board, &labels, &board.cells().map(|cell| labels.get(cell)).collect_vec());
    }
}

#[test]
fn cells_outside_the_space_are_in_no_piece() {
    let board = Board::from_fn(1, 3, |pos| pos.col != 1).unwrap();
    let mut set = GrowingSet::on(&board);
    assert_eq!([0, 1, 2, 3].map(|col| set.insert((0, col))), [true, false, true, false]);
    assert_eq!(
        (set.piece_count(), set.piece_size((0, 1)), set.are_joined((0, 1), (0, 1))),
        (2, 0, false)
    );
    let pieces = Connectivity::on(&board).components([(0, 0), (0, 1), (0, 2), (9, 9)]);
    assert_eq!(pieces.iter().map(Vec::len).collect_vec(), [1, 1]);
}

#[cfg(feature = "shapes")]
#[test]
fn a_partition_labels_only_the_cells_of_the_space() {
    let board = Board::from_fn(1, 3, |pos| pos.col != 1).unwrap();
    let whole = gridcomb::Partitions::on(&Board::new(1, 2)).parts(1).iter().next().unwrap();
    let labels = whole.labels(&board);
    assert_eq!((labels.get((0, 0)), labels.get((0, 2)), labels.sizes()), (Some(0), None, &[1][..]));
}

#[test]
fn boards_without_cells_have_no_labels() {
    for board in [Board::new(0, 5), Board::new(usize::MAX, 0), Board::new(0, usize::MAX)] {
        let labels = Connectivity::on(&board).labels();
        check_reading(&board, &labels, &[]);
        assert_eq!(labels.to_grid().shape(), board.shape());
    }
}
