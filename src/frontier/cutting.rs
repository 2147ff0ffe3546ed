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

use super::cut::{Cut, CutBits};
use super::pieces::{JOINED, LABEL_BITS, Moved};
use super::transition::{ACCEPTED, Front, Marker, SAME_CELL, Shape, Transition, both};
use super::variety::Variety;
use crate::limits::Burden;
use crate::problem::{Load, PartRules};
use crate::space::cells_of;

/// In a mark, above the cell's weight.
const LAST_CELL: u64 = 1 << 32;
const WEIGHT: u64 = LAST_CELL - 1;

/// A [`Cut`] comes in two lengths, as clearing the long one is much of a step. In either, [`JOINED`] falls on
/// the last place.
const FEW_LABELS: usize = 16;
const ALL_LABELS: usize = 1 << LABEL_BITS;

pub(super) struct Cutting<'a> {
    rules: &'a PartRules,
    least: Load,
    /// Loads are kept up to this. Where nothing is too much, that is just enough.
    ceiling: Load,
    bits: CutBits,
    variety: Variety,
}

impl<'a> Cutting<'a> {
    pub fn new(rules: &'a PartRules) -> Self {
        let mut least = rules.least;
        // Every piece has a cell.
        least.0[0] *= u64::from(least.size() > 1);
        let ceiling = Load(std::array::from_fn(|measure| {
            let enough = least.0[measure].min(rules.total.0[measure]);
            if rules.is_capped(measure) { rules.most.0[measure] } else { enough }
        }));
        let most_closed = (rules.count.unwrap_or(0) as u64).min(rules.total.size());
        let [closed, size, weight] =
            [most_closed, ceiling.0[0], ceiling.0[1]].map(|most| u64::BITS - most.leading_zeros());
        let (bits, variety) = (CutBits { closed, size, weight }, Variety::new(rules, ceiling));
        Self { rules, least, ceiling, bits, variety }
    }

    /// What a state keeps of a piece's `load`. `None` if it is too much.
    #[inline]
    fn kept(&self, load: Load) -> Option<Load> {
        load.is_within(self.rules.most).then(|| load.zip(self.ceiling, u64::min))
    }

    fn successors_within<const LABELS: usize>(
        &self,
        state: &[u64],
        shape: Shape,
        pair: &mut [u64],
    ) -> [bool; 2] {
        let mut cut = Cut::<LABELS>::EMPTY;
        cut.unpack(state, shape.width, self.bits);
        let is_new = shape.mark & SAME_CELL == 0;
        let own = if is_new { JOINED.into() } else { cut.pieces.label_at(shape.width - 1) };
        let other =
            shape.touching.checked_ilog2().map_or(0, |place| cut.pieces.label_at(place as usize));
        let (lower, higher) = (own.min(other), own.max(other));
        let is_one_piece = own == other && own > 0;
        let are_apart = lower == 0 || cut.apart[higher % LABELS] >> lower & 1 == 1;
        let own_load =
            if is_new { Load([1, shape.mark & WEIGHT]) } else { cut.loads[own % LABELS] };
        both(pair, |take, next| {
            (!if take { are_apart } else { is_one_piece }).then_some(())?;
            let load =
                if take && !is_one_piece { own_load + cut.loads[other % LABELS] } else { own_load };
            cut.loads[LABELS - 1] = self.kept(load)?;
            self.after(&cut, shape, [own, other], take, next)
        })
    }

    /// For the edge between the labels `own` and `other`. The load of the new cell's piece is in place.
    #[inline]
    fn after<const LABELS: usize>(
        &self,
        cut: &Cut<LABELS>,
        shape: Shape,
        [own, other]: [usize; 2],
        take: bool,
        next: &mut [u64],
    ) -> Option<()> {
        let is_pooled = self.rules.count.is_some_and(|parts| parts - cut.closed <= 2);
        let is_full =
            own > 0 && !is_pooled && cut.loads[LABELS - 1].size() == self.rules.most.size();
        let joined = (1 << own | u32::from(take) << other) & !1;
        let mut moved =
            cut.pieces.after::<0>(shape, joined, if own == 0 || is_full { 0 } else { JOINED });
        let closing = moved.sealed | u32::from(is_full) << JOINED;
        let is_enough = |label: usize| self.least.is_within(cut.loads[label % LABELS]);
        cells_of(closing.into()).all(is_enough).then_some(())?;

        let mut after = Cut::<LABELS>::EMPTY;
        (after.pieces, after.count) = (moved.pieces, moved.staying.count_ones() as usize);
        for label in cells_of(moved.staying.into()) {
            after.loads[usize::from(moved.renamed[label % ALL_LABELS]) % LABELS] =
                cut.loads[label % LABELS];
        }
        moved.renamed[own % ALL_LABELS] = moved.renamed[usize::from(JOINED)];
        if take {
            moved.renamed[other % ALL_LABELS] = moved.renamed[usize::from(JOINED)];
        } else {
            self.set_apart(&mut after, &moved, [own, other]);
        }
        for label in 2..(cut.count + 1).min(LABELS) {
            for lower in cells_of(cut.apart[label].into()) {
                self.set_apart(&mut after, &moved, [label, lower]);
            }
        }
        if let Some(parts) = self.rules.count {
            after.closed = cut.closed + closing.count_ones() as usize;
            if let left @ 0..=2 = parts.checked_sub(after.closed)? {
                after.take_sides(left, |load| self.kept(load))?;
            }
        }

        let width = shape.width + 1 - shape.leaving.count_ones() as usize;
        if width == 0 && shape.mark & LAST_CELL != 0 {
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
        cut: &mut Cut<LABELS>,
        moved: &Moved,
        labels: [usize; 2],
    ) {
        let [a, b] = labels.map(|label| usize::from(moved.renamed[label % ALL_LABELS]) % LABELS);
        // Those that are too much for one part need not be remembered, unless they may have to take sides.
        let matters =
            self.rules.count.is_some() | (cut.loads[a] + cut.loads[b]).is_within(self.rules.most);
        let bit = u32::from(matters & (a > 0) & (b > 0));
        cut.apart[a] |= bit << b;
        cut.apart[b] |= bit << a;
    }
}

impl Transition for Cutting<'_> {
    fn state_len(&self, width: usize) -> usize {
        self.bits.words(width)
    }

    fn successors(&self, state: &[u64], shape: Shape, pair: &mut [u64]) -> [bool; 2] {
        if shape.width + 2 < FEW_LABELS {
            self.successors_within::<FEW_LABELS>(state, shape, pair)
        } else {
            self.successors_within::<ALL_LABELS>(state, shape, pair)
        }
    }

    fn decides_edges(&self) -> bool {
        true
    }

    fn marker(&self) -> Marker<'_> {
        // Weights that do not matter would keep steps from sharing their tables.
        let is_weighed = self.bits.weight > 0 || self.rules.is_capped(1);
        let mut undecided = self.rules.total.size();
        Box::new(move |cell| {
            undecided -= 1;
            let weight = if is_weighed { self.rules.load_of(cell).0[1] } else { 0 };
            weight | (u64::from(undecided == 0) * LAST_CELL)
        })
    }

    fn states_for(&self, front: Front) -> f64 {
        self.variety.unburdened(front)
    }

    fn burden(&self, front: Front) -> Option<(Burden, f64)> {
        self.variety.burden(front)
    }
}
