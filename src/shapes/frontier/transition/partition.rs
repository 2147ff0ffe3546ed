//! The transition for partitions. A step decides an edge. If it is taken, it lies within a part; if it is skipped,
//! it lies between two.
//!
//! ```text
//!   a a b c c
//!   a a a c d      labels: 3 3 3 2 1      apart: 3 from 2, and 2 from 1      sizes: 5, 3, 1
//!   ? ? ? ? ?
//! ```
//!
//! Besides the labels, a state holds each piece's size and weight, the number of closed parts, and which pieces are
//! *apart*: a skipped edge lies between them, so they may never join. That makes each partition arise in one way
//! only. A piece that has reached the largest size is closed at once, and its cells get the label 0.

use super::labels::{JOINED, LABEL_BITS, Relabeling};
use super::partition_state::{FieldWidths, PartitionState};
use super::{ACCEPTED, CellFlags, Transition, skip_and_take};
use crate::shapes::frontier::step::{SAME_CELL, Step};
use crate::shapes::problem::{Measure, PartRules};
use crate::util::set_bits;

/// A step's flags hold the cell's weight, and above that this flag.
const LAST_CELL: u64 = 1 << 32;
const WEIGHT: u64 = LAST_CELL - 1;

/// The two lengths of a [`PartitionState`]'s arrays. Narrow frontiers get the short one, as it is quicker to clear.
/// Labels index the arrays modulo their length, so [`JOINED`] has the last entry in both.
const FEW_LABELS: usize = 16;
const ALL_LABELS: usize = 1 << LABEL_BITS;

pub(crate) struct PartitionTransition<'a> {
    rules: &'a PartRules,
    least: Measure,
    /// A state tells measures apart up to this. Without an upper bound, it only matters whether `least` is reached.
    pub ceiling: Measure,
    bits: FieldWidths,
}

impl<'a> PartitionTransition<'a> {
    pub fn new(rules: &'a PartRules) -> Self {
        let mut least = rules.least;
        // Every piece has a cell, so a least size of 1 need not be tracked.
        least.size *= u64::from(least.size > 1);
        let enough = least.zip(rules.total, u64::min);
        let ceiling = Measure {
            size: if rules.caps_size() { rules.most.size } else { enough.size },
            weight: if rules.caps_weight() { rules.most.weight } else { enough.weight },
        };
        let most_closed = (rules.count.unwrap_or(0) as u64).min(rules.total.size);
        let [closed, size, weight] = [most_closed, ceiling.size, ceiling.weight]
            .map(|most| u64::BITS - most.leading_zeros());
        Self { rules, least, ceiling, bits: FieldWidths { closed, size, weight } }
    }

    /// What a state keeps of a piece's `measure`. `None` if it is too much.
    #[inline]
    fn kept(&self, measure: Measure) -> Option<Measure> {
        measure.is_within(self.rules.most).then(|| measure.zip(self.ceiling, u64::min))
    }

    fn successors_within<const LABELS: usize>(
        &self,
        state: &[u64],
        step: Step,
        pair: &mut [u64],
    ) -> [bool; 2] {
        let mut unpacked = PartitionState::<LABELS>::EMPTY;
        unpacked.unpack(state, step.width, self.bits);
        let is_new = step.flags & SAME_CELL == 0;
        let own = if is_new { JOINED.into() } else { unpacked.pieces.label_at(step.width - 1) };
        let other = step
            .touching
            .checked_ilog2()
            .map_or(0, |place| unpacked.pieces.label_at(place as usize));
        let lower = own.min(other);
        let higher = own.max(other);
        let is_one_piece = own == other && own > 0;
        let are_apart = lower == 0 || unpacked.apart[higher % LABELS] >> lower & 1 == 1;
        let own_measure = if is_new {
            Measure { size: 1, weight: step.flags & WEIGHT }
        } else {
            unpacked.measures[own % LABELS]
        };
        skip_and_take(pair, |take, next| {
            if if take { are_apart } else { is_one_piece } {
                return false;
            }
            let measure = if take && !is_one_piece {
                own_measure + unpacked.measures[other % LABELS]
            } else {
                own_measure
            };
            let Some(kept) = self.kept(measure) else { return false };
            unpacked.measures[LABELS - 1] = kept;
            self.after(&unpacked, step, [own, other], take, next)
        })
    }

