//! Break one wall: the cells on the shortest way from corner to corner, where one wall may be
//! broken.

use gridcomb::{Pos, StateSearch};

use crate::{Answer, Input, check, or_minus_one};

pub fn solve(input: &mut Input<'_>) -> Answer {
    let [rows, cols] = input.header()?;
    let maze = input.chars((rows, cols), "01")?;

    let mut search = StateSearch::over((&maze, 2));
    let mut run = search.run([(Pos::new(0, 0), 0)], |(pos, broken), next| {
        for to in maze.neighbors(pos) {
            next.step((to, broken + usize::from(maze[to] == '1')), 1);
        }
    });
    let exit = run.find(|&((pos, _), _)| pos == Pos::new(rows - 1, cols - 1));
    Ok(or_minus_one(exit.map(|(_, steps)| steps + 1)))
}

#[test]
fn breaks_at_most_one_wall() {
    check(solve, &[("1 3\n010", "3"), ("1 4\n0110", "-1"), ("3 4\n0110\n0110\n0100", "6")]);
}
