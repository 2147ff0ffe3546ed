//! The ticks from each site to each demand: one run for each site, within the limits.
//!
//! The sites are run in random order, in batches that double, so the runs so far are a sample of
//! the whole table. While the sample says that the table will not fit, links are only counted and
//! not kept. So a refusal takes little time and little memory.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use crate::limits::{Abort, MeterScope};
use crate::spread::fate::Fate;
use crate::spread::seed::Seed;
use crate::spread::single::{SearchState, Settings, work_to_settle};
use crate::util::{
    Groups, saturating_u64, saturating_usize, share_jobs, to_f64, to_u32, u64_to_f64,
};

/// A link is held twice while the table is transposed. The solvers need less beside it.
const BYTES_PER_LINK: usize = 2 * size_of::<SiteLink>();
/// This and the next constant include the solvers' own tables.
const BYTES_PER_DEMAND: usize = 160;
const BYTES_PER_SITE: usize = 160;
/// This covers the buffers of one run, and the demand on each slot.
const BYTES_PER_SLOT: usize = 32;
/// The work of copying a link and sorting it.
const WORK_PER_LINK: u64 = 24;
const FIRST_BATCH: usize = 16;
/// A table is refused on an estimate only once the sample stands for this much work, which is about
/// a tenth of a second. A smaller table is counted exactly.
const LEAST_SAMPLE_WORK: f64 = 1e8;
const NO_DEMAND: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
#[repr(Rust, packed(4))]
pub(super) struct SiteLink {
    pub ticks: u64,
    /// Until the table is transposed, this holds the demand in place of the site.
    pub site: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Demand {
    pub weight: u32,
    /// When the spread's own sources reach it.
    pub standing_tick: Option<u64>,
}

pub(super) struct DistanceTable {
    pub site_count: usize,
    pub demands: Vec<Demand>,
    by_demand: Groups<SiteLink>,
}

impl DistanceTable {
    /// The sites that reach `demand` before the standing sources do, from the nearest.
    #[inline]
    pub fn links(&self, demand: usize) -> &[SiteLink] {
        self.by_demand.get(demand)
    }

    pub fn link_count(&self) -> usize {
        self.by_demand.item_count()
    }
}

/// The run from one site.
#[derive(Clone, Default)]
struct SiteRun {
    site: usize,
    link_count: usize,
    /// This includes the work of sorting its links later.
    work: u64,
    /// `None` if they were only counted.
    links: Option<Vec<SiteLink>>,
}

pub(super) struct TableBuilder<'a> {
    settings: &'a Settings,
    scope: &'a MeterScope<'a>,
    /// The slot of each site.
    slots: &'a [u32],
    demands: Vec<Demand>,
    demand_by_slot: Vec<u32>,
    /// The links that were to be kept, on all threads, and the most that fit.
    kept_links: AtomicUsize,
    most_links: usize,
}

impl<'a> TableBuilder<'a> {
    pub fn build(
        settings: &'a Settings,
        slots: &'a [u32],
        new_search: &dyn Fn() -> SearchState,
        scope: &'a MeterScope<'a>,
    ) -> Result<DistanceTable, Abort> {
        let search_bytes = BYTES_PER_SLOT.saturating_mul(settings.layout.slots());
        let mut fixed_bytes =
            search_bytes.saturating_add(BYTES_PER_SITE.saturating_mul(slots.len()));
        scope.memory_beyond(fixed_bytes)?;
        let mut search = new_search();
        search.run_among_walls(settings, &*settings.common);
        let demand_count = demands_of(&search, settings).count();
        fixed_bytes = fixed_bytes.saturating_add(BYTES_PER_DEMAND.saturating_mul(demand_count));
        let room = scope.memory_beyond(fixed_bytes)?;

        let mut builder = Self {
            settings,
            scope,
            slots,
            demands: Vec::with_capacity(demand_count),
            demand_by_slot: vec![NO_DEMAND; settings.layout.slots()],
            kept_links: AtomicUsize::new(0),
            most_links: room / BYTES_PER_LINK,
        };
        for (slot, demand) in demands_of(&search, settings) {
            builder.demand_by_slot[slot] = to_u32(builder.demands.len());
            builder.demands.push(demand);
        }

        // Half of the room is free until the table is transposed, so other threads may use it.
        let threads = scope.threads().min(1 + room / 2 / search_bytes.max(1));
        let runs = builder.run_all(vec![search; threads.min(slots.len()).max(1)], fixed_bytes)?;
        builder.transpose(runs)
    }

