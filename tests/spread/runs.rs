use gridcomb::{Board, Fate, Graph, Grid, Layers, Pos, Seed, Space, Spread, TieRule, strategy};
use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::common::{any_board, assert_overrides_agree, cases, graphs};
use crate::rules::{Rules, rules};
use crate::simulation::{State, arrivals, simulate, tie_setting};

type Case<S> = (S, Rules<<S as Space>::Cell>, Vec<Vec<Seed<<S as Space>::Cell>>>);

fn with_runs<S: Space<Cell: 'static> + Clone + std::fmt::Debug>(
    spaces: impl Strategy<Value = S>,
) -> impl Strategy<Value = Case<S>> {
    (spaces, prop_oneof![1 => Just(1), 2 => 2..=11_usize]).prop_flat_map(|(space, colors)| {
        (
            Just(space.clone()),
            rules(&space, colors),
            vec(strategy::seeds(&space, 0..=9, colors, 12), 3),
        )
    })
}

fn plain_path<S: Space>(
    space: &S,
    steps: &[Vec<(usize, u32)>],
    tie: (TieRule, bool),
    is_diagonal: impl Fn(usize, usize) -> bool,
    states: &[State],
    mut at: usize,
) -> Vec<S::Cell> {
    let mut path = Vec::new();
    while let (fate, Some(moment)) = states[at] {
        path.push(space.cell_at(at));
        let fitting =
            arrivals(&steps[at], tie, states).into_iter().filter(|&(when, brought, _)| {
                when == moment && (brought == fate || fate == Fate::Tied)
            });
        let Some((.., next)) = fitting
            .min_by_key(|&(_, brought, from)| (brought != fate, is_diagonal(from, at), from))
        else {
            break;
        };
        at = next;
    }
    path
}

/// One spread serves all the runs, so that what a run leaves behind is tested too.
fn check_runs<S: Space>(
    (space, rules, runs): &Case<S>,
    is_diagonal: impl Fn(usize, usize) -> bool,
) {
    let mut spread = rules.spread(space);
    let steps = rules.steps_into(space);
    for seeds in runs {
        let exact = simulate(space, rules, seeds);
        let states =
            exact.iter().map(|&(fate, moment)| (fate, moment.map(|(tick, _)| tick))).collect_vec();
        let outcome = spread.run(seeds.iter().rev());
        for (index, cell) in space.cells().enumerate() {
            assert_eq!((outcome.fate(cell), outcome.time(cell)), states[index], "at {cell:?}");
            let path = outcome.path(cell).collect_vec();
            assert_eq!(
                path,
                plain_path(space, &steps, tie_setting(rules, seeds), &is_diagonal, &exact, index)
            );
            assert!(outcome.path_to(cell).iter().eq(path.iter().rev()));
            if let Some(&end) = path.last() {
                let fired = |seed: &Seed<_>| {
                    *seed.cell() == end && seed.start().map(u64::from) == outcome.time(end)
                };
                assert!(seeds.iter().chain(&rules.common).any(fired), "a path ends on a source");
            }
        }
        let in_order =
            (0..).zip(&exact).filter_map(|(index, &(fate, at))| Some((at?, index, fate)));
        let settled =
            in_order.sorted().map(|((tick, _), index, fate)| (space.cell_at(index), tick, fate));
        assert_eq!(outcome.settled().collect_vec(), settled.collect_vec());

        let is_counted =
            |cell: &S::Cell| rules.within.as_ref().is_none_or(|within| within.contains(cell));
        let counted = space
            .cells()
            .zip(states)
            .filter(|(cell, _)| is_counted(cell))
            .map(|(_, state)| state)
            .collect_vec();
        let with_fate = |fate| counted.iter().filter(|state| state.0 == fate).count();
        let summary = outcome.summary();
        let by_color = (0..12).map(|color| (color, with_fate(Fate::Color(color))));
        assert!(by_color.clone().all(|(color, cells)| summary.cells(color) == cells));
        assert_eq!(
            summary.cells_by_color(),
            by_color.filter(|&(_, cells)| cells > 0).collect_vec()
        );
        assert_eq!(
            (summary.ties(), outcome.ties()),
            (with_fate(Fate::Tied), with_fate(Fate::Tied))
        );
        assert_eq!(summary.unreached(), with_fate(Fate::Unreached));
        assert_eq!(summary.last_tick(), counted.iter().filter_map(|state| state.1).max());
        assert_eq!(outcome.last_tick(), summary.last_tick());

        let weights = space.cells().filter(is_counted).map(|cell| rules.weight(space, cell));
        let weighed = counted.iter().zip(weights.map(u64::from)).collect_vec();
        for color in 0..12 {
            let held = weighed.iter().filter(|(state, _)| state.0 == Fate::Color(color));
            assert_eq!(summary.weight(color), held.map(|(_, weight)| weight).sum::<u64>());
        }
        let product = |&(state, weight): &(&(_, Option<u64>), u64)| {
            u128::from(state.1.unwrap_or(0)) * u128::from(weight)
        };
        assert_eq!(summary.weighted_time(), weighed.iter().map(product).sum::<u128>());
    }
}

