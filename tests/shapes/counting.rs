use std::ops::ControlFlow;

use gridcomb::{
    Board, ConnectedSets, CountError, Engine, Graph, Grid, IndexKind, Space, Wrap, strategy,
};
use itertools::Itertools;
use proptest::prelude::*;

use crate::common::{cases, graphs};
use crate::conditions::{Conditions, with_conditions};

fn check_engines<S: Space>((space, conditions): &(S, Conditions<S::Cell>)) {
    let query = conditions.query(space);
    let listed = query.clone().with_engine(Engine::Listing).totals_by_size().unwrap();
    let total = listed.iter().sum::<u128>();
    let swept = query.with_engine(Engine::Frontier).memory_limit(usize::MAX);
    for swept in
        [IndexKind::Hashed, IndexKind::Ranked].map(|rows| swept.clone().force_indexing(rows))
    {
        assert_eq!(swept.totals_by_size().as_ref(), Ok(&listed));
        assert_eq!(swept.total(), Ok(total));
        assert_eq!(swept.total_big(), Ok(total.into()));
        assert_eq!(
            swept.totals_by_size_big(),
            Ok(listed.iter().map(|&total| total.into()).collect())
        );
    }
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn the_frontier_equals_listing_on_small_boards(case in with_conditions(strategy::boards(0..=4, 0..=4), usize::MAX)) {
        check_engines(&case);
    }

    #[test]
    fn the_frontier_equals_listing_on_long_boards(
        case in with_conditions(prop_oneof![strategy::boards(1..=2, 30..=65), strategy::boards(5..=8, 3)], 4),
    ) {
        check_engines(&case);
    }

    #[test]
    fn the_frontier_equals_listing_on_graphs(case in with_conditions(graphs(15), usize::MAX)) {
        check_engines(&case);
    }
}

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn ranking_equals_hashing(
        (board, conditions) in with_conditions(strategy::boards(4..=9, 4..=9).prop_map(|board| board.with_wrap(Wrap::None).unwrap()), usize::MAX),
    ) {
        prop_assume!(!matches!(board.neighborhood(), gridcomb::Neighborhood::Offsets(_)));
        let few_quotas = Conditions { rest_connected: false, outside: None, quotas: conditions.quotas.iter().take(1).cloned().collect(), ..conditions };
        let query = few_quotas.query(&board).with_engine(Engine::Frontier);
        let [hashed, ranked] = [IndexKind::Hashed, IndexKind::Ranked].map(|rows| query.clone().force_indexing(rows).total().unwrap());
        prop_assert_eq!(hashed, ranked);
    }
}

/// Hashing gives the right answers too, so only this shows that planar boards are ranked.
#[test]
fn ranked_rows_fit_where_hashed_ones_do_not() {
    use gridcomb::Neighborhood::{Eight, Four, Hex};
    for neighborhood in [Four, Hex, Eight] {
        let board = Board::new(11, 11).with_neighborhood(neighborhood).unwrap();
        let query = ConnectedSets::on(&board).memory_limit(2 << 20);
        assert!(query.total().is_ok() && query.force_indexing(IndexKind::Hashed).total().is_err());
    }
}

