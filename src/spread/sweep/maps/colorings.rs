//! The lists of a group: for each, the colour of the site in each place.

use itertools::Itertools;

/// The lists in one group.
pub(crate) const MOST_COLORINGS: usize = 256;
/// The sites of one list: a set of them is one word.
pub(super) const MOST_SITES: usize = 64;

#[derive(Clone, Debug, Default)]
pub(crate) struct Colorings {
    /// Sorted.
    pub palette: Vec<usize>,
    /// For each place and list, the colour's rank in the palette. The common sites come first.
    pub ranks: Vec<[u8; MOST_COLORINGS]>,
    pub places: usize,
    common_places: usize,
    len: usize,
}

impl Colorings {
    /// For lists whose sites have the same `colors` in any order, unless there are too many sites.
    pub fn for_colors(common: &[usize], colors: &[usize]) -> Option<Self> {
        let mut colorings = Self::default();
        colorings.restart(common, colors.iter().copied())?;
        Some(colorings)
    }

    /// Drops the lists, and takes the palette and the number of places from a first one.
    #[inline]
    pub fn restart(
        &mut self,
        common: &[usize],
        colors: impl ExactSizeIterator<Item = usize> + Clone,
    ) -> Option<()> {
        self.places = Some(common.len() + colors.len()).filter(|&places| places <= MOST_SITES)?;
        self.common_places = common.len();
        self.len = 0;
        if self.ranks.len() < self.places {
            self.ranks.resize(self.places, [0; _]);
        }
        self.palette.clear();
        self.palette.extend(common.iter().copied().chain(colors).dedup());
        if !self.palette.is_sorted_by(|a, b| a < b) {
            self.palette.sort_unstable();
            self.palette.dedup();
        }
        for (place, &color) in common.iter().enumerate() {
            self.ranks[place] = [self.rank(color)?; _];
        }
        Some(())
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Adds a list whose colours are all in the palette.
    pub fn push(&mut self, colors: &[usize]) {
        for (place, &color) in (self.common_places..).zip(colors) {
            self.paint(place, color);
        }
        self.end_list();
    }

    /// Sets a colour of the next list, unless it is not in the palette.
    #[inline]
    pub fn paint(&mut self, place: usize, color: usize) -> Option<()> {
        self.ranks[place][self.len % MOST_COLORINGS] = self.rank(color)?;
        Some(())
    }

    #[inline]
    pub fn end_list(&mut self) {
        self.len += 1;
    }

    #[inline]
    fn rank(&self, color: usize) -> Option<u8> {
        // Colours are mostly numbered from 0.
        let is_own_rank = self.palette.get(color) == Some(&color);
        let rank = if is_own_rank { color } else { self.palette.binary_search(&color).ok()? };
        u8::try_from(rank).ok()
    }

    /// Whether no list gives two sites the same colour.
    #[inline]
    pub fn are_all_different(&self) -> bool {
        let colors = |list: usize| {
            let ranks = self.ranks[..self.places].iter();
            ranks.fold(0_u64, |colors, ranks| colors | 1 << ranks[list]).count_ones() as usize
        };
        self.palette.len() == self.places && (0..self.len).all(|list| colors(list) == self.places)
    }
}
