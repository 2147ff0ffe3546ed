//! The loops that an expert writes. A frame round the map spares the tests for its edge, a wall
//! holds the time 0 so that nothing enters it, and a state is one index.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gridcomb::{Grid, Pos};

use super::{FOUR, JUMPS, KNIGHT, LAKE, OCTILE, octile_distance};

const UNSEEN: u32 = u32::MAX;
/// It is as wide as a knight's move.
const FRAME: usize = 2;

/// A time for each of `N` states of each cell.
fn framed<const N: usize>(map: &Grid<u8>) -> Vec<u32> {
    let mut times = vec![[0; N]; (map.rows() + 2 * FRAME) * stride(map)];
    for (row, times) in map.iter_rows().zip(times.chunks_mut(stride(map)).skip(FRAME)) {
        for (times, &cell) in times[FRAME..].iter_mut().zip(row) {
            *times = [if cell == LAKE { 0 } else { UNSEEN }; N];
        }
    }
    times.into_flattened()
}

fn stride(map: &Grid<u8>) -> usize {
    map.cols() + 2 * FRAME
}

fn slot(map: &Grid<u8>, pos: Pos) -> usize {
    (pos.row + FRAME) * stride(map) + pos.col + FRAME
}

fn offset(map: &Grid<u8>, (down, right): (isize, isize)) -> isize {
    down * stride(map).cast_signed() + right
}

#[expect(clippy::cast_possible_truncation, reason = "the maps are small")]
fn short(index: usize) -> u32 {
    index as u32
}

pub fn jumps(map: &Grid<u8>, start: Pos, goal: Pos) -> u64 {
    let [start, goal] = [start, goal].map(|pos| slot(map, pos));
    let layer = framed::<1>(map);
    let walks = FOUR.map(|by| offset(map, by));
    let jumps = KNIGHT.map(|by| offset(map, by) + layer.len().cast_signed());
    let mut times = layer.repeat(JUMPS + 1);
    let mut queue = Vec::with_capacity(times.len());
    times[start] = 0;
    queue.push(short(start));
    let mut head = 0;
    loop {
        let at = queue[head] as usize;
        head += 1;
        if at % layer.len() == goal {
            return times[at].into();
        }
        let time = times[at] + 1;
        let mut step = |by: isize| {
            let to = at.wrapping_add_signed(by);
            if times[to] == UNSEEN {
                times[to] = time;
                queue.push(short(to));
            }
        };
        walks.into_iter().for_each(&mut step);
        if at < JUMPS * layer.len() {
            jumps.into_iter().for_each(&mut step);
        }
    }
}

/// For costs below 4.
pub fn turns<const STEP: u32, const TURN: u32>(map: &Grid<u8>, start: Pos, goal: Pos) -> u64 {
    let [start, goal] = [start, goal].map(|pos| slot(map, pos));
    let ahead = FOUR.map(|by| 4 * offset(map, by));
    let mut times = framed::<4>(map);
    let mut buckets: [Vec<u32>; 4] = Default::default();
    times[4 * start + 1] = 0;
    buckets[0].push(short(4 * start + 1));
    let mut now = 0;
    loop {
        while let Some(at) = buckets[now as usize % 4].pop().map(|at| at as usize) {
            if at / 4 == goal {
                return now.into();
            } else if times[at] < now {
                continue;
            }
            let mut visit = |to: usize, ticks: u32| {
                if now + ticks < times[to] {
                    times[to] = now + ticks;
                    buckets[(now + ticks) as usize % 4].push(short(to));
                }
            };
            visit(at ^ 1, TURN);
            visit(at ^ 3, TURN);
            visit(at.wrapping_add_signed(ahead[at % 4]), STEP);
        }
        now += 1;
    }
}

/// An entry of the heap is one word: the total, the estimate to break ties, and the slot.
pub fn octile(map: &Grid<u8>, start: Pos, goal: Pos) -> u64 {
    const FIELD: u64 = (1 << 20) - 1;
    let stride = short(stride(map));
    let sides = FOUR.map(|by| offset(map, by));
    let framed_goal = Pos::new(goal.row + FRAME, goal.col + FRAME);
    let entry = |at: usize, time: u32| {
        let pos = Pos::new((short(at) / stride) as usize, (short(at) % stride) as usize);
        let left = octile_distance(pos, framed_goal);
        Reverse(u64::from(time + left) << 40 | u64::from(left) << 20 | at as u64)
    };
    // Times start at 1, which leaves 0 for the walls.
    let mut times = framed::<1>(map);
    let mut heap = BinaryHeap::from([entry(slot(map, start), 1)]);
    times[slot(map, start)] = 1;
    loop {
        let Reverse(word) = heap.pop().unwrap();
        let (at, left) = ((word & FIELD) as usize, word >> 20 & FIELD);
        let time = times[at];
        if left == 0 {
            return u64::from(time) - 1;
        } else if u64::from(time) + left < word >> 40 {
            continue;
        }
        let is_open = sides.map(|by| times[at.wrapping_add_signed(by)] != 0);
        let mut visit = |by: isize, ticks: u32| {
            let to = at.wrapping_add_signed(by);
            if time + ticks < times[to] {
                times[to] = time + ticks;
                heap.push(entry(to, time + ticks));
            }
        };
        for side in 0..4 {
            visit(sides[side], OCTILE[0]);
            if is_open[side] && is_open[(side + 1) % 4] {
                visit(sides[side] + sides[(side + 1) % 4], OCTILE[1]);
            }
        }
    }
}
