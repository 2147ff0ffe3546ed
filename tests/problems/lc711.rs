//! Number of Distinct Islands II: the pieces of land that differ, up to turns and mirrors.

use std::collections::HashSet;

use gridcomb::{Board, Connectivity, Polyform};

use crate::{Answer, Input, check};

pub fn solve(input: &mut Input<'_>) -> Answer {
    let sea = input.digits(None)?;

    let board = Board::from_grid(&sea, |&c| c == 1);
    let mut shapes = HashSet::new();
    for island in Connectivity::on(&board).components(board.cells()) {
        shapes.insert(Polyform::square(island).free());
    }
    Ok(shapes.len().to_string())
}

#[test]
fn tells_shapes_apart() {
    check(solve, &[("1100011\n0110110", "1"), ("1110111\n1000010", "2"), ("00", "0")]);
}
