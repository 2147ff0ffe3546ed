//! Swan lake: ice melts from the water's edge, a cell a day. On which day can the two swans meet?

use gridcomb::{Board, GrowingSet, Spread};
use itertools::Itertools;

use crate::{Answer, Input, check, or_minus_one};

pub fn solve(input: &mut Input<'_>) -> Answer {
    let [rows, cols] = input.header()?;
    let lake = input.chars((rows, cols), ".XL")?;
    let (a, b) = lake.positions(|&c| c == 'L').collect_tuple().ok_or("expected two swans")?;

    let board = Board::new(rows, cols);
    let mut thaw = Spread::on(&board);
    let mut melted = GrowingSet::on(&board);
    let mut by_day = thaw.run(lake.positions(|&c| c != 'X')).settled();
    let meeting = by_day.find(|&(pos, ..)| melted.insert(pos) && melted.are_joined(a, b));
    Ok(or_minus_one(meeting.map(|(_, day, _)| day)))
}

#[test]
fn the_swans_meet() {
    check(solve, &[("1 3\nL.L", "0"), ("1 7\nLXXXXXL", "3"), ("1 7\nLXX.XXL", "1")]);
}
