//! Races against Graphillion, as a Python process.

use gridcomb::{Board, ConnectedSets, Partitions};

use super::{Race, process};

fn race(
    work: &str,
    against: &'static str,
    question: &'static str,
    side: usize,
    ours: fn(&Board) -> u128,
) -> Race {
    Race::new(work, against, move || {
        let mut script = process::python(include_str!("rivals/graphillion.py"));
        script.args([question, &side.to_string()]);
        [Box::new(move || ours(&Board::new(side, side))), process::printed(script)]
    })
}

pub fn races() -> Vec<Race> {
    if !process::python_has("graphillion") {
        return Vec::new();
    }
    vec![
        race("connected sets of 10x10", "Graphillion `induced_graphs`", "sets", 10, |board| {
            ConnectedSets::on(board).total().unwrap()
        }),
        race("1,000 samples of 10x10", "Graphillion `rand_iter`", "samples", 10, |board| {
            ConnectedSets::on(board).samples(0).unwrap().take(1000).count() as u128
        }),
        race("8x8 cut in two", "Graphillion `partitions`", "halves", 8, |board| {
            ConnectedSets::on(board).rest_connected().total().unwrap() / 2
        }),
        race(
            "7x7 into seven parts of 7",
            "Graphillion `balanced_partitions`",
            "equal",
            7,
            |board| Partitions::on(board).parts(7).part_sizes(7..=7).total().unwrap(),
        ),
    ]
}
