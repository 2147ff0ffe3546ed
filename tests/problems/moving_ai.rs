//! Nathan Sturtevant's Moving AI benchmarks: shortest ways with diagonal steps, which may cut no corner.

use gridcomb::{Board, Grid, Neighborhood, Pos, Spread};
use itertools::Itertools;

use crate::common::shared_file;

/// Lengths are in millionths.
const STRAIGHT: u32 = 1_000_000;
const DIAGONAL: u32 = 1_414_214;

fn lengths(map: &Grid<char>, trips: &[(Pos, Pos)]) -> Vec<f64> {
    let board =
        Board::from_grid(map, |&c| c == '.').with_neighborhood(Neighborhood::Eight).unwrap();
    let mut spread = Spread::on(&board).with_costs(|from, to| {
        let is_clear = board.contains((from.row, to.col)) && board.contains((to.row, from.col));
        is_clear.then_some(if from.row == to.row || from.col == to.col {
            STRAIGHT
        } else {
            DIAGONAL
        })
    });
    let millionths = trips.iter().map(|&(start, goal)| spread.run([start]).time(goal).unwrap());
    millionths
        .map(|length| f64::from(u32::try_from(length).unwrap()) / f64::from(STRAIGHT))
        .collect()
}

#[test]
fn a_corner_is_not_cut() {
    let trips = [(Pos::new(0, 0), Pos::new(1, 1)), (Pos::new(1, 1), Pos::new(2, 2))];
    assert_eq!(
        format!("{:.3?}", lengths(&".T.\n...\n...".parse().unwrap(), &trips)),
        "[2.000, 1.414]"
    );
}

#[test]
#[ignore = "needs GRIDCOMB_FILES"]
fn the_arena_has_its_published_lengths() {
    let map = shared_file("arena.map");
    let scenario = shared_file("arena.map.scen");
    let trip = |line: &str| {
        let (x, y, goal_x, goal_y, length) = line.split('\t').skip(4).collect_tuple().unwrap();
        let at = |x: &str, y: &str| Pos::new(y.parse().unwrap(), x.parse().unwrap());
        ((at(x, y), at(goal_x, goal_y)), length.parse::<f64>().unwrap())
    };
    let (trips, published): (Vec<_>, Vec<_>) = scenario.lines().skip(1).map(trip).unzip();
    assert_eq!(trips.len(), 160);
    let map = map.lines().skip(4).join("\n").parse().unwrap();
    for (found, published) in lengths(&map, &trips).into_iter().zip(published) {
        assert!((found - published).abs() < 0.0005, "{found} for {published}");
    }
}
