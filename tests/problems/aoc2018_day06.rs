//! Advent of Code 2018, day 6: the largest finite region of points strictly nearest to one site.

use gridcomb::{Board, Fate, Grid, Pos, Spread, TieRule};

use crate::{Answer, Input, check, or_minus_one};

pub fn solve(input: &mut Input<'_>) -> Answer {
    let sites: Vec<Pos> =
        input.tokens::<usize>(None)?.iter_rows().map(|xy| Pos::new(xy[1], xy[0])).collect();

    let side = sites.iter().map(|site| site.row.max(site.col) + 1).max().unwrap_or(0);
    let (plane, board) = (Grid::filled(side, side, ())?, Board::new(side, side));
    let mut spread = Spread::on(&board).on_tie(TieRule::Share);
    let outcome = spread.run(sites.iter().zip(0..));
    let is_finite = |site| plane.border().all(|pos| outcome.fate(pos) != Fate::Color(site));
    let regions = outcome.summary();
    Ok(or_minus_one(
        regions
            .cells_by_color()
            .iter()
            .filter(|&&(site, _)| is_finite(site))
            .map(|(_, cells)| cells)
            .max(),
    ))
}

#[test]
fn measures() {
    check(solve, &[("4, 4\n0, 4\n8, 4\n4, 0\n4, 8", "9"), ("0, 0\n3, 3", "-1")]);
}
