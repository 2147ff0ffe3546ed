//! The ticks of every step, read once from the user's closure.

use super::layout::Layout;
use crate::space::Space;

/// The ticks of a step that may not be taken. Every other cost fits in 32 bits.
pub(super) const FORBIDDEN: u64 = u64::MAX;

/// The most different costs that are told apart by a code, with "forbidden" as code 0.
pub(super) const CODES: usize = 64;

/// A prime, so that round costs differ in their remainders.
const RECENT: u32 = 509;

/// Indexed by the [layout](Layout::for_each_arc)'s numbers for its steps.
#[derive(Debug)]
pub(super) enum Costs {
    /// Terrain has few kinds, and a byte for each step keeps a large board in the cache.
    Coded {
        codes: Vec<u8>,
        ticks: Box<[u64; CODES]>,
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
        let mut recent = [0; RECENT as usize];
        for (from, slot) in layout.cells(space) {
            layout.for_each_step(space, from, slot, |arc, to| {
                if let Some(ticks) = cost(from, to) {
                    costs.set(arc, ticks, &mut recent);
                }
            });
        }
        costs
    }

    /// `recent` holds the code that was last found for each remainder of a cost.
    #[inline]
    fn set(&mut self, arc: usize, cost: u32, recent: &mut [u8; RECENT as usize]) {
        let (guess, cost) = (&mut recent[(cost % RECENT) as usize], u64::from(cost));
        match self {
            Self::Plain(ticks) => ticks[arc] = cost,
            Self::Coded { codes, ticks } if ticks[usize::from(*guess)] == cost => codes[arc] = *guess,
            Self::Coded { .. } => *guess = self.set_unforeseen(arc, cost),
        }
    }

    /// Looks for the cost's code, or gives it one. If none is left, the table does without them.
    #[cold]
    fn set_unforeseen(&mut self, arc: usize, cost: u64) -> u8 {
        let Self::Coded { codes, ticks } = self else { return 0 };
        let fits = |(_, known): &(u8, &mut u64)| [cost, FORBIDDEN].contains(known);
        if let Some((code, known)) = (1..).zip(&mut ticks[1..]).find(fits) {
            (codes[arc], *known) = (code, cost);
            return code;
        }
        let mut plain: Vec<u64> = codes.iter().map(|&code| ticks[usize::from(code)]).collect();
        plain[arc] = cost;
        *self = Self::Plain(plain);
        0
    }

    #[inline]
    pub fn ticks(&self, arc: usize) -> u64 {
        match self {
            Self::Coded { codes, ticks } => ticks[usize::from(codes[arc])],
            Self::Plain(ticks) => ticks[arc],
        }
    }
}
