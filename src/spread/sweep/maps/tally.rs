//! What a contest settles, and adding it up lane by lane.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use super::bits::{Scales, has, ones};
use super::colorings::MOST_COLORINGS;
use super::totals::Totals;
use crate::space::narrow;
use crate::spread::sweep::counter::{BLOCK, Counter};
use crate::spread::sweep::words::{Lanes, Limbs, Portable};

/// Up to this many events times lanes, adding each by itself beats setting up a sideways counter.
const FEW_BITS: usize = 3000;
const LIMBS: usize = MOST_COLORINGS / 64;

/// A bit for each list of a group.
pub(super) type Word = Limbs<LIMBS>;
pub(super) const NONE: Word = Limbs([0; _]);

#[inline(always)]
pub(super) fn any(word: Word) -> bool {
    Portable.any(word)
}

/// Some lanes, each with a colour: its rank in the palette, in `P` bits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Front<const P: usize> {
    pub lanes: Word,
    pub color: [Word; P],
}

impl<const P: usize> Front<P> {
    #[inline(always)]
    fn with_color(&self, rank: usize) -> Word {
        let mut lanes = self.lanes;
        for (bit, &word) in self.color.iter().enumerate() {
            lanes = lanes & (word ^ Limbs([(rank as u64 >> bit & 1).wrapping_sub(1); _]));
        }
        lanes
    }
}

/// A cell settles some of its lanes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Event<const P: usize> {
    pub slot: usize,
    pub tick: u64,
    pub settled: Word,
    /// The lanes that are not tied.
    pub held: Front<P>,
}

/// Adds the `events` from `first` on, which are in order of time, to the totals of so many `colors`.
#[inline(always)]
pub(super) fn add_up<const P: usize>(
    events: &mut Vec<Event<P>>,
    first: usize,
    colors: usize,
    scales: &Scales,
    totals: &mut Totals,
) {
    if !scales.counts_all {
        events.extract_if(first.., |event| !has(&scales.counted, event.slot)).for_each(drop);
    }
    let events = &events[first..];
    let stride = totals.stride;
    totals.settled.resize(stride, 0);
    // Mostly every lane of a cell is settled at once.
    let lists = events.first().map_or(NONE, |event| event.settled);
    if events.iter().any(|event| any(event.settled ^ lists)) {
        count(
            events,
            &mut totals.settled,
            #[inline(always)]
            |event| event.settled,
        );
    } else {
        for_each_lane(lists, |lane| totals.settled[lane] = narrow(events.len()));
    }
    for (rank, cells) in totals.cells.chunks_mut(stride).enumerate() {
        count(
            events,
            cells,
            #[inline(always)]
            |event| event.held.with_color(rank),
        );
    }

    let (last_uncontested, mut stamped) = (totals.base.last_tick, NONE);
    for event in events.iter().rev().take_while(|event| Some(event.tick) > last_uncontested) {
        totals.last_ticks.resize(stride, None);
        for_each_lane(event.settled & !stamped, |lane| totals.last_ticks[lane] = Some(event.tick));
        stamped = stamped | event.settled;
    }

    if !scales.weights.is_empty() {
        totals.weighted_times.resize(stride, 0);
        for event in events {
            let weight = u64::from(scales.weights.as_flattened()[event.slot]);
            let time = u128::from(weight) * u128::from(event.tick);
            for_each_lane(event.settled, |lane| totals.weighted_times[lane] += time);
            for rank in 0..colors {
                let weights = &mut totals.weights[rank * stride..];
                for_each_lane(event.held.with_color(rank), |lane| weights[lane] += weight);
            }
        }
    }
}

#[inline(always)]
fn for_each_lane(word: Word, mut visit: impl FnMut(usize)) {
    for (limb, bits) in word.0.into_iter().enumerate() {
        ones(bits).for_each(|bit| visit(64 * limb + bit));
    }
}

/// Adds to each lane's count the events whose `lanes` have it.
#[inline(always)]
fn count<const P: usize>(
    events: &[Event<P>],
    counts: &mut [u32],
    lanes: impl Fn(&Event<P>) -> Word,
) {
    if events.len() * counts.len() <= FEW_BITS && counts.len() > 1 {
        for (half, counts) in counts.as_chunks_mut::<32>().0.iter_mut().enumerate() {
            let mut sums = *counts;
            for event in events {
                #[expect(clippy::cast_possible_truncation, reason = "takes one half of the limb")]
                let bits = (lanes(event).0[half / 2 % LIMBS] >> (32 * (half % 2))) as u32;
                for (lane, sum) in sums.iter_mut().enumerate() {
                    *sum += u32::from(bits & (1 << lane) != 0);
                }
            }
            *counts = sums;
        }
        return;
    }
    let mut counter = Counter::new(Portable, events.len());
    for events in events.chunks(BLOCK) {
        let mut block = [[NONE.0]; BLOCK];
        for ([word], event) in block.iter_mut().zip(events) {
            *word = lanes(event).0;
        }
        counter.add_block(Portable, &block, 0);
    }
    let mut found = [0; MOST_COLORINGS];
    counter.write_to(&mut found[..counts.len().next_multiple_of(32)]);
    for (count, found) in counts.iter_mut().zip(&found) {
        *count += found;
    }
}
