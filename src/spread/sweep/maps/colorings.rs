//! The lists of a group, as a table of the colour that each list gives to each site.
//!
//! A site's *position* is its index among the group's sites, of which the common ones come first. A
//! *colour id* is a colour's index in the group's sorted palette.

use itertools::Itertools;

/// The most lists in one group.
pub(crate) const MOST_COLORINGS: usize = 256;
/// The most sites in one group, so that a set of them is one word.
pub(super) const MOST_SITES: usize = 64;

#[derive(Clone, Debug, Default)]
pub(crate) struct Colorings {
    pub(super) palette: Vec<usize>,
    /// The colour ids by position, and then by list. There may be more rows than `sites`.
    pub(super) color_ids: Vec<[u8; MOST_COLORINGS]>,
    pub(super) sites: usize,
    common_sites: usize,
    len: usize,
}

impl Colorings {
    /// Drops all lists, and takes the palette and the number of sites from the `colors` of a first
    /// one. Returns false if there are too many sites.
    #[inline]
    pub(super) fn restart(
        &mut self,
        common: &[usize],
        colors: impl ExactSizeIterator<Item = usize>,
    ) -> bool {
        if common.len() + colors.len() > MOST_SITES {
            return false;
        }
        self.sites = common.len() + colors.len();
        self.common_sites = common.len();
        self.len = 0;
        if self.color_ids.len() < self.sites {
            self.color_ids.resize(self.sites, [0; _]);
        }
        self.palette.clear();
        self.palette.extend(common.iter().copied().chain(colors).dedup());
        if !self.palette.is_sorted_by(|a, b| a < b) {
            self.palette.sort_unstable();
            self.palette.dedup();
        }
        for (position, &color) in common.iter().enumerate() {
            self.color_ids[position] = [self.color_id(color).unwrap_or_default(); _];
        }
        true
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Adds a list whose colours are all in the palette.
    pub fn push(&mut self, colors: &[usize]) {
        for (position, &color) in (self.common_sites..).zip(colors) {
            self.set_color(position, color);
        }
        self.end_list();
    }

    /// Sets a colour of the next list. Returns false if it is not in the palette.
    #[inline]
    pub(super) fn set_color(&mut self, position: usize, color: usize) -> bool {
        let Some(id) = self.color_id(color) else { return false };
        self.color_ids[position][self.len % MOST_COLORINGS] = id;
        true
    }

    #[inline]
    pub(super) fn end_list(&mut self) {
        self.len += 1;
    }

    #[inline]
    fn color_id(&self, color: usize) -> Option<u8> {
        // Colours are mostly numbered from 0, and then need no search.
        let is_own_id = self.palette.get(color) == Some(&color);
        let id = if is_own_id { color } else { self.palette.binary_search(&color).ok()? };
        u8::try_from(id).ok()
    }

    /// Whether no list gives two sites the same colour.
    #[inline]
    pub(super) fn are_all_different(&self) -> bool {
        let rows = &self.color_ids[..self.sites];
        let colors = |list: usize| rows.iter().fold(0_u64, |colors, ids| colors | 1 << ids[list]);
        self.palette.len() == self.sites
            && (0..self.len).all(|list| colors(list).count_ones() as usize == self.sites)
    }
}