#[cfg(feature = "rayon")]
#[test]
fn threads_do_not_change_a_swept_count() {
    let board = Board::new(9, 9);
    for query in [
        ConnectedSets::on(&board).size(40),
        ConnectedSets::on(&board).quota(board.cells().step_by(2), 27..),
    ] {
        let threaded = query.clone().parallel();
        assert_eq!(crate::common::on_threads(3, || threaded.total()), query.total());
        let canceled = threaded.on_progress(|progress| {
            if progress.fraction() > 0.3 {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        assert_eq!(crate::common::on_threads(3, || canceled.total()), Err(CountError::Canceled));
    }
}

#[test]
fn the_cheaper_engine_is_chosen() {
    let engine =
        |rows, cols, size| ConnectedSets::on(&Board::new(rows, cols)).size(size).engine().unwrap();
    assert_eq!(
        [engine(5, 5, 7), engine(50, 50, 7), engine(1000, 1000, 4), engine(16, 16, 8)],
        [Engine::Listing; 4]
    );
    assert_eq!(
        [engine(10, 10, 50), engine(3, 1000, 1500), engine(1000, 3, 1500), engine(8, 8, 20)],
        [Engine::Frontier; 4]
    );
}

#[test]
fn a_wrong_estimate_costs_time_but_not_the_answer() {
    let board = Board::new(8, 8);
    let misled = || ConnectedSets::on(&board).force_listing_estimate(1.0);
    assert_eq!(
        (misled().engine(), misled().total()),
        (Ok(Engine::Listing), Ok(51_016_818_604_894_742))
    );
    let bound_to_list = misled().with_engine(Engine::Listing).work_limit(1_000_000);
    assert!(matches!(bound_to_list.total(), Err(CountError::WorkLimit { limit: 1_000_000, .. })));
}

#[test]
fn narrow_spaces_are_found_whatever_their_numbering() {
    let swept = |graph: &Graph| ConnectedSets::on(graph).with_engine(Engine::Frontier).total();
    let strip = Board::new(4, 30);
    let scrambled = |pos| strip.index_of(pos).unwrap() * 49 % 120;
    let edges =
        strip.cells().flat_map(|a| strip.neighbors(a).map(move |b| (scrambled(a), scrambled(b))));
    assert_eq!(swept(&Graph::new(120, edges).unwrap()), ConnectedSets::on(&strip).total());

    // In a full binary tree, f(h) = (1 + f(h - 1))^2 sets are topped by a vertex of height h.
    let tree = Graph::new(127, (1..127).map(|child| (child, (child - 1) / 2))).unwrap();
    let topped = std::iter::successors(Some(1_u128), |below| (1 + below).checked_pow(2));
    assert_eq!(swept(&tree), Ok(topped.zip((0..7).rev()).map(|(sets, depth)| sets << depth).sum()));
    let tall_tree =
        Graph::new(1 << 14, (1..1 << 14).map(|child| (child, (child - 1) / 2))).unwrap();
    assert_eq!(swept(&tall_tree), Err(CountError::Overflow));
    let star = Graph::new(101, (0..100).map(|leaf| (leaf, 100))).unwrap();
    assert_eq!(swept(&star), Ok((1 << 100) + 100));
}

#[test]
fn many_quotas_cost_only_while_they_are_open() {
    let ladder = Board::new(60, 2);
    let rung = |row| [(row, 0), (row, 1)];
    let one_of_each =
        (0..60).fold(ConnectedSets::on(&ladder), |query, row| query.quota(rung(row), 1..=1));
    assert_eq!(one_of_each.with_engine(Engine::Frontier).total(), Ok(2));
}

#[test]
fn counts_are_exact_or_an_error() {
    let strip = Board::new(3, 60);
    let swept = || ConnectedSets::on(&strip).with_engine(Engine::Frontier);
    assert_eq!(swept().size(179).total(), Ok(180));
    assert_eq!(swept().total(), Err(CountError::Overflow));
    assert_eq!(swept().totals_by_size(), Err(CountError::Overflow));

    // Partial counts on the strip pass 2^128, but none of them can reach the lone cell after it.
    let apart = Board::from_grid(
        &Grid::from_fn(82, 3, |pos| pos.row < 80 || pos == (81, 0).into()).unwrap(),
        |&open| open,
    );
    assert_eq!(
        ConnectedSets::on(&apart).quota([(81, 0)], 1..).with_engine(Engine::Frontier).total(),
        Ok(1)
    );
}

#[test]
fn long_counts_follow_the_ladders_recurrence() {
    use gridcomb::BigUint;

    // The sets that end in a given rung with one given cell of it, and with both.
    let (mut one, mut both, mut total) = (BigUint::ZERO, BigUint::ZERO, BigUint::ZERO);
    for _ in 0..700 {
        (one, both) = (&one + &both + 1_u8, &one * 2_u8 + &both + 1_u8);
        total += &one * 2_u8 + &both;
    }
    assert_eq!(ConnectedSets::on(&Board::new(2, 700)).total_big(), Ok(total));
    let half = ConnectedSets::on(&Board::new(3, 1000)).size(1500).total_big().unwrap();
    assert!((1850..1950).contains(&half.bits()), "{} bits", half.bits());
}

#[test]
fn refusals_say_why_and_which_limit_to_raise() {
    let refusal = |query: ConnectedSets<'_, Board>| query.total().unwrap_err().to_string();
    let (huge, wide, small) = (Board::new(40, 40), Board::new(21, 21), Board::new(8, 8));
    for hopeless in [
        ConnectedSets::on(&huge),
        ConnectedSets::on(&huge).size(1590),
        ConnectedSets::on(&huge).size(40),
        ConnectedSets::on(&huge).with_engine(Engine::Frontier),
        ConnectedSets::on(&huge).rest_connected().with_engine(Engine::Frontier),
    ] {
        assert!(matches!(hopeless.total(), Err(CountError::TooWide { limit: 25, .. })));
    }
    assert!(
        refusal(ConnectedSets::on(&Board::new(40_000, 40_000)).size(2))
            .contains("raise the memory limit")
    );
    assert!(refusal(ConnectedSets::on(&wide)).contains("raise the memory limit of 1073741824"));
    assert!(
        refusal(ConnectedSets::on(&small).work_limit(100)).contains("raise the work limit of 100")
    );
    let listed = ConnectedSets::on(&small).rest_connected().with_engine(Engine::Listing);
    assert!(refusal(listed).contains("raise the work limit"));
    let message = refusal(ConnectedSets::on(&huge).size(20));
    assert!(
        message.ends_with("wider than 25 cells; raise the work limit of 1000000000000"),
        "{message}"
    );
    let shard = ConnectedSets::on(&small).shard(0, 2).unwrap();
    assert_eq!(shard.with_engine(Engine::Frontier).total(), Err(CountError::FrontierUnfit));
}

/// The limits pass through a refusal at once, a refusal on the way, forgetting tables, and room for
/// all.
#[test]
fn any_memory_limit_gives_the_answer_or_a_refusal() {
    let (square, cylinder) = (Board::new(8, 8), Board::new(9, 6).with_wrap(Wrap::Cols).unwrap());
    for query in [ConnectedSets::on(&square), ConnectedSets::on(&cylinder).size(30)] {
        let query = query.with_engine(Engine::Frontier);
        let limits = std::iter::successors(Some(1000), |bytes| Some(bytes * 5 / 4)).take(40);
        let results = limits.map(|bytes| query.clone().memory_limit(bytes).total());
        let results = results
            .map(|result| result.map_err(|error| matches!(error, CountError::MemoryLimit { .. })));
        assert_eq!(results.dedup().collect_vec(), [Err(true), Ok(query.total().unwrap())]);
    }
    let small = Board::new(5, 5);
    assert!((0..40).all(|kib| ConnectedSets::on(&small).size(14).memory_limit(kib << 10).total()
        == ConnectedSets::on(&small).size(14).total()));
}

#[test]
fn both_engines_report_progress_and_can_be_canceled() {
    let board = Board::new(10, 10);
    for (engine, size) in [(Engine::Listing, 14), (Engine::Frontier, 20)] {
        let query = || ConnectedSets::on(&board).size(size).with_engine(engine);
        let (sender, receiver) = std::sync::mpsc::channel();
        let record = move |progress: gridcomb::Progress| {
            assert_eq!(progress.engine(), engine);
            sender.send(progress.fraction()).unwrap();
            ControlFlow::Continue(())
        };
        assert_eq!(query().on_progress(record).total(), query().total());
        let fractions = receiver.iter().collect_vec();
        assert!(fractions.len() > 10 && fractions.is_sorted() && fractions[0] < 0.2);
        assert!(
            (0.6..=1.0).contains(fractions.last().unwrap()),
            "{engine:?} ended at {:?}",
            fractions.last()
        );
        assert_eq!(
            query().on_progress(|_| ControlFlow::Break(())).total(),
            Err(CountError::Canceled)
        );
    }
}

/// It has too many cells for a wide beam, and too many teeth for a scan.
#[test]
fn a_large_comb_is_narrow() {
    let comb = Board::from_fn(330, 330, |pos| pos.row % 3 < 2 || pos.col < 2).unwrap();
    assert_eq!(ConnectedSets::on(&comb).engine(), Ok(Engine::Frontier));
}

#[test]
fn a_large_wheel_is_narrow_whatever_its_numbering() {
    const RIM: usize = 100_000;
    let on_rim = |place: usize| place * 7919 % RIM;
    let edges = (0..RIM).flat_map(|place| [(on_rim(place), on_rim(place + 1)), (place, RIM)]);
    let wheel = Graph::new(RIM + 1, edges).unwrap();
    assert_eq!(ConnectedSets::on(&wheel).engine(), Ok(Engine::Frontier));
}
