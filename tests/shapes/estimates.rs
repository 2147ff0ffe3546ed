//! Holds both engines' estimates for connected sets to the meter, on boards and graphs. An estimate
//! that is too high refuses a count that could be done, and one that is too low wastes the user's
//! time before the refusal.

use std::ops::ControlFlow;

use gridcomb::{ConnectedSets, CountError, Engine, Graph, Space, strategy};
use itertools::Itertools;
use proptest::prelude::*;

use crate::common::{cases, check_enough_cases};
use crate::limits::{SHORT, assert_alike, board_of, complete, scattered};

/// An estimate and the meter may differ by this factor, either way.
const FACTOR: f64 = 8.0;

const LIMIT: u64 = 30_000_000;
/// Reports of progress come once in 2^17 steps, so this is the limit over the factor.
const REPORTS_OF_A_LONG_COUNT: u32 = 28;

/// A count that was refused must really need a good part of the limit. Otherwise its estimate was
/// far too high.
fn assert_is_long<S: Space>(query: ConnectedSets<'_, S>) {
    let mut reports = 0;
    let unlimited =
        query.work_limit(u64::MAX).memory_limit(usize::MAX).on_progress(move |progress| {
            reports += u32::from(progress.fraction() > 0.0);
            if reports < REPORTS_OF_A_LONG_COUNT {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
    assert_eq!(unlimited.steps(), Err(CountError::Canceled));
}

/// Returns whether an engine finished, so that there was something to compare.
fn check_total<S: Space>(space: &S, size: usize) -> bool {
    let any_size = ConnectedSets::on(space).with_engine(Engine::Frontier);
    let small = ConnectedSets::on(space).size(size).with_engine(Engine::Listing);
    let finished = [any_size, small].map(|query| {
        let (estimated, metered) = match query.clone().work_limit(LIMIT).steps() {
            Ok(steps) => steps,
            // No estimate of the work led to this refusal.
            Err(CountError::TooWide { .. }) => return false,
            Err(_) => {
                assert_is_long(query);
                return false;
            }
        };
        assert_alike([estimated + SHORT, metered + SHORT].into_iter(), FACTOR);
        true
    });
    finished.contains(&true)
}

#[test]
fn estimates_hold_on_boards() {
    let inputs = (strategy::boards(4..=11, 4..=14), 5..=11_usize);
    check_enough_cases(cases(30), 85, &inputs, |(board, size)| check_total(&board, size));
}

#[test]
fn estimates_hold_on_mazes() {
    check_enough_cases(
        cases(30),
        85,
        &(15..=45_usize, 30..=50_u64, 8..=16_usize),
        |(side, closed, size)| check_total(&board_of(&scattered(side, closed)), size),
    );
}

#[test]
fn estimates_hold_on_trees() {
    let inputs = (proptest::collection::vec(any::<usize>(), 50..1500), 1..60_usize, 4..=9_usize);
    check_enough_cases(cases(30), 85, &inputs, |(parents, reach, size)| {
        let edges = (1..)
            .zip(&parents)
            .map(|(child, parent): (usize, _)| (child, parent % child.div_ceil(reach)));
        check_total(&Graph::new(parents.len() + 1, edges).unwrap(), size)
    });
}

#[test]
fn estimates_hold_on_dense_graphs() {
    let inputs = (prop_oneof![10..=17_usize, 40..=150_usize], 2..9_usize, 3..=5_usize);
    check_enough_cases(cases(30), 85, &inputs, |(vertices, gaps, size)| {
        let edges = complete(vertices)
            .edges()
            .filter(|(a, b)| (a * a + 3 * b + a * b / 5) % gaps != 0)
            .collect_vec();
        check_total(&Graph::new(vertices, edges).unwrap(), size)
    });
}
