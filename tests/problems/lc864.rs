//! Keys and doors: the fewest steps that gather every key. A layer is the set of keys in hand.

use gridcomb::{Board, Layers, Spread};

use crate::{Answer, Input, check, or_minus_one};

pub fn solve(input: &mut Input<'_>) -> Answer {
    let maze = &input.chars(None, ".#@abcdefABCDEF")?;
    let bit = |letters: &str, c: char| letters.find(c).map_or(0, |place| 1_usize << place);
    let keys = &maze.map(|&c| bit("abcdef", c));
    let doors = &maze.map(|&c| bit("ABCDEF", c));
    let all = keys.iter().fold(0_usize, |all, &key| all | key);

    let board = Board::from_grid(maze, |&c| c != '#');
    let states = Layers::new(&board, all + 1)?;
    let mut spread = Spread::by_steps(&states, |(pos, held)| {
        let unlocked = board.neighbors(pos).filter(move |&to| (doors[to] & !held) == 0);
        unlocked.map(move |to| ((to, held | keys[to]), 1))
    });
    let start = maze.positions(|&c| c == '@').next().ok_or("the maze has no @")?;
    let goals = || board.cells().map(|pos| (pos, all));
    let outcome = spread.run_to([(start, 0_usize)], goals());
    Ok(or_minus_one(goals().find_map(|goal| outcome.time(goal))))
}

#[test]
fn gathers_keys() {
    let cases = [("a..@AbB", "8"), ("@Aa\n.#.\n...", "6"), ("@Ba\n#A#\n#b#", "-1")];
    check(solve, &cases);
}
