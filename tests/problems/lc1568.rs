//! Minimum Number of Days to Disconnect Island: the fewest cells to clear, so that there is not
//! exactly one piece. Two always do, around a corner.

use gridcomb::{Board, Connectivity};

use crate::{Answer, Input, check};

pub fn solve(input: &mut Input<'_>) -> Answer {
    let sea = input.digits(None)?;

    let land = Board::from_grid(&sea, |&c| c == 1);
    let mut check = Connectivity::on(&land);
    let days = if !check.is_connected(land.cells()) {
        0
    } else if land.cell_count() == 1 || !check.cut_cells(land.cells()).is_empty() {
        1
    } else {
        2
    };
    Ok(days.to_string())
}

#[test]
fn disconnects() {
    check(
        solve,
        &[("101", "0"), ("0", "0"), ("1", "1"), ("111", "1"), ("11", "2"), ("11\n11", "2")],
    );
}
