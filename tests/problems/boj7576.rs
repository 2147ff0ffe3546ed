//! Tomatoes: the ticks until ripeness has spread to all of them.

use gridcomb::{Board, Spread};

use crate::{Answer, Input, check, or_minus_one};

pub fn solve(input: &mut Input<'_>) -> Answer {
    let [cols, rows] = input.header()?;
    let tomatoes = input.tokens::<i8>((rows, cols))?;

    let board = Board::from_grid(&tomatoes, |&t| t != -1);
    let summary = Spread::on(&board).run(tomatoes.positions(|&t| t == 1)).summary();
    Ok(or_minus_one((summary.unreached() == 0).then(|| summary.last_tick().unwrap_or(0))))
}

#[test]
fn ripens() {
    check(
        solve,
        &[("3 2\n1 -1 0\n0 0 0", "4"), ("3 1\n1 -1 0", "-1"), ("2 1\n1 1", "0"), ("1 1\n0", "-1")],
    );
}
