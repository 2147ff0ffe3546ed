//! `Siting` against trying every choice.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use gridcomb::{
    Board, Burden, ConnectedSets, CountError, Engine, Fate, Graph, Pos, Seed, Sites, Siting, Space,
    Spread, Summary, strategy,
};
use itertools::Itertools;
use proptest::prelude::*;

use crate::common::{any_board, cases, check_enough_cases, graphs};
use crate::rules::{Rules, rules};

type Answer<C> = Result<Option<Sites<C>>, CountError>;

fn all_goals<S: Space>(siting: &Siting<'_, S>) -> [Answer<S::Cell>; 3] {
    [siting.least_total_time(), siting.least_last_tick(), siting.most_weight()]
}

/// A space, its rules, the candidates and k.
type Case<S> = (S, Rules<<S as Space>::Cell>, Vec<<S as Space>::Cell>, usize);

fn with_candidates<S: Space<Cell: 'static> + Clone + std::fmt::Debug>(
    spaces: impl Strategy<Value = S>,
) -> impl Strategy<Value = Case<S>> {
    spaces.prop_flat_map(|space| {
        (Just(space.clone()), rules(&space, 3), strategy::subsets(&space, 4..=11), 0..=4_usize)
    })
}

/// The value of one choice for each goal, from one run.
fn plain_values<'a, S: Space>(
    space: &'a S,
    rules: &'a Rules<S::Cell>,
) -> impl FnMut(&[S::Cell]) -> [Option<u128>; 3] {
    let one_color = |seed: &Seed<S::Cell>| {
        seed.start().map_or(*seed, |start| Seed::source_at(*seed.cell(), 0, start))
    };
    let mut spread =
        Rules { common: rules.common.iter().map(one_color).collect(), ..rules.clone() }
            .spread(space);
    let weight = |cell| u128::from(rules.weight(space, cell));
    let is_counted =
        |cell: &S::Cell| rules.within.as_ref().is_none_or(|within| within.contains(cell));
    let demand = space.cells().filter(is_counted).filter(|&cell| weight(cell) > 0).collect_vec();
    move |sites| {
        let outcome = spread.run(sites);
        let open = demand.iter().filter(|&&cell| outcome.fate(cell) != Fate::Wall);
        let times =
            open.map(|&cell| Some((weight(cell), u128::from(outcome.time(cell)?)))).collect_vec();
        let all: Option<Vec<_>> = times.iter().copied().collect();
        [
            all.as_ref().map(|all| all.iter().map(|(weight, time)| weight * time).sum()),
            all.map(|all| all.iter().map(|&(_, time)| time).max().unwrap_or(0)),
            Some(times.iter().flatten().map(|(weight, _)| weight).sum()),
        ]
    }
}

/// Returns whether some answer was cut short, and so had a gap to check.
fn check<S: Space>((space, rules, candidates, k): &Case<S>) -> bool {
    let mut values_of = plain_values(space, rules);
    let all =
        candidates.iter().copied().combinations(*k).map(|sites| values_of(&sites)).collect_vec();
    let of_goal = |goal: usize| all.iter().filter_map(move |values| values[goal]);
    let optima = [of_goal(0).min(), of_goal(1).min(), of_goal(2).max()];

    let siting = Siting::on(&rules.spread(space), candidates.iter().rev().chain(candidates), *k);
    let mut had_gap = false;
    for limit in (0..14).map(|level| (100 << level) + 7 * level).chain([u64::MAX]) {
        let answers = all_goals(&siting.clone().work_limit(limit));
        for (goal, answer) in answers.iter().enumerate() {
            let sites = match answer {
                Ok(Some(sites)) => sites,
                Ok(None) => {
                    assert_eq!(optima[goal], None, "goal {goal}");
                    continue;
                }
                Err(error) => {
                    assert!(
                        limit < u64::MAX && matches!(error, CountError::WorkLimit { .. }),
                        "{error}"
                    );
                    continue;
                }
            };
            assert!(
                sites.cells().len() == *k
                    && sites.cells().iter().all(|site| candidates.contains(site))
            );
            assert!(
                sites.cells().iter().map(|&site| space.index_of(site)).is_sorted_by(|a, b| a < b)
            );
            assert_eq!(values_of(sites.cells())[goal], Some(sites.value()), "goal {goal}");
            let (low, high) = if goal == 2 {
                (sites.value(), sites.bound())
            } else {
                (sites.bound(), sites.value())
            };
            assert!(
                (low..=high).contains(&optima[goal].unwrap()),
                "goal {goal}: {sites:?}, not {optima:?}"
            );
            assert!(sites.is_proven() || limit < u64::MAX);
            had_gap |= !sites.is_proven();
        }
        if answers.iter().all(|answer| {
            answer.as_ref().is_ok_and(|found| found.as_ref().is_none_or(Sites::is_proven))
        }) {
            break;
        }
    }
    had_gap
}

