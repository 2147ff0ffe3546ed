//! The loops that a solver writes: coordinates, a flat array of times, and a queue from `std`.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet, VecDeque};

use gridcomb::{Grid, Pos};

use super::{FOUR, JUMPS, KNIGHT, LAKE, OCTILE, SOLVED, octile_distance, slides};

const UNSEEN: u32 = u32::MAX;

/// Where a move ends, if that is on land.
#[inline]
fn landing(map: &Grid<u8>, pos: Pos, (down, right): (isize, isize)) -> Option<Pos> {
    let (row, col) = (pos.row.wrapping_add_signed(down), pos.col.wrapping_add_signed(right));
    let is_land =
        row < map.rows() && col < map.cols() && map.as_slice()[row * map.cols() + col] != LAKE;
    is_land.then_some(Pos { row, col })
}

pub fn walk(map: &Grid<u8>, start: Pos, goal: Pos) -> u64 {
    let index = |pos: Pos| pos.row * map.cols() + pos.col;
    let mut times = vec![UNSEEN; map.as_slice().len()];
    let mut queue = VecDeque::from([start]);
    times[index(start)] = 0;
    loop {
        let pos = queue.pop_front().unwrap();
        let time = times[index(pos)];
        if pos == goal {
            return time.into();
        }
        for by in FOUR {
            if let Some(to) = landing(map, pos, by).filter(|&to| times[index(to)] == UNSEEN) {
                times[index(to)] = time + 1;
                queue.push_back(to);
            }
        }
    }
}

pub fn jumps(map: &Grid<u8>, start: Pos, goal: Pos) -> u64 {
    let index = |pos: Pos, jumps: usize| (pos.row * map.cols() + pos.col) * (JUMPS + 1) + jumps;
    let mut times = vec![UNSEEN; map.as_slice().len() * (JUMPS + 1)];
    let mut queue = VecDeque::from([(start, 0)]);
    times[index(start, 0)] = 0;
    loop {
        let (pos, jumps) = queue.pop_front().unwrap();
        let time = times[index(pos, jumps)];
        if pos == goal {
            return time.into();
        }
        let mut visit = |by, jumps| {
            if let Some(to) = landing(map, pos, by).filter(|&to| times[index(to, jumps)] == UNSEEN)
            {
                times[index(to, jumps)] = time + 1;
                queue.push_back((to, jumps));
            }
        };
        for by in FOUR {
            visit(by, jumps);
        }
        if jumps < JUMPS {
            for by in KNIGHT {
                visit(by, jumps + 1);
            }
        }
    }
}

/// A step is free and a turn takes a tick, so a deque serves as the priority queue.
pub fn fewest_turns(map: &Grid<u8>, start: Pos, goal: Pos) -> u64 {
    let index = |pos: Pos, heading: usize| (pos.row * map.cols() + pos.col) * 4 + heading;
    let mut times = vec![UNSEEN; map.as_slice().len() * 4];
    let mut queue = VecDeque::from([(0, start, 1)]);
    times[index(start, 1)] = 0;
    loop {
        let (time, pos, heading) = queue.pop_front().unwrap();
        if pos == goal {
            return time.into();
        } else if time > times[index(pos, heading)] {
            continue;
        }
        for turned in [(heading + 1) % 4, (heading + 3) % 4] {
            if time + 1 < times[index(pos, turned)] {
                times[index(pos, turned)] = time + 1;
                queue.push_back((time + 1, pos, turned));
            }
        }
        let ahead = landing(map, pos, FOUR[heading]);
        if let Some(to) = ahead.filter(|&to| time < times[index(to, heading)]) {
            times[index(to, heading)] = time;
            queue.push_front((time, to, heading));
        }
    }
}

pub fn turns<const STEP: u32, const TURN: u32>(map: &Grid<u8>, start: Pos, goal: Pos) -> u64 {
    let index = |pos: Pos, heading: usize| (pos.row * map.cols() + pos.col) * 4 + heading;
    let mut times = vec![u64::MAX; map.as_slice().len() * 4];
    let mut heap = BinaryHeap::from([Reverse((0, index(start, 1)))]);
    times[index(start, 1)] = 0;
    loop {
        let Reverse((time, at)) = heap.pop().unwrap();
        let (pos, heading) = (Pos::new(at / 4 / map.cols(), at / 4 % map.cols()), at % 4);
        if pos == goal {
            return time;
        } else if time > times[at] {
            continue;
        }
        let mut visit = |to: usize, ticks: u32| {
            if time + u64::from(ticks) < times[to] {
                times[to] = time + u64::from(ticks);
                heap.push(Reverse((times[to], to)));
            }
        };
        visit(index(pos, (heading + 1) % 4), TURN);
        visit(index(pos, (heading + 3) % 4), TURN);
        if let Some(to) = landing(map, pos, FOUR[heading]) {
            visit(index(to, heading), STEP);
        }
    }
}

pub fn bottleneck(height: &Grid<u32>, start: Pos, _: Pos) -> u64 {
    let (rows, cols) = height.shape();
    let height = height.as_slice();
    let start = start.row * cols + start.col;
    let mut levels = vec![UNSEEN; height.len()];
    let mut heap = BinaryHeap::from([Reverse((height[start], start))]);
    levels[start] = height[start];
    let mut sum = 0;
    while let Some(Reverse((level, at))) = heap.pop() {
        sum += u64::from(level);
        for (down, right) in FOUR {
            let (row, col) =
                ((at / cols).wrapping_add_signed(down), (at % cols).wrapping_add_signed(right));
            if row < rows && col < cols && levels[row * cols + col] == UNSEEN {
                let to = row * cols + col;
                levels[to] = level.max(height[to]);
                heap.push(Reverse((levels[to], to)));
            }
        }
    }
    sum
}

pub fn puzzle() -> u128 {
    let mut seen = HashSet::from([(SOLVED, 0)]);
    let mut queue = VecDeque::from([(SOLVED, 0)]);
    while let Some(state) = queue.pop_front() {
        queue.extend(slides(state).filter(|&to| seen.insert(to)));
    }
    seen.len() as u128
}

/// Among equal totals it prefers the later time, which saves much work.
pub fn octile(map: &Grid<u8>, start: Pos, goal: Pos) -> u64 {
    let index = |pos: Pos| pos.row * map.cols() + pos.col;
    let mut times = vec![UNSEEN; map.as_slice().len()];
    let mut heap = BinaryHeap::from([(Reverse(0), 0, index(start))]);
    times[index(start)] = 0;
    loop {
        let (_, time, at) = heap.pop().unwrap();
        let pos = Pos::new(at / map.cols(), at % map.cols());
        if pos == goal {
            return time.into();
        } else if time > times[at] {
            continue;
        }
        let mut visit = |to: Pos, ticks: u32| {
            if time + ticks < times[index(to)] {
                times[index(to)] = time + ticks;
                heap.push((
                    Reverse(time + ticks + octile_distance(to, goal)),
                    time + ticks,
                    index(to),
                ));
            }
        };
        let sides = FOUR.map(|by| landing(map, pos, by));
        for side in 0..4 {
            let Some(beside) = sides[side] else { continue };
            visit(beside, OCTILE[0]);
            if sides[(side + 1) % 4].is_some()
                && let Some(corner) = landing(map, beside, FOUR[(side + 1) % 4])
            {
                visit(corner, OCTILE[1]);
            }
        }
    }
}
