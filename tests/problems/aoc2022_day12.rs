//! Advent of Code 2022, day 12: the fewest steps to the summit, rising at most one a step; from the
//! start, and from any lowest cell.

use gridcomb::{Board, Pos, Spread};

use crate::{Answer, Input, check, or_minus_one};

pub fn solve(input: &mut Input<'_>) -> Answer {
    let map = input.any_chars(None)?;

    let heights = map.map(|&c| match c {
        'S' => 'a',
        'E' => 'z',
        _ => c,
    } as u32);
    let board = Board::new(map.rows(), map.cols());
    let mut climb =
        Spread::on(&board).with_costs(|from, to| (heights[to] <= heights[from] + 1).then_some(1));
    let summit = map.positions(|&c| c == 'E').next().ok_or("no summit")?;
    let mut steps_from = |starts: Vec<Pos>| or_minus_one(climb.run(starts).time(summit));
    let from_start = steps_from(map.positions(|&c| c == 'S').collect());
    Ok(format!("{from_start}\n{}", steps_from(heights.positions(|&h| h == 'a' as u32).collect())))
}

#[test]
fn climbs() {
    let ramp = "SaabcdefghijklmnopqrstuvwxyE";
    check(solve, &[(ramp, "27\n25"), ("SbE", "-1\n-1")]);
}
