//! `StateSearch` against a plain Dijkstra, and the directions and moves that go with it.

mod common;

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::Debug;
use std::hash::Hash;
use std::panic::{AssertUnwindSafe, catch_unwind};

use allocation_counter::measure;
use common::{assert_overrides_agree, cases};
use gridcomb::{Direction, Grid, Numbering, Pos, StateSearch, strategy};
use itertools::{Itertools, iproduct};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

#[derive(Clone, Copy, Debug)]
enum Cost {
    Step(u32),
    Arrive(u64),
}

impl Cost {
    fn after(self, now: u64) -> Option<u64> {
        match self {
            Self::Step(ticks) => now.checked_add(ticks.into()),
            Self::Arrive(tick) => Some(tick.max(now)),
        }
    }
}

const VERTICES: usize = 24;

#[derive(Clone, Debug)]
struct Case {
    /// By vertex.
    steps: Vec<Vec<(usize, Cost)>>,
    starts: Vec<(usize, u64)>,
    /// The run is left after so many states.
    taken: usize,
}

impl Case {
    fn dijkstra(&self) -> BTreeMap<usize, u64> {
        let mut queue: BTreeSet<_> =
            self.starts.iter().map(|&(vertex, tick)| (tick, vertex)).collect();
        let mut times = BTreeMap::new();
        while let Some((now, vertex)) = queue.pop_first() {
            if let Entry::Vacant(time) = times.entry(vertex) {
                time.insert(now);
                queue.extend(
                    self.steps[vertex]
                        .iter()
                        .filter_map(|&(to, cost)| Some((cost.after(now)?, to))),
                );
            }
        }
        times
    }

    /// A share of the ticks to vertex 0, with waits left out. That is a consistent estimate.
    fn estimates(&self, divisor: u64) -> Vec<u64> {
        let mut backward =
            Self { steps: vec![Vec::new(); VERTICES], starts: vec![(0, 0)], taken: 0 };
        for (from, steps) in self.steps.iter().enumerate() {
            for &(to, cost) in steps {
                backward.steps[to]
                    .push((from, if let Cost::Step(_) = cost { cost } else { Cost::Step(0) }));
            }
        }
        let ticks = backward.dijkstra();
        (0..VERTICES)
            .map(|vertex| ticks.get(&vertex).map_or(u64::MAX, |ticks| ticks / divisor))
            .collect()
    }
}

/// The times lie on both sides of the ring's end, of the marks' end and of each half of a word.
fn any_case(latest: u64) -> impl Strategy<Value = Case> {
    let ticks = prop_oneof![
        Just(&[1][..]),
        Just(&[0, 1][..]),
        Just(&[0, 1, 2, 3, 70, 99][..]),
        Just(&[1, 254, 255, 256, 257, 1000, 70_000][..]),
        Just(&[0, 1, (1 << 31) - 2, 1 << 31, u32::MAX][..]),
    ];
    let times = move || {
        let near = select(vec![0, 0, 0, 250, (1 << 31) - 4, (1 << 32) - 4, 1 << 40, u64::MAX - 7]);
        (near, 0..8_u64).prop_map(move |(near, more)| (near + more).min(latest))
    };
    (ticks, 0..3_u32).prop_flat_map(move |(ticks, waits)| {
        let cost = prop_oneof![8 => select(ticks).prop_map(Cost::Step), waits => times().prop_map(Cost::Arrive)];
        let steps = vec(vec((0..VERTICES, cost), 0..5), VERTICES);
        (steps, vec((0..VERTICES, times()), 0..4), 0..2 * VERTICES)
            .prop_map(|(steps, starts, taken)| Case { steps, starts, taken })
    })
}

