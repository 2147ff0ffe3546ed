//! Icy Perimeter: the area and perimeter of the largest piece; among equals, the least perimeter.

use std::cmp::Reverse;

use gridcomb::{Board, Connectivity};

use crate::{Answer, Input, check};

pub fn solve(input: &mut Input<'_>) -> Answer {
    let [side] = input.header()?;
    let ice = input.chars((side, side), "#.")?;

    let board = Board::from_grid(&ice, |&c| c == '#');
    let mut check = Connectivity::on(&board);
    let blobs = check.components(board.cells());
    let measures = blobs.iter().map(|blob| (blob.len(), Reverse(check.perimeter(blob))));
    let (area, Reverse(perimeter)) = measures.max().ok_or("no ice cream")?;
    Ok(format!("{area} {perimeter}"))
}

#[test]
fn measures() {
    check(solve, &[("4\n####\n....\n##..\n##..", "4 8"), ("3\n###\n#.#\n###", "8 16")]);
}
