//! Other people's problems, solved through the public API alone. `boj` is Baekjoon, `abc` `AtCoder`,
//! `aoc` Advent of Code and `lc` `LeetCode`.
//!
//! If `GRIDCOMB_PROBLEMS` names a folder, each solver also gets the `.in` and `.out` files in its
//! subfolder there. `GRIDCOMB_FILES` likewise names a folder of published data.

mod abc176_d;
mod abc219_e;
mod abc296_ex;
mod aoc2016_day24;
mod aoc2018_day06;
mod aoc2021_day15;
mod aoc2022_day12;
mod aoc2024_day12;
mod boj14500;
mod boj14502;
mod boj15686;
mod boj17142;
mod boj17471;
mod boj4179;
mod boj7569;
mod boj7576;
#[path = "../common/mod.rs"]
mod common;
mod lc1568;
mod lc711;
mod moving_ai;
mod usaco_perimeter;

use std::path::Path;

use gridcomb::TextReader;

type Input<'a> = TextReader<&'a [u8]>;
type Answer = Result<String, Box<dyn std::error::Error>>;

fn or_minus_one(answer: Option<impl ToString>) -> String {
    answer.map_or("-1".into(), |answer| answer.to_string())
}

fn check(name: &str, solve: fn(&mut Input<'_>) -> Answer, own_cases: &[(&str, &str)]) {
    let answer = |input: &[u8]| solve(&mut TextReader::new(input)).unwrap();
    for (input, expected) in own_cases {
        assert_eq!(answer(input.as_bytes()), *expected, "for\n{input}");
    }
    let Some(folder) = std::env::var_os("GRIDCOMB_PROBLEMS") else { return };
    let files =
        Path::new(&folder).join(name).read_dir().unwrap().map(|entry| entry.unwrap().path());
    let inputs: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|extension| extension == "in")).collect();
    assert!(!inputs.is_empty(), "no samples for {name}");
    for input in inputs {
        let expected = std::fs::read_to_string(input.with_extension("out")).unwrap();
        assert_eq!(
            answer(&std::fs::read(&input).unwrap()),
            expected.trim(),
            "for {}",
            input.display()
        );
    }
}
