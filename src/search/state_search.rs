//! The public search, and the loop of one run.

use std::hash::Hash;
use std::iter::FusedIterator;

use super::axes::{Axes, Radices};
use super::estimate::{Estimate, NoEstimate};
use super::next_steps::{NextSteps, Unit};
use super::numbering::{Dense, Hashed, Interner, Numbering};
use super::records::{NO_PARENT, Records, Step};
use crate::util::{BucketQueue, impl_debug};

/// A search for the quickest way to each state: a cell, a cell with a heading or keys, or anything
/// else. A closure gives the steps out of each state as it is settled. That makes it a
/// breadth-first search, Dijkstra's method or A*, on a map that may change between runs.
///
/// ```
/// use gridcomb::{Direction, Grid, StateSearch};
///
/// let map: Grid<char> = "\
/// S.#.
/// ...E".parse()?;
/// let [start, exit] = ['S', 'E'].map(|mark| map.position(|&c| c == mark).unwrap());
///
/// // The fewest ticks to the exit, where a step takes 1 and a turn 1,000.
/// let mut search = StateSearch::over((&map, Direction::ALL));
/// let mut run = search.run([(start, Direction::Right)], |(pos, heading), next| {
///     next.step((pos, heading.turn_left()), 1000);
///     next.step((pos, heading.turn_right()), 1000);
///     if let Some(ahead) = map.step(pos, heading).filter(|&ahead| map[ahead] != '#') {
///         next.step((ahead, heading), 1);
///     }
/// });
/// let (goal, ticks) = run.find(|&((pos, _), _)| pos == exit).unwrap();
/// assert_eq!((ticks, run.path(goal).len()), (2004, 7));
/// # Ok::<(), gridcomb::ParseError>(())
/// ```
///
/// A search borrows nothing, so it can live in a struct beside the map. It keeps its memory between
/// runs. For several colours, ties, or every cell's answer as a grid, use a
/// [`Spread`](crate::Spread).
///
/// # Complexity
/// A run takes O(1) time for each step that it is given, or O(log ticks) for one of 256 ticks or
/// more. Even the first run costs only what it touches. A dense search takes up to 4 bytes for each
/// state on its axes, 8 more for each that it settles, and 8 to 16 for each step that is waiting.
/// Each multiple of 2³² ticks that a run passes takes 8 more.
#[derive(Clone)]
#[doc(alias = "bfs", alias = "dijkstra", alias = "astar", alias = "a_star", alias = "pathfinding")]
#[must_use = "a search does nothing until it runs"]
pub struct StateSearch<S, N = Dense> {
    numbering: N,
    interner: Interner<S>,
    records: Records,
    /// The steps that were the quickest so far, by *key*: their time plus the estimate of their
    /// state.
    queue: BucketQueue<Step>,
}

impl<S, N> StateSearch<S, N> {
    fn new(numbering: N, states: Option<usize>) -> Self {
        let records = Records::new(states);
        Self { numbering, interner: Interner::default(), records, queue: BucketQueue::default() }
    }
}

impl<S: Copy + Eq + Hash> StateSearch<S> {
    /// A search whose states lie on the given [`Axes`]. It copies their extents. A state beyond an
    /// axis is passed over, so an axis also bounds the search.
    ///
    /// | To keep | The axis is | Its part of a state is |
    /// |---|---|---|
    /// | A cell | `&grid` | A [`Pos`](crate::Pos) |
    /// | A heading | `Direction::ALL` | A [`Direction`](crate::Direction) |
    /// | A count of at most n | `n + 1` | A `usize` in `0..=n` |
    /// | A set of k keys | `1 << k` | A `usize`, as a bit mask |
    /// | Up to four of these | Their tuple | The tuple of their parts |
    ///
    /// ```
    /// use gridcomb::{Grid, Pos, StateSearch};
    ///
    /// // The second axis counts the walls that were broken, which may be 0 or 1.
    /// let maze: Grid<char> = ".#.#.".parse()?;
    /// let mut search = StateSearch::over((&maze, 2));
    /// let run = search.run([(Pos::new(0, 0), 0)], |(pos, broken), next| {
    ///     for to in maze.neighbors(pos) {
    ///         next.step((to, broken + usize::from(maze[to] == '#')), 1);
    ///     }
    /// });
    /// assert_eq!(run.map(|((pos, _), _)| pos.col).max(), Some(2));
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    ///
    /// The axes may be of any size. If they have more than 2²⁸ states, those are hashed.
    #[expect(clippy::needless_pass_by_value, reason = "axes are written in place, as a tuple")]
    pub fn over(axes: impl Axes<State = S>) -> Self {
        let numbering = Dense::new(Radices::of(&axes));
        Self::new(numbering, numbering.states())
    }

