//! Other people's problems, solved through the public API alone. `boj` is Baekjoon, `abc`
//! `AtCoder`, `aoc` Advent of Code and `lc` `LeetCode`.
//!
//! The tests that need outside files are ignored unless asked for. `GRIDCOMB_PROBLEMS` then names a
//! folder with a subfolder of `.in` and `.out` files for each solver, and `GRIDCOMB_FILES` a folder
//! of published data.

mod abc176_d;
mod abc184_e;
#[cfg(feature = "shapes")]
mod abc219_e;
#[cfg(feature = "shapes")]
mod abc296_ex;
mod aoc2016_day24;
mod aoc2018_day06;
mod aoc2019_day18;
mod aoc2021_day15;
mod aoc2022_day12;
mod aoc2022_day24;
mod aoc2024_day12;
mod aoc2024_day16;
mod boj13460;
#[cfg(feature = "shapes")]
mod boj14500;
#[cfg(feature = "sweep")]
mod boj14502;
#[cfg(feature = "sweep")]
mod boj15686;
mod boj16236;
mod boj16920;
#[cfg(feature = "sweep")]
mod boj17142;
#[cfg(feature = "shapes")]
mod boj17471;
mod boj2206;
mod boj3197;
mod boj4179;
mod boj7569;
mod boj7576;
#[path = "../common/mod.rs"]
mod common;
#[cfg(feature = "shapes")]
mod iowa;
mod lc1568;
mod lc1631;
mod lc305;
mod lc711;
mod lc827;
mod lc864;
mod moving_ai;
#[cfg(feature = "siting")]
mod or_library;
mod plain;
mod usaco_perimeter;

use std::path::Path;

use gridcomb::TextReader;

type Input<'a> = TextReader<&'a [u8]>;
type Answer = Result<String, Box<dyn std::error::Error>>;

fn or_minus_one(answer: Option<impl ToString>) -> String {
    answer.map_or("-1".into(), |answer| answer.to_string())
}

type Solver = fn(&mut Input<'_>) -> Answer;

fn check(solve: Solver, cases: &[(&str, &str)]) {
    for (input, expected) in cases {
        assert_eq!(
            solve(&mut TextReader::new(input.as_bytes())).unwrap(),
            *expected,
            "for\n{input}"
        );
    }
}

fn check_samples(name: &str, solve: Solver) {
    let folder = std::env::var_os("GRIDCOMB_PROBLEMS").expect("GRIDCOMB_PROBLEMS names no folder");
    let files =
        Path::new(&folder).join(name).read_dir().unwrap().map(|entry| entry.unwrap().path());
    let inputs: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|extension| extension == "in")).collect();
    assert!(!inputs.is_empty(), "no samples for {name}");
    for input in inputs {
        let expected = std::fs::read_to_string(input.with_extension("out")).unwrap();
        let answer = solve(&mut TextReader::new(&std::fs::read(&input).unwrap())).unwrap();
        assert_eq!(answer, expected.trim(), "for {}", input.display());
    }
}

macro_rules! sample_tests {
    ($($(#[$needs:meta])? $problem:ident)*) => {
        mod samples {$(
            $(#[$needs])?
            #[test]
            #[ignore = "needs GRIDCOMB_PROBLEMS"]
            fn $problem() {
                super::check_samples(stringify!($problem), super::$problem::solve);
            }
        )*}
    };
}

sample_tests! {
    abc176_d aoc2016_day24 aoc2018_day06 aoc2021_day15 aoc2022_day12 aoc2024_day12 boj2206 boj3197
    boj4179 boj7569 boj7576 lc1568 lc305 lc711 usaco_perimeter
    #[cfg(feature = "shapes")] abc219_e
    #[cfg(feature = "shapes")] abc296_ex
    #[cfg(feature = "shapes")] boj14500
    #[cfg(feature = "sweep")] boj14502
    #[cfg(feature = "sweep")] boj15686
    #[cfg(feature = "sweep")] boj17142
    #[cfg(feature = "shapes")] boj17471
}
