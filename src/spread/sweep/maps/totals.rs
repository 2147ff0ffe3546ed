//! The summaries of a group, before they are made.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use super::bits::Area;
use super::colorings::Colorings;
use crate::spread::summary::{Summary, WeightsByColor, cells_by_color, weights};
use crate::util::to_u32;

/// The cells that are the same in every list, whatever their colours.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Base {
    pub settled: usize,
    pub last_tick: Option<u64>,
    pub weighted_time: u128,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct GroupTotals {
    pub base: Base,
    /// The lists, rounded up for vector instructions.
    pub stride: usize,
    /// By the rank of a colour and then by list. There are no weights unless cells are weighed.
    pub cells: Vec<u32>,
    pub weights: Vec<u64>,
    /// By list, what stopped ties add to the base; empty if they were not simulated.
    pub settled: Vec<u32>,
    /// Empty also if no list has a later tick.
    pub last_ticks: Vec<Option<u64>>,
    /// Empty also if cells are not weighed.
    pub weighted_times: Vec<u128>,
    palette: Vec<usize>,
    open_cells: usize,
}

impl GroupTotals {
    #[inline(always)]
    pub fn restart(&mut self, colorings: &Colorings, open_cells: usize, is_weighed: bool) {
        let lists = colorings.len();
        self.base = Base::default();
        self.open_cells = open_cells;
        self.stride = if lists == 1 { 1 } else { lists.next_multiple_of(32) };
        let len = colorings.palette.len() * self.stride;
        self.palette.clear();
        self.cells.clear();
        self.weights.clear();
        self.settled.clear();
        self.last_ticks.clear();
        self.weighted_times.clear();
        if let ([color], 1) = (&colorings.palette[..], lists) {
            // Too short for a call to fill memory.
            self.palette.push(*color);
            self.cells.push(0);
            self.weights.extend(is_weighed.then_some(0));
        } else {
            self.palette.extend_from_slice(&colorings.palette);
            self.cells.resize(len, 0);
            self.weights.resize(if is_weighed { len } else { 0 }, 0);
        }
    }

    #[inline(always)]
    pub fn give(&mut self, list: usize, rank: u8, area: Area) {
        let place = usize::from(rank) * self.stride + list;
        self.cells[place] += to_u32(area.cells);
        if let Some(weight) = self.weights.get_mut(place) {
            *weight += area.weight;
        }
    }

    /// Gives `area`, in each of the first `lists`, to the colour that has its rank in `ranks`.
    #[inline(always)]
    pub fn give_by(&mut self, ranks: &[u8], lists: usize, area: Area) {
        // A vector instruction for each colour does eight lists.
        if !self.weights.is_empty() || self.stride == 1 || self.palette.len() > 8 {
            for (list, &rank) in ranks[..lists].iter().enumerate() {
                self.give(list, rank, area);
            }
            return;
        }
        for (rank, cells) in (0..).zip(self.cells.chunks_exact_mut(self.stride)) {
            for (cells, &own) in cells.iter_mut().zip(ranks) {
                *cells += if own == rank { to_u32(area.cells) } else { 0 };
            }
        }
    }

    #[inline(always)]
    pub fn summary(&self, list: usize) -> Summary {
        let settled = self.base.settled + self.settled.get(list).map_or(0, |&more| more as usize);
        let cells = |rank| self.cells[rank * self.stride + list] as usize;
        Summary {
            cells_by_color: cells_by_color(&self.palette, cells),
            weights: if self.weights.is_empty() {
                WeightsByColor::new()
            } else {
                self.weights_of(list)
            },
            weighted_time: self.base.weighted_time + self.weighted_times.get(list).unwrap_or(&0),
            ties: settled - (0..self.palette.len()).map(cells).sum::<usize>(),
            unreached: self.open_cells - settled,
            last_tick: self.last_ticks.get(list).copied().flatten().or(self.base.last_tick),
        }
    }

    fn weights_of(&self, list: usize) -> WeightsByColor {
        let place = |rank| rank * self.stride + list;
        weights(self.palette.len(), |rank| {
            (self.cells[place(rank)] as usize, self.weights[place(rank)])
        })
    }
}
