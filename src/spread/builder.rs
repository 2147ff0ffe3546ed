use std::borrow::Borrow;
use std::sync::Arc;

use super::fate::TieRule;
use super::outcome::Outcome;
use super::seed::{IntoSeed, SeedError, outside};
use super::single::{Costs, SearchState, Settings};
use super::space_ref::SpaceRef;
#[cfg(feature = "sweep")]
use super::sweep::Shared;
use crate::grid::{Grid, Pos};
use crate::space::{Board, IntoCell, Space};
use crate::util::{impl_debug, to_u32};

/// A multi-source timed breadth-first search over a [`Space`].
///
/// Each [source](crate::Seed) has a colour and arrives on its cell at its start time. A step takes
/// one tick, or [what it costs](Self::with_costs), and a cell is settled by its first arrivals.
/// Arrivals of one colour merge; those of several are a tie, which the [`TieRule`] decides. Nothing
/// depends on the order of seeds or of neighbours.
///
/// ```
/// use gridcomb::{Board, Spread};
///
/// // a a * b b
/// // a a * b b
/// let board = Board::new(2, 5);
/// let mut spread = Spread::on(&board);
/// let outcome = spread.run([((0, 0), 0), ((0, 4), 1)]);
/// assert_eq!(outcome.ties(), 2);
/// assert_eq!(outcome.time((1, 2)), Some(3));
/// ```
///
/// Buffers are kept between runs, so make one and run it often. For many runs of which you need
/// only the totals, [`sweep`](Self::sweep) shares work between them.
#[doc(alias = "bfs", alias = "flood fill", alias = "flood_fill", alias = "shortest path")]
#[must_use = "a spread does nothing until it runs"]
pub struct Spread<'s, S: Space> {
    pub(crate) space: SpaceRef<'s, S>,
    pub(crate) settings: Settings,
    /// A common seed that is not in the space, to report when running.
    pub(crate) misplaced: Option<S::Cell>,
    /// What its sweeps, and those of its clones, have worked out.
    #[cfg(feature = "sweep")]
    pub(crate) shared: Arc<Shared>,
    search: Option<SearchState>,
    /// The same steps backward, made by the first flow field.
    reversed: Option<Settings>,
}

impl<'s, S: Space> Spread<'s, S> {
    /// A spread with [`TieRule::Stop`], no common seeds and no time limit.
    ///
    /// # Panics
    /// If a space of your own is not symmetric, or has 2³¹ cells or more.
    ///
    /// # Complexity
    /// O(cells + edges) time and memory, here or in the first run.
    pub fn on(space: &'s S) -> Self {
        Self::with_settings(space, Settings::new(space))
    }

    /// A spread that takes the given `steps` out of each cell, each with its ticks, in place of the
    /// space's neighbours. A step may go one way, and to any cell. One to a closed cell, off the
    /// board or past the last layer is passed over, and of several to one cell the cheapest holds.
    ///
    /// It reads every step before the first run, which pays over many runs on one directed graph.
    /// For one search with state, use a [`StateSearch`](crate::StateSearch).
    ///
    /// ```
    /// use gridcomb::{Board, Pos, Spread};
    ///
    /// // A belt carries things to the right, and a slow chute brings them back to the start.
    /// let belt = Board::new(1, 5);
    /// let mut spread = Spread::by_steps(&belt, |pos| match pos.col {
    ///     4 => [(Pos::new(0, 0), 10)],
    ///     col => [(Pos::new(0, col + 1), 1)],
    /// });
    /// assert_eq!([0, 3].map(|col| spread.run([(0, col)]).time((0, 2))), [Some(2), Some(13)]);
    /// ```
    ///
    /// # Panics
    /// If a space of your own has 2³¹ cells or more.
    ///
    /// # Complexity
    /// `steps` is called here, once for each cell. The table takes 8 bytes a cell and 4 a step, and
    /// more if some step does not take one tick.
    #[doc(alias = "directed", alias = "successors")]
    pub fn by_steps<I: IntoIterator<Item = (S::Cell, u32)>>(
        space: &'s S,
        steps: impl FnMut(S::Cell) -> I,
    ) -> Self {
        Self::with_settings(space, Settings::by_steps(space, steps))
    }

