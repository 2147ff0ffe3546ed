//! The lists that were read ahead, and what they have in common. Their cells are slots.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::spread::seed::{Seed, SeedKind};
use crate::util::to_f64;

/// The most lists that a sweep reads ahead.
pub(super) const MOST_LISTS: usize = 512;

/// A cell and a start tick. Sources that agree in both have the same map, whatever their colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Site {
    pub slot: u32,
    pub start: u32,
}

impl Site {
    const NO_SLOT: u32 = u32::MAX;

    /// Stands for all the common sources of one colour, given by its index among the common
    /// colours. Arrivals of one colour merge, so those sources act as one site.
    pub fn common(color_index: u32) -> Self {
        Self { slot: Self::NO_SLOT, start: color_index }
    }

    /// The index that a [`common`](Self::common) site was made from.
    pub fn common_index(self) -> Option<usize> {
        (self.slot == Self::NO_SLOT).then_some(self.start as usize)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Batch {
    pub seeds: Vec<Seed<u32>>,
    /// Where each list starts, and where the last one ends.
    bounds: Vec<usize>,
    /// How many lists at the front are done.
    done: usize,
    most_seeds: usize,
}

impl Batch {
    pub fn within(bytes: usize) -> Self {
        let most_seeds = (bytes / size_of::<Seed<u32>>()).max(1);
        Self { seeds: Vec::new(), bounds: vec![0], done: 0, most_seeds }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.bounds.len() - 1 - self.done
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.seeds.len() - self.bounds[self.done] >= self.most_seeds
    }

    /// Ends the list whose seeds were just pushed.
    #[inline]
    pub fn end_list(&mut self) {
        self.bounds.push(self.seeds.len());
    }

    #[inline]
    pub fn lists(&self) -> impl ExactSizeIterator<Item = &[Seed<u32>]> + Clone {
        self.bounds[self.done..].windows(2).map(|ends| &self.seeds[ends[0]..ends[1]])
    }

    #[inline]
    pub fn first(&self) -> &[Seed<u32>] {
        &self.seeds[self.bounds[self.done]..self.bounds[self.done + 1]]
    }

    /// Marks the first `lists` as done.
    #[inline]
    pub fn advance(&mut self, lists: usize) {
        self.done += lists;
    }

    /// Drops the lists that are done.
    pub fn compact(&mut self) {
        let dropped = self.bounds[self.done];
        self.seeds.drain(..dropped);
        self.bounds.drain(..std::mem::take(&mut self.done));
        self.bounds.iter_mut().for_each(|bound| *bound -= dropped);
    }
}

/// The statistics come from whole lists, until they have this many seeds.
pub(super) const SEEDS_TO_READ: usize = 1024;
/// Long lists are read beyond that, since it takes a few lists to see what recurs.
const LISTS_TO_READ: usize = 4;

/// What the coming lists have in common, judged from the first of them.
#[derive(Debug)]
pub(crate) struct BatchStats {
    /// The colours of the lists and of the common seeds.
    pub colors: usize,
    pub common_colors: usize,
    pub mean: ListStats,
    /// The different sites and walls in the whole batch.
    pub sites: f64,
    pub walls: f64,
    /// The different sites that all the lists draw from, and that have no map yet.
    pub unmapped_sites: f64,
}

/// The statistics of one list. A `has_` field is 0 or 1, so its mean is a share of the lists.
#[derive(Debug, Default)]
pub(crate) struct ListStats {
    /// The list's own seeds, without the common ones.
    pub seeds: f64,
    pub sources: f64,
    pub has_walls: f64,
    pub has_colors: f64,
    /// The sites after the leading ones that it shares with the list before.
    pub new_sites: f64,
    pub has_new_sites: f64,
}

#[derive(Clone, Copy, Default)]
struct Sightings {
    count: usize,
    /// The number of the last list that had it, counted from 1.
    last_list: usize,
}

impl BatchStats {
    pub fn new(batch: &Batch, common: &[Seed<u32>], has_map: impl Fn(Site) -> bool) -> Self {
        let mut colors: FxHashSet<usize> = common.iter().filter_map(Seed::color).collect();
        let common_color = colors.iter().next().copied();
        let common_colors = colors.len();
        let mut sites = FxHashMap::<Site, Sightings>::default();
        let mut walls = FxHashMap::<u32, Sightings>::default();
        let mut sum = ListStats::default();
        let mut lists = 0;
        for list in batch.lists() {
            lists += 1;
            let mut first_color = common_color;
            let mut has_colors = common_colors > 1;
            let mut sources = 0;
            let mut new_sites = 0;
            for seed in list {
                let SeedKind::Source { start, color } = seed.kind else {
                    walls.entry(seed.cell).or_default().count += 1;
                    continue;
                };
                colors.insert(color);
                has_colors |= *first_color.get_or_insert(color) != color;
                let seen = sites.entry(Site { slot: seed.cell, start }).or_default();
                new_sites += usize::from(new_sites > 0 || seen.last_list + 1 < lists);
                *seen = Sightings { count: seen.count + 1, last_list: lists };
                sources += 1;
            }
            sum.seeds += to_f64(list.len());
            sum.sources += to_f64(sources);
            sum.has_walls += f64::from(sources < list.len());
            sum.has_colors += f64::from(has_colors);
            sum.new_sites += to_f64(new_sites);
            sum.has_new_sites += f64::from(new_sites > 0);
            if lists >= LISTS_TO_READ && sum.seeds >= to_f64(SEEDS_TO_READ) {
                break;
            }
        }

        let lists = to_f64(lists);
        let growth = to_f64(batch.len()) / lists;
        let all_sites = distinct(&sites, f64::MAX);
        let unmapped = sites.keys().filter(|&&site| !has_map(site)).count();
        Self {
            colors: colors.len(),
            common_colors,
            mean: ListStats {
                seeds: sum.seeds / lists,
                sources: sum.sources / lists,
                has_walls: sum.has_walls / lists,
                has_colors: sum.has_colors / lists,
                new_sites: sum.new_sites / lists,
                has_new_sites: sum.has_new_sites / lists,
            },
            sites: distinct(&sites, growth),
            walls: distinct(&walls, growth),
            unmapped_sites: all_sites * to_f64(unmapped) / to_f64(sites.len().max(1)),
        }
    }
}

/// The different values in a sample that is `growth` times as large as the one in which these were
/// `seen`. It is Chao's estimator (1984): the more values were seen once rather than twice, the
/// more were not seen at all.
fn distinct<T>(seen: &FxHashMap<T, Sightings>, growth: f64) -> f64 {
    let seen_times = |times| to_f64(seen.values().filter(|seen| seen.count == times).count());
    let once = seen_times(1);
    let unseen = once * (once - 1.0) / (2.0 * seen_times(2) + 2.0);
    to_f64(seen.len()) + unseen.min(once * (growth - 1.0))
}
