//! The questions about pieces, against brute force.

use std::collections::{BTreeSet, VecDeque};

use gridcomb::{Board, Connectivity, Graph, Layers, Neighborhood, Pos, Space, Wrap, strategy};
use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::Index;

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

/// The steps from `from` to each cell, by index, that a flood reaches without entering `closed`.
fn steps_from<S: Space>(space: &S, from: usize, closed: Option<usize>) -> Vec<Option<usize>> {
    let mut steps = vec![None; space.cell_count()];
    let mut queue = VecDeque::from([(from, 0)]);
    while let Some((at, count)) = queue.pop_front() {
        if steps[at].is_none() && Some(at) != closed {
            steps[at] = Some(count);
            let around = space.neighbors(space.cell_at(at)).filter_map(|cell| space.index_of(cell));
            queue.extend(around.map(|next| (next, count + 1)));
        }
    }
    steps
}

/// Closes each cell in turn, and floods.
fn check_cuts_between<S: Space>(space: &S, pick: Index) {
    let cells = space.cell_count();
    let Some(from) = (cells > 0).then(|| pick.index(cells)) else { return };
    let steps = steps_from(space, from, None);
    let without = (0..cells).map(|closed| steps_from(space, from, Some(closed))).collect_vec();
    let check = Connectivity::on(space);
    for to in 0..cells {
        let cuts = (0..cells).filter(|&cut| cut != from && cut != to && without[cut][to].is_none());
        let in_order = cuts.sorted_by_key(|&cut| steps[cut]).map(|cut| space.cell_at(cut));
        let found = check.cut_cells_between(space.cell_at(from), space.cell_at(to));
        assert_eq!(found, steps[to].map(|_| in_order.collect_vec()));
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
    fn cuts_between_two_cells_equal_closing_each(board in any_board(), graph in graphs(12), pick: Index) {
        check_cuts_between(&board, pick);
        let plain = board.with_wrap(Wrap::None)?.with_neighborhood(Neighborhood::Four)?;
        check_cuts_between(&plain, pick);
        check_cuts_between(&graph, pick);
        check_cuts_between(&Layers::new(&graph, 2)?, pick);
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
        assert_eq!(check.cut_cells_between((0, 0), (0, 499_999)).unwrap().len(), 499_998);
        assert_eq!(check.regions(|_, _| true).len(), 1);
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(search).unwrap().join().unwrap();
}

#[test]
fn a_closed_or_outside_cell_is_joined_to_none() {
    for neighborhood in [Neighborhood::Four, Neighborhood::Eight] {
        let board = Board::from_fn(2, 3, |pos| pos != Pos::new(0, 1)).unwrap();
        let board = board.with_neighborhood(neighborhood).unwrap();
        let check = Connectivity::on(&board);
        for bad in [(0, 1), (0, 3), (usize::MAX, 0)] {
            assert_eq!(check.cut_cells_between((0, 0), bad), None);
            assert_eq!(check.cut_cells_between(bad, (0, 0)), None);
            assert_eq!(check.cut_cells_between(bad, bad), None);
        }
    }
}
