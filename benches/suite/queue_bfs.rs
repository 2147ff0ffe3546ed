//! The tuned garden search that a sweep is measured against: a byte a cell in a flat padded array, no
//! allocation in a run, and no bounds checks, since 16-bit indices cannot leave its arrays.

use gridcomb::{Grid, Placements, Pos};

use super::terrain::{LAKE, SITE};

const FREE: u8 = 0;
const FLOWER: u8 = 3;
const CLOSED: u8 = 4;
const SLOTS: usize = 1 << u16::BITS;

pub struct QueueBfs {
    stride: u16,
    blank: Vec<u8>,
    cells: Box<[u8; SLOTS]>,
    queue: Box<[u16; SLOTS]>,
    front: Box<[(u16, u8); SLOTS]>,
    /// Every placement's `(slot, colour bit)`, made ahead so that the search alone is timed.
    sources: Vec<(u16, u8)>,
    sources_per_run: usize,
}

fn boxed<T: Clone + Default + std::fmt::Debug>() -> Box<[T; SLOTS]> {
    vec![T::default(); SLOTS].try_into().unwrap()
}

impl QueueBfs {
    pub fn new(soil: &Grid<u8>, sizes: [usize; 2]) -> Self {
        let padded = soil.pad(1, LAKE).unwrap();
        let slot = |pos: Pos| u16::try_from(pos.row * padded.cols() + pos.col).unwrap();
        let placements = Placements::new(padded.positions(|&s| s == SITE).map(slot), sizes);
        Self {
            stride: slot(Pos::new(1, 0)),
            blank: padded.map(|&s| if s == LAKE { CLOSED } else { FREE }).into_vec(),
            cells: boxed(),
            queue: boxed(),
            front: boxed(),
            sources: placements.iter().flatten().map(|(slot, color)| (slot, 1 << color)).collect(),
            sources_per_run: sizes.iter().sum(),
        }
    }

    /// The flowers of all placements together, and the most of any one.
    pub fn solve<const BRANCHLESS: bool>(&mut self) -> (usize, usize) {
        let runs = (0..self.sources.len())
            .step_by(self.sources_per_run)
            .map(|first| self.run::<BRANCHLESS>(first));
        runs.fold((0, 0), |(sum, most), flowers| (sum + flowers, most.max(flowers)))
    }

    fn run<const BRANCHLESS: bool>(&mut self, first: usize) -> usize {
        let Self { stride, blank, cells, queue, front, sources, sources_per_run } = self;
        let (stride, cells, queue, front) = (*stride, &mut **cells, &mut **queue, &mut **front);
        cells[..blank.len()].copy_from_slice(blank);
        let mut front_len = *sources_per_run;
        front[..front_len].copy_from_slice(&sources[first..][..front_len]);
        for &(slot, color) in &front[..front_len] {
            cells[usize::from(slot)] = color;
        }
        let mut flowers = 0;
        while front_len > 0 {
            // A front cell's colour is in `front`, so its byte may be overwritten by its neighbours.
            let mut reached = 0_u16;
            for &(slot, color) in &front[..front_len] {
                for next in [
                    slot.wrapping_sub(stride),
                    slot.wrapping_sub(1),
                    slot.wrapping_add(1),
                    slot.wrapping_add(stride),
                ] {
                    let before = cells[usize::from(next)];
                    cells[usize::from(next)] = before | color;
                    if BRANCHLESS || before == FREE {
                        queue[usize::from(reached)] = next;
                        reached += u16::from(before == FREE);
                    }
                }
            }
            let mut kept = 0_u16;
            for &slot in &queue[..usize::from(reached)] {
                let color = cells[usize::from(slot)];
                front[usize::from(kept)] = (slot, color);
                kept += u16::from(color != FLOWER);
            }
            flowers += usize::from(reached - kept);
            front_len = usize::from(kept);
        }
        flowers
    }
}
