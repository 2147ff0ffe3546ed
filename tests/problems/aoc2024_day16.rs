//! Reindeer: the cheapest way from S to E, where a turn costs far more than a step. A layer is a heading.

use gridcomb::{Board, Layers, Spread};

use crate::{Answer, Input, check};

/// As (down, right), clockwise from east.
const HEADINGS: [(isize, isize); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];
const EAST: usize = 0;

pub fn solve(input: &mut Input<'_>) -> Answer {
    let maze = input.chars(None, "#.SE")?;
    let find = |letter: char| maze.positions(move |&c| c == letter).next().ok_or("no S or no E");
    let (start, end) = (find('S')?, find('E')?);

    let board = Board::from_grid(&maze, |&c| c != '#');
    let states = Layers::new(&board, HEADINGS.len())?;
    let mut spread = Spread::by_steps(&states, |(pos, heading)| {
        let (down, right) = HEADINGS[heading];
        let ahead = pos.checked_offset(down, right).map(|to| ((to, heading), 1));
        [1_usize, 3].map(|turn| ((pos, (heading + turn) % 4), 1000)).into_iter().chain(ahead)
    });
    let goals = [0_usize, 1, 2, 3].map(|heading| (end, heading));
    let outcome = spread.run_to([(start, EAST)], goals);
    let score = goals.into_iter().find_map(|goal| outcome.time(goal));
    Ok(score.ok_or("E cannot be reached")?.to_string())
}

#[test]
fn prefers_steps_to_turns() {
    let cases = [("S..E", "3"), ("E.S", "2002"), ("S....\n#.##.\n#..#.\n##E..", "2009")];
    check(solve, &cases);
}
