//! A state of the partition transition, unpacked.
#![expect(clippy::cast_possible_truncation, reason = "the fields are short")]

use super::bit_string::{BitReader, BitWriter};
use super::labels::{FrontierLabels, LABEL_BITS};
use crate::shapes::problem::Measure;
use crate::util::{set_bits, to_u32};

/// This many labels go into one field.
const LABELS_IN_FIELD: usize = 12;

/// The bits of each field of a packed state. A field that no condition needs has none.
#[derive(Clone, Copy)]
pub(crate) struct FieldWidths {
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

/// For labels below `LABELS`. It is too large to move cheaply, so it is filled in place.
pub(crate) struct PartitionState<const LABELS: usize> {
    pub pieces: FrontierLabels,
    /// The highest label.
    pub count: usize,
    pub closed: usize,
    /// By label.
    pub measures: [Measure; LABELS],
    /// By label, the bit set of the labels that it is apart from. Only the lower labels are packed.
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

impl<const LABELS: usize> PartitionState<LABELS> {
    pub const EMPTY: Self = Self {
        pieces: FrontierLabels(0),
        count: 0,
        closed: 0,
        measures: [Measure::ZERO; LABELS],
        apart: [0; LABELS],
    };

    #[inline]
    pub fn unpack(&mut self, state: &[u64], width: usize, lens: FieldWidths) {
        let mut bits = BitReader::new(state);
        self.count = bits.take(to_u32(LABEL_BITS)) as usize % LABELS;
        for (shift, len) in label_fields(width) {
            self.pieces.0 |= u128::from(bits.take(len)) << shift;
        }
        self.closed = bits.take(lens.closed) as usize;
        for lower in 0..self.count {
            let label = (lower + 1) % LABELS;
            let field = bits.take(lens.size + lower as u32);
            let weight = if lens.weight > 0 { bits.take(lens.weight) } else { 0 };
            self.measures[label] = Measure { size: field & ((1 << lens.size) - 1), weight };
            self.apart[label] = (field >> lens.size << 1) as u32;
        }
    }

    #[inline]
    pub fn pack(&self, state: &mut [u64], width: usize, lens: FieldWidths) {
        let mut bits = BitWriter::new(state);
        bits.put(self.count as u64, to_u32(LABEL_BITS));
        for (shift, len) in label_fields(width) {
            bits.put((self.pieces.0 >> shift) as u64 & ((1 << len) - 1), len);
        }
        bits.put(self.closed as u64, lens.closed);
        for lower in 0..self.count {
            let label = (lower + 1) % LABELS;
            let Measure { size, weight } = self.measures[label];
            let apart = self.apart[label] >> 1 & ((1 << lower) - 1);
            bits.put(size | u64::from(apart) << lens.size, lens.size + lower as u32);
            if lens.weight > 0 {
                bits.put(weight, lens.weight);
            }
        }
        bits.finish();
    }

    /// With at most two `parts` left, two pieces that are apart from the same piece must end in the same part. So
    /// this two-colours the graph of the pieces that are apart, and pools the measure of each colour, which merges
    /// many states into one. Returns false if there is no such colouring, or if `kept` rejects a measure.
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
