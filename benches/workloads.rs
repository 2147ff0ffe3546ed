//! `sweep` against one `run` each, on a seeded sample of random workloads. It prints the quantiles
//! of the ratio, and the worst cases. Numbers after `--` pick workloads, and print each of them.

#[path = "suite/terrain.rs"]
#[expect(dead_code, reason = "only its random numbers are needed here")]
mod terrain;

use std::time::Instant;

use gridcomb::{Board, Combinations, Neighborhood, Pos, Seed, Spread, Summary, TieRule};
use itertools::Itertools;
use terrain::Random;

const WORKLOADS: u64 = 400;
const WORST_SHOWN: usize = 10;

#[derive(Debug)]
struct Workload {
    side: usize,
    neighborhood: Neighborhood,
    closed_percent: usize,
    rule: TieRule,
    until: Option<u64>,
    /// A step costs one of these, by the cell that it enters.
    costs: &'static [u32],
    has_weights: bool,
    common_sources: usize,
    /// In each list.
    sources: usize,
    walls: usize,
    colors: usize,
    starts: usize,
    /// The cells that sources are drawn from, or `None` for all.
    sites: Option<usize>,
    /// Whether the lists are consecutive combinations, and not random ones.
    is_consecutive: bool,
    /// There are enough lists to settle about so many cells.
    cells_in_all: usize,
}

fn pick<T: Clone>(random: &mut Random, options: &[T]) -> T {
    options[random.below(options.len())].clone()
}

impl Workload {
    fn random(random: &mut Random) -> Self {
        use Neighborhood::{Eight, Four, Hex};
        let sources = pick(random, &[0, 1, 1, 2, 3, 5, 9, 20, 64]);
        let without_sources = usize::from(sources == 0);
        Self {
            side: pick(random, &[8, 16, 30, 50, 100, 150, 300, 1000]),
            neighborhood: pick(random, &[Four, Four, Four, Eight, Hex]),
            closed_percent: pick(random, &[0, 0, 20, 40]),
            rule: pick(random, &[TieRule::Stop, TieRule::Share, TieRule::Priority]),
            until: pick(random, &[None, None, None, None, Some(0), Some(1), Some(3), Some(15)]),
            costs: pick(random, &[&[][..], &[], &[], &[], &[1, 2, 3], &[0, 1]]),
            has_weights: random.below(6) == 0,
            common_sources: pick(random, &[0, 0, 0, 1, 4, 100]).max(without_sources),
            sources,
            walls: pick(random, &[0, 0, 0, 0, 3, 15, 200]).max(3 * without_sources),
            colors: pick(random, &[1, 1, 2, 2, 3, 8, 64]),
            starts: pick(random, &[1, 1, 1, 4]),
            sites: pick(random, &[None, None, Some(12), Some(30), Some(100), Some(1000)]),
            is_consecutive: random.below(2) == 0,
            cells_in_all: pick(random, &[200_000, 1_000_000, 4_000_000]),
        }
    }

    fn board(&self, random: &mut Random) -> Board {
        let board =
            Board::from_fn(self.side, self.side, |_| random.below(100) >= self.closed_percent);
        board.unwrap().with_neighborhood(self.neighborhood.clone()).unwrap()
    }

