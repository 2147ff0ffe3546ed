//! How a connected set shrinks: by any one cell that it can lose without falling apart.

use std::fmt::Debug;

use itertools::Itertools;
use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use crate::connect::Connectivity;
use crate::space::Graph;

#[derive(Debug)]
pub(super) struct ConnectedTree<C> {
    cells: Vec<C>,
    /// Which of them touch, by their places in `cells`.
    graph: Graph,
    least_size: usize,
    is_kept: Vec<bool>,
    /// The cells that were put back since the set last shrank. They get another turn once it does.
    needed: Vec<usize>,
    /// The cell that `complicate` would put back.
    dropped: Option<usize>,
    next_turn: usize,
}

impl<C> ConnectedTree<C> {
    pub fn new(cells: Vec<C>, graph: Graph, least_size: usize) -> Self {
        let is_kept = vec![true; cells.len()];
        Self { cells, graph, least_size, is_kept, needed: Vec::new(), dropped: None, next_turn: 0 }
    }

    fn kept(&self) -> impl Iterator<Item = usize> {
        self.is_kept.iter().positions(|&is_kept| is_kept)
    }
}

impl<C: Copy + Debug> ValueTree for ConnectedTree<C> {
    type Value = Vec<C>;

    fn current(&self) -> Vec<C> {
        self.kept().map(|place| self.cells[place]).collect()
    }

    fn simplify(&mut self) -> bool {
        if self.dropped.take().is_some() {
            self.needed.clear();
        }
        if self.kept().count() <= self.least_size {
            return false;
        }
        let holding = Connectivity::on(&self.graph).cut_cells(self.kept());
        let spare =
            self.kept().filter(|place| !holding.contains(place) && !self.needed.contains(place));
        self.dropped = spare.min_by_key(|&place| (place < self.next_turn, place));
        let Some(place) = self.dropped else { return false };
        self.is_kept[place] = false;
        self.next_turn = place + 1;
        true
    }

    fn complicate(&mut self) -> bool {
        let Some(place) = self.dropped.take() else { return false };
        self.is_kept[place] = true;
        self.needed.push(place);
        true
    }
}

/// Draws a value tree from a strategy of them, and leaves all shrinking to that tree.
#[derive(Debug)]
pub(super) struct SelfShrinking<S>(pub S);

impl<S: Strategy<Value: ValueTree>> Strategy for SelfShrinking<S> {
    type Tree = S::Value;
    type Value = <S::Value as ValueTree>::Value;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        Ok(self.0.new_tree(runner)?.current())
    }
}
