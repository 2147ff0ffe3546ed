//! The totals of every list of a group, from which each summary is made when it is asked for.
#![expect(clippy::inline_always, reason = "a summary is then built in place")]

use super::cache::DistanceCache;
use super::colorings::Colorings;
use crate::spread::summary::{Summary, Weighing, WeightsByColor, cells_by_color};
use crate::util::to_u32;

/// A number of counted cells, and their weight.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Area {
    pub cells: usize,
    pub weight: u64,
}

/// What is the same in every list, whatever its colours.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct BaseTotals {
    pub settled: Area,
    pub last_tick: Option<u64>,
    pub weighted_time: u128,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct GroupTotals {
    /// Whether only [`ties`](Self::ties) will be read. The cells that are not tied may then be left
    /// out of all totals.
    pub only_ties: bool,
    pub(super) base: BaseTotals,
    pub(super) lists: usize,
    /// These two are indexed by colour id, and then by list. Without weights, `weights` is empty.
    pub(super) cells: Vec<u32>,
    pub(super) weights: Vec<u64>,
    /// These three hold what each list adds to the base, or its later last tick. Each is empty if
    /// no list differs from the base.
    pub(super) settled: Vec<u32>,
    pub(super) weighted_times: Vec<u128>,
    pub(super) last_ticks: Vec<Option<u64>>,
    pub(super) palette: Vec<usize>,
    open_cells: usize,
    has_weights: bool,
}

impl GroupTotals {
    pub(super) fn new(cache: &DistanceCache) -> Self {
        let has_weights = cache.settings.scope.weights.is_some();
        Self { open_cells: cache.open_cells, has_weights, ..Self::default() }
    }

    #[inline]
    pub(super) fn restart(&mut self, colorings: &Colorings) {
        self.base = BaseTotals::default();
        self.lists = colorings.len();
        self.palette.clear();
        self.cells.clear();
        self.weights.clear();
        self.settled.clear();
        self.last_ticks.clear();
        self.weighted_times.clear();
        let len = colorings.palette.len() * self.lists;
        self.palette.extend_from_slice(&colorings.palette);
        self.cells.resize(len, 0);
        self.weights.resize(if self.has_weights { len } else { 0 }, 0);
    }

    #[inline]
    pub(super) fn add(&mut self, list: usize, color_id: u8, area: Area) {
        let index = usize::from(color_id) * self.lists + list;
        self.cells[index] += to_u32(area.cells);
        if let Some(weight) = self.weights.get_mut(index) {
            *weight += area.weight;
        }
    }

    /// In each list, adds `area` to the colour of the site at `position`.
    #[inline]
    pub(super) fn add_to_site(&mut self, colorings: &Colorings, position: usize, area: Area) {
        for (list, &id) in colorings.color_ids[position][..colorings.len()].iter().enumerate() {
            self.add(list, id, area);
        }
    }

    #[inline]
    fn settled_in(&self, list: usize) -> usize {
        self.base.settled.cells + self.settled.get(list).map_or(0, |&more| more as usize)
    }

    #[inline]
    pub fn ties(&self, list: usize) -> usize {
        let colored = (0..self.palette.len()).map(|id| self.cells[id * self.lists + list]);
        self.settled_in(list) - colored.sum::<u32>() as usize
    }

    #[inline(always)]
    pub fn summary(&self, list: usize) -> Summary {
        let cells = |id| self.cells[id * self.lists + list] as usize;
        Summary {
            cells_by_color: cells_by_color(&self.palette, cells),
            weighing: if self.has_weights { self.weigh(list) } else { Weighing::Unsummed },
            ties: self.ties(list),
            unreached: self.open_cells - self.settled_in(list),
            last_tick: self.last_ticks.get(list).copied().flatten().or(self.base.last_tick),
        }
    }

    #[inline(always)]
    fn weigh(&self, list: usize) -> Weighing {
        let weighted_time = self.base.weighted_time + self.weighted_times.get(list).unwrap_or(&0);
        Weighing::Given { weights: self.weights_of(list), weighted_time }
    }

    fn weights_of(&self, list: usize) -> WeightsByColor {
        let indices = (0..self.palette.len()).map(|id| id * self.lists + list);
        let mut weights = WeightsByColor::new();
        for index in indices.filter(|&index| self.cells[index] > 0) {
            weights.push(self.weights[index]);
        }
        weights
    }
}
