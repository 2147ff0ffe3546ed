//! Laboratory 3: wake m dormant viruses, so that they fill the empty cells soonest.

use gridcomb::{Board, Combinations, Spread};

use crate::{Answer, Input, check, or_minus_one};

pub fn solve(input: &mut Input<'_>) -> Answer {
    let [side, woken] = input.header()?;
    let lab = input.chars((side, side), "012")?;

    let board = Board::from_grid(&lab, |&c| c != '1');
    let spread = Spread::on(&board).summarize_within(lab.positions(|&c| c == '0'));
    let runs = spread.sweep(Combinations::new(lab.positions(|&c| c == '2'), woken));
    let filled = runs.filter(|(_, summary)| summary.unreached() == 0);
    Ok(or_minus_one(filled.map(|(_, summary)| summary.last_tick().unwrap_or(0)).min()))
}

#[test]
fn fills() {
    let cases = [
        ("2 1\n2 2\n2 1", "0"),
        ("3 1\n2 1 0\n1 1 1\n2 2 2", "-1"),
        ("3 1\n0 2 2\n1 1 2\n1 1 0", "2"),
    ];
    check(solve, &cases);
}
