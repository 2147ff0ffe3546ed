//! The ticks of every step, read once from the user's closure.

use super::layout::Layout;
use crate::space::Space;
use crate::util::greatest_common_divisor;

/// The ticks of a step that may not be taken. Every other cost fits in 32 bits.
pub(super) const FORBIDDEN: u64 = u64::MAX;
/// While the table is built: a slot that no step has entered yet.
const UNSEEN: u64 = FORBIDDEN - 1;
/// A cost below this has the code one above it. The other codes are given out as costs come, and
/// code 0 is "forbidden".
const SMALL_COSTS: u8 = 127;

#[derive(Debug)]
pub(crate) struct Costs {
    /// Whether all steps into a cell cost the same, as on terrain. The table is then indexed by the
    /// slot that is entered, and otherwise by the [layout](Layout::for_each_arc)'s number for the
    /// step.
    pub by_target_cell: bool,
    pub has_free_steps: bool,
    /// The ticks of the longest step.
    pub most: u64,
    /// The table counts in units of so many ticks, the greatest common divisor of the costs.
    pub unit: u64,
    table: CostTable,
}

/// Most spaces have few different costs, and a code of one byte for each keeps a large board in the
/// cache. If the codes run out, each entry holds its cost in full.
#[derive(Debug)]
struct CostTable {
    /// It is empty once the entries are `in_full`.
    codes: Vec<u8>,
    /// The cost of each code that is in use, and `FORBIDDEN` for the others.
    by_code: Box<[u64; 256]>,
    in_full: Vec<u64>,
}

impl Costs {
    /// Most costs depend only on the cell that is entered. So it keeps one for each slot, and
    /// starts a table by steps only when two steps into one cell differ.
    #[inline]
    pub fn by_step<S: Space>(
        space: &S,
        layout: &Layout,
        mut cost: impl FnMut(S::Cell, S::Cell) -> Option<u32>,
    ) -> Self {
        let mut by_slot = vec![UNSEEN; layout.slots()];
        let mut by_step = None;
        let known_costs = by_slot.as_mut_slice();
        layout.for_each_step(
            space,
            #[inline(always)]
            |[from, to], arc, to_slot| {
                let ticks = cost(from, to).map_or(FORBIDDEN, u64::from);
                if by_step.is_none() && [ticks, UNSEEN].contains(&known_costs[to_slot]) {
                    known_costs[to_slot] = ticks;
                } else {
                    by_step
                        .get_or_insert_with(|| steps_before(arc, known_costs, space, layout))
                        .set(arc, ticks);
                }
            },
        );
        match by_step {
            Some(table) => Self::of_table(table, false),
            None => Self::of_table(CostTable::of_all(by_slot.into_iter()), true),
        }
    }

    #[inline]
    pub fn by_cell<S: Space>(
        space: &S,
        layout: &Layout,
        mut cost: impl FnMut(S::Cell) -> Option<u32>,
    ) -> Self {
        let mut table = CostTable::new(layout.slots());
        layout.for_each_cell(space, |cell, slot| {
            table.set(slot, cost(cell).map_or(FORBIDDEN, u64::from));
        });
        Self::of_table(table, true)
    }

    pub(super) fn of_arcs(ticks: &[u32]) -> Self {
        Self::of_table(CostTable::of_all(ticks.iter().map(|&ticks| ticks.into())), false)
    }

    fn of_table(mut table: CostTable, by_target_cell: bool) -> Self {
        let all =
            if table.codes.is_empty() { &mut table.in_full[..] } else { &mut table.by_code[..] };
        let allowed = || all.iter().copied().filter(|&ticks| ticks != FORBIDDEN);
        let (most, has_free_steps) = (allowed().max().unwrap_or(0), all.contains(&0));
        let divisor =
            |unit, ticks| if unit == 1 { 1 } else { greatest_common_divisor(unit, ticks) };
        let unit = allowed().fold(0, divisor).max(1);
        all.iter_mut()
            .filter(|ticks| unit > 1 && **ticks != FORBIDDEN)
            .for_each(|ticks| *ticks /= unit);
        Self { by_target_cell, has_free_steps, most, unit, table }
    }

    /// An entry of the table, which is in units or else `FORBIDDEN`.
    #[inline]
    pub(super) fn units(&self, index: usize) -> u64 {
        let CostTable { codes, by_code, in_full } = &self.table;
        codes.get(index).map_or_else(|| in_full[index], |&code| by_code[usize::from(code)])
    }

    /// The ticks of the step with the number `arc`, which enters the slot `to`, unless it is
    /// forbidden.
    #[inline]
    pub fn ticks(&self, arc: usize, to: usize) -> Option<u64> {
        let units = self.units(if self.by_target_cell { to } else { arc });
        (units != FORBIDDEN).then(|| units * self.unit)
    }
}

/// A table by steps, filled in for those before `end` from the costs of the slots that they enter.
#[cold]
fn steps_before(end: usize, by_slot: &[u64], space: &impl Space, layout: &Layout) -> CostTable {
    let mut table = CostTable::new(layout.arcs());
    layout.for_each_cell(space, |_, slot| {
        layout.for_each_arc(slot, |arc, to| {
            if arc < end {
                table.set(arc, by_slot[to]);
            }
        });
    });
    table
}

impl CostTable {
    /// Every entry starts as forbidden.
    fn new(entries: usize) -> Self {
        Self { codes: vec![0; entries], by_code: Box::new([FORBIDDEN; _]), in_full: Vec::new() }
    }

    fn of_all(ticks: impl ExactSizeIterator<Item = u64>) -> Self {
        let mut table = Self::new(ticks.len());
        ticks.enumerate().for_each(|(entry, ticks)| table.set(entry, ticks));
        table
    }

    /// Anything but a cost of 32 bits leaves the entry forbidden.
    #[inline]
    fn set(&mut self, entry: usize, cost: u64) {
        match (u8::try_from(cost), self.codes.get_mut(entry)) {
            (Ok(small @ ..SMALL_COSTS), Some(code)) => {
                *code = small + 1;
                self.by_code[usize::from(small + 1)] = cost;
            }
            _ if cost < UNSEEN => self.set_large(entry, cost),
            _ => {}
        }
    }

    /// The large costs share the upper half of the codes, as a hash table with linear probing.
    fn set_large(&mut self, entry: usize, cost: u64) {
        if !self.codes.is_empty() {
            let hash = cost.wrapping_mul(0x9E37_79B9_7F4A_7C15).to_be_bytes()[0];
            let mut codes = (0..=SMALL_COSTS).map(|probe| hash.wrapping_add(probe) | 0x80);
            if let Some(code) =
                codes.find(|&code| [cost, FORBIDDEN].contains(&self.by_code[usize::from(code)]))
            {
                self.by_code[usize::from(code)] = cost;
                self.codes[entry] = code;
                return;
            }
            let codes = std::mem::take(&mut self.codes);
            self.in_full = codes.iter().map(|&code| self.by_code[usize::from(code)]).collect();
        }
        self.in_full[entry] = cost;
    }
}
