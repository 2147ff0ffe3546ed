//! The transition for crossings. All pieces that touch one bank count as one, under that bank's label:
//!
//! ```text
//!   x . x . .      the first bank
//!   x . x . x      frontier: 1 0 1 0 3
//!   ? ? ? ? ?
//! ```
//!
//! Other pieces may come and go. Once the two banks are joined, nothing else matters.

use super::labels::{FrontierLabels, JOINED, LABEL_BITS};
use super::{ACCEPTED, CellFlags, FrontierStats, Step, Transition, both};
use crate::shapes::problem::CrossingProblem;
use crate::space::to_u32;
use crate::util::to_f64;

/// The set of the banks' labels, 1 and 2. A mark has three such sets: the banks that the cell is on, those
/// with a cell still to come, and those with a cell that is decided.
const BANKS: u32 = 0b110;
const AHEAD: u32 = 3;
const BEGUN: u32 = 6;

pub(crate) struct CrossingTransition<'a>(pub &'a CrossingProblem);

fn banks_in(flags: u64, shift: u32) -> u32 {
    u32::from((flags >> shift).to_le_bytes()[0]) & BANKS
}

impl CrossingTransition<'_> {
    #[inline]
    fn after(state: &[u64], step: Step, take: bool, next: &mut [u64]) -> Option<()> {
        if state[0] == ACCEPTED {
            next.fill(ACCEPTED);
            return Some(());
        }
        let pieces = FrontierLabels::read(state);
        let joined =
            if take { pieces.labels_at(step.touching) & !1 | banks_in(step.flags, 0) } else { 0 };
        let new = match joined & BANKS {
            BANKS => {
                next.fill(ACCEPTED);
                return Some(());
            }
            0b010 => 1,
            0b100 => 2,
            _ => u8::from(take) * JOINED,
        };
        let moved = pieces.after::<2>(step, joined, new);
        let within_reach = moved.named | banks_in(step.flags, AHEAD);
        (within_reach & BANKS == BANKS).then(|| moved.pieces.write(next))
    }
}

impl Transition for CrossingTransition<'_> {
    fn state_len(&self, width: usize) -> usize {
        width * LABEL_BITS / 64 + 1
    }

    fn successors(&self, state: &[u64], step: Step, pair: &mut [u64]) -> [bool; 2] {
        both(pair, |take, next| Self::after(state, step, take, next))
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

    /// Each bank that has begun can be any of the outer pieces.
    fn states_for(&self, FrontierStats { width, flags, held, joins, .. }: FrontierStats) -> f64 {
        held * joins * (1.0 + f64::from(banks_in(flags, BEGUN).count_ones()) * to_f64(width) / 15.0)
    }
}
