//! A sweep equals its runs, by every method and back end.

use gridcomb::{
    Backend, Board, Grid, Method, Placements, Pos, Seed, Space, Spread, Summary, TieRule, strategy,
};
use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::common::{any_board, assert_overrides_agree, cases, graphs};
use crate::rules::{Rules, rules};

/// A space, its rules, a pool of seed lists and how many lists to make of them.
type Case<S> = (S, Rules<<S as Space>::Cell>, Vec<Vec<Seed<<S as Space>::Cell>>>, usize);

fn with_lists<S: Space<Cell: 'static> + Clone + std::fmt::Debug>(
    spaces: impl Strategy<Value = S>,
) -> impl Strategy<Value = Case<S>> {
    let batch_edges =
        select(&[0, 1, 2, 3, 63, 64, 65, 129, 255, 256, 257, 511, 512, 513, 600, 1025][..]);
    (spaces, 1..=9_usize, batch_edges).prop_flat_map(|(space, colors, len)| {
        (
            Just(space.clone()),
            rules(&space, colors),
            vec(strategy::seeds(&space, 0..=4, colors, 12), 23),
            Just(len),
        )
    })
}

/// Every back end of each engine, changes of mind, and limits that go from single runs, through cut
/// batches and a cache that fills up, to no limit at all.
fn all_ways<'s, S: Space>(spread: &Spread<'s, S>) -> Vec<(String, Spread<'s, S>)> {
    let in_turn = |methods: &[Method]| spread.clone().force_methods(methods);
    let mut ways = vec![(
        "in turn".into(),
        in_turn(&[Method::Maps, Method::Lanes, Method::Maps, Method::Single]),
    )];
    for backend in Backend::available() {
        ways.push((format!("{backend:?} lanes"), in_turn(&[Method::Lanes]).force_backend(backend)));
        ways.push((format!("{backend:?} maps"), in_turn(&[Method::Maps]).force_backend(backend)));
    }
    for bytes in [0, 2000, 12_000, 40_000, usize::MAX] {
        ways.push((format!("{bytes} bytes"), spread.clone().memory_limit(bytes)));
        ways.push((
            format!("{bytes} bytes for both"),
            in_turn(&[Method::Lanes, Method::Maps]).memory_limit(bytes),
        ));
    }
    ways
}

fn check_lists<S: Space>(space: &S, rules: &Rules<S::Cell>, lists: &[Vec<Seed<S::Cell>>]) {
    let mut spread = rules.spread(space);
    let expected = lists.iter().map(|seeds| (seeds, spread.run(seeds).summary())).collect_vec();
    for (name, spread) in all_ways(&spread) {
        for (lane, pair) in spread.sweep(lists).zip_eq(&expected).enumerate() {
            assert_eq!(&pair.0, pair.1, "list {lane} with {name}");
        }
    }
}

fn check_sweeps<S: Space>((space, rules, pool, len): &Case<S>) {
    let lists = (0..*len)
        .map(|n| [&pool[n % pool.len()][..], &pool[n / pool.len() % pool.len()]].concat())
        .collect_vec();
    check_lists(space, rules, &lists);
}

/// A space, its rules, sites that may share a cell, the sizes of groups, and where a slice starts.
type Family<S> = (S, Rules<<S as Space>::Cell>, Vec<Seed<<S as Space>::Cell>>, Vec<usize>, u128);

fn with_family<S: Space<Cell: 'static> + Clone + std::fmt::Debug>(
    spaces: impl Strategy<Value = S>,
) -> impl Strategy<Value = Family<S>> {
    let groups = prop_oneof![3 => vec(0..=4_usize, 0..=3), 1 => vec(1..=1_usize, 4..=10), 1 => Just(vec![5, 6])];
    spaces.prop_flat_map(move |space| {
        let sites = strategy::seeds(&space, 7..=13, 1, 3);
        (Just(space.clone()), rules(&space, 3), sites, groups.clone(), 0..5000_u128)
    })
}

