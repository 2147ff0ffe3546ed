//! What the test programs share.
#![allow(dead_code, reason = "each program uses a part")]

pub mod replay;
pub mod uniformity;

use std::fmt::Debug;

use gridcomb::{Board, Graph, strategy};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

/// Seeded, so that a failure repeats. `PROPTEST_RNG_SEED` and `PROPTEST_CASES` try others.
pub fn cases(cases: u32) -> ProptestConfig {
    let from_environment = ProptestConfig::default();
    ProptestConfig {
        cases: if std::env::var_os("PROPTEST_CASES").is_some() {
            from_environment.cases
        } else {
            cases
        },
        rng_seed: if from_environment.rng_seed == RngSeed::Random {
            RngSeed::Fixed(18809)
        } else {
            from_environment.rng_seed
        },
        failure_persistence: None,
        ..from_environment
    }
}

/// Boards of every topology: with sides from 0, and with cell counts on both sides of 64 and of 128.
pub fn any_board() -> impl Strategy<Value = Board> {
    let around_a_word =
        proptest::sample::select(&[(7, 9), (8, 8), (5, 13), (1, 127), (2, 64), (43, 3)][..]);
    prop_oneof![
        2 => strategy::boards(0..=2, 0..=4),
        5 => strategy::boards(1..=7, 1..=7),
        2 => around_a_word.prop_flat_map(|(rows, cols)| strategy::boards(rows, cols)),
    ]
}

pub fn graphs(most_vertices: usize) -> impl Strategy<Value = Graph> {
    (1..=most_vertices).prop_flat_map(|n| {
        proptest::collection::vec((0..n, 0..n), 0..=3 * n)
            .prop_map(move |edges| Graph::new(n, edges).unwrap())
    })
}

/// Holds every overridable method to plain `next`, from several places in the iteration.
pub fn assert_overrides_agree<I: Iterator<Item: PartialEq + Debug>>(fresh: impl Fn() -> I) {
    let mut plain = fresh();
    let items: Vec<_> = std::iter::from_fn(|| plain.next()).collect();
    assert_eq!(plain.next(), None, "the iterator is fused");
    for used in [0, 1, items.len() / 2, items.len().saturating_sub(1), items.len()] {
        let Some(rest) = items.get(used..) else { continue };
        let resumed = || {
            let mut iterator = fresh();
            (0..used).for_each(|_| drop(iterator.next()));
            iterator
        };
        let (low, high) = resumed().size_hint();
        assert!(low <= rest.len() && high.is_none_or(|high| rest.len() <= high));
        assert_eq!(resumed().count(), rest.len());
        assert_eq!(resumed().last().as_ref(), rest.last());
        let mut folded = Vec::new();
        resumed().for_each(|item| folded.push(item));
        assert_eq!(folded, rest);
        for skipped in [0, 1, 31, 32, 33, rest.len().saturating_sub(1), rest.len(), usize::MAX] {
            let mut iterator = resumed();
            assert_eq!(iterator.nth(skipped).as_ref(), rest.get(skipped));
            assert_eq!(iterator.next().as_ref(), rest.get(skipped.saturating_add(1)));
            assert_eq!(iterator.count(), rest.len().saturating_sub(skipped.saturating_add(2)));
        }
    }
}

#[cfg(feature = "rayon")]
pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// A file of published data, from the folder that `GRIDCOMB_FILES` names.
pub fn shared_file(name: &str) -> String {
    let folder = std::env::var_os("GRIDCOMB_FILES").expect("GRIDCOMB_FILES names no folder");
    std::fs::read_to_string(std::path::Path::new(&folder).join(name)).unwrap()
}

/// A property test for a `check` that cannot compare every case, such as one that is refused. It returns whether it
/// did, and the test fails unless it did so for at least `percent` of the cases.
#[track_caller]
pub fn check_enough_cases<S: Strategy>(
    config: ProptestConfig,
    percent: u32,
    strategy: &S,
    check: impl Fn(S::Value) -> bool,
) {
    let cases = config.cases;
    let compared = std::cell::Cell::new(0);
    let result = TestRunner::new(config).run(strategy, |value| {
        compared.set(compared.get() + u32::from(check(value)));
        Ok(())
    });
    result.unwrap_or_else(|error| panic!("{error}"));
    assert!(
        100 * compared.get() >= percent * cases,
        "only {} of {cases} cases were compared",
        compared.get()
    );
}
