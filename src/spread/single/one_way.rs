//! Steps that the user gives in place of the space's neighbours. They may go one way only.

use std::sync::OnceLock;

use crate::space::{Adjacency, MAX_CELLS, Space};
use crate::util::{Groups, to_u32};

/// The steps out of each cell, in the user's order and with any repeats.
pub(super) struct GivenSteps {
    pub outgoing: Adjacency,
    /// By arc. It is empty if every step takes one tick.
    pub ticks: Vec<u32>,
}

impl GivenSteps {
    #[inline]
    pub fn read<S: Space, I: IntoIterator<Item = (S::Cell, u32)>>(
        space: &S,
        mut steps: impl FnMut(S::Cell) -> I,
    ) -> Self {
        let cells = space.cell_count();
        assert!(cells <= MAX_CELLS, "a space has at most {MAX_CELLS} cells, found {cells}");
        let mut outgoing = Adjacency::with_capacity(cells, 4 * cells);
        let mut ticks = Vec::new();
        for cell in space.cells() {
            for (to, cost) in steps(cell) {
                let to = space.index_of(to);
                if cost != 1 && to.is_some() {
                    ticks.resize(outgoing.arc_count(), 1);
                    ticks.push(cost);
                }
                outgoing.push_if_some(to);
            }
            outgoing.end_row();
        }
        if !ticks.is_empty() {
            ticks.resize(outgoing.arc_count(), 1);
        }
        Self { outgoing, ticks }
    }
}

/// The steps into each cell. Only paths and sweeps need them, so they are sorted out on first use.
#[derive(Debug, Default)]
pub(crate) struct IncomingSteps(OnceLock<Groups<IncomingStep>>);

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct IncomingStep {
    pub from: u32,
    /// Its position among the steps out of `from`.
    pub offset: u32,
}

impl IncomingSteps {
    pub(super) fn toward(&self, cell: usize, outgoing: &Adjacency) -> &[IncomingStep] {
        let by_target = self.0.get_or_init(|| {
            let steps = (0..outgoing.cell_count()).flat_map(|from| {
                let step = move |(to, offset)| (to, IncomingStep { from: to_u32(from), offset });
                outgoing.indices_around(from).zip(0..).map(step)
            });
            Groups::new(outgoing.cell_count(), steps)
        });
        by_target.get(cell)
    }
}
