//! Keys and doors: the fewest steps that gather every key. A state holds the keys as bits.

use gridcomb::StateSearch;

use crate::{Answer, Input, check, or_minus_one};

pub fn solve(input: &mut Input<'_>) -> Answer {
    let maze = input.chars(None, ".#@abcdefABCDEF")?;
    let bit = |letters: &str, c: char| letters.find(c).map_or(0, |place| 1_usize << place);
    let keys = maze.map(|&c| bit("abcdef", c));
    let doors = maze.map(|&c| bit("ABCDEF", c));
    let all = keys.iter().fold(0_usize, |all, &key| all | key);

    let start = maze.position(|&c| c == '@').ok_or("the maze has no @")?;
    let mut search = StateSearch::over((&maze, all + 1));
    let mut run = search.run([(start, 0)], |(pos, held), next| {
        for to in maze.neighbors(pos).filter(|&to| maze[to] != '#' && doors[to] & !held == 0) {
            next.step((to, held | keys[to]), 1);
        }
    });
    Ok(or_minus_one(run.find(|&((_, held), _)| held == all).map(|(_, steps)| steps)))
}

#[test]
fn gathers_keys() {
    let cases = [("a..@AbB", "8"), ("@Aa\n.#.\n...", "6"), ("@Ba\n#A#\n#b#", "-1")];
    check(solve, &cases);
}