    fn with_settings(space: &'s S, settings: Settings) -> Self {
        Self {
            space: SpaceRef::Borrowed(space),
            settings,
            misplaced: None,
            #[cfg(feature = "sweep")]
            shared: Arc::default(),
            search: None,
            reversed: None,
        }
    }

    /// The same spread with its own clone of the space, so that it can live in a struct or move to
    /// a thread. Cloning a [`Board`] takes O(1). Share a space that is costly to clone as an `Arc`.
    ///
    /// ```
    /// use gridcomb::{Board, Spread};
    ///
    /// struct Level {
    ///     noise: Spread<'static, Board>,
    /// }
    ///
    /// let mut level = Level { noise: Spread::on(&Board::new(1, 9)).until(2).into_owned() };
    /// assert_eq!(level.noise.run([(0, 4)]).summary().cells(0), 5);
    /// assert_eq!(level.noise.space().cols(), 9);
    /// ```
    pub fn into_owned(self) -> Spread<'static, S>
    where
        S: Clone + Send + Sync + 'static,
    {
        Spread {
            space: SpaceRef::owning(S::clone(&self.space)),
            settings: self.settings,
            misplaced: self.misplaced,
            #[cfg(feature = "sweep")]
            shared: self.shared,
            search: self.search,
            reversed: self.reversed,
        }
    }

    /// The space that it runs on.
    pub fn space(&self) -> &S {
        &self.space
    }

    /// Sets what a tie does. See [`TieRule`] for an example.
    pub fn on_tie(mut self, rule: TieRule) -> Self {
        self.settings.rule = rule;
        self.changed()
    }

    /// Stops every run after `tick`, which is included.
    ///
    /// ```
    /// let row = gridcomb::Board::new(1, 9);
    /// assert_eq!(gridcomb::Spread::on(&row).until(2).run([(0, 0)]).summary().cells(0), 3);
    /// ```
    pub fn until(mut self, tick: u64) -> Self {
        self.settings.until = tick;
        self.changed()
    }

    /// Gives each step its ticks: `cost(from, to)`, or `None` to forbid it in that direction. That
    /// says terrain, one-way steps and diagonals alike. It replaces any earlier costs.
    ///
    /// ```
    /// use gridcomb::{Board, Grid, Spread};
    ///
    /// // A step down is free, a step up takes its height, and nobody climbs more than 3.
    /// let hills = Grid::from_rows([[2_u32, 5, 1, 2, 9]])?;
    /// let climb = |from, to| Some(hills[to].saturating_sub(hills[from])).filter(|&rise| rise <= 3);
    /// let times = Spread::on(&Board::new(1, 5)).with_costs(climb).run([(0, 0)]).times();
    /// assert_eq!(times.as_slice(), [Some(0), Some(3), Some(3), Some(4), None]);
    /// # Ok::<(), gridcomb::ShapeError>(())
    /// ```
    ///
    /// A step of cost 0 is *free*. It takes no tick, but between colours it is not nothing:
    /// arrivals are ordered by their tick and then by the free steps taken since their source, and
    /// only arrivals that are equal in both are a tie.
    ///
    /// # Complexity
    /// `cost` is called here, once for each direction between neighbours, or for each of the steps
    /// that were [given](Self::by_steps). The table takes a byte a step, or eight if there are more
    /// than 128 different costs above 126. Where the cost depends on `to` alone,
    /// [`with_terrain`](Self::with_terrain) is quicker to set up.
    #[doc(alias = "dijkstra")]
    pub fn with_costs(mut self, cost: impl FnMut(S::Cell, S::Cell) -> Option<u32>) -> Self {
        self.settings.costs =
            Some(Arc::new(Costs::by_step(&*self.space, &self.settings.layout, cost)));
        self.changed()
    }

