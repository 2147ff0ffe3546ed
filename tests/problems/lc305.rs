//! Number of islands II: how many islands there are after each cell turns into land.

use gridcomb::{Board, GrowingSet};
use itertools::Itertools;

use crate::{Answer, Input, check};

pub fn solve(input: &mut Input<'_>) -> Answer {
    let [rows, cols, count] = input.header()?;
    let cells = input.tokens::<usize>((count, 2))?;

    let sea = Board::new(rows, cols);
    let mut land = GrowingSet::on(&sea);
    let mut islands = cells.iter_rows().map(|cell| {
        land.insert((cell[0], cell[1]));
        land.piece_count()
    });
    Ok(islands.join(" "))
}

#[test]
fn islands_merge() {
    check(solve, &[("2 3 5\n0 0\n0 2\n1 1\n0 0\n0 1", "1 2 3 3 1")]);
}
