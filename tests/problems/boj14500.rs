//! Tetromino: the largest sum over four connected cells.

use gridcomb::{Board, ConnectedSets};
use itertools::Itertools;

use crate::{Answer, Input, check, or_minus_one};

pub fn solve(input: &mut Input<'_>) -> Answer {
    let [rows, cols] = input.header()?;
    let paper = input.tokens::<u32>((rows, cols))?;

    let board = Board::new(rows, cols);
    let tetrominoes = ConnectedSets::on(&board).size(4);
    Ok(or_minus_one(
        tetrominoes.iter().map(|cells| cells.iter().map(|pos| paper[pos]).sum::<u32>()).max(),
    ))
}

#[test]
fn covers() {
    // The best place on the largest paper is its last corner: 998 + 997 + 997 + 996.
    let largest = format!("500 500\n{}", (0..500).map(|row| (row..row + 500).join(" ")).join("\n"));
    check(
        solve,
        &[("2 3\n9 9 9\n1 9 1", "36"), ("2 4\n9 1 9 1\n1 9 1 9", "28"), (&largest, "3988")],
    );
}