/// Runs with and without goals take turns on one spread.
fn check_goals<S: Space>((space, rules, runs): &Case<S>, every: usize) {
    let mut spread = rules.spread(space);
    for (skipped, seeds) in runs.iter().enumerate() {
        let goals = space.cells().skip(5 * skipped).step_by(every).collect_vec();
        let whole = spread.run(seeds);
        let first = goals.iter().filter_map(|goal| whole.time(goal)).min();
        let mut until_then = Rules { until: first.or(rules.until), ..rules.clone() }.spread(space);
        let expected = until_then.run(seeds);
        let stopped = spread.run_to(seeds, goals.iter().chain(&goals));
        assert_eq!(stopped.settled().collect_vec(), expected.settled().collect_vec());
        assert_eq!(stopped.summary(), expected.summary());
        assert!(space.cells().all(|cell| stopped.fate(cell) == expected.fate(cell)));
        assert!(space.cells().all(|cell| stopped.path(cell).eq(expected.path(cell))));
    }
}

fn any_layers() -> impl Strategy<Value = Layers<'static, Board>> {
    let stack = |(board, count)| Layers::new(Box::leak(Box::new(board)), count).unwrap();
    (strategy::boards(1..=4, 1..=4), 0..=3_usize).prop_map(stack)
}

/// Boards with four neighbours and no wrap have paths of their own, for rough walls and for few.
fn often_plain_boards() -> impl Strategy<Value = Board> {
    let plain = prop_oneof![Just(0.8), Just(0.98)]
        .prop_flat_map(|open| strategy::grids(proptest::bool::weighted(open), 1..=8, 1..=8));
    prop_oneof![any_board(), plain.prop_map(|grid| Board::from_grid(&grid, |&open| open))]
}

fn most_flowers(soil: &Grid<u8>, sizes: [usize; 2]) -> Option<usize> {
    let board = Board::from_grid(soil, |&s| s != 0);
    let placements = gridcomb::Placements::new(soil.positions(|&s| s == 2), sizes);
    let mut spread = Spread::on(&board);
    placements.iter().map(|placement| spread.run(&placement).ties()).max()
}

