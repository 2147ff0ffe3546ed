//! `Crossings::estimate` against the exact probability.

use std::ops::ControlFlow;
use std::panic::catch_unwind;

use gridcomb::{Alternative, Board, Burden, CountError, Crossings, Space, strategy};
use proptest::prelude::*;

use crate::common::{cases, check_enough_cases, graphs};

fn downward(board: &Board) -> Crossings<'_, Board> {
    let row = |row| (0..board.cols()).map(move |col| (row, col));
    Crossings::on(board, row(0), row(board.rows() - 1))
}

/// Returns whether the estimate had any error to compare with.
fn check<S: Space>(space: &S, from: &[S::Cell], to: &[S::Cell], seed: u64) -> bool {
    let crossings = Crossings::on(space, from, to);
    let curve = crossings.estimate(2000, seed).unwrap();
    for chance in [0.0, 0.3, 0.5, 0.7, 1.0] {
        let exact = crossings.probability(|_| chance).unwrap();
        let allowed = 4.5 * curve.standard_error(chance) + 1e-12;
        assert!(
            (curve.probability(chance) - exact).abs() <= allowed,
            "at {chance}, expected {exact}"
        );
    }
    curve.standard_error(0.5) > 1e-9
}

#[test]
fn it_agrees_with_the_exact_probability() {
    fn with_sides<S: Space<Cell: 'static> + Clone + std::fmt::Debug>(
        spaces: impl Strategy<Value = S>,
    ) {
        let inputs = spaces.prop_flat_map(|space| {
            let side = || strategy::subsets(&space, 0..=4);
            (side(), side(), any::<u64>(), Just(space.clone()))
        });
        check_enough_cases(cases(100), 35, &inputs, |(from, to, seed, space)| {
            check(&space, &from, &to, seed)
        });
    }
    with_sides(strategy::boards(1..=4, 1..=5));
    with_sides(graphs(14));
}

#[test]
fn the_standard_error_is_the_spread_over_seeds() {
    let board = Board::from_fn(7, 7, |pos| (pos.row * 3 + pos.col) % 8 != 1).unwrap();
    let exact = downward(&board).probability(|_| 0.65).unwrap();
    let squares = (0..300).map(|seed| {
        let curve = downward(&board).estimate(100, seed).unwrap();
        ((curve.probability(0.65) - exact) / curve.standard_error(0.65)).powi(2)
    });
    let mean = squares.sum::<f64>() / 300.0;
    assert!((0.8..1.3).contains(&mean), "{mean}");
}

/// The threshold of the square lattice is 0.592746 (Newman and Ziff, 2001).
#[test]
fn a_large_square_is_crossed_at_the_published_threshold() {
    let curve = downward(&Board::new(200, 200)).estimate(300, 1).unwrap();
    assert!(curve.probability(0.5907) < 0.5 && 0.5 < curve.probability(0.5947));
}

#[test]
fn a_bad_chance_is_refused() {
    let board = Board::new(2, 2);
    let curve = downward(&board).estimate(2, 0).unwrap();
    for bad in [-0.1, 1.5, f64::NAN] {
        assert!(matches!(
            downward(&board).probability(|_| bad),
            Err(CountError::NotAChance { .. })
        ));
        assert!(catch_unwind(|| curve.probability(bad)).is_err());
        assert!(catch_unwind(|| curve.standard_error(bad)).is_err());
    }
}

#[test]
fn two_errors_cover_the_truth_at_every_chance_and_number_of_trials() {
    const SEEDS: u64 = 200;
    let walled = Board::from_fn(7, 7, |pos| (pos.row * 3 + pos.col) % 8 != 1).unwrap();
    let chances = [0.0, 0.02, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.98, 1.0];
    for board in
        [Board::new(10, 10), Board::new(2, 2), Board::new(20, 2), Board::new(2, 12), walled]
    {
        let crossings = downward(&board);
        let exact = chances.map(|chance| crossings.probability(|_| chance).unwrap());
        for trials in [2, 3, 5, 10, 30, 100, 1000] {
            let curves: Vec<_> =
                (0..SEEDS).map(|seed| crossings.estimate(trials, seed).unwrap()).collect();
            for (chance, exact) in chances.into_iter().zip(exact) {
                let covered = curves.iter().filter(|curve| {
                    (curve.probability(chance) - exact).abs()
                        <= 2.0 * curve.standard_error(chance) + 1e-12
                });
                let covered = covered.count() as u64;
                let shape = (board.rows(), board.cols());
                assert!(
                    10 * covered >= 9 * SEEDS,
                    "{covered} for {shape:?}, {trials} trials, at {chance}"
                );
            }
        }
    }
}

#[test]
fn it_keeps_the_limits() {
    let board = Board::new(60, 60);
    let refusal = downward(&board).probability(|_| 0.5).unwrap_err();
    assert!(
        refusal.alternative() == Some(Alternative::Estimate)
            && refusal.to_string().contains("`estimate`")
    );
    let uneven = downward(&board).probability(|pos| if pos.row == 0 { 1.0 } else { 0.5 });
    assert_eq!(uneven.unwrap_err().alternative(), None);

    assert!(matches!(downward(&board).estimate(1, 0), Err(CountError::TooFewTrials { .. })));
    let refusal = downward(&board).estimate(u64::MAX, 0).unwrap_err();
    assert!(matches!(refusal, CountError::WorkLimit { burden: Some(Burden::Trials), .. }));
    let Err(CountError::WorkLimit { needed, .. }) =
        downward(&board).work_limit(1000).estimate(9, 0)
    else {
        panic!("it takes more than that");
    };
    assert!(downward(&board).work_limit(needed.try_into().unwrap()).estimate(9, 0).is_ok());
    assert_eq!(
        downward(&board).on_progress(|_| ControlFlow::Break(())).estimate(1 << 20, 0),
        Err(CountError::Canceled)
    );
}

#[cfg(feature = "rayon")]
#[test]
fn threads_change_no_estimate() {
    let board = Board::new(12, 12);
    for trials in [2, 7, 500] {
        let on_threads =
            crate::common::on_threads(5, || downward(&board).parallel().estimate(trials, 3));
        assert_eq!(on_threads.unwrap(), downward(&board).estimate(trials, 3).unwrap());
    }
}
