//! The exact counts and draws of `districts`.

use std::path::Path;

use gridcomb::Grid;
use itertools::Itertools;

use crate::{answer, finish, start};

#[test]
fn districts_counts_the_plans_within_the_tolerance() {
    let even = "1 1 1 1\n".repeat(4);
    assert_eq!(answer("districts --tolerance 0", &even), "117");
    assert_eq!(answer("districts --parts 2 --tolerance 100", &even), "627");
    assert_eq!(answer("districts --parts 3 --tolerance 0", &even), "0");
    assert_eq!(answer("districts --parts 2 --tolerance 0", "1200.0,600.00,600"), "1");
    // 190 and 210 are exactly 5% from the mean.
    let totals = ["5", "5%", "4.9999"].map(|share| {
        answer(&format!("districts --parts 2 --tolerance {share}"), "190 # \n105 #\n0 105")
    });
    assert_eq!(totals, ["1", "1", "0"]);
    for (command, input, words) in [
        ("districts", "1 2\n3 -4", "line 2"),
        ("districts --tolerance five", &even, "percentage"),
        ("districts --tolerance .", &even, "percentage"),
        ("districts --tolerance .+5", &even, "percentage"),
        ("districts --tolerance 1.-5", &even, "percentage"),
        ("districts", "1 2\n3 4.5", "line 2, column 3: expected a whole number"),
        ("districts", "1 2\n3 1.000", "line 2, column 3: expected a whole number"),
        ("districts --parts 0", &even, "--parts"),
        ("districts --max-work 10", &even, "--max-work"),
    ] {
        let (status, output, errors) = finish(start(command), input);
        assert!(
            status == Some(2) && output.is_empty() && errors.contains(words),
            "{command}: {errors}"
        );
    }
}

#[test]
fn districts_draws_different_plans_with_neighbors_in_different_colors() {
    let (map, path) =
        ("1 1 1 1 1 1\n".repeat(6), Path::new(env!("CARGO_TARGET_TMPDIR")).join("plans.svg"));
    let shown = answer(
        &format!("districts --parts 12 --tolerance 0 --show --svg {}", path.display()),
        &map,
    );
    let plans = shown
        .split("\n\n")
        .skip(1)
        .map(|plan| plan.lines().skip(1).take(6).join("\n").replace(' ', ""));
    let plans: Vec<Grid<char>> = plans.unique().map(|plan| plan.parse().unwrap()).collect();
    let picture = std::fs::read_to_string(path).unwrap();
    assert_eq!(plans.len(), 4);
    for (plan, panel) in plans.iter().zip(picture.split("<g transform").skip(1)) {
        // Each colour is one path, with a move to the centre of each of its tiles.
        let color = |pos: gridcomb::Pos| {
            let center = format!("M{} {}m", 24 * pos.col + 12, 24 * pos.row + 40);
            panel.lines().position(|path| path.contains(&center)).unwrap()
        };
        let board = gridcomb::Board::new(6, 6);
        assert!(
            board.cells().all(|a| board
                .neighbors(a)
                .all(|b| (plan[a] == plan[b]) == (color(a) == color(b))))
        );
    }
}
