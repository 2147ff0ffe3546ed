//! Fire: the ticks for a runner to leave the maze, always strictly ahead of the flames.

use gridcomb::{Board, Fate, Spread, TieRule};

use crate::{Answer, Input, check};

const FIRE: usize = 0;
const RUNNER: usize = 1;

pub fn solve(input: &mut Input<'_>) -> Answer {
    let [rows, cols] = input.header()?;
    let maze = input.chars((rows, cols), "#.JF")?;

    let board = Board::from_grid(&maze, |&c| c != '#');
    let sources =
        |letter, color| maze.positions(move |&c| c == letter).map(move |pos| (pos, color));
    let mut spread = Spread::on(&board).on_tie(TieRule::Priority);
    let outcome = spread.run(sources('F', FIRE).chain(sources('J', RUNNER)));
    let exits = maze.border().filter(|&pos| outcome.fate(pos) == Fate::Color(RUNNER));
    let soonest = exits.filter_map(|pos| outcome.time(pos)).min();
    Ok(soonest.map_or("IMPOSSIBLE".into(), |tick| (tick + 1).to_string()))
}

#[test]
fn escapes() {
    let cases = [
        ("1 1\nJ", "1"),
        ("3 5\n##.##\n#J.F#\n#####", "IMPOSSIBLE"),
        ("3 6\n##.###\n#J..F#\n######", "3"),
    ];
    check(solve, &cases);
}
