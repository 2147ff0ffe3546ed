//! The ticks from each site to each demand: one run for each site, within the limits.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::limits::{Abort, MeterScope};
use crate::spread::fate::Fate;
use crate::spread::seed::SeedKind;
use crate::spread::single::{SearchState, Settings};
use crate::util::{Random, saturating_u64, to_u32, u64_to_f64};

/// A link is held twice while the table is transposed. The solvers need less beside it.
const BYTES_PER_LINK: usize = 2 * size_of::<Link>();
/// These two cover the solvers' tables too.
const BYTES_PER_DEMAND: usize = 160;
const BYTES_PER_SITE: usize = 160;
/// For the buffers of one run, and the demand on each slot.
const BYTES_PER_SLOT: usize = 32;
/// To copy a link and to sort it.
const WORK_PER_LINK: u64 = 24;
/// The sites from whose runs the whole table is estimated.
const SAMPLES: usize = 8;
const NO_DEMAND: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
#[repr(Rust, packed(4))]
pub(super) struct Link {
    pub ticks: u64,
    /// The site; or the demand, while the table is by sites.
    pub site: u32,
}

impl Link {
    #[expect(clippy::cast_possible_truncation, reason = "the key holds both fields")]
    fn of_key(key: u128) -> Self {
        Self { ticks: (key >> 32) as u64, site: key as u32 }
    }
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
    /// Where the links of each demand start, and where the last ones end.
    starts: Vec<usize>,
    links: Vec<Link>,
    /// What the memory limit leaves, beside the table and the solvers' own tables.
    pub spare_bytes: usize,
}

impl DistanceTable {
    /// The sites that reach `demand` before the standing sources do, from the nearest.
    #[inline]
    pub fn links(&self, demand: usize) -> &[Link] {
        &self.links[self.starts[demand]..self.starts[demand + 1]]
    }

    pub fn link_count(&self) -> usize {
        self.links.len()
    }

    /// Ticks below 100 without any geometry. A standing source reaches one demand in eight.
    #[cfg(test)]
    pub fn random(site_count: usize, demand_count: usize, seed: u64) -> Self {
        let mut random = Random::new(seed);
        let mut table =
            Self { site_count, demands: vec![], starts: vec![0], links: vec![], spare_bytes: 0 };
        for _ in 0..demand_count {
            let standing_tick = (random.below(8) == 0).then(|| random.below(100) as u64);
            table.demands.push(Demand { weight: to_u32(1 + random.below(9)), standing_tick });
            let all = (0..to_u32(site_count))
                .map(|site| Link { ticks: random.below(100) as u64, site })
                .filter(|link| link.ticks < standing_tick.unwrap_or(u64::MAX));
            let start = table.links.len();
            table.links.extend(all);
            table.links[start..].sort_by_key(|link| link.ticks);
            table.starts.push(table.links.len());
        }
        table
    }
}

pub(super) struct TableBuilder<'a> {
    settings: &'a Settings,
    scope: &'a MeterScope<'a>,
    demands: Vec<Demand>,
    demand_by_slot: Vec<u32>,
    /// The links that were found, and the most that fit.
    link_count: AtomicUsize,
    most_links: usize,
}

impl<'a> TableBuilder<'a> {
    /// `slots` are those of the sites.
    pub fn build(
        settings: &'a Settings,
        slots: &[usize],
        new_search: &dyn Fn() -> SearchState,
        parallel: bool,
        scope: &'a MeterScope<'a>,
    ) -> Result<DistanceTable, Abort> {
        let search_bytes = BYTES_PER_SLOT.saturating_mul(settings.layout.slots());
        let mut fixed_bytes =
            search_bytes.saturating_add(BYTES_PER_SITE.saturating_mul(slots.len()));
        scope.memory_beyond(fixed_bytes)?;
        let mut search = new_search();
        run(&mut search, settings, None);
        let demand_count = demands_of(&search, settings).count();
        fixed_bytes = fixed_bytes.saturating_add(BYTES_PER_DEMAND.saturating_mul(demand_count));
        let room = scope.memory_beyond(fixed_bytes)?;
        let bytes_for =
            |links: usize| fixed_bytes.saturating_add(links.saturating_mul(BYTES_PER_LINK));

        let mut builder = Self {
            settings,
            scope,
            demands: Vec::with_capacity(demand_count),
            demand_by_slot: vec![NO_DEMAND; settings.layout.slots()],
            link_count: AtomicUsize::new(0),
            most_links: room / BYTES_PER_LINK,
        };
        for (slot, demand) in demands_of(&search, settings) {
            builder.demand_by_slot[slot] = to_u32(builder.demands.len());
            builder.demands.push(demand);
        }

        let (links, work) = builder.estimate(slots, &mut search);
        // The samples may mislead, so a table that is only a little past a limit is left to the meter.
        if links / 2 > builder.most_links {
            return Err(Abort::Memory(bytes_for(links)));
        } else if work / 2 > scope.left() {
            return Err(Abort::Work(u64_to_f64(work)));
        }
        // Half of the room is free until the table is transposed, so other threads may use it.
        let threads = if parallel { 1 + room / 2 / search_bytes.max(1) } else { 1 };
        let whole_work = |abort| match abort {
            Abort::Work(spent) => Abort::Work(u64_to_f64(work).max(2.0 * spent)),
            other => other,
        };
        let by_site = builder.run_all(slots, search, threads).map_err(whole_work)?;
        let spare_bytes = scope.memory_beyond(bytes_for(builder.link_count.load(Relaxed)))?;
        builder.by_demand(by_site, spare_bytes).map_err(whole_work)
    }

