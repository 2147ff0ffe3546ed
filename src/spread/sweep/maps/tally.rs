//! What a contest settles, and adding it up lane by lane.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use super::bits::{WeightPlanes, has};
use super::colorings::MOST_COLORINGS;
use super::totals::GroupTotals;
use crate::spread::sweep::counter::{BLOCK, BitSlicedCounter};
use crate::spread::sweep::words::{Lanes, Limbs, Portable};
use crate::util::{set_bits, to_u32};

/// Up to this many events times lanes, adding each by itself beats setting up a sideways counter.
const FEW_BITS: usize = 3000;
const LIMBS: usize = MOST_COLORINGS / 64;

/// A bit for each list of a group.
pub(crate) type LaneWord = Limbs<LIMBS>;
pub(super) const NONE: LaneWord = Limbs([0; _]);

#[inline(always)]
pub(crate) fn any(word: LaneWord) -> bool {
    Portable.any(word)
}

/// Some lanes, each with a colour: its rank in the palette, in `P` bits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ColoredLanes<const P: usize> {
    pub lanes: LaneWord,
    pub color: [LaneWord; P],
}

impl<const P: usize> ColoredLanes<P> {
    #[inline(always)]
    fn with_color(&self, rank: usize) -> LaneWord {
        let mut lanes = self.lanes;
        for (bit, &word) in self.color.iter().enumerate() {
            lanes = lanes & (word ^ Limbs([(rank as u64 >> bit & 1).wrapping_sub(1); _]));
        }
        lanes
    }
}

/// A cell settles some of its lanes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Settlement<const P: usize> {
    pub slot: usize,
    pub tick: u64,
    pub settled: LaneWord,
    /// The lanes that are not tied.
    pub held: ColoredLanes<P>,
}

/// Adds the `settlements` from `first` on, which are in order of time, to the totals of so many `colors`.
#[inline(always)]
pub(super) fn add_up<const P: usize>(
    settlements: &mut Vec<Settlement<P>>,
    first: usize,
    colors: usize,
    planes: &WeightPlanes,
    totals: &mut GroupTotals,
) {
    if !planes.counts_all {
        settlements
            .extract_if(first.., |settlement| !has(&planes.counted, settlement.slot))
            .for_each(drop);
    }
    let settlements = &settlements[first..];
    let stride = totals.stride;
    totals.settled.resize(stride, 0);
    // Mostly every lane of a cell is settled at once.
    let lists = settlements.first().map_or(NONE, |settlement| settlement.settled);
    if settlements.iter().any(|settlement| any(settlement.settled ^ lists)) {
        count(
            settlements,
            &mut totals.settled,
            #[inline(always)]
            |settlement| settlement.settled,
        );
    } else {
        for_each_lane(lists, |lane| totals.settled[lane] = to_u32(settlements.len()));
    }
    for (rank, cells) in totals.cells.chunks_mut(stride).enumerate() {
        count(
            settlements,
            cells,
            #[inline(always)]
            |settlement| settlement.held.with_color(rank),
        );
    }

    let last_uncontested = totals.base.last_tick;
    let mut stamped = NONE;
    for settlement in
        settlements.iter().rev().take_while(|settlement| Some(settlement.tick) > last_uncontested)
    {
        totals.last_ticks.resize(stride, None);
        for_each_lane(settlement.settled & !stamped, |lane| {
            totals.last_ticks[lane] = Some(settlement.tick);
        });
        stamped = stamped | settlement.settled;
    }

    if !planes.weights.is_empty() {
        totals.weighted_times.resize(stride, 0);
        for settlement in settlements {
            let weight = u64::from(planes.weights.as_flattened()[settlement.slot]);
            let time = u128::from(weight) * u128::from(settlement.tick);
            for_each_lane(settlement.settled, |lane| totals.weighted_times[lane] += time);
            for rank in 0..colors {
                let weights = &mut totals.weights[rank * stride..];
                for_each_lane(settlement.held.with_color(rank), |lane| weights[lane] += weight);
            }
        }
    }
}

#[inline(always)]
fn for_each_lane(word: LaneWord, mut visit: impl FnMut(usize)) {
    for (limb, bits) in word.0.into_iter().enumerate() {
        set_bits(bits).for_each(|bit| visit(64 * limb + bit));
    }
}

/// Adds to each lane's count the events whose `lanes` have it.
#[inline(always)]
fn count<const P: usize>(
    settlements: &[Settlement<P>],
    counts: &mut [u32],
    lanes: impl Fn(&Settlement<P>) -> LaneWord,
) {
    if settlements.len() * counts.len() <= FEW_BITS && counts.len() > 1 {
        for (half, counts) in counts.as_chunks_mut::<32>().0.iter_mut().enumerate() {
            let mut sums = *counts;
            for settlement in settlements {
                #[expect(clippy::cast_possible_truncation, reason = "takes one half of the limb")]
                let bits = (lanes(settlement).0[half / 2 % LIMBS] >> (32 * (half % 2))) as u32;
                for (lane, sum) in sums.iter_mut().enumerate() {
                    *sum += u32::from(bits & (1 << lane) != 0);
                }
            }
            *counts = sums;
        }
        return;
    }
    let mut counter = BitSlicedCounter::new(Portable, settlements.len());
    for settlements in settlements.chunks(BLOCK) {
        let mut block = [[NONE.0]; BLOCK];
        for ([word], settlement) in block.iter_mut().zip(settlements) {
            *word = lanes(settlement).0;
        }
        counter.add_block(Portable, &block, 0);
    }
    let mut found = [0; MOST_COLORINGS];
    counter.write_to(&mut found[..counts.len().next_multiple_of(32)]);
    for (count, found) in counts.iter_mut().zip(&found) {
        *count += found;
    }
}
