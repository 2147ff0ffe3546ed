//! Landfill: the most cells in one island, once at most one cell of water has become land.

use std::collections::BTreeSet;

use gridcomb::{Board, Connectivity, Pos};

use crate::{Answer, Input, check};

pub fn solve(input: &mut Input<'_>) -> Answer {
    let map = input.chars(None, "01")?;

    let land = Board::from_grid(&map, |&c| c == '1');
    let islands = Connectivity::on(&land).labels();
    let filled = |water: Pos| {
        let around: BTreeSet<usize> =
            land.neighbors(water).filter_map(|pos| islands.get(pos)).collect();
        1 + around.into_iter().map(|island| islands.sizes()[island]).sum::<usize>()
    };
    let largest = map.positions(|&c| c == '0').map(filled).max();
    Ok(largest.unwrap_or(land.cell_count()).to_string())
}

#[test]
fn fills_one_cell() {
    let cases = [("111\n111\n111", "9"), ("111\n101\n100", "7"), ("101\n101\n010", "6")];
    check(solve, &cases);
}
