//! The transition for partitions. A step decides an edge. If it is taken, it lies within a part; if
//! it is skipped, it lies between two.
//!
//! ```text
//!   a a b c c
//!   a a a c d      labels: 3 3 3 2 1      apart: 3 from 2, and 2 from 1      sizes: 5, 3, 1
//!   ? ? ? ? ?
//! ```
//!
//! Besides the labels, a state holds each piece's size and weight, the number of closed parts, and
//! which pieces are *apart*: a skipped edge lies between them, so they may never join. That makes
//! each partition arise in one way only. A piece that has reached the largest size is closed at
//! once, and its cells get the label 0.
#![expect(clippy::cast_possible_truncation, reason = "it packs short fields into words")]

use super::labels::{FrontierLabels, JOINED, LABEL_BITS, Relabeling};
use super::{ACCEPTED, CellFlags, Transition, skip_and_take};
use crate::shapes::frontier::step::{SAME_CELL, Step};
use crate::shapes::problem::{Measure, PartRules};
use crate::util::{set_bits, to_u32};

/// A step's flags hold the cell's weight, and above that this flag.
const LAST_CELL: u64 = 1 << 32;
const WEIGHT: u64 = LAST_CELL - 1;

/// Labels index arrays modulo this length, which spares the bounds checks.
const LABELS: usize = 1 << LABEL_BITS;