proptest! {
    #![proptest_config(cases(700))]

    #[test]
    fn runs_on_boards_equal_the_simulation(case in with_runs(often_plain_boards())) {
        let board = &case.0;
        check_runs(&case, |from, to| {
            let (from, to) = (board.cell_at(from), board.cell_at(to));
            from.row != to.row && from.col != to.col && *board.neighborhood() != gridcomb::Neighborhood::Hex
        });
    }

    #[test]
    fn runs_on_graphs_equal_the_simulation(case in with_runs(graphs(20))) {
        check_runs(&case, |_, _| false);
    }

    #[test]
    fn runs_on_layers_equal_the_simulation(case in with_runs(any_layers())) {
        check_runs(&case, |_, _| false);
    }

    #[test]
    fn a_run_to_goals_is_a_run_until_the_first(
        on_board in with_runs(often_plain_boards()), on_graph in with_runs(graphs(20)), every in 1..30_usize,
    ) {
        check_goals(&on_board, every);
        check_goals(&on_graph, every);
    }

    #[test]
    fn next_steps_follow_the_paths((board, rules, runs) in with_runs(often_plain_boards())) {
        let mut spread = rules.spread(&board);
        for seeds in &runs {
            let outcome = spread.run(seeds);
            let by_paths = Grid::from_fn(board.rows(), board.cols(), |pos| outcome.path(pos).nth(1))?;
            prop_assert_eq!(outcome.next_steps(), by_paths);
        }
    }

    #[test]
    fn a_flow_field_leads_to_a_goal_as_soon_as_a_run_does((board, rules, runs) in with_runs(often_plain_boards())) {
        let mut spread = rules.spread(&board);
        let walls = rules.common.iter().filter(|seed| seed.color().is_none()).copied().collect();
        let mut forward = Rules { common: walls, ..rules.clone() }.spread(&board);
        let steps = rules.steps_into(&board);
        let ticks = |(from, to): (Pos, Pos)| {
            let into = steps[board.index_of(to).unwrap()].iter();
            into.filter(|step| Some(step.0) == board.index_of(from)).map(|step| u64::from(step.1)).min().unwrap()
        };
        for seeds in &runs[..2] {
            let goals = seeds.iter().take(2).map(|seed| *seed.cell()).collect_vec();
            let field = spread.flow_field(&goals)?;
            for start in board.cells().step_by(3).filter(|start| !goals.contains(start)) {
                let way = std::iter::successors(Some(start), |&pos| field[pos]).take(200).collect_vec();
                let taken = goals.contains(way.last().unwrap()).then(|| way.iter().copied().tuple_windows().map(ticks).sum());
                let outcome = forward.run([start]);
                prop_assert_eq!(taken, goals.iter().filter_map(|goal| outcome.time(goal)).min());
                prop_assert_eq!(taken.is_some(), field[start].is_some());
            }
            spread.run(seeds);
        }
    }

    #[test]
    fn a_cost_of_one_changes_nothing((board, rules, runs) in with_runs(any_board())) {
        let mut plain = Rules { costs: None, weights: None, steps: None, ..rules }.spread(&board);
        let mut costed = plain.clone().with_costs(|_, _| Some(1));
        for seeds in &runs {
            let (plain, costed) = (plain.run(seeds), costed.run(seeds));
            prop_assert_eq!(plain.summary(), costed.summary());
            prop_assert_eq!(plain.summary().weighted_time(), costed.summary().weighted_time());
            prop_assert_eq!((plain.times(), plain.fates()), (costed.times(), costed.fates()));
            prop_assert!(board.cells().all(|cell| plain.path(cell).eq(costed.path(cell))));
            let by_cell = Grid::from_fn(board.rows(), board.cols(), |pos| (plain.time(pos), plain.fate(pos))).unwrap();
            prop_assert_eq!((plain.times(), plain.fates()), (by_cell.map(|cell| cell.0), by_cell.map(|cell| cell.1)));
        }
    }

    #[test]
    fn answers_survive_rotation_and_swapped_colors(
        soil in strategy::grids(prop_oneof![1 => Just(0), 3 => Just(1)], 1..=8, 1..=8).scatter(Just(2), 4..=7),
        (green, red) in (1..=2_usize, 1..=2_usize),
    ) {
        let answer = most_flowers(&soil, [green, red]);
        prop_assert!(answer.is_some());
        prop_assert_eq!(most_flowers(&soil.rotate_clockwise(), [green, red]), answer);
        prop_assert_eq!(most_flowers(&soil, [red, green]), answer);
    }
}

#[test]
fn steps_and_goals_outside_the_space_are_passed_over() {
    let row = Board::from_fn(1, 6, |pos| pos.col != 2).unwrap();
    let ahead = |pos: Pos| [1, 2].map(|cols| (Pos::new(0, pos.col + cols), 1));
    let mut spread = Spread::by_steps(&row, ahead);
    let times = spread.run_to([(0, 1)], [(0, 2), (7, 7), (0, 0)]).times();
    assert_eq!(times.as_slice(), [None, Some(0), None, Some(1), Some(2), Some(2)]);
}

#[test]
fn times_in_a_row() {
    let times = |len, seeds: &[Seed<(usize, usize)>]| {
        let row = Board::new(1, len);
        let mut spread = Spread::on(&row);
        let outcome = spread.run(seeds);
        (
            row.cells().map(|cell| outcome.time(cell).unwrap()).collect_vec(),
            row.cells().position(|cell| outcome.fate(cell) == Fate::Tied),
        )
    };
    assert_eq!(times(2, &[Seed::source((0, 0), 0)]), (vec![0, 1], None));
    assert_eq!(
        times(4, &[Seed::source((0, 0), 0), Seed::source_at((0, 3), 1, 1)]),
        (vec![0, 1, 2, 1], Some(2))
    );
}

#[test]
fn extreme_starts_and_colors_neither_wrap_nor_cost() {
    let islands = Graph::new(5, [(0, 1), (2, 3), (3, 4)]).unwrap();
    let seeds = [Seed::source(0, usize::MAX), Seed::source_at(2, 7, u32::MAX)];
    let mut spread = Spread::on(&islands);
    let summary = spread.run(seeds).summary();
    assert_eq!(summary.last_tick(), Some(u64::from(u32::MAX) + 2));
    assert_eq!(summary.cells_by_color(), [(7, 3), (usize::MAX, 2)]);
    #[cfg(feature = "sweep")]
    assert!(spread.sweep([seeds; 70]).all(|(_, swept)| swept == summary));
}

