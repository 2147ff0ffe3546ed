//! The ticks of every step, read once from the user's closure.

use rustc_hash::FxHashMap;

use super::layout::Layout;
use crate::space::Space;

/// The ticks of a step that may not be taken. Every other cost fits in 32 bits.
pub(super) const FORBIDDEN: u64 = u64::MAX;

/// Indexed by the [layout](Layout::for_each_arc)'s numbers for its steps.
#[derive(Debug)]
pub(super) enum Costs {
    /// Terrain has few kinds, and a byte for each step keeps a large board in the cache.
    Coded {
        codes: Vec<u8>,
        ticks: Box<[u64; 256]>,
    },
    Plain(Vec<u64>),
}

impl Costs {
    pub fn new<S: Space>(
        space: &S,
        layout: &Layout,
        mut cost: impl FnMut(S::Cell, S::Cell) -> Option<u32>,
    ) -> Self {
        let mut costs =
            Self::Coded { codes: vec![0; layout.arcs()], ticks: Box::new([FORBIDDEN; _]) };
        let mut known = FxHashMap::default();
        for (from, slot) in layout.cells(space) {
            layout.for_each_arc(slot, |arc, to| {
                if let Some(index) = layout.index(space, to)
                    && let Some(ticks) = cost(from, space.cell_at(index))
                {
                    costs.set(arc, ticks, &mut known);
                }
            });
        }
        costs
    }

    /// `known` holds the code of each cost so far; code 0 stays forbidden.
    fn set(&mut self, arc: usize, cost: u32, known: &mut FxHashMap<u32, usize>) {
        match self {
            Self::Plain(ticks) => ticks[arc] = cost.into(),
            Self::Coded { codes, ticks } => {
                let unused = known.len() + 1;
                if let Ok(code) = u8::try_from(*known.entry(cost).or_insert(unused)) {
                    (codes[arc], ticks[usize::from(code)]) = (code, cost.into());
                } else {
                    *self =
                        Self::Plain(codes.iter().map(|&code| ticks[usize::from(code)]).collect());
                    self.set(arc, cost, known);
                }
            }
        }
    }

    #[inline]
    pub fn ticks(&self, arc: usize) -> u64 {
        match self {
            Self::Coded { codes, ticks } => ticks[usize::from(codes[arc])],
            Self::Plain(ticks) => ticks[arc],
        }
    }
}
