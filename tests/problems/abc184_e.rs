//! Third Avenue: the fewest moves from S to G, where a letter teleports to any other of its kind.

use gridcomb::{Grid, Pos, StateSearch};
use itertools::Itertools;
use proptest::prelude::*;

use crate::plain::{fewest_steps, walled_maps};
use crate::{Answer, Input, check, common, or_minus_one};

pub fn solve(input: &mut Input<'_>) -> Answer {
    let [rows, cols] = input.header()?;
    let town = input.any_chars((rows, cols))?;

    let mut pads = town.positions(char::is_ascii_lowercase).into_group_map_by(|&pos| town[pos]);
    let mut search = StateSearch::over(&town);
    let mut run = search.run(town.position(|&c| c == 'S'), |pos, next| {
        // The first pad of a letter uses them all up, or the search would be quadratic.
        let jumps = pads.remove(&town[pos]).unwrap_or_default();
        town.neighbors(pos)
            .filter(|&to| town[to] != '#')
            .chain(jumps)
            .for_each(|to| next.step(to, 1));
    });
    Ok(or_minus_one(run.find(|&(pos, _)| town[pos] == 'G').map(|(_, moves)| moves)))
}

fn plain(town: &Grid<char>) -> String {
    let moves = |pos: Pos| {
        let jumps = town.positions(|&c| c == town[pos] && c.is_ascii_lowercase());
        town.neighbors(pos).filter(|&to| town[to] != '#').chain(jumps).collect()
    };
    let start = town.positions(|&c| c == 'S').next().unwrap();
    or_minus_one(fewest_steps(start, moves, |pos| town[pos] == 'G'))
}

#[test]
fn a_jump_takes_one_move() {
    check(solve, &[("1 7\nSa###aG", "3"), ("1 7\nSa###bG", "-1")]);
}

proptest! {
    #![proptest_config(common::cases(200))]

    #[test]
    fn it_equals_a_plain_solver(town in walled_maps(".....####abc", "SG")) {
        check(solve, &[(&format!("{} {}\n{town}", town.rows(), town.cols()), &plain(&town))]);
    }
}
