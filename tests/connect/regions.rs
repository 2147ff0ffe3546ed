//! The questions about pieces, against brute force.

use std::collections::BTreeSet;

use gridcomb::{Board, Connectivity, Graph, Neighborhood, Pos, Space, Wrap, strategy};
use itertools::Itertools;
use proptest::prelude::*;

use crate::common::{any_board, cases, graphs};

fn with_subset<S: Space<Cell: 'static> + Clone + std::fmt::Debug>(
    spaces: impl Strategy<Value = S>,
) -> impl Strategy<Value = (S, Vec<S::Cell>)> {
    spaces.prop_flat_map(|space| (Just(space.clone()), strategy::subsets(&space, 0..=130)))
}

/// Neighbours that join take the lower of their labels, until none changes.
fn plain_regions<S: Space>(space: &S, joins: impl Fn(usize, usize) -> bool) -> Vec<Vec<S::Cell>> {
    let index = |cell| space.index_of(cell).unwrap();
    let pairs = space.cells().flat_map(|a| space.neighbors(a).map(move |b| (index(a), index(b))));
    let joined = pairs.filter(|&(a, b)| a < b && joins(a, b)).collect_vec();
    let mut labels = (0..space.cell_count()).collect_vec();
    while let Some(&(a, b)) = joined.iter().find(|&&(a, b)| labels[a] != labels[b]) {
        let lower = labels[a].min(labels[b]);
        (labels[a], labels[b]) = (lower, lower);
    }
    let with_label = |&label| space.cells().filter(|&cell| labels[index(cell)] == label).collect();
    labels.iter().unique().map(with_label).collect()
}

fn check_regions_and_cuts<S: Space>(space: &S, cells: &[S::Cell], salt: usize) {
    let (mut check, index) = (Connectivity::on(space), |cell| space.index_of(cell).unwrap());
    let joins = |low: usize, high: usize| (low * salt + high * high) % 5 < 3;
    assert_eq!(check.regions(|a, b| joins(index(a), index(b))), plain_regions(space, joins));

    for cells in [cells, &space.cells().collect_vec()] {
        let pieces = check.components(cells).len();
        let splits = |&&cut: &&S::Cell| {
            check.components(cells.iter().filter(|&&cell| cell != cut)).len() > pieces
        };
        let expected = cells.iter().filter(splits).copied().collect_vec();
        assert_eq!(check.cut_cells(cells.iter().rev().chain(cells)), expected);
    }
}

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn regions_and_cuts_on_boards((board, cells) in with_subset(any_board()), salt in 0..5_usize) {
        check_regions_and_cuts(&board, &cells, salt);
    }

    #[test]
    fn regions_cuts_and_perimeters_on_graphs((graph, cells) in with_subset(graphs(20)), salt in 0..5_usize) {
        check_regions_and_cuts(&graph, &cells, salt);
        let leaving = graph.edges().filter(|(a, b)| cells.contains(a) != cells.contains(b));
        prop_assert_eq!(Connectivity::on(&graph).perimeter(cells.iter().chain(&cells)), leaving.count());
        prop_assert_eq!(graph.edges().len(), graph.edges().collect::<BTreeSet<_>>().len());
        prop_assert_eq!(&Graph::new(graph.cell_count(), graph.edges()).unwrap(), &graph);
    }

    #[test]
    fn a_perimeter_is_all_sides_but_the_shared_ones((board, cells) in with_subset(any_board())) {
        let board = board.with_wrap(Wrap::None).unwrap();
        let sides = match board.neighborhood() {
            Neighborhood::Four => 4,
            Neighborhood::Hex => 6,
            Neighborhood::Offsets(offsets) => offsets.as_slice().len(),
            _ => 8,
        };
        let shared = cells.iter().flat_map(|pos| board.neighbors(pos)).filter(|pos| cells.contains(pos));
        prop_assert_eq!(Connectivity::on(&board).perimeter(&cells), sides * cells.len() - shared.count());
    }
}

#[test]
fn a_wrapped_edge_needs_no_fence() {
    for (cols, one_cell) in [(1, 2), (2, 4), (5, 4)] {
        let ring = Board::new(1, cols).with_wrap(Wrap::Cols).unwrap();
        let mut check = Connectivity::on(&ring);
        assert_eq!(check.perimeter(ring.cells()), 2 * cols);
        assert_eq!(check.perimeter([(0, 0), (7, 7)]), one_cell);
    }
}

#[test]
fn a_long_corridor_needs_no_stack() {
    let search = || {
        let corridor = Board::new(1, 500_000);
        let mut check = Connectivity::on(&corridor);
        assert!(
            check
                .cut_cells(corridor.cells())
                .into_iter()
                .eq((1..499_999).map(|col| Pos::new(0, col)))
        );
        assert_eq!(check.regions(|_, _| true).len(), 1);
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(search).unwrap().join().unwrap();
}