    /// Gives each cell the ticks that it takes to enter it, or `None` if no step may. It is
    /// [`with_costs(|_, to| cost(to))`](Self::with_costs), but it asks only once for each cell.
    ///
    /// ```
    /// use gridcomb::{Board, Grid, Spread};
    ///
    /// let risk = Grid::from_rows([
    ///     [1, 9, 1],
    ///     [2, 3, 1],
    /// ])?;
    /// let board = Board::new(2, 3);
    /// let mut spread = Spread::on(&board).with_terrain(|pos| Some(risk[pos]));
    /// assert_eq!(spread.run([(0, 0)]).time((0, 2)), Some(2 + 3 + 1 + 1));
    /// # Ok::<(), gridcomb::ShapeError>(())
    /// ```
    pub fn with_terrain(mut self, cost: impl FnMut(S::Cell) -> Option<u32>) -> Self {
        self.settings.costs =
            Some(Arc::new(Costs::by_cell(&*self.space, &self.settings.layout, cost)));
        self.changed()
    }

    /// Gives each cell a weight, for [`Summary::weight`](crate::Summary::weight) and
    /// [`weighted_time`](crate::Summary::weighted_time). Without weights each cell weighs 1, but a
    /// sweep or a search has a weighted time only with weights, so give it `with_weights(|_| 1)`.
    /// Spreading is not affected. It replaces any earlier weights.
    ///
    /// An unreached cell adds nothing to the weighted time. So to find the best choice, minimise
    /// the unreached cells first. By time alone, this shop would stand on the island at the left,
    /// and serve nobody else:
    ///
    /// ```
    /// use gridcomb::{Board, Grid, Spread};
    ///
    /// let map: Grid<char> = ".#.....".parse()?;
    /// let street = Board::from_grid(&map, |&c| c == '.');
    /// let people = [1, 0, 1, 1, 1, 1, 9];
    /// let mut walks = Spread::on(&street).with_weights(|house| people[house.col]);
    /// let shops = street.cells().map(|shop| (shop, walks.run([shop]).summary()));
    /// let (best, run) = shops.min_by_key(|(_, run)| (run.unreached(), run.weighted_time())).unwrap();
    /// assert_eq!((best.col, run.weighted_time()), (6, 4 + 3 + 2 + 1));
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    ///
    /// # Complexity
    /// `weight` is called here, once for each cell.
    pub fn with_weights(mut self, mut weight: impl FnMut(S::Cell) -> u32) -> Self {
        let layout = &self.settings.layout;
        let mut weights = vec![0; layout.slots()];
        layout.for_each_cell(&*self.space, |cell, slot| weights[slot] = weight(cell));
        self.settings.scope.weights = Some(weights.into());
        self.changed()
    }

    /// Adds seeds that every run has besides its own. One outside the space is reported by each
    /// run.
    ///
    /// ```
    /// use gridcomb::{Board, Pos, Seed, Spread};
    ///
    /// let row = Board::new(1, 9);
    /// let mut fire = Spread::on(&row).with_seeds([(0, 0)]);
    /// assert_eq!(fire.run([Seed::wall((0, 3))]).summary().unreached(), 5);
    /// assert_eq!(fire.run(None::<Pos>).summary().unreached(), 0);
    /// ```
    pub fn with_seeds(mut self, seeds: impl IntoIterator<Item: IntoSeed<S::Cell>>) -> Self {
        let mut common = self.settings.common.to_vec();
        for seed in seeds {
            let seed = seed.into_seed();
            match self.settings.layout.slot(&*self.space, seed.cell) {
                Some(slot) => common.push(seed.with_cell(to_u32(slot))),
                None => self.misplaced = self.misplaced.or(Some(seed.cell)),
            }
        }
        self.settings.common = common.into();
        self.changed()
    }

    /// Confines every [`Summary`](crate::Summary) to `cells`, weights and all. Spreading is not
    /// affected, and cells outside the space are passed over.
    ///
    /// ```
    /// let row = gridcomb::Board::new(1, 9);
    /// let summary = gridcomb::Spread::on(&row).summarize_within([(0, 2), (0, 3)]).run([(0, 0)]).summary();
    /// assert_eq!((summary.cells(0), summary.last_tick()), (2, Some(3)));
    /// ```
    pub fn summarize_within(mut self, cells: impl IntoIterator<Item: IntoCell<S::Cell>>) -> Self {
        let Settings { layout, scope, .. } = &mut self.settings;
        let mut counted = vec![false; layout.slots()];
        for slot in cells.into_iter().filter_map(|cell| layout.slot(&*self.space, cell.into_cell()))
        {
            counted[slot] = true;
        }
        scope.cells = counted.iter().filter(|&&counts| counts).count();
        scope.counted = Some(counted.into());
        self.changed()
    }

