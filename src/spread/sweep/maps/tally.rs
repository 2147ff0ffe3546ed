//! Adding up, lane by lane, what a contest settles.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use super::bits::{Scales, has, ones};
use super::colorings::MOST_COLORINGS;
use super::totals::Totals;
use crate::spread::sweep::counter::{BLOCK, Counter};
use crate::spread::sweep::words::{Lanes, Limbs, Portable};

const LIMBS: usize = MOST_COLORINGS / 64;

/// A bit for each list of a group.
pub(super) type Word = Limbs<LIMBS>;

#[inline(always)]
pub(super) fn any(word: Word) -> bool {
    Portable.any(word)
}

/// What was settled, to be counted in blocks.
#[derive(Clone, Debug, Default)]
pub(super) struct Log {
    settled: Vec<[[u64; LIMBS]; 1]>,
    by_color: Vec<Vec<[[u64; LIMBS]; 1]>>,
    /// What came after the last uncontested cell.
    late: Vec<(u64, Word)>,
}

pub(super) struct Tally<'a> {
    log: &'a mut Log,
    scales: &'a Scales,
    totals: &'a mut Totals,
    colors: usize,
}

impl<'a> Tally<'a> {
    #[inline(always)]
    pub fn new(
        log: &'a mut Log,
        scales: &'a Scales,
        totals: &'a mut Totals,
        colors: usize,
    ) -> Self {
        log.settled.clear();
        log.late.clear();
        log.by_color.resize_with(log.by_color.len().max(colors), Vec::new);
        log.by_color.iter_mut().for_each(Vec::clear);
        if !scales.weights.is_empty() {
            totals.weighted_times.resize(totals.stride, 0);
        }
        Self { log, scales, totals, colors }
    }

    /// Takes the lanes of `slot` that are `settled` at `tick`, of which those that are `held` have a `color`.
    #[inline(always)]
    pub fn add(&mut self, slot: usize, tick: u64, settled: Word, held: Word, color: &[Word]) {
        if !has(&self.scales.counted, slot) {
            return;
        }
        self.log.settled.push([settled.0]);
        if Some(tick) > self.totals.base.last_tick {
            self.log.late.push((tick, settled));
        }
        let weight =
            self.scales.weights.as_flattened().get(slot).map_or(0, |&weight| u64::from(weight));
        if weight > 0 {
            let (times, time) =
                (&mut self.totals.weighted_times, u128::from(weight) * u128::from(tick));
            for_each_lane(settled, |lane| times[lane] += time);
        }
        for (rank, log) in self.log.by_color[..self.colors].iter_mut().enumerate() {
            let mut lanes = held;
            for (bit, &word) in color.iter().enumerate() {
                lanes = lanes & if rank >> bit & 1 == 1 { word } else { !word };
            }
            log.push([lanes.0]);
            if weight > 0 {
                let weights = &mut self.totals.weights[rank * self.totals.stride..];
                for_each_lane(lanes, |lane| weights[lane] += weight);
            }
        }
    }

    #[inline(always)]
    pub fn finish(self) {
        let Self { log, totals, colors, .. } = self;
        let stride = totals.stride;
        totals.settled.resize(stride, 0);
        add_up(&mut log.settled, &mut totals.settled);
        for (log, cells) in log.by_color[..colors].iter_mut().zip(totals.cells.chunks_mut(stride)) {
            add_up(log, cells);
        }
        if !log.late.is_empty() {
            totals.last_ticks.resize(stride, None);
        }
        let mut stamped = Limbs([0; LIMBS]);
        for &(tick, lanes) in log.late.iter().rev() {
            for_each_lane(lanes & !stamped, |lane| totals.last_ticks[lane] = Some(tick));
            stamped = stamped | lanes;
        }
    }
}

#[inline(always)]
fn for_each_lane(word: Word, mut visit: impl FnMut(usize)) {
    for (limb, bits) in word.0.into_iter().enumerate() {
        ones(bits).for_each(|bit| visit(64 * limb + bit));
    }
}

/// Adds to each lane's count the words that have it.
#[inline(always)]
fn add_up(words: &mut Vec<[[u64; LIMBS]; 1]>, counts: &mut [u32]) {
    let mut counter = Counter::new(Portable, words.len());
    words.resize(words.len().next_multiple_of(BLOCK), [[0; LIMBS]]);
    for block in words.as_chunks().0 {
        counter.add_block(Portable, block, 0);
    }
    let mut found = [0; MOST_COLORINGS];
    counter.write_to(&mut found[..counts.len().next_multiple_of(32)]);
    for (count, found) in counts.iter_mut().zip(found) {
        *count += found;
    }
}
