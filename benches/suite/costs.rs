//! One run with costs against other searches. A cell's cost is the ticks to enter it, and each search
//! gives the times of the four corners, seen from the middle.

use std::collections::VecDeque;

use gridcomb::{Board, Grid, Neighborhood, Pos, Spread};
use pathfinding::prelude::dijkstra_all;

use super::terrain::Random;
use super::{Race, Runner};

const SIDE: usize = 1000;
const START: Pos = Pos::new(SIDE / 2, SIDE / 2);
const CORNERS: [Pos; 4] =
    [Pos::new(0, 0), Pos::new(0, SIDE - 1), Pos::new(SIDE - 1, 0), Pos::new(SIDE - 1, SIDE - 1)];
/// The rivals work on a flat array with a frame, which is marked by this cost.
const FRAME: u8 = u8::MAX;
const STRIDE: usize = SIDE + 2;

pub fn races() -> Vec<Race> {
    let race = |costs: &str, against, (least, kinds), rival: fn(Vec<u8>) -> Runner| {
        Race::new(format!("a run with costs of {costs}, {SIDE}x{SIDE}"), against, move || {
            let ground = ground(least, kinds);
            [with_gridcomb(&ground, 1), rival(ground.pad(1, FRAME).unwrap().into_vec())]
        })
    };
    vec![
        race("1 to 9", "pathfinding `dijkstra_all`", (1, 9), with_pathfinding),
        race("1 to 9", "Dial's buckets", (1, 9), with_buckets),
        race("0 and 1", "deque on a flat array", (0, 2), with_deque),
        Race::new("a run with costs of 0 and 1 by step", "deque on a flat array", by_step),
        Race::new("a run with costs of 4,000,000,000", "costs of 4", || {
            [1_000_000_000, 1].map(|scale| with_gridcomb(&ground(4, 1), scale))
        }),
        Race::new("a run with costs of 1,000 and 1,414", "costs of 10 and 14", || {
            [(1000, 1414), (10, 14)].map(with_diagonals)
        }),
        from_the_grid("1 to 9", "Dial's buckets", (1, 9), with_buckets),
        from_the_grid("0 and 1", "deque on a flat array", (0, 2), with_deque),
    ]
}

/// Both sides build their tables and buffers inside the clock.
fn from_the_grid(
    costs: &str,
    against: &'static str,
    (least, kinds): (usize, usize),
    rival: fn(Vec<u8>) -> Runner,
) -> Race {
    Race::new(format!("`with_costs` of {costs}, and a run"), against, move || {
        let ground: &Grid<u8> = Box::leak(Box::new(ground(least, kinds)));
        let ours = || {
            let board = Board::new(SIDE, SIDE);
            let mut spread = Spread::on(&board).with_costs(|_, to| Some(ground[to].into()));
            let outcome = spread.run([START]);
            CORNERS.iter().map(|pos| u128::from(outcome.time(pos).unwrap())).sum()
        };
        let other = move || {
            let mut costs = vec![FRAME; STRIDE * STRIDE];
            for (row, costs) in ground.iter_rows().zip(costs.chunks_mut(STRIDE).skip(1)) {
                costs[1..=SIDE].copy_from_slice(row);
            }
            rival(costs)()
        };
        [Box::new(ours), Box::new(other)]
    })
}

fn ground(least: usize, kinds: usize) -> Grid<u8> {
    let mut random = Random(2021);
    Grid::from_fn(SIDE, SIDE, |_| u8::try_from(least + random.below(kinds)).unwrap()).unwrap()
}

fn with_gridcomb(ground: &Grid<u8>, scale: u32) -> Runner {
    with_steps(scale, |_, to| ground[to])
}

fn with_steps(scale: u32, cost: impl Fn(Pos, Pos) -> u8) -> Runner {
    let board = Box::leak(Box::new(Board::new(SIDE, SIDE)));
    let mut spread =
        Spread::on(board).with_costs(|from, to| Some(u32::from(cost(from, to)) * scale));
    Box::new(move || {
        let outcome = spread.run([START]);
        CORNERS.iter().map(|pos| u128::from(outcome.time(pos).unwrap() / u64::from(scale))).sum()
    })
}