/// Holds one run to the oracle. It is a macro, since runs with and without an estimate differ in
/// type.
macro_rules! check_run {
    ($case:expr, $states:expr, $estimate:expr, |$starts:ident, $steps:ident| $run:expr) => {{
        let (case, states): (&Case, &[_]) = ($case, $states);
        let vertex_of: HashMap<_, _> = states.iter().copied().zip(0_usize..).collect();
        let expected = case.dijkstra();
        let mut asked = BTreeSet::new();
        let $starts = case.starts.iter().map(|&(vertex, tick)| (states[vertex], tick));
        let $steps = |state, next: &mut gridcomb::NextSteps<'_, S, N, _>| {
            let vertex = vertex_of[&state];
            assert!(asked.insert(vertex) && next.now() == expected[&vertex]);
            for &(to, cost) in &case.steps[vertex] {
                match cost {
                    Cost::Step(ticks) => next.step(states[to], ticks),
                    Cost::Arrive(tick) => next.arrive(states[to], tick),
                }
            }
        };
        let mut run = $run;
        let given = run
            .by_ref()
            .take(case.taken)
            .map(|(state, time)| (vertex_of[&state], time))
            .collect_vec();
        assert_eq!(given.len(), expected.len().min(case.taken));
        assert!(
            given.iter().all_unique()
                && given.iter().all(|(vertex, time)| expected[vertex] == *time)
        );
        let key = |(vertex, time): (usize, u64)| u128::from(time) + u128::from($estimate(vertex));
        let keys = expected.iter().map(|(&vertex, &time)| key((vertex, time))).sorted();
        assert!(given.iter().copied().map(key).eq(keys.take(given.len())));
        for (vertex, &state) in states.iter().enumerate() {
            let time = given.iter().find(|given| given.0 == vertex).map(|given| given.1);
            let path = run.path(state).iter().map(|state| vertex_of[state]).collect_vec();
            assert_eq!((run.time(state), path.last().copied()), (time, time.map(|_| vertex)));
            assert!(
                path.iter().take(1).all(|first| case.starts.contains(&(*first, expected[first])))
            );
            for (from, to) in path.into_iter().tuple_windows() {
                let fits = |&(end, cost): &(usize, Cost)| {
                    end == to && cost.after(expected[&from]) == Some(expected[&to])
                };
                assert!(case.steps[from].iter().any(fits), "no step from {from} to {to} adds up");
            }
        }
    }};
}

/// One search serves all the runs, so that what a run leaves behind is tested too.
fn check<S: Copy + Eq + Hash + Debug, N: Numbering<S>>(
    mut search: StateSearch<S, N>,
    states: &[S],
    (timed, guided, divisor): &(Vec<Case>, Case, u64),
) {
    for case in timed {
        check_run!(case, states, |_| 0_u64, |starts, steps| search.run_timed(starts, steps));
        let starts = guided.starts.iter().map(|&(vertex, _)| (vertex, 0)).collect();
        let case = &Case { starts, ..guided.clone() };
        let estimates = case.estimates(*divisor);
        let estimate = |state| estimates[states.iter().position(|&own| own == state).unwrap()];
        check_run!(case, states, |vertex: usize| estimates[vertex], |starts, steps| {
            search.run_toward(starts.map(|start| start.0), estimate, steps)
        });
        check_run!(case, states, |_| 0_u64, |starts, steps| search
            .run(starts.map(|start| start.0), steps));
        search = search.clone();
    }
}

fn runs() -> impl Strategy<Value = (Vec<Case>, Case, u64)> {
    (vec(any_case(u64::MAX), 2), any_case(1 << 41), 1..4_u64)
}