    fn spread<'a>(
        &self,
        board: &'a Board,
        cells: &[Pos],
        random: &mut Random,
    ) -> Spread<'a, Board> {
        let common =
            (0..self.common_sources).map(|n| Seed::source(pick(random, cells), n % self.colors));
        let mut spread = Spread::on(board).on_tie(self.rule).with_seeds(common.collect_vec());
        if let Some(tick) = self.until {
            spread = spread.until(tick);
        }
        if !self.costs.is_empty() {
            let ground =
                gridcomb::Grid::from_fn(self.side, self.side, |_| pick(random, self.costs))
                    .unwrap();
            spread = spread.with_costs(|_, to| Some(ground[to]));
        }
        if self.has_weights {
            spread = spread.with_weights(|_| pick(random, &[0, 1, 7, 100]));
        }
        spread
    }

    fn lists(&self, cells: &[Pos], random: &mut Random) -> impl Iterator<Item = Vec<Seed<Pos>>> {
        let sites = match self.sites {
            Some(sites) => (0..sites.max(self.sources + 4)).map(|_| pick(random, cells)).collect(),
            None => cells.to_vec(),
        };
        let family = Combinations::new(0..sites.len(), self.sources.min(sites.len()));
        let mut consecutive = std::iter::repeat(family).flatten();
        std::iter::repeat_with(move || {
            let chosen: Vec<usize> = if self.is_consecutive {
                consecutive.next().unwrap().into()
            } else {
                (0..self.sources).map(|_| random.below(sites.len())).collect()
            };
            let source = |(n, site): (usize, usize)| {
                Seed::source_at(
                    sites[site],
                    n % self.colors,
                    u32::try_from(site % self.starts).unwrap(),
                )
            };
            let walls =
                (0..self.walls.min(cells.len() / 4)).map(|_| Seed::wall(pick(random, cells)));
            chosen.into_iter().enumerate().map(source).chain(walls).collect()
        })
    }
}

fn checksum(summary: &Summary) -> u128 {
    let counts = summary.cells(0) + 3 * summary.ties() + 5 * summary.unreached();
    counts as u128 + u128::from(summary.last_tick().unwrap_or(0)) + u128::from(summary.weight(0))
}

/// The speed of a sweep over that of single runs, and a description.
fn measure(seed: u64) -> (f64, String) {
    let mut random = Random(seed.wrapping_mul(0x9E37_79B9_7F4A_7C15));
    let workload = Workload::random(&mut random);
    let board = workload.board(&mut random);
    let cells = board.cells().collect_vec();
    let mut spread = workload.spread(&board, &cells, &mut random);
    let mut lists = workload.lists(&cells, &mut random).peekable();
    let first = lists.peek().unwrap();
    let each_run = spread.run(first).settled().count() + 3 * first.len() + 20;
    let lists = lists.take((workload.cells_in_all / each_run).max(4)).collect_vec();

    // Setting the rule again drops the maps and the plan, so each side pays for all of its own
    // set-up.
    let fresh = || spread.clone().on_tie(workload.rule);
    let ratio = || {
        let start = Instant::now();
        let swept: u128 = fresh().sweep(&lists).map(|(_, summary)| checksum(&summary)).sum();
        let middle = Instant::now();
        let mut single = fresh();
        let run: u128 = lists.iter().map(|list| checksum(&single.run(list).summary())).sum();
        assert_eq!(swept, run, "workload {seed}");
        middle.elapsed().as_secs_f64() / (middle - start).as_secs_f64()
    };
    let mut ratios = vec![ratio(), ratio(), ratio()];
    // The worst case is what counts, so close races get more samples.
    if ratios.iter().any(|&ratio| ratio < 0.9) {
        ratios.extend(std::iter::repeat_with(ratio).take(12));
    }
    ratios.sort_by(f64::total_cmp);

    let mut sweep = fresh().sweep(&lists);
    let methods = std::iter::from_fn(|| sweep.next().and(sweep.current_method()));
    let counts = methods.counts_by(|(method, ..)| format!("{method:?}")).into_iter().sorted();
    (ratios[ratios.len() / 2], format!("{seed}: {:?}, {workload:?}", counts.collect_vec()))
}

fn main() {
    let picked: Vec<u64> = std::env::args().filter_map(|word| word.parse().ok()).collect();
    let seeds = if picked.is_empty() { (1..=WORKLOADS).collect() } else { picked.clone() };
    let results =
        seeds.into_iter().map(measure).sorted_by(|a, b| a.0.total_cmp(&b.0)).collect_vec();
    for (ratio, description) in results.iter().take(WORST_SHOWN.max(picked.len())) {
        println!("{ratio:.2}x  {description}");
    }
    println!("\n| Worst | 5% | 25% | Median | 75% | 95% | Best |\n|--:|--:|--:|--:|--:|--:|--:|");
    let at = |percent: usize| format!("{:.2}x", results[(results.len() - 1) * percent / 100].0);
    println!("| {} |", [0, 5, 25, 50, 75, 95, 100].map(at).join(" | "));
}
