//! Advent of Code 2021, day 15: the least risk on a way from the top left to the bottom right.

use gridcomb::{Board, Spread};

use crate::{Answer, Input, check, or_minus_one};

pub fn solve(input: &mut Input<'_>) -> Answer {
    let risks = input.digits(None)?;

    let (rows, cols) = risks.shape();
    let board = Board::new(rows, cols);
    let mut spread = Spread::on(&board).with_terrain(|to| Some(risks[to].into()));
    Ok(or_minus_one(spread.run([(0, 0)]).time((rows - 1, cols - 1))))
}

#[test]
fn finds_the_way() {
    check(solve, &[("9", "0"), ("19111\n19191\n11191", "10"), ("15\n24", "6")]);
}
