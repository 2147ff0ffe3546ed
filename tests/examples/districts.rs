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
fn people_are_whole_numbers_however_they_are_written() {
    let street = |people: &str| format!("{people} 0 4000");
    for (people, travel) in [
        ("4.000000000000000000e+00", 8),
        ("5E+00", 10),
        ("1.200e+03", 2400),
        ("1.5e1", 30),
        ("-0.0", 0),
    ] {
        let found = answer("depots --sites 1", street(people).as_str());
        assert_eq!(found, format!("sites: (0, 2)\ntotal travel: {travel}\ngap: 0"));
    }
    assert_eq!(
        answer("districts --parts 2 --tolerance 0", "4.000000000000000000e+00,1,5E+00"),
        "1"
    );
    for people in ["4.5e0", "5e-1", "-4e0", "1e10", "inf", "nan", "1.200"] {
        let (status, _, errors) = finish(start("districts"), street(people));
        assert!(status == Some(2) && errors.contains("column 1: expected a whole"), "{errors}");
    }
}

#[test]
fn a_first_row_or_column_that_counts_from_zero_is_refused_unless_it_is_data() {
    for (map, line, plans) in [
        ("0,1,2\n1,1,1", "row", "3"),
        ("0;1\n1;1\n2;1", "column", "3"),
        ("0\t1.0\n2.0\t1.0", "row", "2"),
    ] {
        for program in ["districts", "depots"] {
            let (status, output, errors) = finish(start(program), map);
            assert_eq!((status, output.as_str()), (Some(2), ""));
            assert!(
                errors.contains(&format!("first {line} counts")) && errors.contains("--no-labels")
            );
        }
        assert_eq!(answer("districts --parts 2 --tolerance 0 --no-labels", map), plans);
        assert!(answer("depots --sites 1 --no-labels", map).ends_with("gap: 0"));
    }
    for data in ["0,1,3\n2,1,1", "0,1,2", "0,#\n0,1", "0*,1\n1,1"] {
        assert!(answer("depots --sites 1", data).ends_with("gap: 0"));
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
