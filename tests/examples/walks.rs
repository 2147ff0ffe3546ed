//! `--walk` and `--estimate`.

use gridcomb::{Board, Connectivity, Grid};
use itertools::Itertools;

use crate::{answer, filled, finish, picture, start};

#[test]
fn districts_prints_a_plan_of_a_map_that_it_cannot_count() {
    let map = format!("#{}", &format!("{:#}", Grid::filled(31, 31, 1).unwrap())[1..]);
    let command = "districts --parts 12 --tolerance 0 --walk 250";
    let printed = answer(command, &map);
    let plan = gridcomb::TextReader::new(printed.as_bytes()).tokens::<String>(None).unwrap();
    let sizes =
        Connectivity::on(&Board::new(31, 31)).labels_by(|a, b| plan[a] == plan[b]).sizes().to_vec();
    assert!(plan[(0, 0)] == "#" && sizes[0] == 1 && sizes[1..] == [80; 12]);
    assert_ne!(answer(&format!("{command} --seed 1"), &map), printed);
    assert!(answer(&format!("{command} --show"), &map).starts_with(&printed));
    assert!(picture(command, &map, "walked.svg").contains("Plan 4"));
}

#[test]
fn princesses_prints_a_group() {
    let group: Grid<char> =
        answer("princesses --size 300 --no-holes --walk 1e4", &filled(30, 30, 'S'))
            .parse()
            .unwrap();
    let members = group.positions(|&seat| seat == 'S').collect_vec();
    assert!(members.len() == 300 && Connectivity::on(&Board::new(30, 30)).is_connected(members));
}

#[test]
fn percolation_estimates_with_an_error() {
    let exact: f64 = answer("percolation --size 8", "").parse().unwrap();
    let printed = answer("percolation --size 8 --estimate 4000", "");
    let (even, error): (f64, f64) =
        printed.split(" ± ").map(|word| word.parse().unwrap()).collect_tuple().unwrap();
    assert!((even - exact).abs() < 3.0 * error && (0.0005..0.003).contains(&error), "{printed}");
    assert_eq!(answer("percolation --size 8 --estimate 4000 --threads 1", ""), printed);
    let plot = picture("percolation --size 40 --estimate 50", "", "estimate.svg");
    assert!(plot.contains("<polygon") && plot.contains(" ± 0.0"));
    assert!(
        answer("percolation --size 40 --estimate 50 --show", "")
            .lines()
            .all(|line| line.len() < 80)
    );
}

#[test]
fn a_refusal_names_the_flag_that_can_serve() {
    let people = format!("{:#}", Grid::filled(40, 40, 1).unwrap());
    for (command, input, words) in [
        ("districts", people.as_str(), "--walk"),
        ("princesses --size 500", &filled(40, 40, 'S'), "--walk"),
        ("percolation --size 60", "", "--estimate"),
        ("percolation --size 60 --estimate 1", "", "at least two trials"),
        ("percolation --size 60 --estimate 1e9", "", "too many trials"),
        ("percolation --estimate 9", ".\n#\n.", "no crossing"),
        ("districts --parts 7 --tolerance 0 --walk 5", &people, "found no start"),
        ("districts --walk 1e13", &people, "--max-work"),
        ("princesses --walk 5 --shard 1/2", &filled(5, 5, 'S'), "shard"),
    ] {
        let (status, output, errors) = finish(start(command), input);
        assert_eq!(
            (status, output.as_str(), errors.lines().count()),
            (Some(2), "", 1),
            "{command}"
        );
        assert!(errors.contains(words) && !errors.contains('`'), "{command}: {errors}");
    }
}
