//! Break one wall: the cells on the shortest way from corner to corner, where one wall may be broken.

use gridcomb::{Board, Layers, Spread};

use crate::{Answer, Input, check, or_minus_one};

pub fn solve(input: &mut Input<'_>) -> Answer {
    let [rows, cols] = input.header()?;
    let maze = &input.chars((rows, cols), "01")?;

    let board = Board::new(rows, cols);
    let states = Layers::new(&board, 2)?;
    let mut spread = Spread::by_steps(&states, |(pos, broken)| {
        maze.neighbors(pos).map(move |to| ((to, broken + usize::from(maze[to] == '1')), 1))
    });
    let exits = [0, 1].map(|broken| ((rows - 1, cols - 1), broken));
    let outcome = spread.run_to([((0, 0), 0)], exits);
    Ok(or_minus_one(exits.iter().find_map(|exit| outcome.time(exit)).map(|steps| steps + 1)))
}

#[test]
fn breaks_at_most_one_wall() {
    check(solve, &[("1 3\n010", "3"), ("1 4\n0110", "-1"), ("3 4\n0110\n0110\n0100", "6")]);
}