pub(crate) struct PartitionTransition<'a> {
    rules: &'a PartRules,
    least: Measure,
    /// A state tells measures apart up to this. Without an upper bound, it only matters whether
    /// `least` is reached.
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

    /// What a state keeps of a piece's `measure`, or `None` if that is past the bounds.
    #[inline]
    fn kept(&self, measure: Measure) -> Option<Measure> {
        measure.is_within(self.rules.most).then(|| measure.zip(self.ceiling, u64::min))
    }

    /// Decides the edge between the labels `own` and `other`. The measure of the new cell's piece
    /// is under [`JOINED`].
    #[inline]
    fn after(
        &self,
        unpacked: &PartitionState,
        step: Step,
        [own, other]: [usize; 2],
        take: bool,
        next: &mut [u64],
    ) -> bool {
        let is_pooled = self.rules.count.is_some_and(|parts| parts - unpacked.closed <= 2);
        let is_full = own > 0
            && !is_pooled
            && unpacked.measures[usize::from(JOINED)].size == self.rules.most.size;
        let joined = (1 << own | u32::from(take) << other) & !1;
        let mut relabeled =
            unpacked.pieces.after::<0>(step, joined, if own == 0 || is_full { 0 } else { JOINED });
        let closing = relabeled.closed | u32::from(is_full) << JOINED;
        let is_enough = |label: usize| self.least.is_within(unpacked.measures[label % LABELS]);
        if !set_bits(closing.into()).all(is_enough) {
            return false;
        }

        let mut after = PartitionState::EMPTY;
        after.pieces = relabeled.pieces;
        after.count = relabeled.staying.count_ones() as usize;
        for label in set_bits(relabeled.staying.into()) {
            after.measures[usize::from(relabeled.renamed[label % LABELS]) % LABELS] =
                unpacked.measures[label % LABELS];
        }
        relabeled.renamed[own % LABELS] = relabeled.renamed[usize::from(JOINED)];
        if take {
            relabeled.renamed[other % LABELS] = relabeled.renamed[usize::from(JOINED)];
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

    /// Records that two pieces are apart, given by their old `labels`, if both are still in the
    /// frontier.
    #[inline]
    #[expect(clippy::needless_bitwise_bool, reason = "branches here would be mispredicted")]
    fn set_apart(&self, unpacked: &mut PartitionState, relabeled: &Relabeling, labels: [usize; 2]) {
        let [a, b] = labels.map(|label| usize::from(relabeled.renamed[label % LABELS]) % LABELS);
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
        let mut unpacked = PartitionState::EMPTY;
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
            unpacked.measures[usize::from(JOINED)] = kept;
            self.after(&unpacked, step, [own, other], take, next)
        })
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

/// This many labels go into one field.
const LABELS_IN_FIELD: usize = 12;

/// The bits of each field of a packed state. A field that no condition needs has none.
#[derive(Clone, Copy)]
struct FieldWidths {
    pub closed: u32,
    pub size: u32,
    pub weight: u32,
}

impl FieldWidths {
    pub fn words(self, width: usize) -> usize {
        let for_each = LABEL_BITS + (self.size + self.weight) as usize;
        let pairs = width * width.saturating_sub(1) / 2;
        (LABEL_BITS + self.closed as usize + width * for_each + pairs).div_ceil(64)
    }
}

/// An unpacked state. It is too large to move cheaply, so it is
/// filled in place.
struct PartitionState {
    pub pieces: FrontierLabels,
    /// The highest label.
    pub count: usize,
    pub closed: usize,
    /// The size and weight of the piece with each label.
    pub measures: [Measure; LABELS],
    /// Each label has the bit set of the labels that it is apart from. Only the lower labels are
    /// packed.
    pub apart: [u32; LABELS],
}

/// The shift and the length of each field of labels.
#[inline]
fn label_fields(width: usize) -> impl Iterator<Item = (usize, u32)> {
    (0..width.div_ceil(LABELS_IN_FIELD)).map(move |field| {
        let first = field * LABELS_IN_FIELD;
        (first * LABEL_BITS, ((width - first).min(LABELS_IN_FIELD) * LABEL_BITS) as u32)
    })
}

impl PartitionState {
    pub const EMPTY: Self = Self {
        pieces: FrontierLabels(0),
        count: 0,
        closed: 0,
        measures: [Measure::ZERO; LABELS],
        apart: [0; LABELS],
    };

    #[inline]
    pub fn unpack(&mut self, state: &[u64], width: usize, lens: FieldWidths) {
        let mut at = 0;
        let mut take = |bits: u32| take_field(state, &mut at, bits);
        self.count = take(to_u32(LABEL_BITS)) as usize % LABELS;
        for (shift, len) in label_fields(width) {
            self.pieces.0 |= u128::from(take(len)) << shift;
        }
        self.closed = take(lens.closed) as usize;
        for lower in 0..self.count {
            let label = (lower + 1) % LABELS;
            let field = take(lens.size + lower as u32);
            let weight = if lens.weight > 0 { take(lens.weight) } else { 0 };
            self.measures[label] = Measure { size: field & ((1 << lens.size) - 1), weight };
            self.apart[label] = (field >> lens.size << 1) as u32;
        }
    }

    #[inline]
    pub fn pack(&self, state: &mut [u64], width: usize, lens: FieldWidths) {
        state.fill(0);
        let mut at = 0;
        let mut put = |field: u64, bits: u32| put_field(state, &mut at, field, bits);
        put(self.count as u64, to_u32(LABEL_BITS));
        for (shift, len) in label_fields(width) {
            put((self.pieces.0 >> shift) as u64 & ((1 << len) - 1), len);
        }
        put(self.closed as u64, lens.closed);
        for lower in 0..self.count {
            let label = (lower + 1) % LABELS;
            let Measure { size, weight } = self.measures[label];
            let apart = self.apart[label] >> 1 & ((1 << lower) - 1);
            put(size | u64::from(apart) << lens.size, lens.size + lower as u32);
            if lens.weight > 0 {
                put(weight, lens.weight);
            }
        }
    }

    /// With at most two `parts` left, two pieces that are apart from the same piece must end in the
    /// same part. So this two-colours the graph of the pieces that are apart, and pools the measure
    /// of each colour, which merges many states into one. Returns false if there is no such
    /// colouring, or if `kept` rejects a measure.
    pub fn two_color(&mut self, parts: usize, kept: impl Fn(Measure) -> Option<Measure>) -> bool {
        let mut waiting = (2_u32 << self.count) - 2;
        while waiting != 0 {
            let mut near = if parts == 2 { waiting & waiting.wrapping_neg() } else { waiting };
            let mut fresh = near;
            let mut far = 0;
            while fresh != 0 {
                let across = set_bits(fresh.into()).fold(0, |all, label| all | self.apart[label]);
                (fresh, near, far) = (across & !far, across | far, near);
            }
            if parts == 0 || near & far != 0 {
                return false;
            }
            for (side, other) in
                [(near, far), (far, near)].into_iter().filter(|&(side, _)| side != 0)
            {
                let mut pooled = Measure::default();
                for label in set_bits(side.into()) {
                    self.apart[label] = other;
                    pooled += std::mem::take(&mut self.measures[label]);
                }
                let Some(pooled) = kept(pooled) else { return false };
                self.measures[side.trailing_zeros() as usize] = pooled;
            }
            waiting &= !(near | far);
        }
        true
    }
}

/// Reads the field of fewer than 64 `bits` that starts at the bit `at` of a state, and moves on.
#[inline]
fn take_field(state: &[u64], at: &mut usize, bits: u32) -> u64 {
    let word = |index: usize| u128::from(state.get(index).copied().unwrap_or(0));
    let field = (word(*at / 64) | word(*at / 64 + 1) << 64) >> (*at % 64);
    *at += bits as usize;
    field as u64 & ((1 << bits) - 1)
}

/// Writes a `field` where the state is still zero, and moves on. It must fit in so many `bits`.
#[inline]
fn put_field(state: &mut [u64], at: &mut usize, field: u64, bits: u32) {
    let shifted = u128::from(field) << (*at % 64);
    for (word, shift) in state[*at / 64..].iter_mut().zip([0, 64]) {
        *word |= (shifted >> shift) as u64;
    }
    *at += bits as usize;
}
