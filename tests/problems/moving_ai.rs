//! Nathan Sturtevant's Moving AI benchmarks: shortest ways with diagonal steps, which may cut no
//! corner.

use gridcomb::{Grid, Pos, StateSearch};
use itertools::Itertools;

use crate::common::shared_file;

/// Lengths are in millionths.
const STRAIGHT: u32 = 1_000_000;
const DIAGONAL: u32 = 1_414_214;

fn lengths(map: &Grid<char>, trips: &[(Pos, Pos)]) -> Vec<f64> {
    let mut search = StateSearch::over(map);
    let millionths = trips.iter().map(|&(start, goal)| {
        let estimate = |pos: Pos| {
            let moves = pos.chebyshev(goal) as u64;
            let diagonals = pos.manhattan(goal) as u64 - moves;
            moves * u64::from(STRAIGHT) + diagonals * u64::from(DIAGONAL - STRAIGHT)
        };
        let mut run = search.run_toward([start], estimate, |pos, next| {
            for (to, is_diagonal) in map.octile_moves(pos, |&c| c == '.') {
                next.step(to, if is_diagonal { DIAGONAL } else { STRAIGHT });
            }
        });
        run.find(|&(pos, _)| pos == goal).unwrap().1
    });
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
