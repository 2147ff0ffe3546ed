//! Holds every query's estimates to the meter, from both sides. An estimate that is too high refuses a count that
//! could be done, and one that is too low wastes the user's time before the refusal.

use gridcomb::{ConnectedSets, CountError, Engine, Graph, Space, strategy};
use itertools::Itertools;
use proptest::prelude::*;

use crate::common::{cases, check_enough_cases};
use crate::limits::{SHORT, assert_alike, board_of, complete, scattered};

/// Between an estimate and the meter, either way.
const FACTOR: f64 = 8.0;

/// Returns whether an engine finished, so that there was something to compare.
fn check_total<S: Space>(space: &S, size: usize) -> bool {
    let any_size = ConnectedSets::on(space).with_engine(Engine::Frontier);
    let small = ConnectedSets::on(space).size(size).with_engine(Engine::Listing);
    let finished = [any_size, small].map(|query| match query.work_limit(30_000_000).steps() {
        Ok((estimated, metered)) => {
            assert_alike([estimated + SHORT, metered + SHORT].into_iter(), FACTOR);
            true
        }
        Err(error) => {
            assert!(error != CountError::Overflow);
            false
        }
    });
    finished.contains(&true)
}

#[test]
fn estimates_hold_on_boards() {
    let inputs = (strategy::boards(4..=11, 4..=14), 5..=11_usize);
    check_enough_cases(cases(30), 100, &inputs, |(board, size)| check_total(&board, size));
}

#[test]
fn estimates_hold_on_mazes() {
    check_enough_cases(
        cases(30),
        100,
        &(15..=45_usize, 30..=50_u64, 8..=16_usize),
        |(side, closed, size)| check_total(&board_of(&scattered(side, closed)), size),
    );
}

#[test]
fn estimates_hold_on_trees() {
    let inputs = (proptest::collection::vec(any::<usize>(), 50..1500), 1..60_usize, 4..=9_usize);
    check_enough_cases(cases(30), 100, &inputs, |(parents, reach, size)| {
        let edges = (1..)
            .zip(&parents)
            .map(|(child, parent): (usize, _)| (child, parent % child.div_ceil(reach)));
        check_total(&Graph::new(parents.len() + 1, edges).unwrap(), size)
    });
}

#[test]
fn estimates_hold_on_dense_graphs() {
    let inputs = (prop_oneof![10..=17_usize, 40..=150_usize], 2..9_usize, 3..=5_usize);
    check_enough_cases(cases(30), 100, &inputs, |(vertices, gaps, size)| {
        let edges = complete(vertices)
            .edges()
            .filter(|(a, b)| (a * a + 3 * b + a * b / 5) % gaps != 0)
            .collect_vec();
        check_total(&Graph::new(vertices, edges).unwrap(), size)
    });
}