    /// A search over states of any type, without bounds. It is a few times slower than one
    /// [`over`](Self::over) axes.
    ///
    /// ```
    /// // The knight's moves to the next cell but one, on an endless board.
    /// let mut search = gridcomb::StateSearch::hashed();
    /// let mut run = search.run([(0, 0)], |(x, y), next| {
    ///     for (a, b) in [(1, 2), (2, 1), (-1, 2), (-2, 1)] {
    ///         next.step((x + a, y + b), 1);
    ///         next.step((x - a, y - b), 1);
    ///     }
    /// });
    /// assert_eq!(run.find(|&(cell, _)| cell == (2, 2)), Some(((2, 2), 4)));
    /// ```
    pub fn hashed() -> StateSearch<S, Hashed> {
        StateSearch::new(Hashed, None)
    }
}

impl<S: Copy + Eq + Hash, N: Numbering<S>> StateSearch<S, N> {
    /// Searches from `starts`, which are reached at tick 0. As each state is settled, `steps` is
    /// called once with it and with the [`NextSteps`], to which it gives the ways on. It returns
    /// nothing.
    ///
    /// ```
    /// // From 1 to 10, by doubling or by adding 1.
    /// let mut search = gridcomb::StateSearch::over(11);
    /// let mut run = search.run([1], |n, next| {
    ///     next.step(2 * n, 1);
    ///     next.step(n + 1, 1);
    /// });
    /// assert_eq!(run.find(|&(n, _)| n == 10), Some((10, 4)));
    /// assert_eq!(run.path(10), [1, 2, 4, 5, 10]);
    /// ```
    #[inline]
    pub fn run<F, R: Unit>(
        &mut self,
        starts: impl IntoIterator<Item = S>,
        steps: F,
    ) -> SearchRun<'_, S, F, N>
    where
        F: FnMut(S, &mut NextSteps<'_, S, N>) -> R,
    {
        self.start(starts.into_iter().map(|state| (state, 0)), NoEstimate, steps)
    }

    /// Like [`run`](Self::run), where each start comes with the tick at which it is reached.
    ///
    /// ```
    /// let mut row = gridcomb::StateSearch::over(4);
    /// let run = row.run_timed([(0, 10), (2, 5)], |at, next| next.step(at + 1, 1));
    /// assert!(run.eq([(2, 5), (3, 6), (0, 10), (1, 11)]));
    /// ```
    #[inline]
    pub fn run_timed<F, R: Unit>(
        &mut self,
        starts: impl IntoIterator<Item = (S, u64)>,
        steps: F,
    ) -> SearchRun<'_, S, F, N>
    where
        F: FnMut(S, &mut NextSteps<'_, S, N>) -> R,
    {
        self.start(starts, NoEstimate, steps)
    }

    /// Like [`run`](Self::run), but it heads for a goal, by A*. States come in the order of their
    /// time plus their `estimate` of the ticks that remain, and their times are still exact.
    ///
    /// ```
    /// use gridcomb::{Grid, Pos, StateSearch};
    ///
    /// let (field, goal) = (Grid::filled(1000, 1000, '.')?, Pos::new(600, 700));
    /// let mut search = StateSearch::over(&field);
    /// let run = search.run_toward([Pos::new(0, 0)], |pos| pos.manhattan(goal) as u64, |pos, next| {
    ///     field.neighbors(pos).for_each(|to| next.step(to, 1));
    /// });
    /// assert!(run.take(2000).any(|settled| settled == (goal, 1300)));
    /// # Ok::<(), gridcomb::ShapeError>(())
    /// ```
    ///
    /// The estimate must be *consistent*: along a step, it falls by at most the step's ticks. The
    /// distance on a map without walls, times the least cost of a step, is such an estimate. One
    /// above 2⁶³ counts as 2⁶³.
    ///
    /// # Panics
    /// The run panics at any step along which the estimate is inconsistent, since its times
    /// could then be wrong. It also panics if a time plus its estimate passes `u64::MAX`.
    #[inline]
    #[doc(alias = "astar", alias = "a_star", alias = "heuristic")]
    pub fn run_toward<E: Fn(S) -> u64, F, R: Unit>(
        &mut self,
        starts: impl IntoIterator<Item = S>,
        estimate: E,
        steps: F,
    ) -> SearchRun<'_, S, F, N, E>
    where
        F: FnMut(S, &mut NextSteps<'_, S, N, E>) -> R,
    {
        self.start(starts.into_iter().map(|state| (state, 0)), estimate, steps)
    }

    fn start<F, E: Estimate<S>>(
        &mut self,
        starts: impl IntoIterator<Item = (S, u64)>,
        estimate: E,
        steps: F,
    ) -> SearchRun<'_, S, F, N, E> {
        self.queue.clear(|step| self.records.clear_one(step.number));
        self.records.clear_settled();
        self.interner.clear();
        let mut next = self.next_steps(&estimate, 0, NO_PARENT);
        starts.into_iter().for_each(|(state, tick)| next.arrive(state, tick));
        SearchRun { search: self, steps, estimate }
    }

    #[inline]
    fn state_at(&self, number: u32) -> S {
        let number = number as usize;
        self.numbering.state_at(number).unwrap_or_else(|| self.interner.states[number])
    }

    /// The key and the parent of a state that is settled.
    fn record(&self, state: S) -> Option<(u64, u32)> {
        let place = self.numbering.place(state)?;
        self.records.get(if self.numbering.hashes() { self.interner.get(state)? } else { place })
    }

    #[inline]
    fn next_steps<'a, E>(
        &'a mut self,
        estimate: &'a E,
        now: u64,
        from: u32,
    ) -> NextSteps<'a, S, N, E> {
        let Self { numbering, interner, records, queue } = self;
        let marks = &mut records.marks;
        NextSteps {
            numbering: *numbering,
            flat_marks: &mut marks.flat,
            paged_marks: &mut marks.pages,
            interner,
            key: queue.now(),
            queue,
            estimate,
            now,
            from,
        }
    }
}

