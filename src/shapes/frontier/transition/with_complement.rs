//! The transition for a connected set with a condition on its complement. Skipped cells form pieces
//! too:
//!
//! ```text
//!   x x x . x
//!   x . x . x      labels: 1 2 1 3 4      in the set: 1 and 4
//!   ? ? ? ? ?
//! ```
//!
//! Where holes are forbidden, a piece of the complement that reaches the outside needs no more
//! tracking, and gets the label 0.

use super::labels::{FrontierLabels, JOINED};
use super::{ACCEPTED, CellFlags, Transition, skip_and_take};
use crate::shapes::frontier::step::Step;
use crate::shapes::problem::{Complement, SetProblem};
use crate::util::{set_bits, to_u32};

/// A state's third word holds the bit set of the labels that are in the set, and these flags. Each
/// says that one side has left the frontier as one piece, and so can get no more cells.
const SET_IS_CLOSED: u64 = 1 << 32;
const COMPLEMENT_IS_CLOSED: u64 = 1 << 33;

/// This flag of a step says that the cell is part of the outside.
const IS_OUTSIDE: u64 = 1;
/// This flag says that some component is still untouched, and would break the condition if all of
/// it were skipped.
const UNVISITED_COMPONENT_REMAINS: u64 = 2;

/// Its problem must allow every cell.
pub(crate) struct WithComplementTransition<'a> {
    pub problem: &'a SetProblem,
    pub complement: &'a Complement,
}

impl WithComplementTransition<'_> {
    #[inline]
    fn after(&self, state: &[u64], step: Step, take: bool, next: &mut [u64]) -> bool {
        let pieces = FrontierLabels::read(state);
        let mut closed_flags = state[2] & (SET_IS_CLOSED | COMPLEMENT_IS_CLOSED);
        if state[2] == ACCEPTED {
            next.fill(ACCEPTED);
            return !take;
        } else if closed_flags & if take { SET_IS_CLOSED } else { COMPLEMENT_IS_CLOSED } != 0 {
            return false;
        }
        let in_set = u32::try_from(state[2] ^ closed_flags).expect("there are 32 labels");
        let joined = pieces.labels_at(step.touching) & if take { in_set } else { !in_set };
        let is_outside = !take && (joined & 1 == 1 || step.flags & IS_OUTSIDE != 0);
        let relabeled = pieces.after::<0>(step, joined, if is_outside { 0 } else { JOINED });
        let in_set = in_set | u32::from(take) << JOINED;
        let is_one_piece = matches!(self.complement, Complement::Connected);
        for (side, flag, may_leave) in
            [(in_set, SET_IS_CLOSED, true), (!in_set, COMPLEMENT_IS_CLOSED, is_one_piece)]
        {
            match relabeled.closed & side {
                0 => {}
                closed
                    if may_leave && closed.is_power_of_two() && relabeled.staying & side == 0 =>
                {
                    closed_flags |= flag;
                }
                _ => return false,
            }
        }
        let rest_pieces = (relabeled.staying & !in_set).count_ones()
            + u32::from(closed_flags & COMPLEMENT_IS_CLOSED != 0);
        if closed_flags & SET_IS_CLOSED != 0
            && step.flags & UNVISITED_COMPONENT_REMAINS == 0
            && rest_pieces == u32::from(is_one_piece)
        {
            next.fill(ACCEPTED);
        } else {
            relabeled.pieces.write(next);
            next[2] = set_bits((relabeled.staying & in_set).into())
                .fold(closed_flags, |word, label| word | 1 << relabeled.renamed[label]);
        }
        true
    }
}

impl Transition for WithComplementTransition<'_> {
    fn state_len(&self, _: usize) -> usize {
        3
    }

    fn successors(&self, state: &[u64], step: Step, pair: &mut [u64]) -> [bool; 2] {
        skip_and_take(pair, |take, next| self.after(state, step, take, next))
    }

    fn cell_flags(&self) -> CellFlags<'_> {
        let components = &self.problem.components;
        let mut lacks_outside = vec![true; components.sizes.len()];
        for &cell in self.complement.outside() {
            lacks_outside[components.of_cell[cell as usize] as usize] = false;
        }
        let mut ahead = lacks_outside.iter().filter(|&&lacks| lacks).count();
        Box::new(move |cell| {
            let component = components.of_cell[cell] as usize;
            ahead -= usize::from(std::mem::take(&mut lacks_outside[component]));
            let is_outside = self.complement.outside().binary_search(&to_u32(cell)).is_ok();
            (u64::from(is_outside) * IS_OUTSIDE)
                | (u64::from(ahead > 0) * UNVISITED_COMPONENT_REMAINS)
        })
    }
}
