//! The public query, and its answer.

use std::sync::Arc;

use super::goals::{self, Solution};
use super::table::{DistanceTable, TableBuilder};
use crate::limits::{
    Abort, Burden, CountError, Engine, Limits, MeterScope, ProgressRange, limit_setters,
};
use crate::space::{BeyondEdge, IntoCell, Space, indices_within};
use crate::spread::builder::Spread;
use crate::spread::single::SearchState;
use crate::util::{impl_clone, impl_debug, to_u32, u64_to_f64};

/// A query for the best `k` of some candidates as sources of a [`Spread`]: where to put depots,
/// wells or fire stations. It proves that its answer is the best, or else says [how far
/// off](Sites::bound) it can be. Needs the `siting` feature.
///
/// ```
/// use gridcomb::{Board, Grid, Pos, Siting, Spread};
///
/// let people = Grid::from_rows([
///     [9, 1, 0, 0, 2],
///     [1, 0, 0, 1, 7],
/// ])?;
/// let board = Board::new(2, 5);
/// let walks = Spread::on(&board).with_weights(|pos| people[pos]);
/// let wells = Siting::on(&walks, board.cells(), 2).least_total_time()?.unwrap();
/// assert_eq!(wells.cells(), [Pos::new(0, 0), Pos::new(1, 4)]);
/// assert_eq!((wells.value(), wells.is_proven()), (5, true));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// The spread's steps, costs, walls and [`until`](Spread::until) hold, and its own
/// [sources](Spread::with_seeds) stand already. All sources count as one colour, so nothing ties.
///
/// The *demand* is the cells of positive [weight](Spread::with_weights) that a summary
/// [covers](Spread::summarize_within), other than walls. Without weights, each cell weighs 1.
///
/// # Limits
/// The default [`work_limit`](Self::work_limit) is 10¹⁰ steps, which take some ten seconds. At the
/// limit, the answer is the best choice so far, with its bound. That choice is never worse than the
/// greedy one, which is finished even past the limit. Progress is the share of the work limit that
/// is used.
///
/// ```
/// let board = gridcomb::Board::new(20, 20);
/// let hasty = gridcomb::Siting::on(&gridcomb::Spread::on(&board), board.cells(), 7);
/// let sites = hasty.work_limit(20_000_000).least_total_time()?.unwrap();
/// assert!(!sites.is_proven() && sites.bound() < sites.value());
/// # Ok::<(), gridcomb::CountError>(())
/// ```
///
/// The [`memory_limit`](Self::memory_limit) is at first [the spread's](Spread::memory_limit).
/// Nearly all of it goes to the table of distances, which is also the only part that threads share.
/// A table that is estimated to pass either limit is refused after a sample of its runs.
///
/// # Complexity
/// One run for each candidate, and 24 bytes for each pair of a candidate and a cell of the demand
/// that it reaches. All three goals are NP-hard, but a choice near the best comes soon, and several
/// hundred candidates are mostly proven within seconds. For any other score, there is
/// [`Spread::search`].
#[doc(alias = "facility location", alias = "facility_location", alias = "location-allocation")]
#[must_use = "a query does nothing until it is given a goal"]
pub struct Siting<'s, S: Space> {
    spread: Spread<'s, S>,
    /// The indices of the cells, in order.
    candidates: Result<Arc<[u32]>, BeyondEdge>,
    k: usize,
    limits: Limits,
}