proptest! {
    #![proptest_config(cases(300))]

    /// The marks are flat from the first state, from some later one, and never. Then they are
    /// hashed.
    #[test]
    fn dense_runs_equal_dijkstra(runs in runs(), gap in select(&[1, 20, 100, 50_000, 1 << 26][..])) {
        let states = (0..VERTICES).map(|vertex| vertex * gap).collect_vec();
        check(StateSearch::over(VERTICES * gap), &states, &runs);
    }

    #[test]
    fn runs_over_tuples_equal_dijkstra(runs in runs(), last in select(&[1, 7, 1 << 20, usize::MAX][..])) {
        let grid = Grid::filled(3, 2, ())?;
        let states = iproduct!(grid.positions(|()| true), Direction::ALL);
        let states = states.map(|(pos, heading)| (0, heading, pos, (last - 1) / (1 + pos.row))).collect_vec();
        check(StateSearch::over((1, Direction::ALL, &grid, last)), &states, &runs);
    }

    #[test]
    fn hashed_runs_equal_dijkstra(runs in runs()) {
        check(StateSearch::hashed(), &('a'..).zip(-5_i8..).take(VERTICES).collect_vec(), &runs);
    }

    #[test]
    fn moves_equal_their_definitions(
        map in strategy::grids(proptest::bool::weighted(0.7), 0..=4, 0..=4),
        (row, col) in (0..6_usize, 0..6_usize),
        by in (-2..=2_isize, -2..=2_isize),
        heading in strategy::directions(),
    ) {
        let pos = Pos::new(row, col);
        let step = |pos: Pos, (down, right)| pos.checked_offset(down, right).filter(|&to| map.get(to).is_some());
        prop_assert_eq!(map.step(pos, by), step(pos, by));
        let line = std::iter::successors(step(pos, by), |&pos| step(pos, by)).take_while(|_| by != (0, 0));
        prop_assert!(map.ray(pos, by).eq(line));
        assert_overrides_agree(|| map.ray(pos, heading));
        if let Some(to) = map.step(pos, heading) {
            prop_assert_eq!((pos.direction_to(to), to.direction_to(pos)), (Some(heading), Some(heading.opposite())));
        }
        let is_open = |by| step(pos, by).is_some_and(|to| map[to]);
        let allowed = iproduct!(-1..=1, -1..=1).filter(|&(down, right)| {
            is_open((down, right)) && if down * right == 0 { down != right } else { is_open((down, 0)) && is_open((0, right)) }
        });
        let expected = allowed.map(|by| (step(pos, by).unwrap(), by.0 * by.1 != 0)).collect_vec();
        prop_assert_eq!(map.octile_moves(pos, |&open| open).sorted().collect_vec(), expected);
    }
}

