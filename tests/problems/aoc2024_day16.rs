//! Reindeer: the cheapest way from S to E, where a turn costs far more than a step.

use gridcomb::{Direction, StateSearch};

use crate::{Answer, Input, check};

pub fn solve(input: &mut Input<'_>) -> Answer {
    let maze = input.chars(None, "#.SE")?;
    let start = maze.position(|&c| c == 'S').ok_or("the maze has no S")?;

    let mut search = StateSearch::over((&maze, Direction::ALL));
    let mut run = search.run([(start, Direction::Right)], |(pos, heading), next| {
        next.step((pos, heading.turn_left()), 1000);
        next.step((pos, heading.turn_right()), 1000);
        if let Some(ahead) = maze.step(pos, heading).filter(|&ahead| maze[ahead] != '#') {
            next.step((ahead, heading), 1);
        }
    });
    let (_, score) = run.find(|&((pos, _), _)| maze[pos] == 'E').ok_or("E cannot be reached")?;
    Ok(score.to_string())
}

#[test]
fn prefers_steps_to_turns() {
    let cases = [("S..E", "3"), ("E.S", "2002"), ("S....\n#.##.\n#..#.\n##E..", "2009")];
    check(solve, &cases);
}