#[test]
fn all_goals_equal_brute_force_on_boards() {
    check_enough_cases(cases(400), 25, &with_candidates(any_board()), |case| check(&case));
}

#[test]
fn all_goals_equal_brute_force_on_graphs() {
    check_enough_cases(cases(400), 20, &with_candidates(graphs(30)), |case| check(&case));
}

/// Costs without any geometry leave a wide gap at the root, so that the search must branch.
#[test]
fn all_goals_equal_brute_force_where_the_bound_is_weak() {
    const SITES: usize = 13;
    let scale = prop_oneof![Just(1), Just(40_000_001_u32)];
    let inputs = (
        proptest::collection::vec(proptest::option::weighted(0.8, 0..100_u32), 1009),
        scale,
        2..=5_usize,
        30..130_u64,
    );
    check_enough_cases(cases(60), 90, &inputs, |(costs, scale, k, until)| {
        let graph =
            Graph::new(SITES + 45, (0..SITES).cartesian_product(SITES..SITES + 45)).unwrap();
        // No step leads back into a site.
        let mut table = vec![None; 131 * graph.cell_count()];
        for ((from, to), cost) in graph.edges().zip(costs) {
            table[131 * from + to] = cost.map(|cost| cost * scale);
        }
        let rules = Rules {
            tie: gridcomb::TieRule::Stop,
            until: Some(until * u64::from(scale)),
            common: Vec::new(),
            within: Some((SITES..graph.cell_count()).collect()),
            costs: Some(table),
            weights: Some(vec![scale, 2, 3 * scale]),
            by_entry: false,
            steps: None,
        };
        check(&(graph, rules, (0..SITES).collect(), k))
    });
}

/// Branch and bound reaches the right answer even from poor prices and poor choices, so only its
/// work shows them. The limits are about one and a half times what it needs.
#[test]
fn a_map_is_proven_within_a_set_amount_of_work() {
    let board =
        Board::from_fn(30, 30, |pos| pos.row % 4 != 1 || (pos.col + pos.row) % 5 < 2).unwrap();
    let spread =
        Spread::on(&board).with_weights(|pos| u32::try_from(pos.row * pos.col % 7).unwrap());
    let within = |limit, until| {
        Siting::on(&spread.clone().until(until), board.cells().step_by(7), 9).work_limit(limit)
    };
    for answer in [
        within(64_000_000, u64::MAX).least_total_time(),
        within(45_000_000, u64::MAX).least_last_tick(),
        within(41_000_000, 6).most_weight(),
    ] {
        assert!(answer.unwrap().unwrap().is_proven());
    }
}

#[test]
fn the_runs_count_as_work_though_they_find_few_links() {
    let board = Board::new(40, 40);
    let one_town = Spread::on(&board).summarize_within([(0, 0)]);
    let siting = |limit| Siting::on(&one_town, board.cells().step_by(16), 1).work_limit(limit);
    let error = siting(100 * 1600).least_total_time().unwrap_err();
    assert!(matches!(error, CountError::WorkLimit { burden: Some(Burden::Distances), .. }));
    assert_eq!(siting(100 * 1600 * 25).least_total_time().unwrap().unwrap().bound(), 0);
}

#[test]
fn sums_go_past_64_bits() {
    let row = Board::new(1, 9);
    let slow = Spread::on(&row).with_costs(|_, _| Some(u32::MAX)).with_weights(|_| u32::MAX);
    let values = all_goals(&Siting::on(&slow, row.cells(), 2))
        .map(|answer| answer.unwrap().unwrap().bound());
    let most = u128::from(u32::MAX);
    assert_eq!(values, [10 * most * most, 2 * most, 9 * most]);
}

