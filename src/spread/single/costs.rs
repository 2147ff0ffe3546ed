//! The ticks of every step, read once from the user's closure.

use super::layout::{CellStep, Layout};
use crate::space::Space;

/// The ticks of a step that may not be taken. Every other cost fits in 32 bits.
pub(super) const FORBIDDEN: u64 = u64::MAX;
/// While the table is built: a slot that no step has entered yet.
const UNSEEN: u64 = FORBIDDEN - 1;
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
    /// Most costs depend only on the cell that is entered. So it keeps one for each slot, and starts a table by steps
    /// only when two steps into one cell differ.
    #[inline]
    pub fn new<S: Space>(
        space: &S,
        layout: &Layout,
        mut cost: impl FnMut(S::Cell, S::Cell) -> Option<u32>,
    ) -> Self {
        let mut by_slot = vec![UNSEEN; layout.slots()];
        let can_mark = space.cell_count() <= MOST_CELLS_TO_MARK;
        let mut by_step = (!can_mark).then(|| TableBuilder::new(layout.arcs()));
        let known_costs = by_slot.as_mut_slice();
        layout.for_each_step(
            space,
            #[inline(always)]
            |CellStep { from, to, arc, to_slot }| {
                let ticks = cost(from, to).map_or(FORBIDDEN, u64::from);
                if by_step.is_none() {
                    let known = &mut known_costs[to_slot];
                    if *known == ticks || *known == UNSEEN {
                        *known = ticks;
                        return;
                    }
                }
                by_step
                    .get_or_insert_with(|| steps_before(arc, known_costs, space, layout))
                    .set(arc, ticks);
            },
        );
        match by_step {
            Some(builder) => Self::of_table(builder.table, false),
            None => Self::of_table(TableBuilder::of_all(by_slot.into_iter()), true),
        }
    }

    pub(super) fn of_arcs(ticks: &[u32]) -> Self {
        Self::of_table(TableBuilder::of_all(ticks.iter().map(|&ticks| ticks.into())), false)
    }

    fn of_table(table: CostTable, by_target_cell: bool) -> Self {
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

/// A table by steps, filled in for those before `end` from the costs of the slots that they enter.
#[cold]
fn steps_before(end: usize, by_slot: &[u64], space: &impl Space, layout: &Layout) -> TableBuilder {
    let mut builder = TableBuilder::new(layout.arcs());
    layout.for_each_cell(space, |_, slot| {
        layout.for_each_arc(slot, |arc, to| {
            if arc < end {
                builder.set(arc, by_slot[to]);
            }
        });
    });
    builder
}

struct TableBuilder {
    table: CostTable,
    /// The code that was last found for each remainder of a cost.
    guesses: [u8; CODE_CACHE_SLOTS],
}

impl TableBuilder {
    /// Every entry starts as forbidden.
    fn new(entries: usize) -> Self {
        let table = CostTable::Coded { codes: vec![0; entries], ticks: Box::new([FORBIDDEN; _]) };
        Self { table, guesses: [0; _] }
    }

    fn of_all(ticks: impl ExactSizeIterator<Item = u64>) -> CostTable {
        let mut builder = Self::new(ticks.len());
        ticks.enumerate().for_each(|(entry, ticks)| builder.set(entry, ticks));
        builder.table
    }

    /// Anything but a cost of 32 bits leaves the entry forbidden.
    #[inline]
    fn set(&mut self, entry: usize, cost: u64) {
        let Ok(short) = u32::try_from(cost) else { return };
        let guess = &mut self.guesses[short as usize % CODE_CACHE_SLOTS];
        match &mut self.table {
            CostTable::Plain(ticks) => ticks[entry] = cost,
            CostTable::Coded { codes, ticks } if ticks[usize::from(*guess) % CODES] == cost => {
                codes[entry] = *guess;
            }
            CostTable::Coded { .. } => *guess = self.table.set_without_guess(entry, cost),
        }
    }
}

impl CostTable {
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
