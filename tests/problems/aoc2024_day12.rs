//! Advent of Code 2024, day 12: over the regions of one letter, the sum of area x perimeter, and of
//! area x straight sides.

use gridcomb::{Board, Connectivity, Pos};
use itertools::iproduct;

use crate::{Answer, Input, check};

pub fn solve(input: &mut Input<'_>) -> Answer {
    let crops = input.any_chars(None)?;

    // A region has as many straight sides as corners.
    let is_corner = |&(&pos, down, right): &(&Pos, isize, isize)| {
        let same = |down, right| {
            pos.checked_offset(down, right).and_then(|at| crops.get(at)) == crops.get(pos)
        };
        same(down, 0) == same(0, right) && !(same(down, 0) && same(down, right))
    };
    let board = Board::new(crops.rows(), crops.cols());
    let (mut check, mut by_perimeter, mut by_sides) = (Connectivity::on(&board), 0, 0);
    for region in check.regions(|a, b| crops[a] == crops[b]) {
        by_perimeter += region.len() * check.perimeter(&region);
        by_sides += region.len() * iproduct!(&region, [-1, 1], [-1, 1]).filter(is_corner).count();
    }
    Ok(format!("{by_perimeter}\n{by_sides}"))
}

#[test]
fn fences() {
    check(solve, &[("AAA\nABA\nAAA", "132\n68"), ("AB\nBA", "16\n16")]);
}
