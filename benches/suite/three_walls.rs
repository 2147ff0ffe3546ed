// Baekjoon 14502 on a laboratory of any side. It uses only what the first release has, to be built there too.

use gridcomb::{Board, Combinations, Grid, Seed, Spread};

/// The clean cells, summed over a million ways to wall three cells.
pub fn clean_cells(side: usize) -> u128 {
    let kinds =
        Grid::from_fn(side, side, |pos| (pos.row * 37 + pos.col * pos.col * 11) % 23).unwrap();
    let board = Board::from_grid(&kinds, |&kind| kind > 3);
    let virus = Spread::on(&board).with_seeds(kinds.positions(|&kind| kind == 14).take(4));
    let walls =
        Combinations::new(kinds.positions(|&kind| kind > 3 && kind != 14).map(Seed::wall), 3);
    let lists = std::iter::repeat(&walls).flatten().take(1_000_000);
    virus.sweep(lists).map(|(_, summary)| summary.unreached() as u128).sum()
}
