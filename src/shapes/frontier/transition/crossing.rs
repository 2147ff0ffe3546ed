//! The transition for crossings (s-t connectivity). All pieces that touch one terminal count as
//! one, under that terminal's fixed label, 1 or 2:
//!
//! ```text
//!   x . x . .      the first terminal
//!   x . x . x      labels: 1 0 1 0 3
//!   ? ? ? ? ?
//! ```
//!
//! Other pieces may close freely. Once the two terminals are joined, the state is accepted whatever
//! follows.

use super::labels::{FrontierLabels, JOINED, LABEL_BITS};
use super::{ACCEPTED, CellFlags, Transition, skip_and_take};
use crate::shapes::frontier::step::Step;
use crate::shapes::problem::CrossingProblem;
use crate::util::to_u32;

/// The bit set of the terminals' labels. A step's flags hold three subsets of it: the terminals
/// that the cell is in; shifted by `AHEAD`, those with an undecided cell; and shifted by `BEGUN`,
/// those with a decided one.
const TERMINALS: u32 = 0b110;
const AHEAD: u32 = 3;
const BEGUN: u32 = 6;

pub(crate) struct CrossingTransition<'a>(pub &'a CrossingProblem);

fn terminals_in(flags: u64, shift: u32) -> u32 {
    u32::from((flags >> shift).to_le_bytes()[0]) & TERMINALS
}

impl CrossingTransition<'_> {
    /// How many terminals have a decided cell, by a step's flags.
    pub fn terminals_begun(flags: u64) -> u32 {
        terminals_in(flags, BEGUN).count_ones()
    }

    #[inline]
    fn after(state: &[u64], step: Step, take: bool, next: &mut [u64]) -> bool {
        if state[0] == ACCEPTED {
            next.fill(ACCEPTED);
            return true;
        }
        let pieces = FrontierLabels::read(state);
        let own = terminals_in(step.flags, 0);
        let joined = if take { pieces.labels_at(step.touching) & !1 | own } else { 0 };
        let new = match joined & TERMINALS {
            TERMINALS => {
                next.fill(ACCEPTED);
                return true;
            }
            0b010 => 1,
            0b100 => 2,
            _ => u8::from(take) * JOINED,
        };
        let relabeled = pieces.after::<2>(step, joined, new);
        let within_reach = relabeled.fixed | terminals_in(step.flags, AHEAD);
        relabeled.pieces.write(next);
        within_reach & TERMINALS == TERMINALS
    }
}

impl Transition for CrossingTransition<'_> {
    fn state_len(&self, width: usize) -> usize {
        width * LABEL_BITS / 64 + 1
    }

    fn successors(&self, state: &[u64], step: Step, pair: &mut [u64]) -> [bool; 2] {
        skip_and_take(pair, |take, next| Self::after(state, step, take, next))
    }

    fn cell_flags(&self) -> CellFlags<'_> {
        let terminals = &self.0.terminals;
        let mut decided = [0; 2];
        Box::new(move |cell| {
            let mut flags = 0;
            for ((side, decided), label) in terminals.iter().zip(&mut decided).zip(1..) {
                let is_on = side.binary_search(&to_u32(cell)).is_ok();
                *decided += usize::from(is_on);
                let is_ahead = *decided < side.len();
                let has_begun = *decided > 0;
                flags |= (u64::from(is_on)
                    | u64::from(is_ahead) << AHEAD
                    | u64::from(has_begun) << BEGUN)
                    << label;
            }
            flags
        })
    }
}
