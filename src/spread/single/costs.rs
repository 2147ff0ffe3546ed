//! The ticks of every step, read once from the user's closure.

use super::layout::Layout;
use crate::space::Space;

/// The ticks of a step that may not be taken. Every other cost fits in 32 bits.
pub(super) const FORBIDDEN: u64 = u64::MAX;
/// The most different costs in a coded table. Code 0 is "forbidden".
pub(super) const CODES: usize = 64;
/// The size of the hash table from cost to code. It is prime, so that costs such as 10, 20 and 30 do not collide.
const CODE_CACHE_SLOTS: usize = 509;
/// Where costs go by the target cell, the search marks queued cells with numbers above its rounds. That doubles the
/// numbers that it needs, and they must fit in 32 bits.
const MOST_CELLS_TO_MARK: usize = 1 << 30;

#[derive(Debug)]
pub(crate) struct Costs {
    /// Whether all steps into a cell cost the same, as on terrain. The table is then indexed by the slot that is
    /// entered, and otherwise by the [layout](Layout::for_each_arc)'s number for the step.
    pub by_target_cell: bool,
    pub has_free_steps: bool,
    /// The ticks of the longest step.
    pub most: u64,
    pub table: CostTable,
}

#[derive(Debug)]
pub(crate) enum CostTable {
    /// Most spaces have few different costs. A code of one byte for each step keeps a large board in the cache.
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
        let mut table =
            CostTable::Coded { codes: vec![0; layout.arcs()], ticks: Box::new([FORBIDDEN; _]) };
        let mut guesses = [0; CODE_CACHE_SLOTS];
        for (from, slot) in layout.cells(space) {
            layout.for_each_step(space, from, slot, |arc, to| {
                if let Some(ticks) = cost(from, to) {
                    table.set(arc, ticks, &mut guesses);
                }
            });
        }
        let by_target_cell = match &mut table {
            _ if space.cell_count() > MOST_CELLS_TO_MARK => false,
            CostTable::Coded { codes, .. } => index_by_target_cell(codes, 0, space, layout),
            CostTable::Plain(ticks) => index_by_target_cell(ticks, FORBIDDEN, space, layout),
        };
        let all = match &table {
            CostTable::Coded { ticks, .. } => &ticks[..],
            CostTable::Plain(ticks) => ticks,
        };
        let most = all.iter().copied().filter(|&ticks| ticks != FORBIDDEN).max().unwrap_or(0);
        Self { by_target_cell, has_free_steps: all.contains(&0), most, table }
    }

    /// The ticks of the step with the number `arc`, which enters the slot `to`.
    #[inline]
    pub fn ticks(&self, arc: usize, to: usize) -> u64 {
        let index = if self.by_target_cell { to } else { arc };
        match &self.table {
            CostTable::Coded { codes, ticks } => ticks[usize::from(codes[index]) % CODES],
            CostTable::Plain(ticks) => ticks[index],
        }
    }
}

/// Rewrites a table by steps as one by the slots that they enter, if that loses nothing.
fn index_by_target_cell<T: Copy + Eq>(
    table: &mut Vec<T>,
    forbidden: T,
    space: &impl Space,
    layout: &Layout,
) -> bool {
    let mut by_slot = vec![None; layout.slots()];
    let mut agree = true;
    for (_, slot) in layout.cells(space) {
        layout.for_each_arc(slot, |arc, to| {
            agree &= by_slot[to].replace(table[arc]).is_none_or(|other| other == table[arc]);
        });
        if !agree {
            return false;
        }
    }
    *table = by_slot.iter().map(|cost| cost.unwrap_or(forbidden)).collect();
    true
}

impl CostTable {
    /// `guesses` holds the code that was last found for each remainder of a cost.
    #[inline]
    fn set(&mut self, arc: usize, cost: u32, guesses: &mut [u8; CODE_CACHE_SLOTS]) {
        let guess = &mut guesses[cost as usize % CODE_CACHE_SLOTS];
        let cost = u64::from(cost);
        match self {
            Self::Plain(ticks) => ticks[arc] = cost,
            Self::Coded { codes, ticks } if ticks[usize::from(*guess)] == cost => {
                codes[arc] = *guess;
            }
            Self::Coded { .. } => *guess = self.set_without_guess(arc, cost),
        }
    }

    /// Finds the cost's code, or gives it one. If no code is left, the table becomes a plain one.
    #[cold]
    fn set_without_guess(&mut self, arc: usize, cost: u64) -> u8 {
        let Self::Coded { codes, ticks } = self else { return 0 };
        let fits = |(_, known): &(u8, &mut u64)| [cost, FORBIDDEN].contains(known);
        if let Some((code, known)) = (1..).zip(&mut ticks[1..]).find(fits) {
            codes[arc] = code;
            *known = cost;
            return code;
        }
        let mut plain: Vec<u64> = codes.iter().map(|&code| ticks[usize::from(code)]).collect();
        plain[arc] = cost;
        *self = Self::Plain(plain);
        0
    }
}