    /// For the edge between the labels `own` and `other`. The measure of the new cell's piece is under [`JOINED`].
    #[inline]
    fn after<const LABELS: usize>(
        &self,
        unpacked: &PartitionState<LABELS>,
        step: Step,
        [own, other]: [usize; 2],
        take: bool,
        next: &mut [u64],
    ) -> bool {
        let is_pooled = self.rules.count.is_some_and(|parts| parts - unpacked.closed <= 2);
        let is_full =
            own > 0 && !is_pooled && unpacked.measures[LABELS - 1].size == self.rules.most.size;
        let joined = (1 << own | u32::from(take) << other) & !1;
        let mut relabeled =
            unpacked.pieces.after::<0>(step, joined, if own == 0 || is_full { 0 } else { JOINED });
        let closing = relabeled.closed | u32::from(is_full) << JOINED;
        let is_enough = |label: usize| self.least.is_within(unpacked.measures[label % LABELS]);
        if !set_bits(closing.into()).all(is_enough) {
            return false;
        }

        let mut after = PartitionState::<LABELS>::EMPTY;
        after.pieces = relabeled.pieces;
        after.count = relabeled.staying.count_ones() as usize;
        for label in set_bits(relabeled.staying.into()) {
            after.measures[usize::from(relabeled.renamed[label % ALL_LABELS]) % LABELS] =
                unpacked.measures[label % LABELS];
        }
        relabeled.renamed[own % ALL_LABELS] = relabeled.renamed[usize::from(JOINED)];
        if take {
            relabeled.renamed[other % ALL_LABELS] = relabeled.renamed[usize::from(JOINED)];
        } else {
            self.set_apart(&mut after, &relabeled, [own, other]);
        }
        for label in 2..(unpacked.count + 1).min(LABELS) {
            for lower in set_bits(unpacked.apart[label].into()) {
                self.set_apart(&mut after, &relabeled, [label, lower]);
            }
        }
        if let Some(parts) = self.rules.count {
            after.closed = unpacked.closed + closing.count_ones() as usize;
            let Some(left) = parts.checked_sub(after.closed) else { return false };
            if left <= 2 && !after.two_color(left, |measure| self.kept(measure)) {
                return false;
            }
        }

        let width = step.width + 1 - step.leaving.count_ones() as usize;
        if width == 0 && step.flags & LAST_CELL != 0 {
            next.fill(ACCEPTED);
            return after.closed == self.rules.count.unwrap_or(0);
        }
        after.pack(next, width, self.bits);
        true
    }

    /// Records that two pieces are apart, given by their old `labels`, if both are still in the frontier.
    #[inline]
    #[expect(clippy::needless_bitwise_bool, reason = "branches here would be mispredicted")]
    fn set_apart<const LABELS: usize>(
        &self,
        unpacked: &mut PartitionState<LABELS>,
        relabeled: &Relabeling,
        labels: [usize; 2],
    ) {
        let [a, b] =
            labels.map(|label| usize::from(relabeled.renamed[label % ALL_LABELS]) % LABELS);
        // Pieces that are too large to join need no record, unless `two_color` may need it later.
        let matters = self.rules.count.is_some()
            | (unpacked.measures[a] + unpacked.measures[b]).is_within(self.rules.most);
        let bit = u32::from(matters & (a > 0) & (b > 0));
        unpacked.apart[a] |= bit << b;
        unpacked.apart[b] |= bit << a;
    }
}

impl Transition for PartitionTransition<'_> {
    fn state_len(&self, width: usize) -> usize {
        self.bits.words(width)
    }

    fn successors(&self, state: &[u64], step: Step, pair: &mut [u64]) -> [bool; 2] {
        if step.width + 2 < FEW_LABELS {
            self.successors_within::<FEW_LABELS>(state, step, pair)
        } else {
            self.successors_within::<ALL_LABELS>(state, step, pair)
        }
    }

    fn decides_edges(&self) -> bool {
        true
    }

    fn cell_flags(&self) -> CellFlags<'_> {
        // Weights that do not matter would keep steps from sharing their tables.
        let is_weighed = self.bits.weight > 0 || self.rules.caps_weight();
        let mut undecided = self.rules.total.size;
        Box::new(move |cell| {
            undecided -= 1;
            let weight = if is_weighed { self.rules.measure_of(cell).weight } else { 0 };
            weight | (u64::from(undecided == 0) * LAST_CELL)
        })
    }
}