    /// Sets the bytes that a [`sweep`](Self::sweep) may take, with the maps that all of them share.
    /// The default is 1 GiB. A sweep never refuses: it keeps fewer maps, and in the end makes
    /// single runs. Needs the `sweep` or the `siting` feature.
    ///
    /// ```
    /// # #[cfg(feature = "sweep")] {
    /// let row = gridcomb::Board::new(1, 9);
    /// let frugal = gridcomb::Spread::on(&row).memory_limit(0);
    /// assert!(frugal.sweep([[(0, 0)], [(0, 4)]]).map(|(_, s)| s.last_tick()).eq([Some(8), Some(4)]));
    /// # }
    /// ```
    #[cfg(any(feature = "siting", feature = "sweep"))]
    pub fn memory_limit(mut self, bytes: usize) -> Self {
        self.settings.memory_limit = bytes;
        self.changed()
    }

    /// Spreads from `seeds` and the [common](Self::with_seeds) ones.
    ///
    /// ```
    /// let board = gridcomb::Board::new(3, 3);
    /// assert_eq!(gridcomb::Spread::on(&board).run([(1, 1)]).summary().last_tick(), Some(2));
    /// ```
    ///
    /// # Panics
    /// If a seed is on a closed cell or outside the space; see [`try_run`](Self::try_run).
    ///
    /// # Complexity
    /// O(s log s) for s seeds, plus the settled cells and their edges.
    #[track_caller]
    pub fn run(&mut self, seeds: impl IntoIterator<Item: IntoSeed<S::Cell>>) -> Outcome<'_, S> {
        match self.try_run(seeds) {
            Ok(outcome) => outcome,
            Err(error) => outside(error.cell),
        }
    }

    /// Like [`run`](Self::run), for seeds that come from outside. See [`SeedError`] for an example.
    ///
    /// # Errors
    /// If a seed is on a closed cell or outside the space.
    pub fn try_run(
        &mut self,
        seeds: impl IntoIterator<Item: IntoSeed<S::Cell>>,
    ) -> Result<Outcome<'_, S>, SeedError<S::Cell>> {
        self.try_run_to(seeds, None::<S::Cell>)
    }

    /// Like [`run`](Self::run), but only [`until`](Self::until) the first tick at which one of the
    /// `goals` is settled. Goals outside the space are passed over, and if none is reached, the run
    /// goes on to its end. So read the answer from the goals, as
    /// `goals.find_map(|goal| outcome.time(goal))`, and not from the last tick.
    ///
    /// ```
    /// use gridcomb::{Board, Spread};
    ///
    /// // g . s . . . g
    /// let row = Board::new(1, 7);
    /// let mut spread = Spread::on(&row);
    /// let outcome = spread.run_to([(0, 2)], [(0, 0), (0, 6)]);
    /// assert_eq!((outcome.time((0, 0)), outcome.time((0, 6))), (Some(2), None));
    /// ```
    ///
    /// # Panics
    /// If a seed is on a closed cell or outside the space; see [`try_run_to`](Self::try_run_to).
    ///
    /// # Complexity
    /// As for `run`, with only the cells up to that tick.
    #[track_caller]
    pub fn run_to(
        &mut self,
        seeds: impl IntoIterator<Item: IntoSeed<S::Cell>>,
        goals: impl IntoIterator<Item: IntoCell<S::Cell>>,
    ) -> Outcome<'_, S> {
        match self.try_run_to(seeds, goals) {
            Ok(outcome) => outcome,
            Err(error) => outside(error.cell),
        }
    }

    /// Like [`run_to`](Self::run_to), for seeds that come from outside.
    ///
    /// ```
    /// let row = gridcomb::Board::new(1, 7);
    /// assert!(gridcomb::Spread::on(&row).try_run_to([(0, 7)], [(0, 0)]).is_err());
    /// ```
    ///
    /// # Errors
    /// If a seed is on a closed cell or outside the space.
    pub fn try_run_to(
        &mut self,
        seeds: impl IntoIterator<Item: IntoSeed<S::Cell>>,
        goals: impl IntoIterator<Item: IntoCell<S::Cell>>,
    ) -> Result<Outcome<'_, S>, SeedError<S::Cell>> {
        self.run_in(false, seeds, goals)
    }

    fn run_in(
        &mut self,
        is_backward: bool,
        seeds: impl IntoIterator<Item: IntoSeed<S::Cell>>,
        goals: impl IntoIterator<Item: IntoCell<S::Cell>>,
    ) -> Result<Outcome<'_, S>, SeedError<S::Cell>> {
        if let Some(cell) = self.misplaced {
            return Err(SeedError { cell });
        }
        let space = &*self.space;
        let settings = if is_backward {
            self.reversed.get_or_insert_with(|| self.settings.reversed(space))
        } else {
            &self.settings
        };
        let layout = &settings.layout;
        let search = self.search.get_or_insert_with(|| SearchState::new(space, layout));
        search.reset();
        for seed in seeds {
            let seed = seed.into_seed();
            search.seed(
                layout.slot(space, seed.cell).ok_or(SeedError { cell: seed.cell })?,
                seed.kind,
            );
        }
        for slot in goals.into_iter().filter_map(|goal| layout.slot(space, goal.into_cell())) {
            search.add_goal(slot);
        }
        search.run_with_common(settings);
        Ok(Outcome { space, settings, search })
    }

    /// What sweeps have worked out holds only for the settings that they ran under.
    fn changed(self) -> Self {
        Self {
            #[cfg(feature = "sweep")]
            shared: Arc::new(self.shared.renewed()),
            reversed: None,
            ..self
        }
    }
}

