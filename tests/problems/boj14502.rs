//! Laboratory: wall three empty cells, so that the virus leaves the most of the others clean.

use gridcomb::{Board, Combinations, Seed, Spread};

use crate::{Answer, Input, check, or_minus_one};

pub fn solve(input: &mut Input<'_>) -> Answer {
    let [rows, cols] = input.header()?;
    let lab = input.chars((rows, cols), "012")?;

    let board = Board::from_grid(&lab, |&c| c != '1');
    let virus = Spread::on(&board).with_seeds(lab.positions(|&c| c == '2'));
    let walls = Combinations::new(lab.positions(|&c| c == '0').map(Seed::wall), 3);
    Ok(or_minus_one(virus.sweep(walls).map(|(_, summary)| summary.unreached()).max()))
}

#[test]
fn walls_in() {
    check(
        solve,
        &[
            ("3 3\n2 0 0\n0 0 0\n0 0 0", "5"),
            ("3 3\n0 0 0\n0 2 0\n0 0 0", "2"),
            ("1 4\n2 0 0 0", "0"),
        ],
    );
}