#[test]
fn a_table_that_cannot_fit_is_refused_before_it_is_built() {
    let board = Board::new(300, 300);
    let spread = Spread::on(&board);
    let unreported = Siting::on(&spread, board.cells(), 5).on_progress(|_| ControlFlow::Break(()));
    let error = unreported.least_total_time().unwrap_err();
    assert!(matches!(error, CountError::MemoryLimit { burden: Some(Burden::Distances), .. }));
    assert!(
        error.to_string().contains("the table of distances takes about 1.9e11 bytes"),
        "{error}"
    );
    let error = unreported.memory_limit(usize::MAX).least_total_time().unwrap_err();
    assert!(matches!(error, CountError::WorkLimit { burden: Some(Burden::Distances), .. }));

    // This is too close to the limit for the estimate, so the count of the links refuses it.
    let island = Board::from_fn(20, 20, |pos| pos.row + pos.col != 1).unwrap();
    let siting = Siting::on(&Spread::on(&island), island.cells(), 2);
    let Err(CountError::MemoryLimit { needed, .. }) =
        siting.clone().memory_limit(3 << 20).most_weight()
    else {
        panic!("it does not fit");
    };
    let within = |bytes| siting.clone().memory_limit(usize::try_from(bytes).unwrap()).most_weight();
    assert!(within(needed - 1).is_err());
    assert_eq!(within(needed).unwrap().unwrap().value(), 398);
}

/// The table is less than twice the limit, and building it would call the callback.
#[test]
fn a_table_just_past_a_limit_is_refused_before_it_is_built() {
    let board = Board::new(300, 300);
    let spread = Spread::on(&board).with_costs(|_, to| u32::try_from(1 + to.col % 9).ok());
    let siting =
        Siting::on(&spread, board.cells().step_by(100), 10).on_progress(|_| ControlFlow::Break(()));
    let error = siting.least_total_time().unwrap_err();
    assert!(matches!(error, CountError::MemoryLimit { needed, .. } if needed / 100_000_000 == 19));
    let error =
        siting.memory_limit(usize::MAX).work_limit(3_500_000_000).most_weight().unwrap_err();
    assert!(matches!(error, CountError::WorkLimit { needed, .. } if needed / 100_000_000 == 35));
}

/// One candidate in eight reaches the large room, so the first runs may well mislead.
#[test]
fn the_limit_that_a_refusal_names_is_enough_for_uneven_candidates() {
    let board = Board::from_fn(20, 40, |pos| {
        pos.col < 19 || (pos.col > 19 && (pos.row + pos.col) % 2 == 0)
    })
    .unwrap();
    for skipped in 0..8 {
        let candidates = board.cells().filter(|pos| pos.col > 19 || pos.col == skipped);
        let siting = Siting::on(&Spread::on(&board), candidates, 3);
        let Err(CountError::MemoryLimit { needed, .. }) =
            siting.clone().memory_limit(200_000).most_weight()
        else {
            panic!("it does not fit");
        };
        let within =
            |bytes| siting.clone().memory_limit(usize::try_from(bytes).unwrap()).most_weight();
        assert!(within(needed - 1).is_err());
        assert_eq!(within(needed).unwrap().unwrap().value(), 382);
    }
}

#[test]
fn the_spread_gives_the_first_memory_limit() {
    let board = Board::new(20, 20);
    let siting = Siting::on(&Spread::on(&board).memory_limit(1 << 20), board.cells(), 1);
    assert!(matches!(siting.most_weight(), Err(CountError::MemoryLimit { limit: 0x10_0000, .. })));
    assert_eq!(siting.memory_limit(1 << 23).most_weight().unwrap().unwrap().value(), 400);
}

/// The goal's answer under the least work limit that its table allows.
fn hastiest<'s, S: Space>(
    siting: &Siting<'s, S>,
    goal: fn(&Siting<'s, S>) -> Answer<S::Cell>,
) -> u128 {
    let Err(CountError::WorkLimit { needed, .. }) = goal(&siting.clone().work_limit(0)) else {
        panic!("the table takes work");
    };
    goal(&siting.clone().work_limit(needed.try_into().unwrap())).unwrap().unwrap().value()
}

