//! What the coming lists have in common, from a look at the first of them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::batch::Batch;
use super::prices::price_f64;
use crate::spread::seed::{Seed, SeedKind};

#[derive(Debug, Default)]
pub(crate) struct BatchStats {
    /// The seeds that were looked at.
    pub read: f64,
    /// The colours of the lists and the common seeds.
    pub colors: usize,

    // For one list, on average.
    pub seeds: f64,
    /// Its own, and the common ones.
    pub sources: f64,
    /// The same, where the common sources of one colour count as one.
    pub sites_each: f64,
    pub has_walls: f64,
    pub has_colors: f64,
    /// The sites that the list before it lacks, and whether there are any.
    pub new_sites: f64,
    pub has_new_sites: f64,

    /// The different sites in the batch.
    pub sites: f64,
    /// The different sites that all the lists draw from, and the share of them that has no map.
    pub all_sites: f64,
    pub unmapped: f64,
}

struct Sightings {
    count: usize,
    last_list: usize,
}

impl BatchStats {
    /// Reads whole lists, until it has seen `most` seeds.
    pub fn new(
        batch: &Batch,
        common: &[Seed<u32>],
        most: f64,
        has_map: impl Fn(u32, u32) -> bool,
    ) -> Self {
        let mut colors: FxHashSet<usize> = common.iter().filter_map(Seed::color).collect();
        let common_color = colors.iter().next().copied();
        let common_colors = colors.len();
        let mut sites = FxHashMap::<(u32, u32), Sightings>::default();
        let mut sums = Self::default();
        let mut lists = 0;
        for list in batch.lists() {
            lists += 1;
            let mut first_color = common_color;
            let mut has_colors = common_colors > 1;
            let mut sources = 0;
            let mut new_sites = 0;
            for seed in list {
                let SeedKind::Source { start, color } = seed.kind else { continue };
                colors.insert(color);
                has_colors |= *first_color.get_or_insert(color) != color;
                let unseen = Sightings { count: 0, last_list: 0 };
                let seen = sites.entry((seed.cell, start)).or_insert(unseen);
                new_sites += usize::from(lists > 1 && seen.last_list + 1 < lists);
                *seen = Sightings { count: seen.count + 1, last_list: lists };
                sources += 1;
            }
            sums.read += price_f64(list.len().max(1));
            sums.sources += price_f64(sources);
            sums.has_walls += f64::from(sources < list.len());
            sums.has_colors += f64::from(has_colors);
            sums.new_sites += price_f64(new_sites);
            sums.has_new_sites += f64::from(new_sites > 0);
            if sums.read >= most {
                break;
            }
        }

        let lists = price_f64(lists);
        let found = price_f64(sites.len());
        let seen = |times| price_f64(sites.values().filter(|seen| seen.count == times).count());
        // Chao's estimate: the rarer it is to meet a site twice, the more were not met at all.
        let all_sites = found + seen(1) * (seen(1) - 1.0) / (2.0 * seen(2) + 2.0);
        let unmapped = sites.keys().filter(|&&(slot, start)| !has_map(slot, start)).count();
        Self {
            read: sums.read,
            colors: colors.len(),
            seeds: sums.read / lists,
            sources: sums.sources / lists
                + price_f64(common.iter().filter_map(Seed::color).count()),
            sites_each: sums.sources / lists + price_f64(common_colors),
            has_walls: sums.has_walls / lists,
            has_colors: sums.has_colors / lists,
            new_sites: sums.new_sites / lists,
            has_new_sites: sums.has_new_sites / lists,
            sites: all_sites.min(found + seen(1) * (price_f64(batch.len()) / lists - 1.0)),
            all_sites,
            unmapped: price_f64(unmapped) / found.max(1.0),
        }
    }
}
