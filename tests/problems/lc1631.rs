//! The path with least effort: from corner to corner, with the least greatest difference in height.

use gridcomb::{Grid, Pos, StateSearch, strategy};
use proptest::prelude::*;

use crate::plain::fewest_steps;
use crate::{Answer, Input, check, common, or_minus_one};

pub fn solve(input: &mut Input<'_>) -> Answer {
    let height: Grid<u64> = input.tokens(None)?;

    let goal = Pos::new(height.rows() - 1, height.cols() - 1);
    let mut search = StateSearch::over(&height);
    let mut run = search.run([Pos::new(0, 0)], |pos, next| {
        height.neighbors(pos).for_each(|to| next.arrive(to, height[pos].abs_diff(height[to])));
    });
    Ok(or_minus_one(run.find(|&(pos, _)| pos == goal).map(|(_, effort)| effort)))
}

/// Tries each effort in turn.
fn plain(height: &Grid<u64>) -> String {
    let goal = Pos::new(height.rows() - 1, height.cols() - 1);
    let is_enough = |&effort: &u64| {
        let climb = |pos| {
            height.neighbors(pos).filter(|&to| height[pos].abs_diff(height[to]) <= effort).collect()
        };
        fewest_steps(Pos::new(0, 0), climb, |pos| pos == goal).is_some()
    };
    or_minus_one((0..1000).find(is_enough))
}

#[test]
fn a_long_way_may_be_easier() {
    check(solve, &[("1 9 4\n2 9 4\n3 4 6", "2"), ("7", "0")]);
}

proptest! {
    #![proptest_config(common::cases(60))]

    #[test]
    fn it_equals_a_plain_solver(height in strategy::grids(0..700_u64, 1..=6, 2..=6)) {
        check(solve, &[(&format!("{height:#}"), &plain(&height))]);
    }
}
