//! Counts pick their way by cost, keep to their limits, and see early what cannot be done.

use std::ops::ControlFlow;

use gridcomb::{
    Board, ConnectedSets, CountError, Engine, Graph, Grid, Neighborhood, Pos, Space, Wrap, strategy,
};
use itertools::Itertools;
use proptest::prelude::*;

use crate::common::cases;

/// A board with about `closed` percent of its cells closed, the same on every run.
pub fn scattered(side: usize, closed: u64) -> Grid<bool> {
    let mut state = 11_u64;
    let open = |_| {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) % 100 >= closed
    };
    Grid::from_fn(side, side, open).unwrap()
}

pub fn board_of(open: &Grid<bool>) -> Board {
    Board::from_grid(open, |&open| open)
}

pub fn complete(vertices: usize) -> Graph {
    Graph::new(vertices, (0..vertices).array_combinations().map(|[a, b]| (a, b))).unwrap()
}

fn is_work_limit<T>(result: &Result<T, CountError>) -> bool {
    matches!(result, Err(CountError::WorkLimit { .. }))
}

/// The query's result, and its reports of progress: there is one for each 2^17 steps.
fn with_reports<S: Space>(query: ConnectedSets<'_, S>) -> (Result<u128, CountError>, usize) {
    let (sender, receiver) = std::sync::mpsc::channel();
    let result = query
        .on_progress(move |_| sender.send(()).map_or(ControlFlow::Break(()), ControlFlow::Continue))
        .total();
    (result, receiver.iter().count())
}

pub fn assert_alike(steps: impl Iterator<Item = f64>, factor: f64) {
    let (least, most) = steps.minmax().into_option().unwrap();
    assert!(most <= factor * least, "from {least} to {most} steps");
}

#[test]
fn quotas_on_rows_and_on_columns_cost_the_same() {
    let board = Board::new(10, 10);
    let halves = |line: fn(Pos) -> usize| {
        let cells = |n| board.cells().filter(move |&pos| line(pos) == n);
        (0..10).fold(ConnectedSets::on(&board), |query, n| query.quota(cells(n), 5..=5))
    };
    let queries = [halves(|pos| pos.row), halves(|pos| pos.col)];
    assert_eq!(queries[0].total().unwrap(), queries[1].total().unwrap());
    assert_alike(queries.iter().map(|query| query.steps().unwrap().1), 1.01);
}

#[test]
fn all_images_of_a_scattered_board_are_alike() {
    let boards = scattered(50, 40).symmetries().map(|open| board_of(&open));
    let queries = boards.iter().map(|board| ConnectedSets::on(board).work_limit(600_000_000));
    assert_alike(queries.clone().map(|query| query.steps().unwrap().1), 1.5);
    assert!(queries.step_by(5).map(|query| query.total_big().unwrap()).all_equal());
}

proptest! {
    #![proptest_config(cases(24))]

    #[test]
    fn turns_and_mirrors_change_neither_the_answer_nor_the_steps(
        map in strategy::grids(prop_oneof![1 => Just(None), 5 => (0..4_u8).prop_map(Some)], 4..=7, 6..=9),
        (diagonals, by_rows, wanted) in (any::<bool>(), any::<bool>(), 0..4_usize),
    ) {
        // Kind 0 is scattered, and the kinds from 10 on are bands of two rows.
        let kind = |pos: Pos| map[pos].map(|kind| if by_rows { 10 + pos.row / 2 } else { kind.into() });
        let images = Grid::from_fn(map.rows(), map.cols(), kind).unwrap().symmetries();
        let results = images.map(|kinds| {
            let neighborhood = if diagonals { Neighborhood::Eight } else { Neighborhood::Four };
            let board = Board::from_grid(&kinds, Option::is_some).with_neighborhood(neighborhood).unwrap();
            let query = [0, 10, 11, 12].into_iter().fold(ConnectedSets::on(&board), |query, kind| {
                query.quota(kinds.positions(move |&own| own == Some(kind)), ..=wanted + 2)
            });
            (query.total().unwrap(), query.steps().unwrap().1)
        });
        prop_assert!(results.iter().map(|result| result.0).all_equal());
        assert_alike(results.iter().map(|result| result.1 + SHORT), 3.0);
    }
}

/// Counts shorter than this are over before an estimate could matter.
pub const SHORT: f64 = 1e5;

