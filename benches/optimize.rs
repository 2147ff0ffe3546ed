//! `Siting` on OR-Library and on lake maps, its race with `HiGHS`, and how close `search` comes.
//! Words after `--` pick among `search`, `lakes`, `pmed` and `highs`.

#[path = "suite/or_library.rs"]
mod or_library;
#[expect(dead_code, reason = "the other terrains are for the races")]
#[path = "suite/terrain.rs"]
mod terrain;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use gridcomb::{
    Board, Connectivity, CountError, Graph, Placements, Sites, Siting, Space, Spread, Summary,
};
use itertools::Itertools;
use or_library::Network;
use terrain::{LAKE, Random, SITE, Terrain};

/// `HiGHS` gets the problems of up to 400 vertices, and this long for each.
const HIGHS_PROBLEMS: usize = 20;
const HIGHS_SECONDS: &str = "30";

fn main() {
    let words = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect_vec();
    let wants = |part: &str| words.is_empty() || words.iter().any(|word| word == part);
    if wants("search") {
        search();
    }
    if wants("lakes") {
        lakes();
    }
    let Some(folder) =
        std::env::var_os("GRIDCOMB_FILES").map(|folder| Path::new(&folder).join("pmed"))
    else {
        return eprintln!(
            "OR-Library is left out: set GRIDCOMB_FILES to a folder that holds pmed/."
        );
    };
    let problems = Problem::all(&folder);
    if wants("pmed") {
        pmed(&problems);
    }
    if wants("highs") {
        highs(&problems[..HIGHS_PROBLEMS]);
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64())
}

fn ratio(
    a: impl TryInto<u32, Error: std::fmt::Debug>,
    b: impl TryInto<u32, Error: std::fmt::Debug>,
) -> f64 {
    f64::from(a.try_into().unwrap()) / f64::from(b.try_into().unwrap())
}

fn search() {
    const GARDENS: u32 = 20;
    let results = (0..GARDENS).map(|number| {
        let soil = Terrain::Lakes.seeded_garden(40, 16, number.into());
        let board = Board::from_grid(&soil, |&s| s != LAKE);
        let placements = Placements::new(soil.positions(|&s| s == SITE), [4, 5]);
        let (most, sweep_time) =
            timed(|| Spread::on(&board).summaries(&placements).map(|run| run.ties()).max());
        let (found, search_time) =
            timed(|| Spread::on(&board).search(&placements, 30_000, 0, Summary::ties));
        [ratio(found.unwrap().1.ties(), most.unwrap()), search_time, sweep_time]
    });
    let results = results.collect_vec();
    let [share, search_time, sweep_time] = [0, 1, 2].map(|column| {
        results.iter().map(|result| result[column]).sum::<f64>() / f64::from(GARDENS)
    });
    let least = results.iter().map(|result| result[0]).fold(1.0, f64::min);
    println!(
        "search: {:.1}% of the most flowers, at least {:.1}%, in {search_time:.2} s; all placements take {sweep_time:.2} s",
        100.0 * share,
        100.0 * least
    );
}

/// The people live on the largest island.
fn lakes() {
    println!("| Map | Goal | Gap | Time |\n|---|---|--:|--:|");
    for (side, sites, k) in [(100, 200, 8), (120, 300, 12)] {
        let soil = Terrain::Lakes.garden(side, sites);
        let board = Board::from_grid(&soil, |&s| s != LAKE);
        let islands = Connectivity::on(&board).labels();
        let mainland = islands.sizes().iter().position_max();
        let mut random = Random(20);
        let people = |pos| {
            if islands.get(pos) == mainland { 1 + random.below(100) } else { 0 }.try_into().unwrap()
        };
        let spread = Spread::on(&board).with_weights(people);
        let siting =
            |until| Siting::on(&spread.clone().until(until), soil.positions(|&s| s == SITE), k);
        for (goal, (sites, time)) in [
            ("`least_total_time`", timed(|| siting(u64::MAX).least_total_time())),
            ("`least_last_tick`", timed(|| siting(u64::MAX).least_last_tick())),
            ("`most_weight` by tick 20", timed(|| siting(20).most_weight())),
        ] {
            let sites = sites.unwrap().unwrap();
            let gap = 100.0 * ratio(sites.value().abs_diff(sites.bound()), sites.bound());
            println!(
                "| {k} of {}, {side}x{side} | {goal} | {gap:.2}% | {time:.2} s |",
                soil.positions(|&s| s == SITE).count()
            );
        }
    }
}

