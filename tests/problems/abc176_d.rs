//! Wizard in Maze: walking is free, and a jump within the 5x5 square around costs 1.

use gridcomb::{Board, Neighborhood, Pos, Spread};
use itertools::iproduct;

use crate::{Answer, Input, check, or_minus_one};

pub fn solve(input: &mut Input<'_>) -> Answer {
    let [rows, cols] = input.header()?;
    let ([row, col], [goal_row, goal_col]) = (input.header()?, input.header()?);
    let maze = input.chars((rows, cols), ".#")?;

    let square = Neighborhood::from_offsets(iproduct!(-2..=2, -2..=2))?;
    let board = Board::from_grid(&maze, |&c| c == '.').with_neighborhood(square)?;
    let is_jump = |a: Pos, b: Pos| a.row.abs_diff(b.row) + a.col.abs_diff(b.col) > 1;
    let mut spread = Spread::on(&board).with_costs(|from, to| Some(is_jump(from, to).into()));
    Ok(or_minus_one(spread.run([(row - 1, col - 1)]).time((goal_row - 1, goal_col - 1))))
}

#[test]
fn jumps() {
    let cases = [
        ("1 7\n1 1\n1 7\n..#..#.", "2"),
        ("1 4\n1 1\n1 4\n.##.", "-1"),
        ("1 4\n1 4\n1 1\n....", "0"),
    ];
    check(solve, &cases);
}
