//! Chicken delivery: keep m shops, so that the houses' distances to their nearest add up to the least.

use gridcomb::{Board, Combinations, Spread};

use crate::{Answer, Input, check, or_minus_one};

pub fn solve(input: &mut Input<'_>) -> Answer {
    let [side, kept] = input.header()?;
    let city = input.digits((side, side))?;

    let board = Board::new(side, side);
    let spread = Spread::on(&board).with_weights(|pos| (city[pos] == 1).into());
    let runs = spread.sweep(Combinations::new(city.positions(|&c| c == 2), kept));
    Ok(or_minus_one(runs.map(|(_, summary)| summary.weighted_time()).min()))
}

#[test]
fn delivers() {
    check(solve, &[("3 1\n2 1 0\n0 0 1\n1 0 2", "6"), ("3 2\n2 1 0\n0 0 1\n1 0 2", "4")]);
}
