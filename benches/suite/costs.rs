//! One run with costs against other searches. A cell's cost is the ticks to enter it, and each search
//! gives the times of the four corners, seen from the middle.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use gridcomb::{Board, Grid, Pos, Spread};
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
        race("1 to 9", "binary heap on a flat array", (1, 9), with_heap),
        race("0 and 1", "deque on a flat array", (0, 2), with_deque),
        Race::new("a run with costs of 0 and 1 by step", "deque on a flat array", by_step),
        Race::new("a run with costs of 4,000,000,000", "costs of 4", || {
            [1_000_000_000, 1].map(|scale| with_gridcomb(&ground(4, 1), scale))
        }),
        from_the_grid("1 to 9", "binary heap on a flat array", (1, 9), with_heap),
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
/// the heap never holds a stale entry.
#[expect(clippy::cast_possible_truncation, reason = "a time and a slot share one word")]
fn with_heap(costs: Vec<u8>) -> Runner {
    let mut heap = BinaryHeap::new();
    by_hand(costs, move |costs, times| {
        heap.push(Reverse(slot(START) as u64));
        while let Some(Reverse(entry)) = heap.pop() {
            for to in around(entry as u32 as usize) {
                let time = (entry >> 32) as u32 + u32::from(costs[to]);
                if time < times[to] {
                    times[to] = time;
                    heap.push(Reverse(u64::from(time) << 32 | to as u64));
                }
            }
        }
    })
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