impl<S: Space<Cell = Pos> + Borrow<Board>> Spread<'_, S> {
    /// For every position of the board, the next step on a quickest way to one of the `goals`.
    /// Costs and one-way steps hold in the direction of travel. A goal has no next step, and nor
    /// has a cell from which none can be reached by the last [tick](Self::until). Common
    /// [walls](Self::with_seeds) hold, and common sources play no part.
    ///
    /// ```
    /// use gridcomb::{Board, Pos, Spread};
    ///
    /// // The current runs to the right, so nobody comes back from beyond the goal.
    /// let river = Board::new(1, 4);
    /// let mut drift = Spread::on(&river).with_costs(|from, to| (to.col > from.col).then_some(1));
    /// let field = drift.flow_field([(0, 2)])?;
    /// assert_eq!(field.as_slice(), [Some(Pos::new(0, 1)), Some(Pos::new(0, 2)), None, None]);
    /// # Ok::<(), gridcomb::SeedError<Pos>>(())
    /// ```
    ///
    /// # Errors
    /// If a goal or a common seed is on a closed cell or outside the board.
    ///
    /// # Complexity
    /// One run, and O(cells + edges). Where steps have costs, the first call also makes a table of
    /// them backward.
    #[doc(alias = "flow field", alias = "dijkstra map", alias = "vector field")]
    pub fn flow_field(
        &mut self,
        goals: impl IntoIterator<Item: IntoCell<Pos>>,
    ) -> Result<Grid<Option<Pos>>, SeedError<Pos>> {
        let sources = goals.into_iter().map(IntoCell::into_cell);
        Ok(self.run_in(true, sources, None::<Pos>)?.next_steps())
    }
}

/// A clone shares the tables, and makes its own buffers when it first runs.
impl<S: Space> Clone for Spread<'_, S> {
    fn clone(&self) -> Self {
        Self {
            settings: self.settings.clone(),
            #[cfg(feature = "sweep")]
            shared: Arc::clone(&self.shared),
            search: None,
            reversed: self.reversed.clone(),
            space: self.space.clone(),
            misplaced: self.misplaced,
        }
    }
}

impl_debug!([S: Space] Spread<'_, S>, |this| { cells: this.space.cell_count(), rule: this.settings.rule, until: this.settings.until });
