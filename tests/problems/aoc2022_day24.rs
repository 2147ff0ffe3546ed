//! Blizzard basin: the minutes to cross a valley whose blizzards move and wrap round. A state holds
//! the minute, up to the period of the blizzards.

use std::collections::HashSet;

use gridcomb::{Direction, Grid, Pos, StateSearch, strategy};
use proptest::prelude::*;

use crate::{Answer, Input, check, common, or_minus_one};

pub fn solve(input: &mut Input<'_>) -> Answer {
    let map = input.chars(None, "#.^>v<")?;
    let (rows, cols) = (map.rows() - 2, map.cols() - 2);

    let back = |at, by: isize, t, n: usize| (at - 1 + n.wrapping_add_signed(-by) * t) % n + 1;
    let blows = |wind: Direction, Pos { row, col }, t: usize| {
        let (down, right) = wind.into();
        map[(back(row, down, t, rows), back(col, right, t, cols))].try_into() == Ok(wind)
    };
    let is_calm = |pos, t| !Direction::ALL.iter().any(|&wind| blows(wind, pos, t));
    let is_safe =
        |pos: Pos, t| map[pos] != '#' && (!(1..=rows).contains(&pos.row) || is_calm(pos, t));
    let mut search = StateSearch::over((&map, rows * cols));
    let mut run = search.run([(Pos::new(0, 1), 0)], |(pos, t), next| {
        let moves = map.neighbors(pos).chain([pos]).filter(|&to| is_safe(to, t + 1));
        moves.for_each(|to| next.step((to, (t + 1) % (rows * cols)), 1));
    });
    Ok(or_minus_one(run.find(|((pos, _), _)| pos.row > rows).map(|(_, minutes)| minutes)))
}

/// Moves every blizzard, and keeps every place where one could be.
fn plain(map: &Grid<char>) -> String {
    let (rows, cols) = (map.rows() - 2, map.cols() - 2);
    let mut blizzards: Vec<_> =
        map.positions(|&c| "^>v<".contains(c)).map(|pos| (pos, map[pos])).collect();
    let mut places = HashSet::from([Pos::new(0, 1)]);
    or_minus_one((1..=(rows * cols + 2).pow(2)).find(|_| {
        for (Pos { row, col }, wind) in &mut blizzards {
            match wind {
                '^' => *row = if *row == 1 { rows } else { *row - 1 },
                'v' => *row = *row % rows + 1,
                '<' => *col = if *col == 1 { cols } else { *col - 1 },
                _ => *col = *col % cols + 1,
            }
        }
        let moves = places.iter().flat_map(|&pos| map.neighbors(pos).chain([pos]));
        places = moves
            .filter(|&to| map[to] != '#' && blizzards.iter().all(|&(at, _)| at != to))
            .collect();
        places.iter().any(|pos| pos.row > rows)
    }))
}

#[test]
fn it_waits_for_a_blizzard_to_pass() {
    check(solve, &[("#.###\n#.<.#\n###.#", "7"), ("#.#\n#>#\n#.#", "-1")]);
}

proptest! {
    #![proptest_config(common::cases(200))]

    #[test]
    fn it_equals_a_plain_solver(
        valley in strategy::grids(proptest::sample::select(&['.', '.', '.', '^', '>', 'v', '<'][..]), 1..=4, 1..=5),
    ) {
        let mut map = valley.pad(1, '#')?;
        map[(0, 1)] = '.';
        map[(valley.rows() + 1, valley.cols())] = '.';
        check(solve, &[(&map.to_string(), &plain(&map))]);
    }
}
