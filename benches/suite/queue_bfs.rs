//! The tuned garden search that a sweep is measured against: a flat padded array, no allocation in a
//! run, and no bounds checks, since 16-bit indices cannot leave its arrays.

use gridcomb::{Grid, Placements, Pos};

use super::terrain::{LAKE, SITE};

/// A reached cell holds its time, from 1, above a bit for each colour.
const FREE: u16 = 0;
const BOTH_COLORS: u16 = 3;
const TICK: u16 = 4;
const CLOSED: u16 = TICK;
const SLOTS: usize = 1 << u16::BITS;

pub struct QueueBfs {
    stride: u16,
    blank: Vec<u16>,
    cells: Box<[u16; SLOTS]>,
    queue: Box<[u16; SLOTS]>,
    /// Every placement's `(slot, colour bit)`, made ahead so that the search alone is timed.
    sources: Vec<(u16, u16)>,
    sources_per_run: usize,
}

impl QueueBfs {
    pub fn new(soil: &Grid<u8>, sizes: [usize; 2]) -> Self {
        let padded = soil.pad(1, LAKE).unwrap();
        let slot = |pos: Pos| u16::try_from(pos.row * padded.cols() + pos.col).unwrap();
        let placements = Placements::new(padded.positions(|&s| s == SITE).map(slot), sizes);
        Self {
            stride: slot(Pos::new(1, 0)),
            blank: padded.map(|&s| if s == LAKE { CLOSED } else { FREE }).into_vec(),
            cells: vec![0; SLOTS].try_into().unwrap(),
            queue: vec![0; SLOTS].try_into().unwrap(),
            sources: placements.iter().flatten().map(|(slot, color)| (slot, 1 << color)).collect(),
            sources_per_run: sizes.iter().sum(),
        }
    }

    /// The flowers of each placement.
    pub fn flowers(&mut self) -> impl Iterator<Item = u128> {
        self.sources.chunks(self.sources_per_run).map(|sources| {
            self.cells[..self.blank.len()].copy_from_slice(&self.blank);
            search(&mut self.cells, &mut self.queue, sources, self.stride) as u128
        })
    }
}

#[inline(never)]
fn search(
    cells: &mut [u16; SLOTS],
    queue: &mut [u16; SLOTS],
    sources: &[(u16, u16)],
    stride: u16,
) -> usize {
    let mut head = 0;
    let mut tail = sources.len();
    let mut flowers = 0;
    for (queued, &(slot, color)) in queue.iter_mut().zip(sources) {
        cells[usize::from(slot)] = TICK | color;
        *queued = slot;
    }
    while head < tail {
        let slot = queue[head % SLOTS];
        head += 1;
        let arrival = cells[usize::from(slot)] + TICK;
        if arrival & BOTH_COLORS == BOTH_COLORS {
            flowers += 1;
            continue;
        }
        for next in [
            slot.wrapping_sub(stride),
            slot.wrapping_sub(1),
            slot.wrapping_add(1),
            slot.wrapping_add(stride),
        ] {
            let cell = &mut cells[usize::from(next)];
            if *cell == FREE {
                *cell = arrival;
                queue[tail % SLOTS] = next;
                tail += 1;
            } else if *cell == arrival ^ BOTH_COLORS {
                *cell |= BOTH_COLORS;
            }
        }
    }
    flowers
}