#[test]
fn a_goal_that_is_cut_short_is_as_good_as_the_greedy_choice() {
    let board = Board::new(12, 13);
    let spread = Spread::on(&board);
    let greedy = |spread: &Spread<'_, Board>, k, cost: fn(&Summary) -> u128| {
        let mut spread = spread.clone();
        let mut cost_of = |sites: &[Pos]| cost(&spread.run(sites).summary());
        let mut sites = Vec::new();
        for _ in 0..k {
            let best = board.cells().min_by_key(|&site| cost_of(&[&sites[..], &[site]].concat()));
            sites.extend(best);
        }
        cost_of(&sites)
    };
    for k in [1, 4, 12] {
        let missed =
            |radius| greedy(&spread.clone().until(radius), k, |run| run.unreached() as u128);
        let total = hastiest(&Siting::on(&spread, board.cells(), k), Siting::least_total_time);
        assert_eq!(total, greedy(&spread, k, Summary::weighted_time));
        let near = Siting::on(&spread.clone().until(2), board.cells(), k);
        assert_eq!(hastiest(&near, Siting::most_weight), 156 - missed(2));
        let last = hastiest(&Siting::on(&spread, board.cells(), k), Siting::least_last_tick);
        assert_eq!(Some(last), (0..25).find(|&radius| missed(radius) == 0).map(u128::from));
    }
}

#[test]
fn many_sites_on_a_large_map_reach_as_much_as_a_lattice() {
    let board = Board::new(300, 300);
    let siting = Siting::on(&Spread::on(&board).until(3), board.cells(), 2000);
    let sites = siting.work_limit(100_000_000).most_weight().unwrap().unwrap();
    assert_eq!((sites.value(), sites.bound()), (50_000, 50_000));
}

#[test]
fn a_candidate_beyond_the_edge_is_named_and_a_closed_one_is_passed_over() {
    let board = Board::from_fn(2, 5, |pos| pos != Pos::new(1, 1)).unwrap();
    let answers = |candidate| all_goals(&Siting::on(&Spread::on(&board), [(0, 4), candidate], 1));
    for answer in answers((4, 0)) {
        let message = answer.unwrap_err().to_string();
        assert_eq!(message, "the candidate (4, 0) is beyond the edge of the space");
    }
    for answer in answers((1, 1)) {
        assert_eq!(answer.unwrap().unwrap().cells(), [Pos::new(0, 4)]);
    }
}

#[test]
fn a_callback_that_breaks_gets_the_best_so_far() {
    let board = Board::new(14, 14);
    let after = |reports: usize| {
        let seen = Arc::new(AtomicUsize::new(0));
        let counter = Arc::clone(&seen);
        let mut last = 0.0;
        let siting =
            Siting::on(&Spread::on(&board), board.cells(), 7).on_progress(move |progress| {
                assert!(
                    progress.engine() == Engine::Other
                        && progress.fraction() > std::mem::replace(&mut last, progress.fraction())
                );
                if counter.fetch_add(1, Relaxed) < reports {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            });
        let answer = siting.least_total_time();
        assert_eq!(seen.load(Relaxed), reports + 1);
        answer
    };
    assert_eq!(after(0), Err(CountError::Canceled));
    let sites = after(40).unwrap().unwrap();
    assert!(0 < sites.bound() && sites.bound() < sites.value());
}

#[test]
fn without_a_choice_that_reaches_everyone_the_limit_is_an_error() {
    let board = Board::new(12, 12);
    let short_of_one =
        Siting::on(&Spread::on(&board).until(1), board.cells(), 34).work_limit(300_000);
    for answer in [short_of_one.least_total_time(), short_of_one.least_last_tick()] {
        assert!(
            answer
                .unwrap_err()
                .to_string()
                .starts_with("found no choice that reaches all the demand")
        );
    }
}

#[test]
fn a_seed_outside_the_space_is_named() {
    let row = Board::new(1, 3);
    let error = Siting::on(&Spread::on(&row).with_seeds([(0, 7)]), row.cells(), 1)
        .most_weight()
        .unwrap_err();
    assert_eq!(error.to_string(), "the seed at (0, 7) is not on an open cell of the space");
}

#[test]
fn a_count_cannot_be_made_to_search() {
    assert_eq!(ConnectedSets::on(&Board::new(3, 3)).with_engine(Engine::Other).total(), Ok(218));
}

#[cfg(feature = "rayon")]
#[test]
fn threads_change_no_answer() {
    let board = Board::from_fn(15, 15, |pos| pos.row % 4 != 1 || pos.col % 5 == 0).unwrap();
    let spread =
        Spread::on(&board).with_weights(|pos| u32::try_from(pos.row * pos.col % 7).unwrap());
    for limit in [1_000_000, 3_000_000, 30_000_000] {
        let siting = Siting::on(&spread, board.cells(), 6).work_limit(limit);
        let alone = all_goals(&siting);
        assert!(limit == 1_000_000 || alone.iter().all(Result::is_ok));
        assert_eq!(crate::common::on_threads(3, || all_goals(&siting.parallel())), alone);
    }
}
