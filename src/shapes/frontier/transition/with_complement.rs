//! The transition for a connected set with a condition on the rest. Skipped cells form pieces too:
//!
//! ```text
//!   x x x . x
//!   x . x . x      frontier: 1 2 1 3 4      held: 1 and 4
//!   ? ? ? ? ?
//! ```
//!
//! Where the rest must have no holes, a piece of it that reaches the outside is of no more concern, and
//! gets label 0.

use super::labels::{FrontierLabels, JOINED};
use super::{ACCEPTED, CellFlags, FrontierStats, Step, Transition, both};
use crate::limits::Burden;
use crate::shapes::problem::{Complement, SetProblem};
use crate::space::{set_bits, to_u32};

/// In a state's third word, beside the set of the labels that are held: a side has left the frontier.
const SET_IS_WHOLE: u64 = 1 << 32;
const REST_IS_WHOLE: u64 = 1 << 33;

/// In a mark.
const IS_OUTSIDE: u64 = 1;
/// Some component is still untouched, and would break the condition if all of it were skipped.
const TROUBLE_AHEAD: u64 = 2;

/// For a problem that allows every cell.
pub(crate) struct WithComplementTransition<'a> {
    pub problem: &'a SetProblem,
    pub rest: &'a Complement,
}

impl WithComplementTransition<'_> {
    #[inline]
    fn after(&self, state: &[u64], step: Step, take: bool, next: &mut [u64]) -> Option<()> {
        let pieces = FrontierLabels::read(state);
        let mut whole = state[2] & (SET_IS_WHOLE | REST_IS_WHOLE);
        if state[2] == ACCEPTED {
            return (!take).then(|| next.fill(ACCEPTED));
        } else if whole & if take { SET_IS_WHOLE } else { REST_IS_WHOLE } != 0 {
            return None;
        }
        let held = u32::try_from(state[2] ^ whole).ok()?;
        let joined = pieces.labels_at(step.touching) & if take { held } else { !held };
        let is_outside = !take && (joined & 1 == 1 || step.flags & IS_OUTSIDE != 0);
        let moved = pieces.after::<0>(step, joined, if is_outside { 0 } else { JOINED });
        let held = held | u32::from(take) << JOINED;
        let is_one_piece = matches!(self.rest, Complement::Connected);
        for (side, flag, may_leave) in
            [(held, SET_IS_WHOLE, true), (!held, REST_IS_WHOLE, is_one_piece)]
        {
            match moved.closed & side {
                0 => {}
                closed if may_leave && closed.is_power_of_two() && moved.staying & side == 0 => {
                    whole |= flag;
                }
                _ => return None,
            }
        }
        let rest_pieces =
            (moved.staying & !held).count_ones() + u32::from(whole & REST_IS_WHOLE != 0);
        if whole & SET_IS_WHOLE != 0
            && step.flags & TROUBLE_AHEAD == 0
            && rest_pieces == u32::from(is_one_piece)
        {
            next.fill(ACCEPTED);
        } else {
            moved.pieces.write(next);
            next[2] = set_bits((moved.staying & held).into())
                .fold(whole, |word, label| word | 1 << moved.renamed[label]);
        }
        Some(())
    }
}

impl Transition for WithComplementTransition<'_> {
    fn state_len(&self, _: usize) -> usize {
        3
    }

    fn successors(&self, state: &[u64], step: Step, pair: &mut [u64]) -> [bool; 2] {
        both(pair, |take, next| self.after(state, step, take, next))
    }

    fn cell_flags(&self) -> CellFlags<'_> {
        let components = &self.problem.components;
        let mut is_trouble = vec![true; components.sizes.len()];
        for &cell in self.rest.outside() {
            is_trouble[components.of_cell[cell as usize] as usize] = false;
        }
        let mut ahead = is_trouble.iter().filter(|&&is_trouble| is_trouble).count();
        Box::new(move |cell| {
            ahead -=
                usize::from(std::mem::take(&mut is_trouble[components.of_cell[cell] as usize]));
            let is_outside = self.rest.outside().binary_search(&to_u32(cell)).is_ok();
            (u64::from(is_outside) * IS_OUTSIDE) | (u64::from(ahead > 0) * TROUBLE_AHEAD)
        })
    }

    /// The two sides hem each other in, so the rest has fewer ways to join than the set: the power 5/8.
    fn burden(&self, FrontierStats { joins, .. }: FrontierStats) -> Option<(Burden, f64)> {
        Some((self.rest.burden(), joins.sqrt() * joins.sqrt().sqrt().sqrt()))
    }
}
