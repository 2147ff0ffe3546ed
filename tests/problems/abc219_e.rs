//! Moat: the ways to enclose all the villages of a 4x4 field, by one moat that does not touch itself.

use gridcomb::{Board, ConnectedSets};

use crate::{Answer, Input, check};

pub fn solve(input: &mut Input<'_>) -> Answer {
    let field = input.tokens::<u8>(Some((4, 4)))?;

    let board = Board::new(4, 4);
    let villages: Vec<_> = field.positions(|&cell| cell == 1).collect();
    let inside = ConnectedSets::on(&board).quota(&villages, villages.len()..);
    Ok(inside.without_holes(field.border()).total()?.to_string())
}

#[test]
fn encloses() {
    let ring = "1 1 1 1\n1 0 0 1\n1 0 0 1\n1 1 1 1";
    check(solve, &[(ring, "1"), (&"0 0 0 0\n".repeat(4), "9349")]);
}
