//! Which method and back end a sweep chooses.

use gridcomb::{Backend, Board, Method, Pos, Seed, Space, Spread, TieRule};
use itertools::Itertools;

/// Single runs give the right answers too, so only this shows that the lanes are used.
#[test]
fn batches_run_on_lanes_where_they_fit() {
    let board = Board::new(30, 30).with_neighborhood(gridcomb::Neighborhood::Hex).unwrap();
    let first_batch = |spread: Spread<'_, Board>, lists: usize, colors: usize, places: usize| {
        let seeds = |n: usize| {
            let sources = (0..colors)
                .map(|color| Seed::source_at(board.cell_at((n + color) % places), 10 * color, 2));
            sources.chain([Seed::wall(Pos::new(9, 9))]).collect_vec()
        };
        let mut sweep = spread.force_methods(&[Method::Lanes]).sweep((0..lists).map(seeds));
        sweep.next();
        sweep.current_method().unwrap()
    };
    for rule in [TieRule::Stop, TieRule::Share, TieRule::Priority] {
        let spread = Spread::on(&board)
            .on_tie(rule)
            .until(9)
            .with_seeds([(5, 5)])
            .summarize_within([(1, 1)]);
        assert_eq!(first_batch(spread, 600, 8, 900), (Method::Lanes, 512));
    }
    let plain = || Spread::on(&board);
    assert_eq!(first_batch(plain(), 600, 9, 900), (Method::Single, 1));
    for lists in [2, 3, 64, 65] {
        assert_eq!(first_batch(plain(), lists, 2, 9), (Method::Lanes, lists));
    }
    let limited = |kib: usize, places| first_batch(plain().memory_limit(kib << 10), 600, 2, places);
    assert_eq!([800, 200].map(|kib| limited(kib, 9)), [(Method::Lanes, 512), (Method::Single, 1)]);
    let (method, lists) = limited(540, 900);
    assert!(
        method == Method::Lanes && (300..400).contains(&lists),
        "many distinct seeds cut a batch short"
    );
}

/// The method of each summary.
fn methods(
    spread: &Spread<'_, Board>,
    lists: impl IntoIterator<Item = Vec<Seed<Pos>>>,
) -> Vec<Method> {
    let mut sweep = spread.sweep(lists);
    std::iter::from_fn(|| sweep.next().and(sweep.current_method()).map(|(method, ..)| method))
        .collect()
}

fn mostly(methods: &[Method]) -> Option<Method> {
    methods.iter().counts_by(|&method| method as usize).into_iter().find_map(|(kind, count)| {
        methods
            .iter()
            .copied()
            .find(|&method| method as usize == kind && 10 * count >= 8 * methods.len())
    })
}

#[test]
fn the_planner_follows_the_lists() {
    let board = Board::new(60, 60);
    let cell = |n: usize| board.cell_at(n * n * 7919 % 3593);
    let sources = |sites: Vec<Pos>| {
        sites.into_iter().zip(0..).map(|(pos, n)| Seed::source(pos, n)).collect_vec()
    };
    let recurring = || {
        gridcomb::Combinations::new((0..20).map(cell), 5)
            .into_iter()
            .take(6000)
            .map(|sites| sources(sites.into()))
    };
    let walled = || {
        (0..6000).map(|n| {
            vec![Seed::source(cell(0), 0), Seed::wall(cell(n + 1)), Seed::wall(cell(n + 7))]
        })
    };
    let scattered = || {
        (0..3000)
            .map(|n| sources((0..9).map(|k| board.cell_at((9 * n + k) * 1013 % 3600)).collect()))
    };

    let spread = Spread::on(&board).on_tie(TieRule::Share);
    let changing = methods(&spread, recurring().chain(walled()).chain(recurring()));
    let phases = changing.chunks(6000).map(mostly).collect_vec();
    assert_eq!(phases, [Method::Maps, Method::Lanes, Method::Maps].map(Some));
    assert_eq!(mostly(&methods(&spread.clone().until(2), scattered())), Some(Method::Single));
    assert_eq!(
        mostly(&methods(&spread.clone().memory_limit(0), recurring())),
        Some(Method::Single)
    );
    let costed = spread.with_costs(|_, to| Some(4_000_000_000 * u32::from(to.row > 0)));
    assert_eq!(mostly(&methods(&costed, recurring())), Some(Method::Maps));
    assert_eq!(mostly(&methods(&costed, walled().take(500))), Some(Method::Single));
}

/// Such a run costs less than putting its list in a batch.
#[test]
fn very_short_runs_stay_single() {
    let board = Board::new(16, 16).with_neighborhood(gridcomb::Neighborhood::Hex).unwrap();
    let one_source = (0..20_000).map(|n| vec![Seed::source(board.cell_at(n % 85 * 3), 0)]);
    assert_eq!(mostly(&methods(&Spread::on(&board).until(1), one_source)), Some(Method::Single));

    let board = Board::new(150, 150);
    let cell = |n: usize| board.cell_at(n * 7919 % 22_500);
    let spread = Spread::on(&board).until(0).with_seeds((0..100).map(cell));
    let three_walls = (0..20_000).map(|n| (3 * n..3 * n + 3).map(cell).map(Seed::wall).collect());
    assert_eq!(mostly(&methods(&spread, three_walls)), Some(Method::Single));
}

/// Sources on a diagonal are equidistant from most of a board, which no estimate foresees.
#[test]
fn maps_give_way_where_they_lose() {
    let board = Board::new(60, 60);
    let pairs = (25..35)
        .array_combinations()
        .map(|[a, b]| vec![Seed::source(Pos::new(a, a), 0), Seed::source(Pos::new(b, b), 1)]);
    let spread = Spread::on(&board).with_costs(|_, _| Some(1));
    assert_eq!(mostly(&methods(&spread, pairs.cycle().take(2000))), Some(Method::Single));
}

#[test]
fn the_best_instructions_are_found() {
    #[cfg(all(feature = "simd", target_arch = "x86_64"))]
    assert_eq!(
        Backend::available().contains(&Backend::Avx2),
        is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2")
    );
    assert_eq!(Backend::available().last(), Some(Backend::Portable));
}