/// Enough cells for long rounds, and enough different costs for each kind of table.
#[test]
fn costed_runs_on_a_large_board_equal_dijkstra() {
    let board = Board::from_fn(300, 300, |pos| (pos.row * 7 + pos.col * 3) % 11 != 5).unwrap();
    let tables = [(1, 1), (2, 1), (9, 1), (254, 1), (255, 1), (9, 400_000_000), (50_000, 9)];
    for ((kinds, scale), by_step) in tables.into_iter().cartesian_product([0, 1]) {
        let cost = |from: Pos, to: Pos| {
            let step = by_step * (from.row * 31 + from.col) * 7919 + to.row * to.col;
            u32::try_from(step % kinds + usize::from(kinds != 2)).unwrap() * scale
        };
        let steps =
            |&from: &Pos| board.neighbors(from).map(move |to| (to, u64::from(cost(from, to))));
        let expected = pathfinding::prelude::dijkstra_all(&Pos::new(150, 150), steps);
        let mut spread = Spread::on(&board).with_costs(|from, to| Some(cost(from, to)));
        let outcome = spread.run([(150, 150)]);
        assert_eq!(outcome.settled().len(), expected.len() + 1);
        assert!(expected.iter().all(|(pos, &(_, time))| outcome.time(pos) == Some(time)));
    }
}

#[test]
fn fewer_free_steps_win_a_tick() {
    let row = Board::new(1, 6);
    let mut spread = Spread::on(&row).with_costs(|_, _| Some(0));
    let outcome = spread.run([((0, 0), 0), ((0, 4), 1)]);
    let (a, b) = (Fate::Color(0), Fate::Color(1));
    assert_eq!(outcome.fates().as_slice(), [a, a, Fate::Tied, b, b, b]);
    assert_eq!(outcome.summary().last_tick(), Some(0));
    assert_overrides_agree(|| outcome.settled());
    assert!(outcome.settled().rev().map(|(pos, ..)| pos.col).eq([2, 5, 3, 1, 4, 0]));
}

#[test]
fn the_closures_are_read_once() {
    let (board, mut steps, mut cells) = (Board::new(2, 3), Vec::new(), Vec::new());
    let mut spread = Spread::on(&board)
        .with_costs(|from, to| {
            steps.push((from, to));
            Some(2)
        })
        .with_weights(|cell| {
            cells.push(cell);
            1
        });
    assert!(steps.len() == 14 && steps.iter().all_unique() && board.cells().eq(cells));
    let summary = spread.run([(0, 0)]).summary();
    assert!(format!("{summary:?}").ends_with("weights: [6], weighted_time: 18 }"));
}

/// Wide enough for a stride with spare columns, and for rows of several words.
#[test]
fn runs_on_wide_boards_equal_runs_on_their_graphs() {
    use gridcomb::{Neighborhood, Wrap};
    let far =
        Neighborhood::from_offsets([(1, 2), (-1, -2), (0, 70), (0, -70), (9, 0), (-9, 0)]).unwrap();
    let neighborhoods = [Neighborhood::Four, Neighborhood::Eight, Neighborhood::Hex, far];
    for (neighborhood, wrap, cols) in
        itertools::iproduct!(neighborhoods, [Wrap::None, Wrap::Both], [64, 255])
    {
        let board =
            Board::from_fn(8, cols, |pos| (pos.row * 5 + pos.col * pos.col) % 13 != 4).unwrap();
        let board = board.with_neighborhood(neighborhood).unwrap().with_wrap(wrap).unwrap();
        let mut by_table = Spread::by_steps(&board, |pos| board.neighbors(pos).map(|to| (to, 1)));
        let mut spread = Spread::on(&board);
        let (found, expected) = (spread.run([(0, 0)]), by_table.run([(0, 0)]));
        assert_eq!((found.times(), found.next_steps()), (expected.times(), expected.next_steps()));
        assert!(found.settled().eq(expected.settled()) && found.settled().len() > 5);
    }
}

/// A long, thin run is sorted, where a dense one is counted.
#[test]
fn a_sparse_run_is_settled_in_order_too() {
    let board = Board::new(40, 300);
    let mut spread = Spread::on(&board).until(3);
    let settled =
        spread.run([(5, 5), (35, 200)]).settled().map(|(pos, tick, _)| (tick, pos)).collect_vec();
    assert!(settled.len() == 50 && settled.is_sorted());
}

