//! The transition for crossings. All pieces that touch one bank count as one, under that bank's label:
//!
//! ```text
//!   x . x . .      the first bank
//!   x . x . x      frontier: 1 0 1 0 3
//!   ? ? ? ? ?
//! ```
//!
//! Other pieces may come and go. Once the two banks are joined, nothing else matters.

use super::pieces::{JOINED, LABEL_BITS, Pieces};
use super::transition::{ACCEPTED, Front, Marker, Shape, Transition, both};
use crate::limits::float;
use crate::problem::Banks;
use crate::space::narrow;

/// The set of the banks' labels, 1 and 2. A mark has three such sets: the banks that the cell is on, those
/// with a cell still to come, and those with a cell that is decided.
const BANKS: u32 = 0b110;
const AHEAD: u32 = 3;
const BEGUN: u32 = 6;

pub(super) struct Spanning<'a>(pub &'a Banks);

fn banks_in(mark: u64, shift: u32) -> u32 {
    u32::from((mark >> shift).to_le_bytes()[0]) & BANKS
}

impl Spanning<'_> {
    #[inline]
    fn after(state: &[u64], shape: Shape, take: bool, next: &mut [u64]) -> Option<()> {
        if state[0] == ACCEPTED {
            next.fill(ACCEPTED);
            return Some(());
        }
        let pieces = Pieces::read(state);
        let joined =
            if take { pieces.labels_at(shape.touching) & !1 | banks_in(shape.mark, 0) } else { 0 };
        let new = match joined & BANKS {
            BANKS => {
                next.fill(ACCEPTED);
                return Some(());
            }
            0b010 => 1,
            0b100 => 2,
            _ => u8::from(take) * JOINED,
        };
        let moved = pieces.after::<2>(shape, joined, new);
        let within_reach = moved.named | banks_in(shape.mark, AHEAD);
        (within_reach & BANKS == BANKS).then(|| moved.pieces.write(next))
    }
}

impl Transition for Spanning<'_> {
    fn state_len(&self, width: usize) -> usize {
        width * LABEL_BITS / 64 + 1
    }

    fn successors(&self, state: &[u64], shape: Shape, pair: &mut [u64]) -> [bool; 2] {
        both(pair, |take, next| Self::after(state, shape, take, next))
    }

    fn marker(&self) -> Marker<'_> {
        let sides = &self.0.sides;
        let mut decided = [0; 2];
        Box::new(move |cell| {
            let mut mark = 0;
            for ((side, decided), label) in sides.iter().zip(&mut decided).zip(1..) {
                let is_on = side.binary_search(&narrow(cell)).is_ok();
                *decided += usize::from(is_on);
                let (is_ahead, has_begun) = (*decided < side.len(), *decided > 0);
                mark |= (u64::from(is_on)
                    | u64::from(is_ahead) << AHEAD
                    | u64::from(has_begun) << BEGUN)
                    << label;
            }
            mark
        })
    }

    /// Each bank that has begun can be any of the outer pieces.
    fn states_for(&self, Front { width, mark, held, joins, .. }: Front) -> f64 {
        held * joins * (1.0 + f64::from(banks_in(mark, BEGUN).count_ones()) * float(width) / 15.0)
    }
}
