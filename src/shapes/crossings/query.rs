//! Which subsets join two sides, and counting them exactly.

use std::sync::Arc;

use itertools::Itertools;

use crate::limits::{Abort, Alternative, CountError};
use crate::shapes::aggregator::{Aggregator, CountAggregator, EngineRun, exact_u128};
use crate::shapes::context::CountContext;
use crate::shapes::dispatch::Dispatcher;
use crate::shapes::enumerator::{CANNOT_LIST, Enumerator, Subproblem};
use crate::shapes::footprint::Footprint;
use crate::shapes::frontier::{Goal, Spec};
use crate::shapes::options::{CountOptions, limit_setters};
use crate::shapes::problem::{CrossingProblem, SetProblem};
use crate::space::{Adjacency, BeyondEdge, IntoCell, Space, Token, indices_within};
use crate::util::{impl_clone, impl_debug};

/// A query for the subsets of a [`Space`] in which a path joins two sides: percolation, a win at
/// Hex, or a network that still works. A crossing need not be in one piece. Needs the `shapes`
/// feature.
///
/// ```
/// use gridcomb::{Board, Crossings};
///
/// // x .   . x   x x   x x   x .   . x   x x
/// // x .   . x   x .   . x   x x   x x   x x
/// let board = Board::new(2, 2);
/// let down = Crossings::on(&board, [(0, 0), (0, 1)], [(1, 0), (1, 1)]);
/// assert_eq!(down.totals_by_size()?, [0, 0, 2, 4, 1]);
/// assert_eq!(down.probability(|_| 0.5)?, 7.0 / 16.0);
/// # Ok::<(), gridcomb::CountError>(())
/// ```
///
/// # How far counting reaches
/// Every exact answer comes from a [frontier](crate::Engine::Frontier), so the space must be narrow
/// in one direction: about 16 cells, or 12 for counts by size. Each cell more takes three times the
/// time and memory. Beyond that, there is [`estimate`](Self::estimate).
///
/// # Limits
/// They are those of [`ConnectedSets`](crate::ConnectedSets#limits).
///
/// # Panics
/// Counting and estimating panic if a space of your own is not symmetric, or has 2³¹ cells or more.
#[doc(alias = "percolation", alias = "reliability")]
#[must_use = "a query does nothing until it is counted"]
pub struct Crossings<'s, S> {
    pub(super) space: &'s S,
    pub(super) terminals: Result<[Arc<[u32]>; 2], BeyondEdge>,
    pub(super) options: CountOptions,
}

impl<'s, S: Space> Crossings<'s, S> {
    /// The subsets that hold a path from a cell of `from` to a cell of `to`. A cell in both is such
    /// a path. Repeats count once, and closed cells are on no path. A cell beyond the edge makes
    /// every answer [an error](CountError::BeyondEdge).
    ///
    /// ```
    /// let row = gridcomb::Board::new(1, 4);
    /// assert_eq!(gridcomb::Crossings::on(&row, [(0, 0)], [(0, 2)]).total(), Ok(2));
    /// ```
    pub fn on(
        space: &'s S,
        from: impl IntoIterator<Item: IntoCell<S::Cell>>,
        to: impl IntoIterator<Item: IntoCell<S::Cell>>,
    ) -> Self {
        let terminals = indices_within(space, from, "side's cell")
            .and_then(|from| Ok([from, indices_within(space, to, "side's cell")?]));
        Self { space, terminals, options: CountOptions::default() }
    }

    /// The exact number of crossings.
    ///
    /// ```
    /// let board = gridcomb::Board::new(3, 3);
    /// let side = |row| (0..3).map(move |col| (row, col));
    /// assert_eq!(gridcomb::Crossings::on(&board, side(0), side(2)).total(), Ok(197));
    /// ```
    ///
    /// # Errors
    /// If the space is [too wide](CountError::TooWide), the count is past the limits or canceled,
    /// or the answer does not fit.
    #[doc(alias = "count", alias = "len")]
    pub fn total(&self) -> Result<u128, CountError> {
        exact_u128(&self.counts(Goal::TOTAL)?.total())
    }

    /// The exact number of crossings, however long.
    ///
    /// ```
    /// let row = gridcomb::Board::new(1, 200);
    /// assert_eq!(gridcomb::Crossings::on(&row, [(0, 0)], [(0, 1)]).total_big()?.bits(), 199);
    /// # Ok::<(), gridcomb::CountError>(())
    /// ```
    ///
    /// # Errors
    /// If the space is [too wide](CountError::TooWide), or the count is past the limits or
    /// canceled.
    pub fn total_big(&self) -> Result<crate::BigUint, CountError> {
        Ok(self.counts(Goal::TOTAL.big())?.total())
    }