#[test]
fn the_meter_stops_either_engine_at_the_limit() {
    let torus = Board::new(6, 6).with_wrap(Wrap::Both).unwrap();
    let square = Board::new(11, 11);
    for query in
        [ConnectedSets::on(&torus), ConnectedSets::on(&square), ConnectedSets::on(&square).size(10)]
    {
        let needed = query.steps().unwrap().1;
        let limits = (10..32).map(|bits| 1_u32 << bits);
        let too_low = limits.take_while(|&limit| f64::from(limit) < needed).last().unwrap();
        let forced = query.engine().map(|engine| query.with_engine(engine)).unwrap();
        let (result, reports) = with_reports(forced.work_limit(too_low.into()));
        assert!(is_work_limit(&result) && reports <= (too_low >> 17) as usize + 64, "{result:?}");
    }
}

#[test]
fn a_hopeless_torus_is_refused_early() {
    for (side, memory) in [(8, 300 << 20), (9, 1 << 30)] {
        let torus = Board::new(side, side).with_wrap(Wrap::Both).unwrap();
        let (result, reports) = with_reports(ConnectedSets::on(&torus).memory_limit(memory));
        assert!(
            matches!(result, Err(CountError::MemoryLimit { .. })) && reports < 2000,
            "{side}: {result:?} after {reports}"
        );
    }
}

#[test]
fn steps_count_the_degree() {
    assert_eq!(ConnectedSets::on(&complete(60)).size(4).total(), Ok(487_635));
    for graph in [complete(400), complete(1000)] {
        let query = ConnectedSets::on(&graph).size(4);
        assert!(is_work_limit(&query.clone().work_limit(1_000_000).total()));
        let misled = query.size(4).force_listing_estimate(1.0);
        assert!(is_work_limit(&misled.clone().work_limit(1_000_000).total()));
        assert_eq!(
            misled.on_progress(|_| ControlFlow::Break(())).total(),
            Err(CountError::Canceled)
        );
    }
}

#[test]
fn a_heavy_spot_is_not_missed() {
    let in_room = |pos: Pos| (400..430).contains(&pos.row) && (700..730).contains(&pos.col);
    let among_cells =
        Board::from_fn(1000, 1000, |pos| in_room(pos) || (pos.row + pos.col) % 2 == 0).unwrap();
    assert!(matches!(ConnectedSets::on(&among_cells).total(), Err(CountError::TooWide { .. })));
    assert!(is_work_limit(&ConnectedSets::on(&among_cells).shard(0, 2).unwrap().total()));
    let is_corridor = |pos: Pos| pos.row.is_multiple_of(40) || pos.col == 0;
    let among_corridors =
        Board::from_fn(1000, 1000, |pos| in_room(pos) || is_corridor(pos)).unwrap();
    assert!(is_work_limit(&ConnectedSets::on(&among_corridors).size(30).total()));
}

#[test]
fn a_star_goes_to_the_cheaper_engine_wherever_its_center_is() {
    for center in [0, 7000, 20_000] {
        let star = Graph::new(20_001, (0..=20_000).map(|leaf| (leaf, center))).unwrap();
        let query = ConnectedSets::on(&star).size(5);
        assert_eq!(query.engine(), Ok(Engine::Frontier));
        assert_eq!(query.total(), Ok(20_000 * 19_999 * 19_998 * 19_997 / 24));
    }
}

#[test]
fn components_add_up_on_different_engines() {
    let rooms =
        Board::from_fn(30, 60, |pos| pos.col < 30 || (pos.col > 30 && pos.row % 4 < 3)).unwrap();
    let by_size = |board: &Board| ConnectedSets::on(board).sizes(..=9).totals_by_size().unwrap();
    let parts = [(30, 30, 1), (3, 29, 7), (2, 29, 1)]
        .map(|(rows, cols, copies)| (by_size(&Board::new(rows, cols)), copies));
    let sums = (0..=9)
        .map(|size| parts.iter().map(|(totals, copies)| totals[size] * copies).sum::<u128>());
    assert!(sums.eq(by_size(&rooms)));
}

