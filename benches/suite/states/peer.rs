//! The same searches by the `pathfinding` crate. Its states are packed small, and its lists of
//! successors stay off the heap.

use gridcomb::{Grid, Pos};
use pathfinding::prelude::{astar, bfs, bfs_reach, dijkstra};

use super::{FOUR, JUMPS, KNIGHT, LAKE, OCTILE, SOLVED, octile_distance, slides};

#[expect(clippy::cast_possible_truncation, reason = "the maps are small")]
fn pack(pos: Pos) -> u32 {
    (pos.row << 16 | pos.col) as u32
}

fn unpack(cell: u32) -> Pos {
    Pos::new(cell as usize >> 16, cell as usize & 0xFFFF)
}

fn landing(map: &Grid<u8>, cell: u32, by: (isize, isize)) -> Option<u32> {
    map.step(unpack(cell), by).filter(|&to| map[to] != LAKE).map(pack)
}

pub fn walk(map: &Grid<u8>, start: Pos, goal: Pos) -> u64 {
    let steps = |&cell: &u32| FOUR.iter().filter_map(move |&by| landing(map, cell, by));
    bfs(&pack(start), steps, |&cell| cell == pack(goal)).unwrap().len() as u64 - 1
}

pub fn jumps(map: &Grid<u8>, start: Pos, goal: Pos) -> u64 {
    let steps = |&(cell, jumps): &(u32, u8)| {
        let step = move |by, jumps| Some((landing(map, cell, by)?, jumps));
        let knight = if usize::from(jumps) < JUMPS { &KNIGHT[..] } else { &[] };
        let walking = FOUR.iter().filter_map(move |&by| step(by, jumps));
        walking.chain(knight.iter().filter_map(move |&by| step(by, jumps + 1)))
    };
    bfs(&(pack(start), 0), steps, |&(cell, _)| cell == pack(goal)).unwrap().len() as u64 - 1
}

pub fn turns<const STEP: u32, const TURN: u32>(map: &Grid<u8>, start: Pos, goal: Pos) -> u64 {
    let steps = |&(cell, heading): &(u32, u8)| {
        let ahead = landing(map, cell, FOUR[usize::from(heading)]).map(|to| ((to, heading), STEP));
        [1, 3].map(|turn| ((cell, (heading + turn) % 4), TURN)).into_iter().chain(ahead)
    };
    dijkstra(&(pack(start), 1), steps, |&(cell, _)| cell == pack(goal)).unwrap().1.into()
}

pub fn puzzle() -> u128 {
    bfs_reach((SOLVED, 0), |&state| slides(state)).count() as u128
}

pub fn octile(map: &Grid<u8>, start: Pos, goal: Pos) -> u64 {
    let steps = |&cell: &u32| {
        let moves = map.octile_moves(unpack(cell), |&cell| cell != LAKE);
        moves.map(|(to, is_diagonal)| (pack(to), OCTILE[usize::from(is_diagonal)]))
    };
    let estimate = |&cell: &u32| octile_distance(unpack(cell), goal);
    astar(&pack(start), steps, estimate, |&cell| cell == pack(goal)).unwrap().1.into()
}