    /// The number of crossings of each size, from 0 to the number of cells.
    ///
    /// ```
    /// let row = gridcomb::Board::new(1, 3);
    /// let crossings = gridcomb::Crossings::on(&row, [(0, 0)], [(0, 1)]);
    /// assert_eq!(crossings.totals_by_size(), Ok(vec![0, 0, 1, 1]));
    /// ```
    ///
    /// # Errors
    /// As for [`total`](Self::total), for each size.
    pub fn totals_by_size(&self) -> Result<Vec<u128>, CountError> {
        self.counts(Goal::TOTAL.by_size())?.up_to(self.space.cell_count(), exact_u128)
    }

    /// The number of crossings of each size, however long.
    ///
    /// ```
    /// let row = gridcomb::Board::new(1, 200);
    /// let crossings = gridcomb::Crossings::on(&row, [(0, 0)], [(0, 1)]);
    /// assert!(crossings.totals_by_size_big()?[100].bits() > 128);
    /// # Ok::<(), gridcomb::CountError>(())
    /// ```
    ///
    /// # Errors
    /// As for [`total_big`](Self::total_big).
    pub fn totals_by_size_big(&self) -> Result<Vec<crate::BigUint>, CountError> {
        let counts = self.counts(Goal::TOTAL.big().by_size())?;
        counts.up_to(self.space.cell_count(), |total| Ok(total.clone()))
    }

    /// How likely a crossing is, where each cell is in the subset by its own `chance`,
    /// independently of the others. Nothing is sampled: the result is inexact only by rounding.
    ///
    /// ```
    /// use gridcomb::{Crossings, Graph};
    ///
    /// // Two relays, either of which works nine times in ten, lie between 0 and 3.
    /// let network = Graph::new(4, [(0, 1), (0, 2), (1, 3), (2, 3)])?;
    /// let chances = [1.0, 0.9, 0.9, 1.0];
    /// let works = Crossings::on(&network, [0], [3]).probability(|node| chances[node])?;
    /// assert!((works - 0.99).abs() < 1e-12);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a chance is not from 0 to 1, the space is [too wide](CountError::TooWide), or the work is
    /// past the limits or canceled.
    pub fn probability(&self, chance: impl FnMut(S::Cell) -> f64) -> Result<f64, CountError> {
        let or_estimate = |error: CountError| error.suggesting(Some(Alternative::Estimate));
        let context = self.context(Goal::PROBABILITY).map_err(or_estimate)?;
        let chances: Vec<f64> = self.space.cells().map(chance).collect();
        if let Some(index) = chances.iter().position(|chance| !(0.0..=1.0).contains(chance)) {
            let pos = self.space.as_board(Token).map(|board| board.cell_at(index));
            return Err(CountError::NotAChance { index, pos });
        }
        let is_even = chances.iter().map(|chance| chance.to_bits()).all_equal();
        let mut aggregator = ProbabilityAggregator { chances, probability: 0.0 };
        self.run(context, &mut aggregator)
            .map_err(|error| if is_even { or_estimate(error) } else { error })?;
        Ok(aggregator.probability)
    }

    limit_setters!("Crossings::on(&board, [(0, 0)], board.cells().last())");

    fn context(&self, goal: Goal) -> Result<CountContext<'_>, CountError> {
        let extra = Footprint { neighbor_tables: 1, ..Footprint::default() };
        CountContext::new(self.space, extra, goal, &self.options)
    }

    fn run<'a>(
        &'a self,
        mut context: CountContext<'a>,
        aggregator: &'a mut dyn Aggregator,
    ) -> Result<(), CountError> {
        let problem =
            CrossingProblem::new(&Adjacency::of_space(self.space), self.terminals.clone()?);
        // Only the problem's own copy of the neighbours is left.
        context.bytes_left += problem.graph.adjacency.own_bytes();
        let goal = aggregator.goal();
        if problem.shortest.is_none() {
            return Ok(());
        } else if goal.can_overflow() && problem.is_past_128_bits(goal.by_size) {
            return Err(CountError::Overflow);
        }
        let whole = Subproblem::whole(problem);
        Dispatcher { whole, board: self.space.as_board(Token), context, aggregator }.run().map(drop)
    }

    fn counts(&self, goal: Goal) -> Result<CountAggregator, CountError> {
        let mut counts = CountAggregator::new(goal);
        self.run(self.context(goal)?, &mut counts)?;
        Ok(counts)
    }
}

impl Enumerator for CrossingProblem {
    fn problem(&self) -> &SetProblem {
        &self.graph
    }

    fn spec(&self, goal: Goal) -> Option<Spec<'_>> {
        Some(Spec::crossings(self, goal))
    }
}

struct ProbabilityAggregator {
    chances: Vec<f64>,
    probability: f64,
}

impl Aggregator for ProbabilityAggregator {
    fn goal(&self) -> Goal {
        Goal::PROBABILITY
    }

    fn add(&mut self, _: &Subproblem, run: EngineRun<'_>) -> Result<(), Abort> {
        let EngineRun::Frontier(pass) = run else { return Err(CANNOT_LIST) };
        self.probability = pass.probability(&self.chances)?;
        Ok(())
    }
}

impl_clone!([S] Crossings<'_, S> { space, terminals, options });
impl_debug!([S] Crossings<'_, S>, |this| { sides: this.terminals });
