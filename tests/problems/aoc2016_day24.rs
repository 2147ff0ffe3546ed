//! Advent of Code 2016, day 24: the shortest walk from 0 through every digit, and the same back to 0.

use gridcomb::{Board, Spread};
use itertools::Itertools;

use crate::{Answer, Input, check, or_minus_one};

pub fn solve(input: &mut Input<'_>) -> Answer {
    let maze = input.chars(None, "#.0123456789")?;

    let board = Board::from_grid(&maze, |&c| c != '#');
    let stops = maze.positions(char::is_ascii_digit).sorted_by_key(|&pos| maze[pos]).collect_vec();
    let mut spread = Spread::on(&board);
    let times = stops.iter().map(|stop| spread.run([stop]).times()).collect_vec();
    let shortest = |end: Option<usize>| {
        let orders = (1..stops.len()).permutations(stops.len() - 1);
        let walks = orders.map(|order| [0].into_iter().chain(order).chain(end).tuple_windows());
        or_minus_one(
            walks
                .filter_map(|legs| legs.map(|(a, b)| times[a][stops[b]]).sum::<Option<u64>>())
                .min(),
        )
    };
    Ok(format!("{}\n{}", shortest(None), shortest(Some(0))))
}

#[test]
fn tours() {
    check(solve, &[("2.0...1", "8\n12"), ("0#1", "-1\n-1")]);
}