    /// Runs every site and keeps its links, unless they or the work would pass a limit.
    fn run_all(
        &self,
        mut searches: Vec<SearchState>,
        fixed_bytes: usize,
    ) -> Result<Vec<SiteRun>, Abort> {
        let sites = self.slots.len();
        let mut runs: Vec<_> =
            (0..sites).map(|site| SiteRun { site, ..SiteRun::default() }).collect();
        runs.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(0));
        let (most_links, most_work) = (to_f64(self.most_links), u64_to_f64(self.scope.left()));
        // Before there is a sample, every site is taken to reach every cell.
        let each =
            self.work_of_run(self.settings.cells) + WORK_PER_LINK * self.demands.len() as u64;
        let mut will_fit = to_f64(sites) * to_f64(self.demands.len()) <= most_links
            && to_f64(sites) * u64_to_f64(each) <= most_work;
        let mut done = 0;
        while done < sites {
            let end = sites.min(FIRST_BATCH.max(2 * done));
            self.run_batch(&mut runs[done..end], &mut searches, will_fit)?;
            done = end;
            let links =
                SampledTotal::new(runs[..done].iter().map(|run| to_f64(run.link_count)), sites);
            let work =
                SampledTotal::new(runs[..done].iter().map(|run| u64_to_f64(run.work)), sites);
            let may_refuse = done == sites || work.so_far >= LEAST_SAMPLE_WORK;
            if may_refuse && links.least > most_links {
                let bytes = saturating_usize(links.likely.ceil()).saturating_mul(BYTES_PER_LINK);
                return Err(Abort::Memory(bytes.saturating_add(fixed_bytes)));
            } else if may_refuse && work.least > most_work {
                return Err(Abort::Work(work.likely));
            }
            will_fit = links.likely <= most_links && work.likely <= most_work;
        }
        self.run_batch(&mut runs, &mut searches, true)?;
        Ok(runs)
    }

    /// Shares the `runs` among the `searches`, of which each has a thread.
    fn run_batch(
        &self,
        runs: &mut [SiteRun],
        searches: &mut [SearchState],
        keep: bool,
    ) -> Result<(), Abort> {
        let threads = searches.len();
        let shares = runs.chunks_mut(runs.len().div_ceil(threads).max(1)).zip(searches);
        share_jobs(threads, shares, |(runs, search)| self.run_each(runs, search, keep), drop)
    }

    /// Makes the `runs` that have no links yet. Only those whose links are kept go on the meter, so
    /// that none is charged twice.
    fn run_each(
        &self,
        runs: &mut [SiteRun],
        search: &mut SearchState,
        mut keep: bool,
    ) -> Result<(), Abort> {
        for run in runs.iter_mut().filter(|run| run.links.is_none()) {
            search.run_among_walls(self.settings, &[Seed::source(self.slots[run.site], 0)]);
            let count = self.links_of(search).count();
            let work = self.work_of_run(search.settled().len());
            run.link_count = count;
            run.work = work + WORK_PER_LINK * count as u64;
            let has_room = || {
                self.kept_links.fetch_add(count, Relaxed).saturating_add(count) <= self.most_links
            };
            if keep && has_room() {
                let links = run.links.insert(Vec::with_capacity(count));
                self.links_of(search).for_each(|link| links.push(link));
                // Past the work limit, the batch is still counted, so that the refusal has a
                // figure.
                match self.scope.spend(work) {
                    Err(Abort::Work(_)) => keep = false,
                    other => other?,
                }
            }
        }
        Ok(())
    }

    fn work_of_run(&self, settled: usize) -> u64 {
        let each_cell = saturating_u64(work_to_settle(self.settings)) + 4;
        each_cell * (1 + settled + self.settings.common.len()) as u64
    }

    fn links_of(&self, search: &SearchState) -> impl Iterator<Item = SiteLink> {
        search.settled_by_time().flat_map(move |(time, slots)| {
            let links = slots.iter().map(move |&slot| SiteLink {
                ticks: time.tick,
                site: self.demand_by_slot[slot as usize],
            });
            links.filter(|link| {
                let demand = self.demands.get(link.site as usize);
                demand.is_some_and(|demand| {
                    demand.standing_tick.is_none_or(|standing| link.ticks < standing)
                })
            })
        })
    }

    /// Groups the links by demand, and sorts those of each.
    fn transpose(self, runs: Vec<SiteRun>) -> Result<DistanceTable, Abort> {
        let site_count = runs.len();
        let mut by_site = vec![Vec::new(); site_count];
        for run in runs {
            by_site[run.site] = run.links.unwrap_or_default();
        }
        let pairs = by_site.iter().zip(0..).flat_map(|(links, site)| {
            links.iter().map(move |&link| (link.site as usize, SiteLink { site, ..link }))
        });
        let mut by_demand = Groups::new(self.demands.len(), pairs);
        drop(by_site);
        for demand in 0..self.demands.len() {
            let own = by_demand.get_mut(demand);
            own.sort_by_key(|link| link.ticks);
            self.scope.spend(WORK_PER_LINK * own.len() as u64)?;
        }
        Ok(DistanceTable { site_count, demands: self.demands, by_demand })
    }
}

/// A sum over all sites, as a random sample of them predicts it. It is exact if the sample has all.
struct SampledTotal {
    so_far: f64,
    likely: f64,
    /// Three standard errors below the likely sum.
    least: f64,
}

impl SampledTotal {
    fn new(sample: impl ExactSizeIterator<Item = f64> + Clone, sites: usize) -> Self {
        let (seen, unseen) = (to_f64(sample.len()), to_f64(sites - sample.len()));
        let so_far: f64 = sample.clone().sum();
        let mean = so_far / seen;
        let variance = sample.map(|value| (value - mean) * (value - mean)).sum::<f64>() / seen;
        let error = (variance * unseen * to_f64(sites) / seen).sqrt();
        let likely = so_far + unseen * mean;
        Self { so_far, likely, least: so_far.max(likely - 3.0 * error) }
    }
}

/// Each demand with its slot, after a run from the `standing` sources.
fn demands_of(
    standing: &SearchState,
    settings: &Settings,
) -> impl Iterator<Item = (usize, Demand)> {
    let scope = &settings.scope;
    standing.open_slots().filter_map(move |slot| {
        let weight = scope.weights.as_ref().map_or(1, |weights| weights[slot]);
        let is_counted = scope.counted.as_ref().is_none_or(|counted| counted[slot]);
        let demand = Demand { weight, standing_tick: standing.time(slot).map(|time| time.tick) };
        (weight > 0 && is_counted && standing.fate(slot) != Fate::Wall).then_some((slot, demand))
    })
}
