//! The transition for partitions. A step decides an edge: taken, it lies within a part; skipped, between two.
//!
//! ```text
//!   a a b c c
//!   a a a c d      frontier: 3 3 3 2 1      apart: 3 from 2, and 2 from 1      loads: 5, 3, 1
//!   ? ? ? ? ?
//! ```
//!
//! Beside its pieces, a state holds which of them are *apart*, and so may never join; their loads; and how
//! many parts are closed. Each partition thus comes about in one way only. A piece that can take no more
//! cells is closed at once, and its cells get label 0.

use super::labels::{JOINED, LABEL_BITS, Relabeling};
use super::partition_state::{FieldWidths, PartitionState};
use super::{ACCEPTED, CellFlags, FrontierStats, SAME_CELL, Step, Transition, both};
use crate::limits::Burden;
use crate::shapes::frontier::plan::PartitionStateEstimate;
use crate::shapes::problem::{Measure, PartRules};
use crate::space::set_bits;

/// In a mark, above the cell's weight.
const LAST_CELL: u64 = 1 << 32;
const WEIGHT: u64 = LAST_CELL - 1;

/// A [`PartitionState`] comes in two lengths, as clearing the long one is much of a step. In either, [`JOINED`] falls on
/// the last place.
const FEW_LABELS: usize = 16;
const ALL_LABELS: usize = 1 << LABEL_BITS;

pub(crate) struct PartitionTransition<'a> {
    rules: &'a PartRules,
    least: Measure,
    /// Loads are kept up to this. Where nothing is too much, that is just enough.
    ceiling: Measure,
    bits: FieldWidths,
    estimate: PartitionStateEstimate,
}

impl<'a> PartitionTransition<'a> {
    pub fn new(rules: &'a PartRules) -> Self {
        let mut least = rules.least;
        // Every piece has a cell.
        least.0[0] *= u64::from(least.size() > 1);
        let ceiling = Measure(std::array::from_fn(|which| {
            let enough = least.0[which].min(rules.total.0[which]);
            if rules.is_capped(which) { rules.most.0[which] } else { enough }
        }));
        let most_closed = (rules.count.unwrap_or(0) as u64).min(rules.total.size());
        let [closed, size, weight] =
            [most_closed, ceiling.0[0], ceiling.0[1]].map(|most| u64::BITS - most.leading_zeros());
        let bits = FieldWidths { closed, size, weight };
        let estimate = PartitionStateEstimate::new(rules, ceiling);
        Self { rules, least, ceiling, bits, estimate }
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
        let mut state_ = PartitionState::<LABELS>::EMPTY;
        state_.unpack(state, step.width, self.bits);
        let is_new = step.flags & SAME_CELL == 0;
        let own = if is_new { JOINED.into() } else { state_.pieces.label_at(step.width - 1) };
        let other =
            step.touching.checked_ilog2().map_or(0, |place| state_.pieces.label_at(place as usize));
        let lower = own.min(other);
        let higher = own.max(other);
        let is_one_piece = own == other && own > 0;
        let are_apart = lower == 0 || state_.apart[higher % LABELS] >> lower & 1 == 1;
        let own_load =
            if is_new { Measure([1, step.flags & WEIGHT]) } else { state_.measures[own % LABELS] };
        both(pair, |take, next| {
            (!if take { are_apart } else { is_one_piece }).then_some(())?;
            let measure = if take && !is_one_piece {
                own_load + state_.measures[other % LABELS]
            } else {
                own_load
            };
            state_.measures[LABELS - 1] = self.kept(measure)?;
            self.after(&state_, step, [own, other], take, next)
        })
    }

    /// For the edge between the labels `own` and `other`. The load of the new cell's piece is in place.
    #[inline]
    fn after<const LABELS: usize>(
        &self,
        state_: &PartitionState<LABELS>,
        step: Step,
        [own, other]: [usize; 2],
        take: bool,
        next: &mut [u64],
    ) -> Option<()> {
        let is_pooled = self.rules.count.is_some_and(|parts| parts - state_.closed <= 2);
        let is_full =
            own > 0 && !is_pooled && state_.measures[LABELS - 1].size() == self.rules.most.size();
        let joined = (1 << own | u32::from(take) << other) & !1;
        let mut moved =
            state_.pieces.after::<0>(step, joined, if own == 0 || is_full { 0 } else { JOINED });
        let closing = moved.closed | u32::from(is_full) << JOINED;
        let is_enough = |label: usize| self.least.is_within(state_.measures[label % LABELS]);
        set_bits(closing.into()).all(is_enough).then_some(())?;

        let mut after = PartitionState::<LABELS>::EMPTY;
        after.pieces = moved.pieces;
        after.count = moved.staying.count_ones() as usize;
        for label in set_bits(moved.staying.into()) {
            after.measures[usize::from(moved.renamed[label % ALL_LABELS]) % LABELS] =
                state_.measures[label % LABELS];
        }
        moved.renamed[own % ALL_LABELS] = moved.renamed[usize::from(JOINED)];
        if take {
            moved.renamed[other % ALL_LABELS] = moved.renamed[usize::from(JOINED)];
        } else {
            self.set_apart(&mut after, &moved, [own, other]);
        }
        for label in 2..(state_.count + 1).min(LABELS) {
            for lower in set_bits(state_.apart[label].into()) {
                self.set_apart(&mut after, &moved, [label, lower]);
            }
        }
        if let Some(parts) = self.rules.count {
            after.closed = state_.closed + closing.count_ones() as usize;
            if let left @ 0..=2 = parts.checked_sub(after.closed)? {
                after.take_sides(left, |measure| self.kept(measure))?;
            }
        }

        let width = step.width + 1 - step.leaving.count_ones() as usize;
        if width == 0 && step.flags & LAST_CELL != 0 {
            return (after.closed == self.rules.count.unwrap_or(0)).then(|| next.fill(ACCEPTED));
        }
        after.pack(next, width, self.bits);
        Some(())
    }

    /// Two pieces, by their old `labels`, if they are both still there.
    #[inline]
    #[expect(clippy::needless_bitwise_bool, reason = "branches here would be mispredicted")]
    fn set_apart<const LABELS: usize>(
        &self,
        state_: &mut PartitionState<LABELS>,
        moved: &Relabeling,
        labels: [usize; 2],
    ) {
        let [a, b] = labels.map(|label| usize::from(moved.renamed[label % ALL_LABELS]) % LABELS);
        // Those that are too much for one part need not be remembered, unless they may have to take sides.
        let matters = self.rules.count.is_some()
            | (state_.measures[a] + state_.measures[b]).is_within(self.rules.most);
        let bit = u32::from(matters & (a > 0) & (b > 0));
        state_.apart[a] |= bit << b;
        state_.apart[b] |= bit << a;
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
        let is_weighed = self.bits.weight > 0 || self.rules.is_capped(1);
        let mut undecided = self.rules.total.size();
        Box::new(move |cell| {
            undecided -= 1;
            let weight = if is_weighed { self.rules.measure_of(cell).0[1] } else { 0 };
            weight | (u64::from(undecided == 0) * LAST_CELL)
        })
    }

    fn states_for(&self, stats: FrontierStats) -> f64 {
        self.estimate.unburdened(stats)
    }

    fn burden(&self, stats: FrontierStats) -> Option<(Burden, f64)> {
        self.estimate.burden(stats)
    }
}
