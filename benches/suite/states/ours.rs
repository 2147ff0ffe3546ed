//! The searches by `StateSearch`, as the manual writes them.

use gridcomb::{Direction, Grid, Pos, StateSearch};

use super::{FOUR, JUMPS, KNIGHT, LAKE, OCTILE, SOLVED, octile_distance, slides};

pub fn walk(map: &Grid<u8>, start: Pos, goal: Pos) -> u64 {
    let mut search = StateSearch::over(map);
    let mut run = search.run([start], |pos, next| {
        for to in map.neighbors(pos).filter(|&to| map[to] != LAKE) {
            next.step(to, 1);
        }
    });
    run.find(|&(pos, _)| pos == goal).unwrap().1
}

pub fn jumps(map: &Grid<u8>, start: Pos, goal: Pos) -> u64 {
    let mut search = StateSearch::over((map, JUMPS + 1));
    let mut run = search.run([(start, 0)], |(pos, jumps), next| {
        let landing = |by| map.step(pos, by).filter(|&to| map[to] != LAKE);
        for by in FOUR {
            if let Some(to) = landing(by) {
                next.step((to, jumps), 1);
            }
        }
        for by in KNIGHT {
            if let Some(to) = landing(by) {
                next.step((to, jumps + 1), 1);
            }
        }
    });
    run.find(|&((pos, _), _)| pos == goal).unwrap().1
}

pub fn turns<const STEP: u32, const TURN: u32>(map: &Grid<u8>, start: Pos, goal: Pos) -> u64 {
    let mut search = StateSearch::over((map, Direction::ALL));
    let mut run = search.run([(start, Direction::Right)], |(pos, heading), next| {
        next.step((pos, heading.turn_left()), TURN);
        next.step((pos, heading.turn_right()), TURN);
        if let Some(ahead) = map.step(pos, heading).filter(|&ahead| map[ahead] != LAKE) {
            next.step((ahead, heading), STEP);
        }
    });
    run.find(|&((pos, _), _)| pos == goal).unwrap().1
}

/// The sum of the levels of all cells. A search that stopped at the goal could be lucky among
/// equals.
pub fn bottleneck(height: &Grid<u32>, start: Pos, _: Pos) -> u64 {
    let mut search = StateSearch::over(height);
    let run = search.run_timed([(start, height[start].into())], |pos, next| {
        for to in height.neighbors(pos) {
            next.arrive(to, height[to].into());
        }
    });
    run.map(|(_, level)| level).sum()
}

pub fn puzzle() -> u128 {
    let mut search = StateSearch::hashed();
    search.run([(SOLVED, 0)], |state, next| slides(state).for_each(|to| next.step(to, 1))).count()
        as u128
}

pub fn octile(map: &Grid<u8>, start: Pos, goal: Pos) -> u64 {
    let mut search = StateSearch::over(map);
    let estimate = |pos| octile_distance(pos, goal).into();
    let mut run = search.run_toward([start], estimate, |pos, next| {
        for (to, is_diagonal) in map.octile_moves(pos, |&cell| cell != LAKE) {
            next.step(to, OCTILE[usize::from(is_diagonal)]);
        }
    });
    run.find(|&(pos, _)| pos == goal).unwrap().1
}
