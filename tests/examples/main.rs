//! The example programs, run as a user runs them.

#[path = "../common/mod.rs"]
mod common;
mod depots;
mod districts;
mod outside_cases;
mod percolation;
mod walks;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use gridcomb::{Grid, strategy};
use itertools::Itertools;
use proptest::prelude::*;

const GARDEN: &str = include_str!("../../examples/garden.txt");
const CLASS: &str = include_str!("../../examples/princesses.txt");
const MAP: &str = include_str!("../../examples/start_positions.txt");

/// A bare `cargo test` has built the programs already; `--test examples` has not.
static PROGRAMS: LazyLock<PathBuf> = LazyLock::new(|| {
    let built =
        Command::new(env!("CARGO")).args(["build", "--quiet", "--examples"]).status().unwrap();
    assert!(built.success());
    Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("debug").join("examples")
});

fn start(command: &str) -> Child {
    let words = command.split(' ').collect_vec();
    let mut command = Command::new(PROGRAMS.join(words[0]));
    command
        .args(&words[1..])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

/// The exit status, standard output and standard error.
fn finish(mut child: Child, input: impl AsRef<[u8]>) -> (Option<i32>, String, String) {
    // A program that refuses its flags never reads.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let output = child.wait_with_output().unwrap();
    (
        output.status.code(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

fn answer(command: &str, input: &str) -> String {
    let (status, output, errors) = finish(start(command), input);
    assert_eq!((status, errors.as_str()), (Some(0), ""), "{command}");
    output.trim_end().to_owned()
}

fn filled(rows: usize, cols: usize, cell: char) -> String {
    Grid::filled(rows, cols, cell).unwrap().to_string()
}

fn picture(command: &str, input: &str, name: &str) -> String {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let words = command.split(' ').collect_vec();
    let mut command = Command::new(PROGRAMS.join(words[0]));
    let child = command
        .args(&words[1..])
        .arg("--svg")
        .arg(&path)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn();
    assert_eq!(finish(child.unwrap(), input).0, Some(0));
    std::fs::read_to_string(path).unwrap()
}

#[test]
fn known_answers() {
    assert_eq!(answer("garden", "1 3 1 1\n2 1 2"), "1");
    assert_eq!(answer("garden", "3 3 1 1\n2 1 2\n1 1 1\n1 1 2"), "3");
    assert_eq!(answer("garden", "1 3 0 2\n2 1 2"), "0");
    assert_eq!(answer("garden examples/garden.txt", ""), answer("garden --method plain -", GARDEN));
    assert_eq!(answer("princesses", &filled(5, 5, 's')), "3546");
    assert_eq!(answer("princesses --letters JH --size 2 --at-least 1 --wrap cols", "JH#H"), "2");
    assert_eq!(answer("princesses --size 2 --at-least 0 --wrap rows", "S\nS\nS"), "3");
    let long = answer("princesses --size any --at-least 0", &filled(13, 13, 'Y'));
    assert_eq!(long, "2119097214294718323017954923662829194285541981");
    assert_eq!(
        answer("start_positions --players 2 --top 1", "oo..o~."),
        "100.0% even: (0, 0) holds 2, (0, 4) holds 2"
    );
}

#[test]
fn rough_ground_slows_a_player_and_shows() {
    let best = |map| answer("start_positions --players 2 --top 1 --show", map);
    assert!(best("of...o").starts_with("66.6% even: (0, 0) holds 2, (0, 5) holds 3\n"));
    let drawn = best("oM.f...o");
    assert!(drawn.ends_with("\nA a^a b\"b b b B\nA 3 cells, B 5 cells, * contested, ~ water, .\" forest, 2 ticks, .^ mountain, 3 ticks"), "{drawn}");
    let (status, output, _) = finish(start("start_positions --players 2"), "My farm\no..o");
    assert_eq!((status, &output[..11]), (Some(0), "100.0% even"));
    assert!(best("mfmm\no..o").contains("holds 4"));
    let peak = "l7-15";
    assert!(picture("start_positions --players 2", "om.o", "rough.svg").contains(peak));
    assert!(!picture("start_positions --players 2", "of.o", "wooded.svg").contains(peak));
}

proptest! {
    #![proptest_config(common::cases(12))]

    #[test]
    fn all_ways_to_solve_a_garden_agree(soil in strategy::grids(prop_oneof![1 => Just(0), 4 => Just(1)], 4..=14, 4..=14).scatter(Just(2), 5..=10)) {
        let input = format!("{} {} 2 3\n{soil:#}", soil.rows(), soil.cols());
        let expected = answer("garden --method plain --threads 1 --show", &input);
        for flags in ["--threads 1", "--threads 3", "--method plain --threads 3"] {
            prop_assert_eq!(&answer(&format!("garden --show {flags}"), &input), &expected);
        }
        let shards = (1..=3).map(|part| answer(&format!("garden --shard {part}/3"), &input).parse::<u32>().unwrap());
        prop_assert_eq!(shards.max(), expected.lines().next().unwrap().parse().ok());
    }

    #[test]
    fn all_ways_to_count_princesses_agree(
        class in strategy::grids(prop_oneof![3 => Just('S'), 2 => Just('Y'), 1 => Just('#')], 4, 3..=5),
        flags in "--size (5|7|any) --at-least [0-4] --neighbors (4|8|hex)( --wrap (rows|cols|both))?( --rest-connected)?( --no-holes)?",
    ) {
        let count = |more: &str| answer(&format!("princesses {flags} {more}"), &class.to_string()).parse::<u64>().unwrap();
        for method in ["plain", "list", "auto"] {
            prop_assert_eq!(count(&format!("--method {method} --threads 2")), count("--threads 1"));
            prop_assert_eq!((1..=3).map(|part| count(&format!("--method {method} --shard {part}/3"))).sum::<u64>(), count("--threads 1"));
        }
    }
}

#[test]
fn shards_of_a_swept_count_add_up() {
    let part = |part| {
        answer(&format!("princesses --size any --at-least 0 --shard {part}/7"), &filled(8, 8, 'S'))
    };
    assert_eq!(
        (1..=7).map(|n| part(n).parse::<u64>().unwrap()).sum::<u64>(),
        51_016_818_604_894_742
    );
    assert_eq!([part(1), part(2)], ["51016818604894742", "0"]);
}

#[test]
fn start_positions_takes_four_of_24_on_a_large_map() {
    let cell = |pos: gridcomb::Pos| match (
        pos.row * 128 + pos.col,
        (pos.row / 6 * 7 + pos.col / 9 * 3) % 8,
    ) {
        (index, _) if index % 683 == 300 => 'o',
        (_, 0) => '~',
        _ => '.',
    };
    let map = Grid::from_fn(128, 128, cell).unwrap();
    assert_eq!(map.positions(|&c| c == 'o').count(), 24);
    let best = answer("start_positions --neighbors hex --threads 2", &map.to_string());
    let shares = best
        .lines()
        .map(|line| line.split('%').next().unwrap().parse::<f64>().unwrap())
        .collect_vec();
    assert!(shares.len() == 3 && shares.is_sorted_by(|a, b| a >= b) && shares[0] > 90.0, "{best}");
    assert_eq!(answer("start_positions --neighbors hex --threads 1", &map.to_string()), best);
}

#[test]
fn bad_input_gets_one_line_and_status_two() {
    let crowded = format!("10 10 5 5\n{}", filled(10, 10, '2'));
    let refusals = [
        ("garden", "", "empty"),
        (
            "garden",
            "\n1 2 2 1\n2 2",
            "line 2: fewer sites than sources: expected at least 3 cells of 2, found 2",
        ),
        ("garden", "1 1 18446744073709551615 1\n2", "at least 18446744073709551616 cells"),
        ("garden", "9000 9000 1 1", "limit of 67108864; --max-cells raises it"),
        ("garden", &crowded, "past the limit of 1000000000000; --max-work raises it"),
        ("garden --max-work 4199", GARDEN, "found 4200"),
        ("garden no-such-file", "", "cannot open no-such-file"),
        ("garden --shard 0/2", "", "I from 1 to N"),
        ("garden --method fast", "", "plain, sweep"),
        ("garden --threads 0", "", "--threads"),
        ("princesses --letters SS", "", "two different characters"),
        ("princesses --neighbors hex --wrap rows", CLASS, "odd"),
        ("princesses --method plain --size any", &filled(7, 7, 'S'), "too many combinations"),
        ("princesses --method plain --size 200", &filled(20, 20, 'S'), "more than 2^128"),
        ("princesses --method list --size any", &filled(7, 7, 'S'), "raise --max-work"),
        ("princesses --method list --size any", &filled(9, 9, 'S'), "no limit can be raised"),
        ("princesses --size any", &filled(30, 30, 'S'), "too wide to count"),
        ("princesses --size any --max-memory 1", &filled(12, 12, 'S'), "--max-memory"),
        ("start_positions", "o.o", "expected at least 4 cells of o, found 2"),
    ];
    for (command, input, cause) in refusals {
        let (status, output, errors) = finish(start(command), input);
        assert_eq!(
            (status, output.as_str(), errors.lines().count()),
            (Some(2), "", 1),
            "{command}: {errors}"
        );
        assert!(errors.contains(cause), "{command}: {errors}");
    }
}

#[test]
fn a_title_gets_a_note_that_cannot_steer_a_terminal() {
    let (status, output, errors) = finish(start("garden"), "\nMy \x1b[2Jgarden\n1 3 1 1\n212");
    assert_eq!((status, output.as_str()), (Some(0), "1\n"));
    assert_eq!(errors, "note: skipped line 2 as a title: My \u{FFFD}[2Jgarden\n");
}

#[test]
fn a_closed_pipe_is_no_failure() {
    for (command, input) in
        [("garden --show", GARDEN), ("princesses --show", CLASS), ("start_positions", MAP)]
    {
        let mut child = start(command);
        drop(child.stdout.take());
        assert_eq!(finish(child, input), (Some(0), String::new(), String::new()));
    }
}

#[test]
fn pictures_show_the_answer() {
    let garden = answer("garden --show", "2 4 1 1\n2 1 2 0\n1 1 0 1");
    assert!(garden.starts_with("1\n\nFlowers: 1\nR * G ~\nr r ~ .\n"), "{garden}");
    let group = answer("princesses --show --size 2 --at-least 1 --neighbors hex", "#S#\nY#Y");
    assert!(group.starts_with("1\n\nGroup 1\n# S #\n Y # .\n"), "{group}");

    assert_eq!(answer("garden --show", "99999999999999 0 0 0"), "0");

    let hostile = picture("princesses --letters <& --size 2 --at-least 1", "<&", "letters.svg");
    assert!(hostile.contains("&lt;") && hostile.contains("&amp;"));
    let hexagon = "l12 7v14";
    assert!(
        picture("start_positions --neighbors hex", MAP, "hex.svg").contains(hexagon)
            && !hostile.contains(hexagon)
    );
    assert!(
        picture("garden", GARDEN, "garden.svg")
            .lines()
            .eq(include_str!("../../examples/garden.svg").lines()),
        "the README's picture is out of date"
    );
}

#[test]
fn groups_are_drawn_at_random_by_their_seed() {
    let show =
        |flags: &str| answer(&format!("princesses --size 20 --show{flags}"), &filled(7, 7, 'S'));
    assert!(show("") == show(" --seed 0 --threads 1") && show("") != show(" --seed 1"));
    assert_eq!(show("").split("Group").skip(1).map(|picture| &picture[2..]).unique().count(), 4);

    let (status, output, errors) =
        finish(start("princesses --size any --show --max-memory 2"), filled(9, 9, 'S'));
    assert!(
        status == Some(0) && output.contains("Group 1") && !output.contains("Group 2"),
        "{errors}"
    );
    assert!(
        errors.starts_with("note: drawing one group") && errors.contains("--max-memory"),
        "{errors}"
    );
}

#[test]
fn the_rest_can_be_connected_or_have_no_holes() {
    let count =
        |flag| answer(&format!("princesses --size any --at-least 0 {flag}"), &filled(6, 6, 'S'));
    assert_eq!([count("--rest-connected"), count("--no-holes")], ["2247486", "487150371"]);
}

#[test]
fn gathering_needs_every_part() {
    assert_eq!(answer("gather max 3", "9\r\n10\r\n\r\n0\r\n"), "10");
    let long = format!("{}\n1\n", "9".repeat(5000));
    assert_eq!(answer("gather sum 2", &long), format!("1{}", "0".repeat(5000)));
    for (input, cause) in [
        ("", "expected 2 answers, found 0: a part failed"),
        ("1312\n", "expected 2 answers, found 1: a part failed"),
        ("1\n2\n3\n", "found 3: some are from another run"),
        ("1\n16", "line 2 has no line end"),
        ("1_0\n2\n", "line 1: expected a whole number, found 1_0"),
        ("1\nKilled\n2\n", "line 2: expected a whole number, found Killed"),
    ] {
        let (status, output, errors) = finish(start("gather sum 2"), input);
        assert!(status == Some(2) && output.is_empty() && errors.contains(cause), "{errors}");
    }
}

#[test]
fn flags_are_easy_to_get_right() {
    for program in ["districts", "garden", "gather", "percolation", "princesses", "start_positions"]
    {
        let version = answer(&format!("{program} --version"), "");
        assert_eq!(version, format!("{program} {}", env!("CARGO_PKG_VERSION")));
    }
    for enough in ["4.2e3", "1e13", "1E30", "18446744073709551615"] {
        assert_eq!(
            answer(&format!("garden --max-work {enough}"), GARDEN),
            answer("garden", GARDEN)
        );
    }
    for (flags, hint) in [
        ("--max-work 4.1e3", "past the limit of 4100"),
        ("--max-work 0.5", "expected a whole number"),
        ("--max-work=-1e3", "expected a whole number"),
        ("--max-work NaN", "expected a whole number"),
        ("--thread 2", "; tip: a similar argument exists: '--threads'"),
        ("--method swep", "; tip: a similar value exists: 'sweep'"),
    ] {
        let (status, _, errors) = finish(start(&format!("garden {flags}")), GARDEN);
        assert!(
            status == Some(2) && errors.contains(hint) && errors.lines().count() == 1,
            "{errors}"
        );
    }
}

#[test]
fn colour_follows_the_environment() {
    let is_colored = |variables: &[(&str, &str)]| {
        let mut garden = Command::new(PROGRAMS.join("garden"));
        garden.args(["examples/garden.txt", "--show"]).env_clear().envs(variables.iter().copied());
        garden.output().unwrap().stdout.contains(&0x1B)
    };
    assert!(is_colored(&[("CLICOLOR_FORCE", "1")]));
    assert!(!is_colored(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]) && !is_colored(&[]));
}

#[test]
fn a_closed_pipe_does_not_cost_the_picture() {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("unread.svg");
    for program in ["districts", "garden", "percolation", "princesses", "start_positions"] {
        std::fs::write(&path, "").unwrap();
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(PROGRAMS.join(program));
        command.args([&format!("examples/{program}.txt"), "--show", "--svg"]).arg(&path);
        assert!(command.stdout(writer).status().unwrap().success(), "{program}");
        assert!(std::fs::read_to_string(&path).unwrap().contains("</svg>"), "{program}");
    }
}

#[test]
fn walls_round_a_room_and_other_rooms_make_no_holes() {
    for class in [
        "SSY\nYSY\nSSY",
        "#####\n#SSY#\n#YSY#\n#SSY#\n#####",
        "#######\n#SSY###\n#YSY#S#\n#SSY###\n#######",
    ] {
        for method in ["plain", "auto"] {
            let command = format!("princesses --size 4 --at-least 2 --no-holes --method {method}");
            assert_eq!(answer(&command, class), "31");
        }
    }
}

#[test]
fn the_short_solvers_agree_with_the_full_ones() {
    assert_eq!(answer("garden_short", GARDEN), answer("garden", GARDEN));
    assert_eq!(answer("princesses_short", CLASS), answer("princesses", CLASS));
    for (program, input, cause) in [
        ("garden_short", "2 2 1 1\n2 1\n1 7\n", "line 3"),
        ("garden_short", "1 2 1 1\n2 1\n", "fewer cells of 2 than sources"),
        ("princesses_short", "SSY\nSY\nSSY\n", "line 2"),
    ] {
        let (status, output, errors) = finish(start(program), input);
        assert_eq!((status, output.as_str()), (Some(2), ""));
        assert!(errors.contains(cause), "{errors}");
    }
}