fn check_family<S: Space>((space, rules, sites, groups, start): &Family<S>) {
    let whole = Placements::new(sites, groups.iter().copied());
    let total = whole.total().unwrap();
    let ranks = start % (total + 1)..total.min(start % (total + 1) + 700);
    let late = |(site, color): (&Seed<_>, usize)| {
        Seed::source_at(*site.cell(), 3 * color, site.start().unwrap_or(0))
    };
    let lists = whole
        .slice(ranks.clone())
        .unwrap()
        .iter()
        .map(|sites| sites.into_iter().map(late).collect());
    check_lists(space, rules, &lists.collect_vec());

    let of_one_color = |site: &Seed<_>| Seed::source_at(*site.cell(), 0, site.start().unwrap_or(0));
    let choices = gridcomb::Combinations::new(sites.iter().map(of_one_color), groups.len());
    check_lists(space, rules, &choices.iter().take(150).map(Vec::from).collect_vec());

    let cells = sites.iter().map(|site| *site.cell());
    let family = Placements::new(cells, groups.iter().copied()).slice(ranks).unwrap();
    let mut spread = rules.spread(space);
    let expected = family.iter().map(|placement| spread.run(&placement).summary()).collect_vec();
    for (name, spread) in all_ways(&spread) {
        let mut summaries = spread.summaries(&family);
        for (rank, expected) in expected.iter().enumerate() {
            assert_eq!(summaries.size_hint().1, Some(family.iter().count() - rank));
            assert_eq!(summaries.next().as_ref(), Some(expected), "rank {rank} with {name}");
        }
        assert_eq!(summaries.next(), None);

        // A caller may turn to the ties in the middle of a group. A later sweep of the same
        // spread still gives whole summaries.
        let mut summaries = spread.summaries(&family);
        let read = summaries.by_ref().take(groups.len() % 2).count();
        let ties = expected[read..].iter().map(Summary::ties).collect_vec();
        assert_eq!(summaries.ties().collect_vec(), ties, "with {name}");
        assert_eq!(spread.summaries(&family).next().as_ref(), expected.first(), "with {name}");
    }
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn sweeps_on_boards_equal_runs(case in with_lists(any_board())) {
        check_sweeps(&case);
    }

    #[test]
    fn sweeps_on_graphs_equal_runs(case in with_lists(graphs(40))) {
        check_sweeps(&case);
    }

}

proptest! {
    #![proptest_config(cases(120))]

    #[test]
    fn families_on_boards_equal_runs(case in with_family(prop_oneof![4 => any_board(), 1 => strategy::boards(10..=20, 10..=20)])) {
        check_family(&case);
    }

    #[test]
    fn families_on_graphs_equal_runs(case in with_family(graphs(90))) {
        check_family(&case);
    }
}

#[test]
fn without_weights_no_method_gives_a_weighted_time() {
    let board = Board::new(9, 9);
    let sites = Placements::new(board.cells(), [1]);
    for method in [Method::Single, Method::Lanes, Method::Maps] {
        let spread = Spread::on(&board).force_methods(&[method]);
        let swept = spread.sweep(&sites).map(|(_, summary)| summary).nth(40);
        for summary in [swept, spread.summaries(&sites).nth(40)].map(Option::unwrap) {
            assert_eq!(summary.weight(0), 81);
            let panic = std::panic::catch_unwind(|| summary.weighted_time()).unwrap_err();
            assert!(panic.downcast_ref::<&str>().unwrap().contains("with_weights(|_| 1)"));
        }
        let weighed = spread.with_weights(|_| 1).summaries(&sites).nth(40).unwrap();
        assert_eq!((weighed.weight(0), weighed.weighted_time()), (81, 360));
    }
}

#[test]
fn weights_of_zero_differ_from_no_weights() {
    let row = Board::new(1, 3);
    let mut plain = Spread::on(&row);
    let weightless = plain.clone().with_weights(|_| 0).run([(0, 0)]).summary();
    let run = plain.run([(0, 0)]).summary();
    assert_ne!(run, weightless);
    assert!(format!("{weightless:?}").ends_with("weights: [0], weighted_time: 0 }"));
    let (_, swept) = plain.sweep([[(0, 0)]]).next().unwrap();
    assert_eq!([run, swept, weightless].iter().unique().count(), 2);
}