type Goal = fn(&DistanceTable, usize, &MeterScope<'_>) -> Result<Option<Solution>, Abort>;

impl<'s, S: Space> Siting<'s, S> {
    /// The ways to choose `k` of the `candidates`. Repeats count once, and closed cells are passed
    /// over. A candidate beyond the edge makes every goal [an error](CountError::BeyondEdge).
    ///
    /// ```
    /// let row = gridcomb::Board::new(1, 5);
    /// let too_few = gridcomb::Siting::on(&gridcomb::Spread::on(&row), [(0, 1), (0, 1)], 2);
    /// assert_eq!(too_few.least_total_time(), Ok(None));
    /// ```
    pub fn on(
        spread: &Spread<'s, S>,
        candidates: impl IntoIterator<Item: IntoCell<S::Cell>>,
        k: usize,
    ) -> Self {
        Self {
            spread: spread.clone(),
            candidates: indices_within(spread.space(), candidates, "candidate"),
            k,
            limits: Limits { memory: spread.settings.memory_limit, ..Limits::new(10_000_000_000) },
        }
    }

    /// The choice that reaches all the demand with the least sum of weight × tick: the p-median.
    /// `None` if no `k` candidates reach it all.
    ///
    /// ```
    /// // . x . . x .
    /// let row = gridcomb::Board::new(1, 6);
    /// let best = gridcomb::Siting::on(&gridcomb::Spread::on(&row), row.cells(), 2).least_total_time()?;
    /// assert_eq!(best.map(|sites| sites.value()), Some(4));
    /// # Ok::<(), gridcomb::CountError>(())
    /// ```
    ///
    /// # Errors
    /// If the table of distances is past a limit, a candidate is beyond the edge, or a common seed
    /// is outside the space. Once the table is made, the work limit and the callback give an error
    /// only if no choice that reaches all the demand has been found.
    #[doc(alias = "p-median", alias = "k-median", alias = "k-medoids")]
    pub fn least_total_time(&self) -> Result<Option<Sites<S::Cell>>, CountError> {
        self.solve(goals::least_total_time)
    }

    /// The choice that reaches the last of the demand soonest: the p-centre. `None` if no `k`
    /// candidates reach it all. Without any demand, the value is 0.
    ///
    /// ```
    /// let board = gridcomb::Board::new(5, 10);
    /// let best = gridcomb::Siting::on(&gridcomb::Spread::on(&board), board.cells(), 2).least_last_tick()?;
    /// assert_eq!(best.map(|sites| sites.value()), Some(4));
    /// # Ok::<(), gridcomb::CountError>(())
    /// ```
    ///
    /// # Errors
    /// As for [`least_total_time`](Self::least_total_time).
    #[doc(alias = "p-center", alias = "p-centre", alias = "k-center", alias = "minimax")]
    pub fn least_last_tick(&self) -> Result<Option<Sites<S::Cell>>, CountError> {
        self.solve(goals::least_last_tick)
    }

    /// The choice that reaches the most weight of the demand by the spread's
    /// [`until`](Spread::until): maximal covering. `None` only if there are fewer than `k`
    /// candidates.
    ///
    /// ```
    /// let board = gridcomb::Board::new(4, 4);
    /// let next_door = gridcomb::Spread::on(&board).until(1);
    /// let best = gridcomb::Siting::on(&next_door, board.cells(), 3).most_weight()?;
    /// assert_eq!(best.map(|sites| sites.value()), Some(12));
    /// # Ok::<(), gridcomb::CountError>(())
    /// ```
    ///
    /// # Errors
    /// As for [`least_total_time`](Self::least_total_time).
    #[doc(alias = "maximal covering", alias = "max coverage", alias = "mclp")]
    pub fn most_weight(&self) -> Result<Option<Sites<S::Cell>>, CountError> {
        self.solve(goals::most_weight)
    }

    limit_setters!(
        limits,
        "Siting::on(&gridcomb::Spread::on(&board), board.cells(), 3)",
        "least_total_time"
    );

    fn solve(&self, goal: Goal) -> Result<Option<Sites<S::Cell>>, CountError> {
        let Spread { ref settings, misplaced, .. } = self.spread;
        let space = self.spread.space();
        let candidates = self.candidates.clone()?;
        if let Some(cell) = misplaced {
            return Err(CountError::MisplacedSeed { cell: format!("{cell:?}") });
        } else if candidates.len() < self.k {
            return Ok(None);
        }
        let meter = self.limits.meter();
        let progress = ProgressRange::all_of(u64_to_f64(self.limits.work));
        let scope =
            meter.counting(Engine::Other, u64::MAX, progress).with_memory(self.limits.memory);

        let cell_of = |site: usize| space.cell_at(candidates[site] as usize);
        let slots = (0..candidates.len())
            .filter_map(|site| settings.layout.slot(space, cell_of(site)))
            .map(to_u32);
        let new_search = || SearchState::new(space, &settings.layout);
        let table = TableBuilder::build(settings, &slots.collect::<Vec<_>>(), &new_search, &scope)
            .map_err(|abort| self.error(abort, Burden::Distances))?;

        let found =
            goal(&table, self.k, &scope).map_err(|abort| self.error(abort, Burden::FirstChoice))?;
        Ok(found.map(|Solution { sites, value, bound }| Sites {
            cells: sites.iter().map(|&site| cell_of(site as usize)).collect(),
            value,
            bound,
        }))
    }

    fn error(&self, abort: Abort, burden: Burden) -> CountError {
        abort.into_error(self.limits.work, self.limits.memory, Some(burden))
    }
}

impl_clone!([S: Space] Siting<'_, S> { spread, candidates, k, limits });
impl_debug!([S: Space] Siting<'_, S>, |this| { spread: this.spread, k: this.k });

/// The answer to a [`Siting`] query: a choice, what it achieves, and what no choice can beat. Needs
/// the `siting` feature.
///
/// ```
/// let row = gridcomb::Board::new(1, 7);
/// let sites = gridcomb::Siting::on(&gridcomb::Spread::on(&row), row.cells(), 1).least_last_tick()?.unwrap();
/// assert_eq!((sites.cells()[0].col, sites.value(), sites.bound(), sites.is_proven()), (3, 3, 3, true));
/// # Ok::<(), gridcomb::CountError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sites<C> {
    cells: Vec<C>,
    value: u128,
    bound: u128,
}

impl<C> Sites<C> {
    /// The `k` chosen candidates, sorted by index.
    #[must_use]
    pub fn cells(&self) -> &[C] {
        &self.cells
    }

    /// Their total time, their last tick or the weight that they reach, as the goal was.
    #[must_use]
    pub fn value(&self) -> u128 {
        self.value
    }

    /// No choice is better than this. It is at most the value for a time, and at least the value
    /// for a weight.
    #[must_use]
    pub fn bound(&self) -> u128 {
        self.bound
    }

    /// Whether the value equals the bound, so that no choice is better.
    #[must_use]
    pub fn is_proven(&self) -> bool {
        self.value == self.bound
    }
}
