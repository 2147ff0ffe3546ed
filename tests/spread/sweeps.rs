use gridcomb::{Backend, Board, Grid, Placements, Pos, Seed, Space, Spread, TieRule, strategy};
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

fn check_sweeps<S: Space>((space, rules, pool, len): &Case<S>) {
    let lists = (0..*len)
        .map(|n| [&pool[n % pool.len()][..], &pool[n / pool.len() % pool.len()]].concat())
        .collect_vec();
    let mut spread = rules.spread(space);
    let expected = lists.iter().map(|seeds| (seeds, spread.run(seeds).summary())).collect_vec();
    let forced = Backend::available()
        .map(|backend| (format!("{backend:?}"), spread.clone().force_backend(backend)));
    // These limits go from single runs, through cut batches and narrow lanes, to wide ones.
    let limited = [0, 2000, 12_000, 40_000, usize::MAX]
        .map(|bytes| (format!("{bytes} bytes"), spread.clone().memory_limit(bytes)));
    for (name, spread) in forced.chain(limited) {
        for (lane, pair) in spread.sweep(&lists).zip_eq(&expected).enumerate() {
            assert_eq!(&pair.0, pair.1, "list {lane} with {name}");
        }
    }
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn sweeps_on_boards_equal_runs(case in with_lists(any_board())) {
        check_sweeps(&case);
    }

    #[test]
    fn sweeps_on_graphs_equal_runs(case in with_lists(graphs(40))) {
        check_sweeps(&case);
    }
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
                .force_backend(backend)
                .sweep(&lists)
                .map(|(_, summary)| summary)
                .eq(expected.iter().cloned())
        );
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

/// Single runs give the right answers too, so only this shows that the lanes are used.
#[test]
fn batches_run_on_the_widest_lanes_that_fit() {
    let board = Board::new(30, 30).with_neighborhood(gridcomb::Neighborhood::Hex).unwrap();
    let first_batch = |spread: Spread<'_, Board>, lists: usize, colors: usize, places: usize| {
        let seeds = |n: usize| {
            let sources = (0..colors)
                .map(|color| Seed::source_at(board.cell_at((n + color) % places), 10 * color, 2));
            sources.chain([Seed::wall(Pos::new(9, 9))]).collect_vec()
        };
        let mut sweep = spread.sweep((0..lists).map(seeds));
        sweep.next();
        sweep.current_batch()
    };
    let (best, narrow) = (Backend::available().next(), Some(Backend::Narrow));
    for rule in [TieRule::Stop, TieRule::Share, TieRule::Priority] {
        let spread = Spread::on(&board)
            .on_tie(rule)
            .until(9)
            .with_seeds([(5, 5)])
            .summarize_within([(1, 1)]);
        assert_eq!(first_batch(spread, 600, 8, 900), (best, 512));
    }
    let plain = || Spread::on(&board);
    assert_eq!(first_batch(plain(), 600, 9, 900), (None, 512));
    assert_eq!(
        [2, 3, 64, 65].map(|lists| first_batch(plain(), lists, 2, 9).0),
        [None, narrow, narrow, best]
    );
    let limited = |kib: usize, places| first_batch(plain().memory_limit(kib << 10), 600, 2, places);
    assert_eq!(
        [400, 200, 40].map(|kib| limited(kib, 9)),
        [(best, 512), (narrow, 512), (None, 512)]
    );
    let (backend, lists) = limited(200, 900);
    assert!(
        backend == narrow && (100..200).contains(&lists),
        "many distinct seeds cut a batch short"
    );
}

#[test]
fn a_sweep_is_a_lazy_iterator() {
    let board = Board::new(3, 3);
    let spread = Spread::on(&board);
    assert_eq!(spread.sweep(std::iter::repeat([(1, 1)])).nth(2000).unwrap().1.last_tick(), Some(2));
    let placements = Placements::new(board.cells(), [2, 2]);
    assert_overrides_agree(|| spread.sweep(&placements));
    let mut sweep = spread.sweep([[(0, 0)]; 600]);
    sweep.next();
    assert_eq!(sweep.len(), 599);
}

#[test]
fn the_best_instructions_are_found() {
    #[cfg(all(feature = "simd", target_arch = "x86_64"))]
    assert_eq!(
        Backend::available().contains(&Backend::Avx2),
        is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2")
    );
    #[cfg(all(feature = "simd", target_arch = "aarch64"))]
    assert_eq!(Backend::available().next(), Some(Backend::Neon));
    assert!(Backend::available().collect_vec().ends_with(&[Backend::Portable, Backend::Narrow]));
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