#[test]
fn counts_carry_through_every_bit() {
    let board = Board::from_grid(
        &Grid::from_fn(270, 256, |pos| (pos.row * 7 + pos.col * 3) % 29 != 1).unwrap(),
        |&open| open,
    );
    let placements = Placements::new(board.cells().step_by(17_001), [1, 1]);
    let mut spread = Spread::on(&board).on_tie(TieRule::Share);
    let lists =
        placements.iter().map(Vec::from_iter).chain([vec![(Pos::new(0, 0), 1)]]).collect_vec();
    let expected = lists.iter().map(|list| spread.run(list).summary()).collect_vec();
    assert!(expected.iter().any(|summary| summary.cells(1) > 1 << 16));
    for backend in Backend::available() {
        assert!(
            spread
                .clone()
                .force_methods(&[Method::Lanes])
                .force_backend(backend)
                .sweep(&lists)
                .map(|(_, summary)| summary)
                .eq(expected.iter().cloned())
        );
    }
}

/// The maps count their regions in chunks of cells, and the random boards fit in one.
#[test]
fn regions_that_span_several_chunks_equal_runs() {
    let board = Board::from_fn(110, 110, |pos| (pos.row * pos.col + pos.row) % 7 != 3).unwrap();
    let placements = Placements::new(board.cells().step_by(2111), [2, 1, 1]);
    for rule in [TieRule::Stop, TieRule::Share, TieRule::Priority] {
        let mut spread = Spread::on(&board)
            .on_tie(rule)
            .with_weights(|pos| u32::try_from(pos.row + 3 * pos.col).unwrap())
            .summarize_within(board.cells().step_by(3))
            .force_methods(&[Method::Maps]);
        let expected = placements.iter().map(|seeds| spread.run(&seeds).summary()).collect_vec();
        assert_eq!(expected.len(), 180);
        for backend in Backend::available() {
            let by_maps = spread.clone().force_backend(backend).summaries(&placements);
            assert_eq!(by_maps.collect_vec(), expected, "{rule:?} on {backend:?}");
        }
    }
}

#[test]
fn the_number_of_colors_may_change_between_batches() {
    let board = Board::new(6, 6);
    let colors = [1, 8, 2, 9, 3].into_iter().flat_map(|colors| [colors; 512]);
    let lists = colors
        .zip(0..)
        .map(|(colors, n)| board.cells().cycle().skip(n % 36).step_by(5).zip(100..100 + colors));
    let mut spread = Spread::on(&board);
    for (list, summary) in spread.sweep(lists) {
        assert_eq!(summary, spread.run(list).summary());
    }
}

#[test]
fn many_sites_and_late_ones_fall_back_to_runs() {
    let board = Board::new(12, 12);
    let rules = |tie| Rules {
        tie,
        until: None,
        common: vec![],
        within: None,
        costs: None,
        weights: None,
        by_entry: false,
        steps: None,
    };
    for tie in [TieRule::Stop, TieRule::Share, TieRule::Priority] {
        let lists =
            [(63, 0), (64, 0), (65, 0), (3, u32::MAX), (3, u32::MAX - 30)].map(|(sites, start)| {
                (0..sites).map(|n| Seed::source_at(board.cell_at(n * 31 % 144), n, start)).collect()
            });
        check_lists(&board, &rules(tie), &lists);
    }
}

/// The ticks and the free steps of such a board do not fit in one key together.
#[test]
fn times_too_long_for_the_maps_fall_back_to_runs() {
    let board = Board::new(100, 100);
    let ticks = |_, to: Pos| Some(if (to.row + to.col).is_multiple_of(7) { 0 } else { u32::MAX });
    let mut spread = Spread::on(&board).with_costs(ticks).force_methods(&[Method::Maps]);
    let placements = Placements::new(board.cells().step_by(3333), [1, 1]);
    let swept = spread.summaries(&placements).collect_vec();
    assert!(placements.iter().map(|placement| spread.run(&placement).summary()).eq(swept));
}

