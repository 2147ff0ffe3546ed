//! Searches with state. Every side starts from the `Grid`, and pays for its own tables.

mod expert;
mod ours;
mod peer;
mod plain;

use std::hint::black_box;

use gridcomb::{Grid, Pos, StateSearch};

use super::terrain::{LAKE, Random, Terrain};
use super::{Race, Runner};

const FOUR: [(isize, isize); 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];
const KNIGHT: [(isize, isize); 8] =
    [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];
/// The most moves of a knight in a way across the map, as in Baekjoon 1600.
const JUMPS: usize = 30;
/// The ticks of a straight and of a diagonal step.
const OCTILE: [u32; 2] = [70, 99];
/// The solved 8-puzzle. Each place holds its tile in four bits, and the gap is at place 0.
const SOLVED: u64 = 0x8_7654_3210;

/// A map, and the starts and goals of some ways across it.
struct Trips<T> {
    map: Grid<T>,
    ends: Vec<[Pos; 2]>,
}

/// Gives the ticks from the start to the goal.
type Solver<T> = fn(&Grid<T>, Pos, Pos) -> u64;

const PLAIN_QUEUE: &str = "a `VecDeque` and a flat array";
const PLAIN_HEAP: &str = "a `BinaryHeap` and a flat array";

fn rows<T: 'static>(
    work: &str,
    trips: fn() -> Trips<T>,
    ours: Solver<T>,
    rivals: &[(&'static str, Solver<T>)],
) -> Vec<Race> {
    let runner = move |solve: Solver<T>| -> Runner {
        let Trips { map, ends } = trips();
        let ticks =
            move |map: &Grid<T>, &[start, goal]: &[Pos; 2]| solve(black_box(map), start, goal);
        Box::new(move || ends.iter().map(|ends| u128::from(ticks(&map, ends))).sum())
    };
    let race = |&(against, rival): &(_, Solver<T>)| {
        Race::new(format!("`StateSearch`, {work}"), against, move || [ours, rival].map(runner))
    };
    rivals.iter().map(race).collect()
}

pub fn races() -> Vec<Race> {
    let puzzle = |against, rival: fn() -> u128| {
        Race::new("`StateSearch`, hashed, all of the 8-puzzle", against, move || {
            [Box::new(ours::puzzle), Box::new(rival)]
        })
    };
    [
        rows(
            "unit steps on 31 layers of 200x200",
            || across(Terrain::Lakes, 200),
            ours::jumps,
            &[
                (PLAIN_QUEUE, plain::jumps),
                ("a queue of padded indices", expert::jumps),
                ("pathfinding `bfs`", peer::jumps),
            ],
        ),
        rows(
            "unit steps in a maze of 999x999",
            || across(Terrain::Maze, 999),
            ours::walk,
            &[(PLAIN_QUEUE, plain::walk), ("pathfinding `bfs`", peer::walk)],
        ),
        rows(
            "costs of 0 and 1 with a heading, 1000x1000",
            || across(Terrain::Lakes, 1000),
            ours::turns::<0, 1>,
            &[
                (PLAIN_QUEUE, plain::fewest_turns),
                ("Dial's buckets of padded indices", expert::turns::<0, 1>),
                ("pathfinding `dijkstra`", peer::turns::<0, 1>),
            ],
        ),
        rows(
            "costs of 1 and 3 with a heading, 1000x1000",
            || across(Terrain::Lakes, 1000),
            ours::turns::<1, 3>,
            &[
                (PLAIN_HEAP, plain::turns::<1, 3>),
                ("Dial's buckets of padded indices", expert::turns::<1, 3>),
                ("pathfinding `dijkstra`", peer::turns::<1, 3>),
            ],
        ),
        rows(
            "costs of 1 and 1,000 with a heading, 1000x1000",
            || across(Terrain::Lakes, 1000),
            ours::turns::<1, 1000>,
            &[(PLAIN_HEAP, plain::turns::<1, 1000>)],
        ),
        rows(
            "costs of a billion with a heading, 1000x1000",
            || across(Terrain::Lakes, 1000),
            ours::turns::<999_999_937, 1_618_033_989>,
            &[(PLAIN_HEAP, plain::turns::<999_999_937, 1_618_033_989>)],
        ),
        rows(
            "bottleneck paths, heights to 20,000, 1000x1000",
            heights,
            ours::bottleneck,
            &[(PLAIN_HEAP, plain::bottleneck)],
        ),
        vec![
            puzzle("a `VecDeque` and a `HashSet`", plain::puzzle),
            puzzle("pathfinding `bfs_reach`", peer::puzzle),
        ],
        rows(
            "20 ways by A* with diagonals, 512x512",
            scattered_trips,
            ours::octile,
            &[
                (PLAIN_HEAP, plain::octile),
                ("a heap of padded indices", expert::octile),
                ("pathfinding `astar`", peer::octile),
            ],
        ),
        vec![Race::new(
            "`StateSearch`, 1,000 ranges of 5 on 3000x3000",
            "the same on 64x64",
            || [3000, 64].map(ranges),
        )],
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// The cells that can be reached from the middle of the map, in reading order.
fn mainland(map: &Grid<u8>) -> Vec<Pos> {
    let start =
        map.positions(|&cell| cell != LAKE).find(|pos| pos.row.min(pos.col) >= map.rows() / 2);
    let mut search = StateSearch::over(map);
    let run = search.run(start, |pos, next| {
        map.neighbors(pos).filter(|&to| map[to] != LAKE).for_each(|to| next.step(to, 1));
    });
    let mut cells: Vec<Pos> = run.map(|(pos, _)| pos).collect();
    cells.sort_unstable();
    cells
}

/// One way from corner to corner.
fn across(terrain: Terrain, side: usize) -> Trips<u8> {
    let map = terrain.garden(side, 0);
    let land = mainland(&map);
    Trips { ends: vec![[land[0], land[land.len() - 1]]], map }
}

fn scattered_trips() -> Trips<u8> {
    let map = Terrain::Lakes.garden(512, 0);
    let (land, mut random) = (mainland(&map), Random(70));
    Trips { ends: (0..20).map(|_| [(); 2].map(|()| land[random.below(land.len())])).collect(), map }
}

fn heights() -> Trips<u32> {
    let mut random = Random(1631);
    let map = Grid::from_fn(1000, 1000, |_| random.below(20_001).try_into().unwrap()).unwrap();
    Trips { map, ends: vec![[Pos::new(0, 0), Pos::new(999, 999)]] }
}

/// The cells within five steps of random places, by one search that is kept.
fn ranges(side: usize) -> Runner {
    let map = Terrain::Open.garden(side, 0);
    let mut search = StateSearch::over(&map);
    let mut random = Random(5);
    let mut coordinate = move || 6 + random.below(side - 12);
    let units: Vec<Pos> = (0..1000).map(|_| Pos::new(coordinate(), coordinate())).collect();
    Box::new(move || {
        let mut range = |&unit: &Pos| {
            let run = search.run([unit], |pos, next| {
                map.neighbors(pos).filter(|&to| map[to] != LAKE).for_each(|to| next.step(to, 1));
            });
            run.take_while(|&(_, ticks)| ticks <= 5).count() as u128
        };
        units.iter().map(&mut range).sum()
    })
}

/// The ticks from `pos` to `goal` with diagonals, were there no walls.
fn octile_distance(pos: Pos, goal: Pos) -> u32 {
    let (rows, cols) = (pos.row.abs_diff(goal.row), pos.col.abs_diff(goal.col));
    let [long, short] = [rows.max(cols), rows.min(cols)].map(|side| u32::try_from(side).unwrap());
    OCTILE[0] * (long - short) + OCTILE[1] * short
}

/// The arrangements of the 8-puzzle that are one move away, each with the place of its gap.
fn slides((tiles, gap): (u64, u8)) -> impl Iterator<Item = (u64, u8)> {
    let sides = [(gap >= 3, -3), (gap % 3 < 2, 1), (gap < 6, 3), (gap % 3 > 0, -1)];
    sides.into_iter().filter(|side| side.0).map(move |(_, by)| {
        let place = gap.wrapping_add_signed(by);
        let tile = tiles >> (4 * place) & 15;
        (tiles ^ tile << (4 * place) ^ tile << (4 * gap), place)
    })
}
