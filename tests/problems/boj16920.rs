//! The expansion game: players take turns to spread from their castles, each as many steps as its
//! speed. How many cells does each get?

use gridcomb::{Grid, StateSearch};
use itertools::Itertools;
use proptest::prelude::*;

use crate::plain::walled_maps;
use crate::{Answer, Input, check, common};

/// A time is the number of the turn times this, plus the steps taken in that turn.
const TURN: u64 = 1 << 30;

pub fn solve(input: &mut Input<'_>) -> Answer {
    let [rows, cols, players] = input.header()?;
    let speeds: Vec<u64> = input.values()?;
    let map = input.chars((rows, cols), ".#123456789")?;

    let player = |tick: u64| usize::try_from(tick / TURN).unwrap() % players;
    let first_turn = |(pos, c): (_, &char)| Some((pos, u64::from(c.to_digit(10)? - 1) * TURN));
    let mut search = StateSearch::over(&map);
    let run = search.run_timed(map.indexed_iter().filter_map(first_turn), |pos, next| {
        let (now, next_turn) = (next.now(), (next.now() / TURN + players as u64) * TURN);
        let start = if now % TURN < speeds[player(now)] { now } else { next_turn };
        map.neighbors(pos).filter(|&to| map[to] == '.').for_each(|to| next.arrive(to, start + 1));
    });
    let mut cells = vec![0; players];
    run.for_each(|(_, tick)| cells[player(tick)] += 1);
    Ok(cells.iter().join(" "))
}

/// Plays every turn on the whole map.
fn plain(mut map: Grid<char>, speeds: [usize; 3]) -> String {
    let cells = map.as_slice().len();
    for (player, speed) in "123".chars().zip(speeds).cycle().take(3 * cells) {
        for _ in 0..speed.min(cells) {
            for pos in
                map.positions(|&c| c == player).flat_map(|pos| map.neighbors(pos)).collect_vec()
            {
                map[pos] = if map[pos] == '.' { player } else { map[pos] };
            }
        }
    }
    "123".chars().map(|player| map.positions(|&c| c == player).count()).join(" ")
}

#[test]
fn the_faster_player_takes_more() {
    check(solve, &[("1 8 2\n1 2\n1......2", "3 5"), ("1 5 2\n1000000000 1\n1...2", "4 1")]);
}

proptest! {
    #![proptest_config(common::cases(100))]

    #[test]
    fn it_equals_a_plain_solver(
        map in walled_maps(".....#", "1231"),
        speeds in proptest::array::uniform3(prop_oneof![9 => 1..=3_usize, 1 => Just(1_000_000_000)]),
    ) {
        let input = format!("{} {} 3\n{}\n{map}", map.rows(), map.cols(), speeds.iter().join(" "));
        check(solve, &[(&input, &plain(map, speeds))]);
    }
}