#[test]
fn a_changed_spread_forgets_its_maps() {
    let board = Board::new(1, 9);
    let last = |spread: &Spread<'_, Board>| spread.sweep([[(0, 0)]]).next().unwrap().1.last_tick();
    let spread = Spread::on(&board).force_methods(&[Method::Maps]);
    assert_eq!(last(&spread), Some(8));
    assert_eq!(last(&spread.clone().until(3)), Some(3));
    assert_eq!(last(&spread.clone().with_costs(|_, _| Some(2))), Some(16));
    assert_eq!(last(&spread.clone().with_seeds([(0, 8)])), Some(4));
    assert_eq!(last(&spread.clone().summarize_within([(0, 1)])), Some(1));
    assert_eq!(last(&spread), Some(8));
}

#[cfg(feature = "rayon")]
#[test]
fn threads_that_share_maps_agree_with_runs() {
    use rayon::prelude::*;

    let board = Board::from_fn(20, 20, |pos| (pos.row * 5 + pos.col * pos.col) % 9 != 0).unwrap();
    let placements = Placements::new(board.cells().step_by(31), [2, 3]);
    let mut spread = Spread::on(&board).force_methods(&[Method::Maps]);
    let shared: Vec<_> = crate::common::on_threads(4, || {
        placements.par_shards().flat_map_iter(|shard| spread.summaries(&shard)).collect()
    });
    assert!(placements.iter().map(|placement| spread.run(&placement).summary()).eq(shared));
}

#[test]
fn a_sweep_is_a_lazy_iterator() {
    let board = Board::new(3, 3);
    let spread = Spread::on(&board);
    assert_eq!(spread.sweep(std::iter::repeat([(1, 1)])).nth(2000).unwrap().1.last_tick(), Some(2));
    let placements = Placements::new(board.cells(), [2, 2]);
    assert_overrides_agree(|| spread.sweep(&placements));
    assert_overrides_agree(|| spread.summaries(&placements));
    let mut sweep = spread.sweep([[(0, 0)]; 600]);
    sweep.next();
    assert_eq!(sweep.len(), 599);
}

#[test]
fn a_bad_seed_spoils_only_its_own_list() {
    let board = Board::from_fn(5, 5, |pos| pos != Pos::new(2, 2)).unwrap();
    let lists = Placements::new((0..28).map(|n| Pos::new(n / 5, n % 5)), [1, 1]);
    for common in [None, Some((0, 0)), Some((2, 2))] {
        let mut spread = Spread::on(&board).with_seeds(common);
        let mut run = |list| (spread.try_run(&list).map(|outcome| outcome.summary()), list);
        let expected =
            lists.iter().map(&mut run).map(|(result, list)| (list, result)).collect_vec();
        let good = expected.iter().filter(|(_, result)| result.is_ok()).count();
        assert_eq!(good, if common == Some((2, 2)) { 0 } else { 24 * 23 });
        assert_eq!(spread.try_sweep(&lists).collect_vec(), expected);
        assert_overrides_agree(|| spread.try_sweep(&lists));
        assert_eq!(spread.try_summaries(&lists).unwrap_err().cell(), &Pos::new(2, 2));
    }
}

#[test]
fn combinations_have_summaries_too() {
    let board = Board::new(3, 4);
    let spread = Spread::on(&board);
    for k in [0, 1, 3, 12, 13] {
        let whole = gridcomb::Combinations::new(board.cells(), k);
        for family in [whole.shard(1, 3).unwrap(), whole] {
            let swept = spread.sweep(&family).map(|(_, summary)| summary).collect_vec();
            assert_eq!(spread.summaries(&(&family).into()).collect_vec(), swept);
        }
    }
}

#[test]
#[should_panic(expected = "the seed at (0, 3) is not on an open cell")]
fn a_seed_outside_panics() {
    Spread::on(&Board::new(3, 3)).sweep((0..9).map(|col| [(0, col)])).for_each(drop);
}

#[test]
#[should_panic(expected = "the seed at (7, 7) is not on an open cell")]
fn a_common_seed_outside_panics() {
    Spread::on(&Board::new(3, 3)).with_seeds([(7, 7)]).sweep([[(0, 0)]; 9]).for_each(drop);
}
