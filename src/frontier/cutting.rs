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

use super::bit_string::{BitReader, BitWriter};
use super::pieces::{JOINED, LABEL_BITS, Moved, Pieces};
use super::transition::{ACCEPTED, Front, Marker, SAME_CELL, Shape, Transition};
use crate::limits::{Burden, float, float64, power};
use crate::problem::{Load, PartRules};
use crate::space::{cells_of, narrow};

/// In a mark, above the cell's weight.
const LAST_CELL: u64 = 1 << 32;
const WEIGHT: u64 = LAST_CELL - 1;

const LABELS: usize = 1 << LABEL_BITS;
/// So many labels go into one field.
const LABELS_IN_FIELD: usize = 12;

pub(super) struct Cutting<'a> {
    rules: &'a PartRules,
    /// Loads are kept up to this. Where nothing is too much, that is just enough.
    ceiling: Load,
    least: Load,
    load_bits: [u32; 2],
    closed_bits: u32,
}

/// A state, unpacked.
struct Cut {
    pieces: Pieces,
    count: usize,
    closed: usize,
    /// By label: the load, and the set of the lower labels that are apart.
    loads: [Load; LABELS],
    apart: [u32; LABELS],
}

fn bits_of(most: u64) -> u32 {
    u64::BITS - most.leading_zeros()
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
        let closed_bits = bits_of(rules.count.unwrap_or(0).min(u32::MAX as usize) as u64);
        Self { rules, ceiling, least, load_bits: ceiling.0.map(bits_of), closed_bits }
    }

    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "the fields are short")]
    fn unpack(&self, state: &[u64], width: usize) -> Cut {
        let (mut bits, mut labels) = (BitReader::new(state), 0);
        let count = bits.take(narrow(LABEL_BITS)) as usize;
        for (shift, len) in label_fields(width) {
            labels |= u128::from(bits.take(len)) << shift;
        }
        let closed = bits.take(self.closed_bits) as usize;
        let (loads, apart) = Default::default();
        let mut cut = Cut { pieces: Pieces(labels), count, closed, loads, apart };
        for label in 1..=count {
            cut.loads[label] = Load(self.load_bits.map(|len| bits.take(len)));
            cut.apart[label] = (bits.take(narrow(label - 1)) as u32) << 1;
        }
        cut
    }

    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "it splits the labels")]
    fn pack(&self, cut: &Cut, width: usize, state: &mut [u64]) {
        let mut bits = BitWriter::new(state);
        bits.put(cut.count as u64, narrow(LABEL_BITS));
        for (shift, len) in label_fields(width) {
            bits.put((cut.pieces.0 >> shift) as u64 & ((1 << len) - 1), len);
        }
        bits.put(cut.closed as u64, self.closed_bits);
        for label in 1..=cut.count {
            for (measure, len) in cut.loads[label].0.into_iter().zip(self.load_bits) {
                bits.put(measure, len);
            }
            bits.put(
                u64::from(cut.apart[label] >> 1) & ((1 << (label - 1)) - 1),
                narrow(label - 1),
            );
        }
        bits.finish();
    }

    /// Whether two pieces must be remembered as apart. Those that are too much for one part need not be.
    #[inline]
    fn needs_parting(&self, cut: &Cut, a: usize, b: usize) -> bool {
        self.rules.count.is_some() || (cut.loads[a] + cut.loads[b]).is_within(self.rules.most)
    }

    /// `before`, under the labels of `moved`. The piece `parted` is now apart from the new cell's.
    #[inline]
    fn renamed(&self, before: &Cut, moved: &Moved, joined: u32, parted: usize) -> Cut {
        let name = |label: usize| {
            usize::from(moved.renamed[if joined >> label & 1 == 1 { JOINED.into() } else { label }])
                % LABELS
        };
        let (loads, apart) = Default::default();
        let count = moved.staying.count_ones() as usize;
        let mut cut = Cut { pieces: moved.pieces, count, closed: before.closed, loads, apart };
        for label in cells_of(moved.staying.into()) {
            cut.loads[name(label)] = before.loads[label];
        }
        let mut part = |a: usize, b: usize| {
            if a > 0 && b > 0 && self.needs_parting(&cut, a, b) {
                cut.apart[a] |= 1 << b;
                cut.apart[b] |= 1 << a;
            }
        };
        part(name(JOINED.into()), name(parted));
        for label in 2..=before.count {
            cells_of(before.apart[label].into()).for_each(|lower| part(name(label), name(lower)));
        }
        cut
    }
}