#[test]
fn directions_parse_and_print() {
    for symbols in ["^>v<", "URDL", "NESW", "urdl", "nesw"] {
        assert!(symbols.chars().map(Direction::try_from).eq(Direction::ALL.map(Ok)));
        assert!(
            symbols.chars().map(|symbol| symbol.to_string().parse()).eq(Direction::ALL.map(Ok))
        );
    }
    assert_eq!(Direction::ALL.map(|way| format!("{way}{way:#}")).concat(), "^U>RvD<L");
    assert_eq!(Direction::ALL.map(<(isize, isize)>::from), [(-1, 0), (0, 1), (1, 0), (0, -1)]);
    assert_eq!(Direction::Up.turn_left(), Direction::Left);
    assert!("UR".parse::<Direction>().unwrap_err().to_string().ends_with(r#"found "UR""#));
}

/// Long enough for several chunks of the log, and of a bucket of the radix heap.
#[test]
fn large_runs_equal_the_pathfinding_crate() {
    let map = Grid::from_fn(150, 150, |pos| {
        u32::try_from((pos.row * 7919 + pos.col * pos.col) % 1009).unwrap()
    })
    .unwrap();
    let mut search = StateSearch::over(&map);
    for scale in [1, 40, 4_000_000] {
        let (map, sources) = (&map, || map.positions(|&cost| cost % 4 == 0));
        let steps = |&from: &Option<Pos>| match from {
            Some(pos) => {
                map.neighbors(pos).map(|to| (Some(to), u64::from(map[to] * scale))).collect_vec()
            }
            None => sources()
                .map(|pos| (Some(pos), u64::from(1000 + map[pos]) * u64::from(scale)))
                .collect(),
        };
        let expected = pathfinding::prelude::dijkstra_all(&None, steps);
        let starts = steps(&None).into_iter().map(|(pos, tick)| (pos.unwrap(), tick));
        let mut run = search.run_timed(starts, |pos, next| {
            map.neighbors(pos).for_each(|to| next.step(to, map[to] * scale));
        });
        assert_eq!(
            run.by_ref().filter(|&(pos, time)| expected[&Some(pos)].1 == time).count(),
            150 * 150
        );
        assert!(expected.iter().all(|(pos, &(_, time))| run.time(pos.unwrap()) == Some(time)));
    }
}

#[test]
fn states_beyond_an_axis_are_passed_over() {
    let map = Grid::filled(2, 3, ()).unwrap();
    let beyond = [(Pos::new(0, 3), 0), (Pos::new(2, 0), 0), (Pos::new(0, 0), usize::MAX)];
    for layers in [2, 1 << 40, usize::MAX] {
        let mut search = StateSearch::over((&map, layers));
        let starts = beyond.into_iter().chain([(Pos::new(1, 2), 1)]);
        let mut run =
            search.run(starts, |_, next| beyond.into_iter().for_each(|to| next.step(to, 1)));
        assert!(run.by_ref().eq([((Pos::new(1, 2), 1), 0)]));
        assert!(
            beyond.iter().all(|&state| run.time(state).is_none() && run.path(state).is_empty())
        );
    }
    assert_eq!(StateSearch::over(0).run([0], |_, _| unreachable!()).count(), 0);
}

#[test]
fn an_inconsistent_estimate_panics_and_leaves_the_search_sound() {
    let mut search = StateSearch::over(4);
    let steps = [vec![(1, 1), (2, 3)], vec![(2, 1)], vec![(3, 5)], vec![]];
    let panic = catch_unwind(AssertUnwindSafe(|| {
        let estimate = |vertex: usize| [0, 4, 0, 0][vertex];
        search
            .run_toward([0], estimate, |from, next| {
                steps[from].iter().for_each(|&(to, ticks)| next.step(to, ticks));
            })
            .count()
    }));
    let message = panic.unwrap_err().downcast::<String>().unwrap();
    assert!(message.contains("not consistent") && message.contains("no less than 3"), "{message}");
    let run = search
        .run([0], |from, next| steps[from].iter().for_each(|&(to, ticks)| next.step(to, ticks)));
    assert!(run.eq([(0, 0), (1, 1), (2, 2), (3, 7)]));
}

#[test]
fn a_search_moves_to_another_thread_and_sees_an_edited_map() {
    let mut map: Grid<char> = "...\n...".parse().unwrap();
    let ticks = |search: &mut StateSearch<Pos>, map: &Grid<char>| {
        let mut run = search.run([Pos::new(0, 0)], |pos, next| {
            map.neighbors(pos).filter(|&to| map[to] == '.').for_each(|to| next.step(to, 1));
        });
        run.find(|&(pos, _)| pos == Pos::new(0, 2)).unwrap().1
    };
    let mut search = StateSearch::over(&map);
    assert_eq!(ticks(&mut search, &map), 2);
    map[(0, 1)] = '#';
    assert_eq!(std::thread::spawn(move || ticks(&mut search, &map)).join().unwrap(), 4);
}

#[test]
fn a_near_goal_takes_little_memory_whatever_the_axes() {
    for (side, layers) in [(81, 1 << 12), (81, 1 << 26), (3000, 1), (3000, usize::MAX)] {
        let map = Grid::filled(side, side, ()).unwrap();
        let used = measure(|| {
            let mut search = StateSearch::over((&map, layers));
            let mut run = search.run([(Pos::new(40, 40), 0)], |(pos, keys), next| {
                map.neighbors(pos).for_each(|to| next.step((to, keys), 1));
            });
            assert_eq!(
                run.find(|&((pos, _), _)| pos == Pos::new(41, 40)).map(|found| found.1),
                Some(1)
            );
        });
        assert!(used.bytes_max < 300_000, "{used:?} for {side} and {layers}");
    }
}

#[test]
fn a_dense_search_takes_at_most_16_bytes_a_state() {
    let scramble = |pos: Pos| {
        (pos.row as u64 * 1000 + pos.col as u64).pow(2).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40
    };
    let ticks: [&dyn Fn(u64, Pos) -> u64; 3] =
        [&|now, _| now + 1, &|_, to| scramble(to) % 20_000, &|now, to| now + 20 * scramble(to)];
    for ((rows, cols), tick) in iproduct!([(500, 500), (1, 250_000)], ticks) {
        let map = Grid::filled(rows, cols, ()).unwrap();
        let used = measure(|| {
            let mut search = StateSearch::over(&map);
            let run = search.run([Pos::new(0, 0)], |pos, next| {
                map.neighbors(pos).for_each(|to| next.arrive(to, tick(next.now(), to)));
            });
            assert_eq!(run.count(), 250_000);
        });
        assert!(used.bytes_max <= 16 * 250_000, "{used:?} for {rows} rows");
    }
}