    /// The links and the work of the whole table, extrapolated from the smallest run of a few random sites.
    fn estimate(&self, slots: &[usize], search: &mut SearchState) -> (usize, u64) {
        let mut random = Random::new(0);
        let samples = (0..SAMPLES.min(slots.len() / 2)).map(|_| random.pick(slots));
        let sizes = samples.map(|slot| {
            run(search, self.settings, Some(slot));
            let links = self.links_of(search).count();
            (links, self.work_of_run(search) + WORK_PER_LINK * links as u64)
        });
        let (links, work) = sizes.reduce(|a, b| (a.0.min(b.0), a.1.min(b.1))).unwrap_or_default();
        (links.saturating_mul(slots.len()), work.saturating_mul(slots.len() as u64))
    }

    fn work_of_run(&self, search: &SearchState) -> u64 {
        let each_cell = saturating_u64(4.0 * self.settings.degree) + 4;
        each_cell * (1 + search.settled().len() + self.settings.common.len()) as u64
    }

    fn links_of(&self, search: &SearchState) -> impl Iterator<Item = Link> {
        search.settled_by_time().flat_map(move |(time, slots)| {
            let links = slots.iter().map(move |&slot| Link {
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

    fn run_all(
        &self,
        slots: &[usize],
        search: SearchState,
        most_threads: usize,
    ) -> Result<Vec<Vec<Link>>, Abort> {
        #[cfg(feature = "rayon")]
        if most_threads > 1 {
            let each = slots.len().div_ceil(most_threads.min(rayon::current_num_threads())).max(1);
            let mut shares = vec![Ok(Vec::new()); slots.len().div_ceil(each)];
            let searches = std::iter::repeat_n(search, shares.len());
            rayon::in_place_scope(|threads| {
                for ((share, slots), search) in
                    shares.iter_mut().zip(slots.chunks(each)).zip(searches)
                {
                    threads.spawn(move |_| *share = self.run_each(slots, search));
                }
            });
            let mut rows = Vec::with_capacity(slots.len());
            for share in shares {
                rows.append(&mut share?);
            }
            return Ok(rows);
        }
        #[cfg(not(feature = "rayon"))]
        let _ = most_threads;
        self.run_each(slots, search)
    }

    /// Once the links do not fit, they are only counted, so that the refusal can say how many there are.
    fn run_each(&self, slots: &[usize], mut search: SearchState) -> Result<Vec<Vec<Link>>, Abort> {
        let mut rows = Vec::with_capacity(slots.len());
        for &slot in slots {
            run(&mut search, self.settings, Some(slot));
            let count = self.links_of(&search).count();
            let mut links = Vec::new();
            if self.link_count.fetch_add(count, Relaxed).saturating_add(count) <= self.most_links {
                links.reserve_exact(count);
                self.links_of(&search).for_each(|link| links.push(link));
            }
            rows.push(links);
            self.scope.spend(self.work_of_run(&search))?;
        }
        Ok(rows)
    }

    /// A counting sort by demand, and then a sort of each demand's links.
    fn by_demand(
        self,
        by_site: Vec<Vec<Link>>,
        spare_bytes: usize,
    ) -> Result<DistanceTable, Abort> {
        let mut starts = vec![0; self.demands.len() + 1];
        by_site.iter().flatten().for_each(|link| starts[link.site as usize] += 1);
        let mut end = 0;
        for start in &mut starts {
            end += *start;
            *start = end;
        }
        let mut links = vec![Link::default(); end];
        let site_count = by_site.len();
        for (row, site) in by_site.into_iter().zip(0..) {
            for Link { ticks, site: demand } in row {
                starts[demand as usize] -= 1;
                links[starts[demand as usize]] = Link { ticks, site };
            }
        }
        let mut keys = Vec::with_capacity(site_count);
        for ends in starts.windows(2) {
            let own = &mut links[ends[0]..ends[1]];
            keys.clear();
            keys.extend(
                own.iter().map(|link| u128::from(link.ticks) << 32 | u128::from(link.site)),
            );
            keys.sort_unstable();
            own.iter_mut().zip(&keys).for_each(|(link, &key)| *link = Link::of_key(key));
            self.scope.spend(WORK_PER_LINK * own.len() as u64)?;
        }
        Ok(DistanceTable { site_count, demands: self.demands, starts, links, spare_bytes })
    }
}

/// Spreads from the slot of one `site`, or else from the standing sources. The walls hold either way.
fn run(search: &mut SearchState, settings: &Settings, site: Option<usize>) {
    search.reset(settings);
    for seed in settings.common.iter() {
        match seed.kind {
            SeedKind::Wall => search.seed(seed.cell as usize, SeedKind::Wall),
            SeedKind::Source { start, .. } if site.is_none() => {
                search.seed(seed.cell as usize, SeedKind::Source { start, color: 0 });
            }
            SeedKind::Source { .. } => {}
        }
    }
    if let Some(slot) = site {
        search.seed(slot, SeedKind::Source { start: 0, color: 0 });
    }
    search.run(settings);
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