/// The shift and the length of each field of labels.
#[inline]
fn label_fields(width: usize) -> impl Iterator<Item = (usize, u32)> {
    (0..width.div_ceil(LABELS_IN_FIELD)).map(move |field| {
        let first = field * LABELS_IN_FIELD;
        (first * LABEL_BITS, narrow((width - first).min(LABELS_IN_FIELD) * LABEL_BITS))
    })
}

impl Cut {
    /// Whether the pieces can still make up no more than so many `parts`, as far as that is quick to tell.
    fn fits_in(&mut self, parts: usize) -> bool {
        match parts {
            0 => self.count == 0,
            1 => self.apart == [0; LABELS],
            2 => self.take_two_sides(),
            _ => true,
        }
    }

    /// Sorts the pieces into two sides, if they can be, and sets each apart from all of the other side.
    fn take_two_sides(&mut self) -> bool {
        let mut waiting = (2_u32 << self.count) - 2;
        while waiting != 0 {
            let (mut near, mut far) = (waiting & waiting.wrapping_neg(), 0);
            let mut fresh = near;
            while fresh != 0 {
                let across = cells_of(fresh.into()).fold(0, |all, label| all | self.apart[label]);
                (fresh, near, far) = (across & !far, across | far, near);
            }
            if near & far != 0 {
                return false;
            }
            for (side, other) in [(near, far), (far, near)] {
                cells_of(side.into()).for_each(|label| self.apart[label] = other);
            }
            waiting &= !(near | far);
        }
        true
    }
}

impl Transition for Cutting<'_> {
    fn state_len(&self, width: usize) -> usize {
        let for_each = LABEL_BITS + (self.load_bits[0] + self.load_bits[1]) as usize;
        let pairs = width * width.saturating_sub(1) / 2;
        (LABEL_BITS + self.closed_bits as usize + width * for_each + pairs).div_ceil(64)
    }

    fn after(&self, state: &[u64], shape: Shape, take: bool, next: &mut [u64]) -> Option<()> {
        let mut before = self.unpack(state, shape.width);
        let label_at =
            |places| before.pieces.labels_at(places).checked_ilog2().unwrap_or(0) as usize;
        let is_new = shape.mark & SAME_CELL == 0;
        let own = if is_new { JOINED.into() } else { label_at(1 << (shape.width - 1)) };
        let other = label_at(shape.touching);
        before.loads[usize::from(JOINED)] = Load([1, shape.mark & WEIGHT]);

        let is_one_piece = own == other && own > 0;
        let are_apart =
            own.min(other) == 0 || before.apart[own.max(other)] >> own.min(other) & 1 == 1;
        if if take { are_apart } else { is_one_piece } {
            return None;
        }
        let is_merger = take && !is_one_piece;
        let load =
            before.loads[own] + if is_merger { before.loads[other] } else { Load::default() };
        if !load.is_within(self.rules.most) {
            return None;
        }
        let is_full = own > 0 && load.size() == self.rules.most.size();
        before.loads[usize::from(JOINED)] = load.zip(self.ceiling, u64::min);

        let joined = (1 << own | u32::from(take) << other) & !1;
        let moved =
            before.pieces.after::<0>(shape, joined, if own == 0 || is_full { 0 } else { JOINED });
        let closing = moved.sealed | u32::from(is_full) << JOINED;
        if !cells_of(closing.into()).all(|label| self.least.is_within(before.loads[label])) {
            return None;
        }
        let mut cut = self.renamed(&before, &moved, joined, if take { 0 } else { other });
        if let Some(count) = self.rules.count {
            cut.closed += closing.count_ones() as usize;
            cut.fits_in(count.checked_sub(cut.closed)?).then_some(())?;
        }
        let width = shape.width + 1 - shape.leaving.count_ones() as usize;
        if width == 0 && shape.mark & LAST_CELL != 0 {
            return (cut.closed == self.rules.count.unwrap_or(0)).then(|| next.fill(ACCEPTED));
        }
        self.pack(&cut, width, next);
        Some(())
    }

    fn decides_edges(&self) -> bool {
        true
    }

    fn marker(&self) -> Marker<'_> {
        let mut undecided = self.rules.total.size();
        Box::new(move |cell| {
            undecided -= 1;
            // Weights that do not matter would keep steps from sharing their tables.
            let weight = if self.load_bits[1] > 0 || self.rules.is_capped(1) {
                self.rules.load_of(cell).0[1]
            } else {
                0
            };
            weight | (u64::from(undecided == 0) * LAST_CELL)
        })
    }

    fn states_for(&self, front: Front) -> f64 {
        let _ = (float(1), float64(1), power(1.0, 1));
        front.held * front.joins
    }

    fn burden(&self, _front: Front) -> Option<(Burden, f64)> {
        None
    }
}