struct Problem {
    file: PathBuf,
    network: Network,
    median: u128,
    center: u128,
}

type Goal = fn(&Siting<'_, Graph>) -> Result<Option<Sites<usize>>, CountError>;
const MEDIAN: Goal = |siting| siting.least_total_time();
const CENTER: Goal = |siting| siting.least_last_tick();

impl Problem {
    fn all(folder: &Path) -> Vec<Self> {
        let optima = std::fs::read_to_string(folder.join("optima.txt")).unwrap();
        let problem = |(name, median, center): (&str, &str, &str)| Self {
            file: folder.join(name),
            network: Network::read(&folder.join(name)),
            median: median.parse().unwrap(),
            center: center.parse().unwrap(),
        };
        optima.split_whitespace().tuples().skip(1).map(problem).collect()
    }

    fn name(&self) -> String {
        self.file.file_stem().unwrap().display().to_string()
    }

    /// From the graph on, so the table of distances is inside the clock.
    fn solve(&self, goal: Goal) -> (Sites<usize>, f64) {
        let Network { graph, medians, .. } = &self.network;
        timed(|| {
            goal(&Siting::on(&self.network.spread(), Space::cells(graph), *medians))
                .unwrap()
                .unwrap()
        })
    }
}

fn pmed(problems: &[Problem]) {
    println!("| Goal | Published value | Proven | In all | Slowest |\n|---|--:|--:|--:|--:|");
    let published: [fn(&Problem) -> u128; 2] = [|problem| problem.median, |problem| problem.center];
    for ((name, goal), published) in
        [("least_total_time", MEDIAN), ("least_last_tick", CENTER)].into_iter().zip(published)
    {
        let results = problems.iter().map(|problem| (problem, problem.solve(goal))).collect_vec();
        assert!(results.iter().all(|(problem, (sites, _))| {
            (sites.bound()..=sites.value()).contains(&published(problem))
        }));
        let found = results
            .iter()
            .filter(|(problem, (sites, _))| sites.value() == published(problem))
            .count();
        let proven = results.iter().filter(|(_, (sites, _))| sites.is_proven()).count();
        let times = results.iter().map(|(problem, (_, time))| (*time, problem.name()));
        let in_all: f64 = times.clone().map(|(time, _)| time).sum();
        let (longest, slowest) = times.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        println!("| `{name}` | {found} | {proven} | {in_all:.1} s | `{slowest}`, {longest:.1} s |");
    }
}

fn highs(problems: &[Problem]) {
    println!("| Problem | gridcomb | HiGHS | Ratio |\n|---|--:|--:|--:|");
    let mut logarithms = Vec::new();
    for problem in problems {
        let mut python = Command::new(std::env::var_os("PYTHON").unwrap_or("python3".into()));
        python.env("OMP_NUM_THREADS", "1").args(["-c", include_str!("suite/rivals/highs.py")]);
        let Some(output) = python
            .arg(&problem.file)
            .arg(HIGHS_SECONDS)
            .output()
            .ok()
            .filter(|run| run.status.success())
        else {
            return eprintln!("HiGHS is left out: set PYTHON to an interpreter that has scipy.");
        };
        let runs = (0..5).map(|_| problem.solve(MEDIAN)).sorted_by(|a, b| a.1.total_cmp(&b.1));
        let (sites, ours) = &runs.collect_vec()[2];
        let printed = String::from_utf8(output.stdout).unwrap();
        let Some((value, seconds)) = printed.split_whitespace().collect_tuple() else {
            println!(
                "| `{}` | {:.1} ms | over {HIGHS_SECONDS} s | |",
                problem.name(),
                1000.0 * ours
            );
            continue;
        };
        assert!(sites.is_proven() && sites.value().to_string() == value);
        let theirs: f64 = seconds.parse().unwrap();
        println!(
            "| `{}` | {:.1} ms | {theirs:.3} s | {:.1}x |",
            problem.name(),
            1000.0 * ours,
            theirs / ours
        );
        logarithms.push((theirs / ours).ln());
    }
    let mean = logarithms.iter().sum::<f64>() * ratio(1, logarithms.len());
    println!("The geometric mean of {} ratios is {:.1}.", logarithms.len(), mean.exp());
}
