//! Adds what the tie simulation settled to the totals of each list.

use super::cache::SpaceTables;
use super::colorings::MOST_COLORINGS;
use super::totals::GroupTotals;
use crate::spread::sweep::counter::count_lanes;
use crate::spread::sweep::lane_bits::LaneBits;
use crate::util::to_u32;

/// A bit for each list of a group.
pub(super) type Lanes = LaneBits<{ MOST_COLORINGS / 64 }>;

/// Some lanes, each with a colour id of `BITS` bits.
#[derive(Clone, Copy, Debug)]
pub(super) struct ColoredLanes<const BITS: usize> {
    pub lanes: Lanes,
    /// Bit-sliced: word `i` holds bit `i` of every lane's id.
    pub color: [Lanes; BITS],
}

impl<const BITS: usize> ColoredLanes<BITS> {
    #[inline]
    fn with_color(&self, id: usize) -> Lanes {
        let mut lanes = self.lanes;
        for (bit, &word) in self.color.iter().enumerate() {
            let flip_unless_set = LaneBits([(id as u64 >> bit & 1).wrapping_sub(1); _]);
            lanes = lanes & (word ^ flip_unless_set);
        }
        lanes
    }
}

/// A cell is settled at one time in some of the lanes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Settlement<const BITS: usize> {
    pub slot: usize,
    pub tick: u64,
    pub settled: Lanes,
    /// Those of the lanes in which it is not tied.
    pub colored: ColoredLanes<BITS>,
}

/// The `settlements` are of counted cells, and in order of time.
pub(super) fn add_up<const BITS: usize>(
    settlements: &[Settlement<BITS>],
    tables: &SpaceTables,
    totals: &mut GroupTotals,
) {
    let Some(first) = settlements.first() else { return };
    let stride = totals.stride;
    totals.settled.resize(stride, 0);
    let settled = settlements.iter().map(|settlement| settlement.settled);
    // Mostly every cell is settled in all lanes at once.
    if settled.clone().any(|lanes| (lanes ^ first.settled).any()) {
        count_lanes(tables.instructions, settled, &mut totals.settled);
    } else {
        first.settled.for_each_lane(|lane| totals.settled[lane] = to_u32(settlements.len()));
    }
    for (id, cells) in totals.cells.chunks_mut(stride).enumerate() {
        let lanes = settlements.iter().map(|settlement| settlement.colored.with_color(id));
        count_lanes(tables.instructions, lanes, cells);
    }

    let last_in_regions = totals.base.last_tick;
    let mut done = Lanes::NONE;
    for settlement in settlements.iter().rev().take_while(|late| Some(late.tick) > last_in_regions)
    {
        totals.last_ticks.resize(stride, None);
        (settlement.settled & !done)
            .for_each_lane(|lane| totals.last_ticks[lane] = Some(settlement.tick));
        done = done | settlement.settled;
    }

    if tables.planes.has_weights() {
        totals.weighted_times.resize(stride, 0);
        for settlement in settlements {
            let weight = u64::from(tables.planes.weights.as_flattened()[settlement.slot]);
            let time = u128::from(weight) * u128::from(settlement.tick);
            settlement.settled.for_each_lane(|lane| totals.weighted_times[lane] += time);
            for (id, weights) in totals.weights.chunks_mut(stride).enumerate() {
                settlement.colored.with_color(id).for_each_lane(|lane| weights[lane] += weight);
            }
        }
    }
}
