//! A lower bound that proves, in linear time, that a count does not fit in 128 bits.
//!
//! Take one connected set that meets the quotas, the *core*. Each cell next to it can be added or left out
//! independently, so m such cells give 2^m different sets:
//!
//! ```text
//!   . o o o o o
//!   o # # # # #      # the core    o free to add or leave out
//!   . o o o o o
//! ```

use super::sets::SetProblem;
use crate::util::{to_f64, to_u32};

/// A little past 2^128, for the rounding of floats.
const TOO_MANY: f64 = 3.5e38;

impl SetProblem {
    /// True only if the total, or with `by_size` the total of some size, is sure not to fit.
    pub fn is_past_128_bits(&self, by_size: bool) -> bool {
        let mut met = vec![false; self.allowed.len()];
        let large = self.allowed_cells().filter(|&cell| self.components.size_at(cell) > 128);
        self.complement.is_none()
            && !self.sizes.is_empty()
            && large
                .into_iter()
                .any(|root| !met[root] && self.grows_enough(root, by_size, &mut met))
    }

    /// Grows a core from `root`, depth first, until it has enough free neighbours.
    fn grows_enough(&self, root: usize, by_size: bool, met: &mut [bool]) -> bool {
        let is_free = |cell: usize| {
            self.quotas.iter().all(|quota| !quota.members[cell] || quota.wanted.most == usize::MAX)
        };
        let mut held = vec![0; self.quotas.len()];
        let mut size = 0;
        let mut free = usize::from(is_free(root));
        let mut fringe = vec![to_u32(root)];
        met[root] = true;
        while let Some(cell) = fringe.pop().map(|cell| cell as usize) {
            let mut own = self.quotas.iter().zip(&held).filter(|(quota, _)| quota.members[cell]);
            let is_barred = own.clone().any(|(quota, &held)| held == quota.wanted.most);
            let is_needed = own.any(|(quota, &held)| held < quota.wanted.least);
            if is_barred || !(is_needed || self.allowed_around(cell).any(|other| !met[other])) {
                continue;
            }
            size += 1;
            free -= usize::from(is_free(cell));
            held.iter_mut()
                .zip(&self.quotas)
                .for_each(|(held, quota)| *held += usize::from(quota.members[cell]));
            for other in self.allowed_around(cell) {
                if !std::mem::replace(&mut met[other], true) {
                    free += usize::from(is_free(other));
                    fringe.push(to_u32(other));
                }
            }
            let meets_quotas =
                || self.quotas.iter().zip(&held).all(|(quota, &held)| held >= quota.wanted.least);
            if free >= 128 && meets_quotas() && self.has_enough_ways(size, free, by_size) {
                return true;
            }
        }
        false
    }

    /// Whether there are too many ways to add some of `free` cells to `size` and get a size that is wanted.
    fn has_enough_ways(&self, size: usize, free: usize, by_size: bool) -> bool {
        let Some(most) = self.sizes.most.checked_sub(size) else { return false };
        let least = self.sizes.least.saturating_sub(size);
        let most = most.min(free);
        if !by_size && least == 0 && most == free {
            return true;
        }
        least <= most && {
            let added = (free / 2).clamp(least, most);
            let factors =
                (0..added.min(free - added)).map(|taken| to_f64(free - taken) / to_f64(taken + 1));
            factors
                .scan(1.0, |ways, factor| {
                    *ways *= factor;
                    Some(*ways)
                })
                .any(|ways| ways > TOO_MANY)
        }
    }
}