/// What suits us least: each cell holds a bit for each side, which is the cost of leaving by it.
fn by_step() -> [Runner; 2] {
    let ground = ground(0, 16);
    let side = |from, to| around(slot(from)).iter().position(|&at| at == slot(to)).unwrap();
    let costs = ground.pad(1, FRAME).unwrap().into_vec();
    [
        with_steps(1, |from, to| ground[from] >> side(from, to) & 1),
        deque_search(costs, |costs, from, side, _| costs[from] >> side & 1),
    ]
}

fn slot(pos: Pos) -> usize {
    (pos.row + 1) * STRIDE + pos.col + 1
}

fn around(at: usize) -> [usize; 4] {
    [at - STRIDE, at - 1, at + 1, at + STRIDE]
}

fn with_pathfinding(costs: Vec<u8>) -> Runner {
    Box::new(move || {
        let steps = |&at: &usize| {
            around(at)
                .into_iter()
                .filter(|&to| costs[to] != FRAME)
                .map(|to| (to, u32::from(costs[to])))
        };
        let times = dijkstra_all(&slot(START), steps);
        CORNERS.iter().map(|&pos| u128::from(times[&slot(pos)].1)).sum()
    })
}

/// Reuses its buffers, as gridcomb does. The frame has the time 0, so nothing enters it.
fn by_hand(costs: Vec<u8>, mut search: impl FnMut(&[u8], &mut [u32]) + 'static) -> Runner {
    let mut times = Vec::new();
    Box::new(move || {
        times.clear();
        times.extend(costs.iter().map(|&cost| if cost == FRAME { 0 } else { u32::MAX }));
        times[slot(START)] = 0;
        search(&costs, &mut times);
        CORNERS.iter().map(|&pos| u128::from(times[slot(pos)])).sum()
    })
}

/// Where a cost belongs to the cell that is entered, the first time found for a cell is its best, so
/// no bucket holds a stale entry.
#[expect(clippy::cast_possible_truncation, reason = "the map is small")]
fn with_buckets(costs: Vec<u8>) -> Runner {
    let mut buckets: [Vec<u32>; 16] = Default::default();
    let mut due = Vec::new();
    by_hand(costs, move |costs, times| {
        buckets[0].push(slot(START) as u32);
        let (mut now, mut last_tick) = (0, 0);
        while now - last_tick < 10 {
            std::mem::swap(&mut due, &mut buckets[now as usize % 16]);
            last_tick = if due.is_empty() { last_tick } else { now };
            for at in due.drain(..) {
                for to in around(at as usize) {
                    if times[to] == u32::MAX {
                        times[to] = now + u32::from(costs[to]);
                        buckets[times[to] as usize % 16].push(to as u32);
                    }
                }
            }
            now += 1;
        }
    })
}

/// What suits the buckets least: costs that are too large for them, and have no large divisor.
fn with_diagonals((straight, diagonal): (u32, u32)) -> Runner {
    let ground = ground(0, 5);
    let board = Board::from_grid(&ground, |&cell| cell != 0).with_neighborhood(Neighborhood::Eight);
    let start = ground.positions(|&cell| cell != 0).find(|&pos| pos >= START).unwrap();
    let cost = |from: Pos, to| Some(if from.manhattan(to) == 1 { straight } else { diagonal });
    let mut spread = Spread::on(&board.unwrap()).with_costs(cost).into_owned();
    Box::new(move || spread.run([start]).summary().cells(0) as u128)
}

fn with_deque(costs: Vec<u8>) -> Runner {
    deque_search(costs, |costs, _, _, to| costs[to])
}

fn deque_search(
    costs: Vec<u8>,
    step: impl Fn(&[u8], usize, usize, usize) -> u8 + 'static,
) -> Runner {
    let mut deque = VecDeque::new();
    by_hand(costs, move |costs, times| {
        deque.push_back(slot(START));
        while let Some(at) = deque.pop_front() {
            for (side, to) in around(at).into_iter().enumerate() {
                let cost = step(costs, at, side, to);
                let time = times[at] + u32::from(cost);
                if time < times[to] {
                    times[to] = time;
                    if cost == 0 { deque.push_front(to) } else { deque.push_back(to) }
                }
            }
        }
    })
}
