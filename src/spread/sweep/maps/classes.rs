//! Contested cells where ties spread or the lowest colour wins. A cell's fate then follows from the colours
//! of its nearest sites, so cells with the same nearest sites are counted together.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use rustc_hash::FxHashMap;

use super::binder::{Binder, Nearer};
use super::bits::{Holding, ones};
use super::colorings::{Colorings, MOST_SITES};
use super::key::Key;
use super::stack::Stack;
use super::totals::Totals;
use crate::spread::sweep::prices::{float, maps};
use crate::spread::tie_rule::TieRule;

#[derive(Clone, Debug, Default)]
pub(super) struct Classes {
    /// By the set of the places of the nearest sites.
    holdings: FxHashMap<u64, Holding>,
    /// For each level and each lower one, the cells that are nearer to the first.
    pairs: Vec<Nearer>,
}

impl Classes {
    #[inline(always)]
    pub fn sort_out<K: Key>(
        &mut self,
        contested: &[u64],
        stack: &Stack<K>,
        binder: &mut Binder<K>,
    ) {
        self.holdings.clear();
        self.pairs.clear();
        for (level, &number) in stack.numbers.iter().enumerate() {
            for &lower in &stack.numbers[..level] {
                self.pairs.push(binder.nearer(number, lower));
            }
        }
        let (scales, mut blocks) = (&binder.atlas.scales, 0);
        let mut beaten = [0_u64; MOST_SITES];
        let beaten = &mut beaten[..stack.numbers.len()];
        for (block, (&cells, &counted)) in contested.iter().zip(&scales.counted).enumerate() {
            let mut left = cells & counted;
            if left == 0 {
                continue;
            }
            blocks += 1;
            let mut pairs = self.pairs.iter();
            for level in 0..beaten.len() {
                beaten[level] = 0;
                for (lower, &nearer) in (0..level).zip(&mut pairs) {
                    beaten[lower] |= binder.band(nearer).word(block);
                    beaten[level] |= binder.band(nearer.reversed()).word(block);
                }
            }
            while left != 0 {
                let (cell, mut alike, mut nearest) = (left.trailing_zeros(), left, 0);
                for (&beaten, &place) in beaten.iter().zip(&stack.places) {
                    let is_nearest = beaten >> cell & 1 == 0;
                    alike &= if is_nearest { !beaten } else { beaten };
                    nearest |= u64::from(is_nearest) << place;
                }
                *self.holdings.entry(nearest).or_default() += scales.weigh(block, &[alike]);
                left ^= alike;
            }
        }
        binder.drop_loose_pairs();
        binder.work += maps::CLASS * float(blocks * (self.pairs.len() + 8));
    }

    /// Returns the work.
    #[inline(always)]
    pub fn award(&self, rule: TieRule, colorings: &Colorings, totals: &mut Totals) -> f64 {
        for (&nearest, &holding) in &self.holdings {
            for list in 0..colorings.len() {
                let (mut lowest, mut highest) = (u8::MAX, 0);
                for place in ones(nearest) {
                    let rank = colorings.ranks[place][list];
                    (lowest, highest) = (lowest.min(rank), highest.max(rank));
                }
                if lowest == highest || rule == TieRule::Priority {
                    totals.give(list, lowest, holding);
                }
            }
        }
        maps::CLASS * float(self.holdings.len() * colorings.len())
    }
}
