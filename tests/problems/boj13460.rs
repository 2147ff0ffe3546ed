//! Two marbles: the fewest tilts, up to ten, that drop the red marble in the hole and not the blue
//! one.

use std::iter::once;

use gridcomb::{Direction, Grid, Pos, StateSearch};
use itertools::Itertools;
use proptest::prelude::*;

use crate::plain::{fewest_steps, walled_maps};
use crate::{Answer, Input, check, common, or_minus_one};

pub fn solve(input: &mut Input<'_>) -> Answer {
    let [rows, cols] = input.header()?;
    let board = input.chars((rows, cols), "#.RBO")?;
    let find = |mark| board.position(|&c| c == mark).ok_or("a marble or the hole is missing");
    let (red, blue, hole) = (find('R')?, find('B')?, find('O')?);

    let roll = |from: Pos, by: Direction, other: Pos| {
        let way =
            board.ray(from, by).take_while(|&to| to == hole || to != other && board[to] != '#');
        once(from).chain(way).take_while_inclusive(|&pos| pos != hole).last().unwrap()
    };
    let mut search = StateSearch::over((&board, &board));
    let run = search.run([(red, blue)], |(red, blue), next| {
        for by in Direction::ALL {
            let red = roll(red, by, blue);
            let blue = roll(blue, by, red);
            (blue != hole).then(|| next.step((roll(red, by, blue), blue), 1));
        }
    });
    let won = run.take_while(|&(_, tilts)| tilts <= 10).find(|&((red, _), _)| red == hole);
    Ok(or_minus_one(won.map(|(_, tilts)| tilts)))
}

/// Moves each marble a cell at a time, until neither can move.
fn plain(board: &Grid<char>) -> String {
    let (cells, cols) = (board.as_slice(), board.cols().cast_signed());
    let [red, blue, hole] =
        ['R', 'B', 'O'].map(|mark| cells.iter().position(|&c| c == mark).unwrap());
    let tilt = |mut marbles: [usize; 2], by: isize| {
        for marble in (0..4 * cells.len()).map(|turn| turn % 2) {
            let to = marbles[marble].wrapping_add_signed(by);
            if marbles[marble] != hole
                && cells[to] != '#'
                && (to == hole || to != marbles[1 - marble])
            {
                marbles[marble] = to;
            }
        }
        (marbles[1] != hole).then_some(marbles)
    };
    let tilts =
        |marbles| [-cols, -1, 1, cols].into_iter().filter_map(|by| tilt(marbles, by)).collect();
    or_minus_one(
        fewest_steps([red, blue], tilts, |[red, _]| red == hole).filter(|&tilts| tilts <= 10),
    )
}

#[test]
fn the_blue_marble_must_stay() {
    check(solve, &[("3 5\n#####\n#ORB#\n#####", "-1"), ("3 5\n#####\n#ROB#\n#####", "1")]);
}

proptest! {
    #![proptest_config(common::cases(300))]

    #[test]
    fn it_equals_a_plain_solver(board in walled_maps("....#", "RBO")) {
        check(solve, &[(&format!("{} {}\n{board}", board.rows(), board.cols()), &plain(&board))]);
    }
}
