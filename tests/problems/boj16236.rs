//! The shark: it eats the nearest smaller fish again and again, and grows. How long can it go on?

use gridcomb::{Grid, Pos, StateSearch, strategy};
use proptest::prelude::*;

use crate::plain::fewest_steps;
use crate::{Answer, Input, check, common};

pub fn solve(input: &mut Input<'_>) -> Answer {
    let [side] = input.header()?;
    let mut sea: Grid<u32> = input.tokens((side, side))?;
    let mut shark = (sea.position(|&size| size == 9).ok_or("there is no shark")?, 0);

    let mut search = StateSearch::over(&sea);
    for size in (2..).flat_map(|size| (0..size).map(move |_| size)) {
        sea[shark.0] = 0;
        let run = search.run_timed([shark], |pos, next| {
            sea.neighbors(pos).filter(|&to| sea[to] <= size).for_each(|to| next.step(to, 1));
        });
        let mut prey = run.filter(|&(pos, _)| (1..size).contains(&sea[pos]));
        let Some(first) = prey.next() else { break };
        shark = prey.take_while(|&(_, tick)| tick == first.1).fold(first, Ord::min);
    }
    Ok(shark.1.to_string())
}

/// Measures the way to every fish by itself.
fn plain(mut sea: Grid<u32>) -> String {
    let mut shark = sea.positions(|&size| size == 9).next().unwrap();
    let (mut size, mut eaten, mut time) = (2, 0, 0);
    loop {
        sea[shark] = 0;
        let swim = |pos: Pos| sea.neighbors(pos).filter(|&to| sea[to] <= size).collect();
        let way_to = |fish| Some((fewest_steps(shark, swim, |pos| pos == fish)?, fish));
        let nearest = sea.positions(|fish| (1..size).contains(fish)).filter_map(way_to).min();
        let Some((steps, fish)) = nearest else { return time.to_string() };
        (shark, time, eaten) = (fish, time + steps, eaten + 1);
        if eaten == size {
            (size, eaten) = (size + 1, 0);
        }
    }
}

#[test]
fn it_eats_the_upper_of_two_fish_first() {
    check(solve, &[("3\n0 1 0\n1 9 0\n2 0 0", "4"), ("2\n9 3\n3 1", "0")]);
}

proptest! {
    #![proptest_config(common::cases(200))]

    #[test]
    fn it_equals_a_plain_solver(
        sea in strategy::grids(prop_oneof![0..=2_u32, 0..=6_u32], 6, 6).scatter(Just(9), 1),
    ) {
        check(solve, &[(&format!("6\n{sea:#}"), &plain(sea.clone()))]);
    }
}