#[test]
fn required_cells_rule_out_all_that_cannot_reach_them() {
    let rooms = Board::from_fn(30, 39, |pos| pos.col > 8 || (pos.col < 8 && pos.row < 8)).unwrap();
    let from_the_corner = |board| ConnectedSets::on(board).quota([(0, 0)], 1..).total().unwrap();
    let room_alone = Board::new(8, 8);
    assert_eq!(from_the_corner(&rooms), from_the_corner(&room_alone));
    assert_eq!(from_the_corner(&rooms), 23_237_128_408_669_395);
    let in_both = ConnectedSets::on(&rooms).quota([(0, 0)], 1..).quota([(20, 20)], 1..);
    assert_eq!((in_both.iter().next(), in_both.total()), (None, Ok(0)));

    let wide = Board::new(100, 100);
    assert_eq!(ConnectedSets::on(&wide).size(30).quota([(50, 30), (50, 59)], 2..).total(), Ok(1));
    assert_eq!(ConnectedSets::on(&wide).size(31).quota([(50, 30), (50, 59)], 2..).total(), Ok(62));
}

#[test]
fn listing_heads_for_the_required_cells() {
    let board = Board::new(10, 10);
    let opposite = ConnectedSets::on(&board).size(19).quota([(0, 0), (9, 9)], 2..);
    // There are C(18, 9) shortest ways across.
    assert_eq!(
        opposite.clone().with_engine(Engine::Listing).work_limit(10_000_000).total(),
        Ok(48_620)
    );
    assert_eq!(opposite.iter().next().unwrap().len(), 19);

    let (large, corners) = (Board::new(20, 20), [(0, 0), (0, 19), (19, 0), (19, 19)]);
    let first = |size| {
        ConnectedSets::on(&large).size(size).quota(corners, 4..).iter().next().map(|set| set.len())
    };
    assert_eq!([57, 58, 70].map(first), [None, Some(58), Some(70)]);
}

#[test]
fn overflow_is_reported_before_the_work() {
    let (long, narrow) = (Board::new(12, 5000), Board::new(6, 2000));
    let all = || ConnectedSets::on(&long).work_limit(u64::MAX).memory_limit(usize::MAX);
    for query in [all(), all().size(30_000), all().quota([(0, 0), (11, 4999)], 2..)] {
        let (result, reports) = with_reports(query);
        assert!(
            result == Err(CountError::Overflow) && reports < 1000,
            "{result:?} after {reports}"
        );
    }
    let impatient = ConnectedSets::on(&narrow).on_progress(|progress| {
        if progress.fraction() > 0.0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    assert_eq!(impatient.totals_by_size(), Err(CountError::Overflow));

    // Here no cell is free to choose, so it is the frontier pass that finds out, early on.
    let strip = Board::new(5, 600);
    let bounded = (0..600).fold(ConnectedSets::on(&strip), |query, col| {
        query.quota((0..5).map(|row| (row, col)), ..=4)
    });
    let halfway = |progress: gridcomb::Progress| {
        if progress.fraction() > 0.5 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    assert_eq!(bounded.on_progress(halfway).total(), Err(CountError::Overflow));
}

#[test]
fn what_just_fits_is_no_overflow() {
    for leaves in 126..=133 {
        let star = Graph::new(leaves + 1, (0..leaves).map(|leaf| (leaf, leaves))).unwrap();
        for query in [
            ConnectedSets::on(&star),
            ConnectedSets::on(&star).size(66),
            ConnectedSets::on(&star).quota([0], 1..),
        ] {
            assert_eq!(query.total().ok(), u128::try_from(query.total_big().unwrap()).ok());
        }
        // C(131, 65) is the last central binomial that fits.
        assert_eq!(ConnectedSets::on(&star).totals_by_size().is_ok(), leaves <= 131);
    }
}

#[test]
fn shards_are_even_beyond_a_corridor_and_among_lone_cells() {
    let room = |pos: Pos| pos.col < 5 && pos.row < 6;
    let corridor =
        |length: usize| Board::from_fn(6, 5 + length, |pos| room(pos) || pos.row == 0).unwrap();
    let (short, long) = (corridor(61), corridor(30_000));
    let lonely =
        Board::from_fn(300, 300, |pos| room(pos) || (pos.row > 7 && (pos.row + pos.col) % 2 == 0))
            .unwrap();
    for query in [
        ConnectedSets::on(&short).quota([(0, 65)], 1..),
        ConnectedSets::on(&long).quota([(0, 30_004)], 1..),
        ConnectedSets::on(&lonely),
    ] {
        let totals =
            (0..8).map(|index| query.shard(index, 8).unwrap().total().unwrap()).collect_vec();
        assert_eq!(Ok(totals.iter().sum()), query.total());
        assert!(totals.iter().max().unwrap() * 2 < totals.iter().min().unwrap() * 3, "{totals:?}");
    }
}
