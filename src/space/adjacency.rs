//! A space's neighbours as one flat table of indices, which is what the engines run on.

use std::ops::Range;

use super::MAX_CELLS;
use super::board::Board;
use super::space_trait::{Space, Token};
use crate::util::{VEC_GROWTH, to_u32};

/// Each cell's neighbours. Those of a space have no repeats, and never the cell itself.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Adjacency {
    starts: Vec<usize>,
    targets: Vec<u32>,
}

impl Adjacency {
    /// # Panics
    /// If a user's space is too large or not symmetric.
    pub fn of_space<S: Space>(space: &S) -> Self {
        let count = space.cell_count();
        assert!(count <= MAX_CELLS, "a space has at most {MAX_CELLS} cells, found {count}");
        let board = space.as_board(Token);
        let trusted = board.is_some();
        let mut table = Self::with_capacity(count, board.map_or(0, Board::most_arcs));
        let mut row = Vec::new();
        for (index, cell) in space.cells().enumerate() {
            let around = space.neighbors(cell).filter_map(|other| space.index_of(other));
            if trusted {
                table.push_row(around.map(to_u32));
            } else {
                row.extend(around.filter(|&other| other != index).map(to_u32));
                row.sort_unstable();
                row.dedup();
                table.push_row(row.drain(..));
            }
        }
        if !trusted && let Some((from, to)) = table.one_way_edge() {
            let from = space.cell_at(from);
            let to = space.cell_at(to);
            panic!("adjacency must be symmetric: {from:?} lists {to:?}, which does not list it");
        }
        table
    }

    /// The most memory that [`of_space`](Self::of_space) takes.
    pub fn peak_bytes(space: &impl Space) -> usize {
        let growing_arcs = || {
            let degrees = space.cells().map(|cell| space.neighbors(cell).count());
            degrees.fold(0, usize::saturating_add).saturating_mul(VEC_GROWTH)
        };
        let arcs = space.as_board(Token).map_or_else(growing_arcs, Board::most_arcs);
        Self::bytes(space.cell_count(), arcs)
    }

    pub fn bytes(cells: usize, arcs: usize) -> usize {
        let starts = cells.saturating_mul(size_of::<usize>());
        starts.saturating_add(arcs.saturating_mul(size_of::<u32>()))
    }

    pub fn own_bytes(&self) -> usize {
        Self::bytes(self.cell_count(), self.arc_count())
    }

    pub fn with_capacity(cells: usize, targets: usize) -> Self {
        let mut starts = Vec::with_capacity(cells + 1);
        starts.push(0);
        Self { starts, targets: Vec::with_capacity(targets) }
    }

    #[inline]
    pub fn push_row(&mut self, neighbors: impl Iterator<Item = u32>) {
        neighbors.for_each(|neighbor| self.targets.push(neighbor));
        self.end_row();
    }

    /// It always writes, since a branch on whether there is a neighbour would often be
    /// mispredicted.
    #[inline]
    pub fn push_if_some(&mut self, neighbor: Option<usize>) {
        self.targets.push(to_u32(neighbor.unwrap_or(0)));
        self.targets.truncate(self.targets.len() - usize::from(neighbor.is_none()));
    }

    #[inline]
    pub fn end_row(&mut self) {
        self.starts.push(self.targets.len());
    }

    #[inline]
    pub fn cell_count(&self) -> usize {
        self.starts.len() - 1
    }

    /// Both directions of every edge.
    #[inline]
    pub fn arc_count(&self) -> usize {
        self.targets.len()
    }

    /// The numbers of the arcs out of `cell`, in the order of its neighbours.
    #[inline]
    pub fn arcs(&self, cell: usize) -> Range<usize> {
        self.starts[cell]..self.starts[cell + 1]
    }

    #[inline]
    pub fn around(&self, cell: usize) -> &[u32] {
        &self.targets[self.arcs(cell)]
    }

    /// The cells that `arc` leads from and to.
    pub fn ends_of(&self, arc: usize) -> [u32; 2] {
        [to_u32(self.starts.partition_point(|&start| start <= arc) - 1), self.targets[arc]]
    }

    pub fn sorted(mut self) -> Self {
        self.starts.windows(2).for_each(|row| self.targets[row[0]..row[1]].sort_unstable());
        self
    }

    #[inline]
    pub fn indices_around(&self, cell: usize) -> impl Iterator<Item = usize> + Clone {
        self.around(cell).iter().map(|&other| other as usize)
    }

    /// Needs sorted rows.
    fn one_way_edge(&self) -> Option<(usize, usize)> {
        let mut edges = (0..self.cell_count())
            .flat_map(|from| self.around(from).iter().map(move |&to| (from, to as usize)));
        edges.find(|&(from, to)| self.around(to).binary_search(&to_u32(from)).is_err())
    }
}
