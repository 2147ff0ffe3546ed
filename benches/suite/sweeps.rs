//! `sweep` against one `run` for each list, on lists that suit it and lists that do not.

use gridcomb::{
    Board, Combinations, Grid, Method, Neighborhood, Pos, Seed, Space, Spread, Summary, TieRule,
};
use itertools::Itertools;

use super::or_library::Network;
use super::terrain::Random;
use super::{Race, Runner};

const RUNS: &str = "one `run` each";
const SLICE: &str = "one `run` each, timed on a slice";
const WALLS_STRIDE: usize = 20;

type Lists = Vec<Vec<Seed<Pos>>>;
type Setup = fn(Spread<'static, Board>) -> Spread<'static, Board>;

pub fn races() -> Vec<Race> {
    let mut races = unsuited();
    let share: Setup = |spread| spread.on_tie(TieRule::Share);
    let rough: Setup = |spread| {
        let ticks =
            |to: Pos| u32::try_from((to.row * 7919 + to.col * to.col * 31 + to.row * to.col) % 3);
        spread.on_tie(TieRule::Share).with_costs(move |_, to| ticks(to).ok().map(|ticks| ticks + 1))
    };
    for (ranks, at_random) in [("consecutive", false), ("random", true)] {
        let work = |more| format!("sweep, 6 of 60 sites, 256x256, {more}{ranks} ranks");
        races.push(race(work("2,000 "), 256, share, 20, move || six_of_sixty(2000, at_random)));
        races.push(race(work("costs of 1 to 3, 100,000 "), 256, rough, 1000, move || {
            six_of_sixty(100_000, at_random)
        }));
    }
    if let Some(folder) = std::env::var_os("GRIDCOMB_FILES") {
        let file = std::path::Path::new(&folder).join("pmed1.txt");
        let setup = move || medians(Box::leak(Box::new(Network::read(&file))));
        races.push(
            Race::new("sweep, all 75,287,520 choices of `pmed1`", SLICE, setup).on_slice(5000),
        );
    } else {
        eprintln!("`pmed1` is left out: set GRIDCOMB_FILES to a folder that holds pmed1.txt.");
    }
    for side in [8, 30] {
        let work = |way| format!("{way}, three walls, {side}x{side}");
        races.push(
            Race::new(work("sweep"), SLICE, move || three_walls(side, &[])).on_slice(WALLS_STRIDE),
        );
        let in_lanes = move || three_walls(side, &[Method::Lanes]);
        races.push(
            Race::new(work("sweep forced into lanes"), SLICE, in_lanes).on_slice(WALLS_STRIDE),
        );
    }
    races
}

fn unsuited() -> Vec<Race> {
    let first_cells = |side: usize| {
        let lists =
            move || (0..512).map(|n| vec![Seed::source(Pos::new(n / side, n % side), 0)]).collect();
        race(
            format!("sweep, the first 512 cells of {side}x{side}"),
            side,
            |spread| spread,
            1,
            lists,
        )
    };
    let scattered = |name: &str, side, setup, count, (sources, walls): (usize, usize)| {
        race(format!("sweep, {name}, {side}x{side}"), side, setup, 1, move || {
            let mut random = Random(10);
            let mut seed = |n| {
                let pos = Pos::new(random.below(side), random.below(side));
                if n < sources { Seed::source(pos, n) } else { Seed::wall(pos) }
            };
            (0..count).map(|_| (0..sources + walls).map(&mut seed).collect()).collect()
        })
    };
    vec![
        first_cells(300),
        first_cells(600),
        scattered(
            "100,000 random pairs, `until(3)`",
            1000,
            |spread| spread.until(3),
            100_000,
            (2, 0),
        ),
        scattered(
            "100,000 random sources, `until(0)`",
            100,
            |spread| spread.until(0),
            100_000,
            (1, 0),
        ),
        race(
            "sweep, 100,000 lists of 10 to 20 walls, 100 common sources, `until(1)`, 1000x1000"
                .into(),
            1000,
            |spread| {
                spread
                    .until(1)
                    .with_seeds((0..100).map(|n| Pos::new(n * 617 % 1000, n * n * 331 % 1000)))
            },
            1,
            || {
                let mut random = Random(11);
                let mut wall = |_| Seed::wall(Pos::new(random.below(1000), random.below(1000)));
                (0..100_000).map(|n: usize| (0..10 + n % 11).map(&mut wall).collect()).collect()
            },
        ),
        Race::new(
            "sweep, 20,000 lists of 64 of 1,000 sites, `until(0)`, 150x150, 8 neighbours",
            RUNS,
            many_sites,
        ),
        scattered("2,000 lists of 9 colours and 500 walls", 40, |spread| spread, 2000, (9, 500)),
        scattered("2,000 lists of 3 colours and 9 walls", 100, |spread| spread, 2000, (3, 9)),
        scattered("20,000 lists of 3 colours", 50, |spread| spread, 20_000, (3, 0)),
    ]
}

fn checksum(summary: &Summary) -> u128 {
    let counts = summary.cells(0) + 3 * summary.ties() + 5 * summary.unreached();
    counts as u128 + u128::from(summary.last_tick().unwrap_or(0)) + u128::from(summary.weight(0))
}

fn race(
    work: String,
    side: usize,
    setup: Setup,
    stride: usize,
    lists: impl Fn() -> Lists + 'static,
) -> Race {
    let runners = move || runners(Board::new(side, side), setup, stride, lists());
    Race::new(work, if stride == 1 { RUNS } else { SLICE }, runners).on_slice(stride)
}

/// Both sides start from the board. The runs take one list in `stride`, and both answer for those.
fn runners(board: Board, setup: Setup, stride: usize, lists: Lists) -> [Runner; 2] {
    let board: &Board = Box::leak(Box::new(board));
    let lists: &[_] = lists.leak();
    let mut warm = setup(Spread::on(board));
    [
        Box::new(move || {
            let sums = setup(Spread::on(board)).sweep(lists).map(|(_, run)| checksum(&run));
            sums.enumerate().filter(|(n, _)| n % stride == 0).map(|(_, sum)| sum).sum()
        }),
        Box::new(move || {
            // A slice must not pay for setting up many times over.
            if stride == 1 {
                warm = setup(Spread::on(board));
            }
            lists.iter().step_by(stride).map(|list| checksum(&warm.run(list).summary())).sum()
        }),
    ]
}

fn many_sites() -> [Runner; 2] {
    let board = Board::new(150, 150).with_neighborhood(Neighborhood::Eight).unwrap();
    let mut random = Random(64);
    let sites = (0..1000).map(|_| Pos::new(random.below(150), random.below(150))).collect_vec();
    let mut source = |n: usize| Seed::source(sites[random.below(1000)], n % 2);
    let lists = (0..20_000).map(|_| (0..64).map(&mut source).collect()).collect();
    runners(board, |spread| spread.until(0), 1, lists)
}

fn six_of_sixty(count: usize, at_random: bool) -> Lists {
    let mut random = Random(60);
    let sites = std::iter::repeat_with(|| Pos::new(random.below(256), random.below(256)));
    let choices = Combinations::new(sites.unique().take(60), 6);
    let total = usize::try_from(choices.total().unwrap()).unwrap();
    let choice = |n| choices.get(if at_random { random.below(total) } else { n } as u128).unwrap();
    let colored = |sites: gridcomb::Combination<Pos>| {
        sites.into_iter().zip(0..).map(|(pos, n)| Seed::source(pos, n))
    };
    (0..count).map(choice).map(|sites| colored(sites).collect()).collect()
}

/// The least sum of distances. The slice holds the best choice, so the answers can be compared.
fn medians(network: &'static Network) -> [Runner; 2] {
    let spread = || network.spread();
    let choices = Combinations::new(Space::cells(&network.graph), network.medians);
    let (best, _) = spread().sweep(&choices).min_by_key(|(_, run)| run.weighted_time()).unwrap();
    let mut warm = spread();
    let slice = choices.iter().step_by(5000).skip(1).chain([best]).collect_vec();
    [
        Box::new(move || {
            spread().sweep(&choices).map(|(_, run)| run.weighted_time()).min().unwrap()
        }),
        Box::new(move || {
            let least = slice.iter().map(|sites| warm.run(sites).summary().weighted_time()).min();
            least.filter(|&least| least == 5819).expect("the optimum that OR-Library gives")
        }),
    ]
}

/// Baekjoon 14502 on a laboratory of any side: the clean cells for a million ways to wall three
/// cells.
fn three_walls(side: usize, forced: &'static [Method]) -> [Runner; 2] {
    let kinds =
        Grid::from_fn(side, side, |pos| (pos.row * 37 + pos.col * pos.col * 11) % 23).unwrap();
    let board: &Board = Box::leak(Box::new(Board::from_grid(&kinds, |&kind| kind > 3)));
    let viruses: &[Pos] = kinds.positions(|&kind| kind == 14).take(4).collect_vec().leak();
    let walls =
        Combinations::new(kinds.positions(|&kind| kind > 3 && kind != 14).map(Seed::wall), 3);
    let lists = move || std::iter::repeat(walls.clone()).flatten().take(1_000_000);
    let slice = lists().step_by(WALLS_STRIDE).collect_vec();
    let mut single = Spread::on(board).with_seeds(viruses);
    [
        Box::new(move || {
            let spread = Spread::on(board).with_seeds(viruses).force_methods(forced);
            let clean = spread.sweep(lists()).map(|(_, summary)| summary.unreached() as u128);
            clean.enumerate().filter(|(n, _)| n % WALLS_STRIDE == 0).map(|(_, clean)| clean).sum()
        }),
        Box::new(move || {
            slice.iter().map(|walls| single.run(walls).summary().unreached() as u128).sum()
        }),
    ]
}