impl_debug!([S, N] StateSearch<S, N>);

/// One run of a [`StateSearch`]: each state that can be reached, once, with its time. It is lazy,
/// so `find` or `take_while` ends the search, and a later call goes on with it.
///
/// States come in order of time. The order among equals is unspecified, but the same on every
/// machine.
#[must_use = "iterators are lazy"]
pub struct SearchRun<'a, S, F, N = Dense, E = NoEstimate> {
    search: &'a mut StateSearch<S, N>,
    steps: F,
    estimate: E,
}

impl<S: Copy + Eq + Hash, F, N: Numbering<S>, E: Estimate<S>> SearchRun<'_, S, F, N, E> {
    /// The time of `state`; `None` until the run has given it.
    ///
    /// ```
    /// let mut row = gridcomb::StateSearch::over(9);
    /// let mut run = row.run([0], |at, next| next.step(at + 1, 5));
    /// assert_eq!(run.time(8), None);
    /// assert_eq!(run.by_ref().count(), 9);
    /// assert_eq!(run.time(8), Some(40));
    /// ```
    #[must_use]
    pub fn time(&self, state: S) -> Option<u64> {
        self.search.record(state).map(|(key, _)| key.saturating_sub(self.estimate.at(state)))
    }

    /// A quickest way from a start to `state`, both included; empty until the run has given it.
    ///
    /// ```
    /// use gridcomb::{Grid, Pos, StateSearch};
    ///
    /// let map: Grid<char> = "\
    /// .#.
    /// ...".parse()?;
    /// let mut search = StateSearch::over(&map);
    /// let mut run = search.run([Pos::new(0, 0)], |pos, next| {
    ///     map.neighbors(pos).filter(|&to| map[to] == '.').for_each(|to| next.step(to, 1));
    /// });
    /// let (goal, _) = run.find(|&(pos, _)| pos == Pos::new(0, 2)).unwrap();
    /// let way = run.path(goal);
    /// let turns = way.windows(2).filter_map(|pair| pair[0].direction_to(pair[1]));
    /// assert_eq!(turns.map(|turn| format!("{turn:#}")).collect::<String>(), "DRRU");
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    #[must_use]
    pub fn path(&self, state: S) -> Vec<S> {
        let Some((_, mut parent)) = self.search.record(state) else { return Vec::new() };
        let mut path = vec![state];
        while let Some((_, earlier)) = self.search.records.get(parent as usize) {
            path.push(self.search.state_at(parent));
            parent = earlier;
        }
        path.reverse();
        path
    }
}

impl<S: Copy + Eq + Hash, F, R, N: Numbering<S>, E: Estimate<S>> Iterator
    for SearchRun<'_, S, F, N, E>
where
    F: FnMut(S, &mut NextSteps<'_, S, N, E>) -> R,
{
    type Item = (S, u64);

    #[expect(clippy::inline_always, reason = "the caller's loop and the closure then become one")]
    #[inline(always)]
    fn next(&mut self) -> Option<(S, u64)> {
        let search = &mut *self.search;
        let from = loop {
            match search.queue.due().pop() {
                Some(step) if search.records.settle(step, search.queue.now()) => break step.number,
                Some(_) => {}
                None if search.queue.advance() => {
                    search.records.start_key(search.queue.now());
                    // A* takes the latest of equals, and so follows one way to the goal and not all
                    // at once. For any other search, the order of arrival is easier to predict.
                    if !E::IS_GIVEN {
                        search.queue.due().reverse();
                    }
                }
                None => return None,
            }
        };
        let (state, key, estimate) = (search.state_at(from), search.queue.now(), &self.estimate);
        let now = key.saturating_sub(estimate.at(state));
        (self.steps)(state, &mut search.next_steps(estimate, now, from));
        Some((state, now))
    }
}

impl<S, F, N, E> FusedIterator for SearchRun<'_, S, F, N, E> where Self: Iterator {}

impl_debug!([S, F, N, E] SearchRun<'_, S, F, N, E>);