#[test]
fn seeds_outside_the_space_are_named() {
    let board = Board::from_grid(&".#".parse::<Grid<char>>().unwrap(), |&c| c == '.');
    let mut spread = Spread::on(&board);
    assert_eq!(
        spread.try_run([Seed::wall((0, 0)), Seed::wall((0, 1))]).unwrap_err().cell(),
        &Pos::new(0, 1)
    );
    let outcome = spread.run([(0, 0)]);
    assert_eq!(
        (outcome.fate((0, 0)), outcome.fate((0, 1)), outcome.time((5, 5))),
        (Fate::Color(0), Fate::Wall, None)
    );
    assert_eq!(spread.with_seeds([(9, 9)]).try_run([(0, 0)]).unwrap_err().cell(), &Pos::new(9, 9));
}

#[test]
#[should_panic(expected = "the seed at (2, 0) is not on an open cell")]
fn a_seed_outside_panics_like_an_index() {
    Spread::on(&Board::new(2, 2)).run([(2, 0)]);
}

/// A path of four cells whose `neighbors` is as careless as the trait allows, or lists one side
/// only.
struct Careless {
    symmetric: bool,
}

impl Space for Careless {
    type Cell = i32;

    fn cell_count(&self) -> usize {
        4
    }

    fn index_of(&self, cell: i32) -> Option<usize> {
        usize::try_from(cell).ok().filter(|&index| index < 4)
    }

    fn cell_at(&self, index: usize) -> i32 {
        index.try_into().unwrap()
    }

    fn neighbors(&self, cell: i32) -> impl Iterator<Item = i32> {
        [cell + 1, cell, cell + 1, cell - i32::from(self.symmetric)].into_iter()
    }
}

#[test]
fn a_users_space_need_not_filter_its_neighbors() {
    let path = Careless { symmetric: true };
    let mut spread = Spread::on(&path);
    assert!(spread.run([3]).path(0).eq(0..4));
    #[cfg(feature = "sweep")]
    assert!(
        spread
            .sweep([[0], [1], [2], [3]])
            .map(|(_, summary)| summary.last_tick().unwrap())
            .eq([3, 2, 2, 3])
    );
    #[cfg(feature = "shapes")]
    assert_eq!(gridcomb::ConnectedSets::on(&path).total(), Ok(10));
}

#[test]
#[should_panic(expected = "adjacency must be symmetric: 0 lists 1")]
fn a_one_way_space_is_reported() {
    let _ = Spread::on(&Careless { symmetric: false });
}

#[test]
fn a_spread_can_move_to_another_thread() {
    let board = Board::new(1, 3);
    let mut spread = Spread::on(&board).until(1);
    spread.run([(0, 1)]);
    let mut copy = spread.clone();
    let unreached = std::thread::scope(|scope| {
        scope.spawn(move || copy.run([(0, 0)]).summary().unreached()).join()
    });
    assert_eq!(unreached.unwrap(), 1);
}

#[test]
fn a_shared_board_gives_grids_too() {
    let board = std::sync::Arc::new(Board::new(1, 2));
    let mut spread = Spread::on(&board);
    assert_eq!(spread.flow_field([(0, 1)]).unwrap().as_slice(), [Some(Pos::new(0, 1)), None]);
    assert_eq!(spread.flow_field([(1, 0)]).unwrap_err().cell(), &Pos::new(1, 0));
    let outcome = spread.run([(0, 0)]);
    assert_eq!(outcome.times().as_slice(), [Some(0), Some(1)]);
    assert_eq!(outcome.fates().as_slice(), [Fate::Color(0); 2]);
    assert_eq!(gridcomb::Connectivity::on(&board).labels().to_grid().as_slice(), [Some(0); 2]);
}

/// Equal costs on a board with few walls take a loop of their own.
#[test]
fn equal_costs_scale_the_times_of_a_plain_run() {
    let board = Board::from_fn(40, 40, |pos| pos.col != 20 || pos.row == 7).unwrap();
    for neighborhood in [gridcomb::Neighborhood::Four, gridcomb::Neighborhood::Eight] {
        let board = board.clone().with_neighborhood(neighborhood).unwrap();
        let sources = [(0, 0), (39, 5)];
        let scaled = Spread::on(&board).run(sources).times_with(|time| time.map(|tick| 4 * tick));
        assert_eq!(Spread::on(&board).with_terrain(|_| Some(4)).run(sources).times(), scaled);
    }
}
