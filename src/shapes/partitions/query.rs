//! Which partitions are wanted, and the ways to list, count and draw them.

use std::ops::RangeBounds;
use std::sync::Arc;

use num_bigint::BigUint;

use super::enumerator::PartitionEnumerator;
use super::item::Partition;
use super::iter::{PartitionSamples, PartitionWalk, PartitionsIter};
use crate::limits::{Alternative, CountError, Engine};
use crate::shapes::aggregator::{Aggregator, CountAggregator, exact_u128};
use crate::shapes::context::CountContext;
use crate::shapes::dispatch::Dispatcher;
use crate::shapes::enumerator::{CANNOT_LIST, Subproblem};
use crate::shapes::footprint::Footprint;
use crate::shapes::frontier::Goal;
use crate::shapes::interval::Interval;
use crate::shapes::listing::{PartitionDfs, PartitionLister};
use crate::shapes::options::{CountOptions, limit_setters};
use crate::shapes::problem::{PartConditions, PartRules, PartitionProblem};
use crate::shapes::sampling::{RankSampler, SampleIndex};
use crate::shapes::walk::{Recombination, start_indices};
use crate::space::{Adjacency, IntoCell, Space, Token};
use crate::util::{impl_clone, impl_debug, impl_into_iterator};

/// A query for the ways to cut a [`Space`] into connected parts: districts, the regions of a jigsaw
/// sudoku, or tilings. Say which, then [list](Self::iter) them, count them with
/// [`total`](Self::total), or draw [`samples`](Self::samples). Parts have no labels. Needs the
/// `shapes` feature.
///
/// ```
/// use gridcomb::{Board, Partitions};
///
/// // a a b b      Four parts of four cells,
/// // a c c b      as in this picture.
/// // a c c b
/// // d d d d
/// let board = Board::new(4, 4);
/// let jigsaws = Partitions::on(&board).parts(4).part_sizes(4..=4);
/// assert_eq!(jigsaws.total()?, 117);
/// assert!(jigsaws.samples(7)?.take(10).all(|jigsaw| jigsaw.parts().all(|part| part.len() == 4)));
/// # Ok::<(), gridcomb::CountError>(())
/// ```
///
/// # How far counting reaches
/// A count takes the cheaper [engine](crate::Engine). Listing works on any space, in time that
/// follows the number of partitions. The frontier needs a space that is narrow in one direction:
/// within the default limits, about 10 cells without bounds on the parts, 7 with bounds on their
/// sizes, and 6 with bounds on weights that differ. Very small parts, or only two, reach further;
/// and two parts of given sizes further still by
/// [`rest_connected`](crate::ConnectedSets::rest_connected).
///
/// # Limits
/// They are those of [`ConnectedSets`](crate::ConnectedSets#limits).
///
/// # Panics
/// Listing, counting and walking panic if a space of your own is not symmetric, or has 2³¹ cells or
/// more.
#[doc(alias = "districts", alias = "tilings")]
#[must_use = "a query does nothing until it is listed or counted"]
pub struct Partitions<'s, S> {
    space: &'s S,
    conditions: PartConditions,
    options: CountOptions,
}

impl<'s, S: Space> Partitions<'s, S> {
    /// All ways to put every cell of `space` in exactly one non-empty connected part. An empty
    /// space has one, of no parts.
    ///
    /// ```
    /// assert_eq!(gridcomb::Partitions::on(&gridcomb::Board::new(2, 2)).total(), Ok(12));
    /// ```
    pub fn on(space: &'s S) -> Self {
        Self { space, conditions: PartConditions::default(), options: CountOptions::default() }
    }

    /// Only partitions into exactly `count` parts. It replaces any earlier number.
    ///
    /// ```
    /// assert_eq!(gridcomb::Partitions::on(&gridcomb::Board::new(3, 3)).parts(2).total(), Ok(53));
    /// ```
    pub fn parts(mut self, count: usize) -> Self {
        self.conditions.count = Some(count);
        self
    }

    /// Only partitions in which each part has exactly so many `cells`. It replaces any earlier
    /// sizes.
    ///
    /// ```
    /// assert_eq!(gridcomb::Partitions::on(&gridcomb::Board::new(4, 4)).part_size(4).total(), Ok(117));
    /// ```
    pub fn part_size(self, cells: usize) -> Self {
        self.part_sizes(cells..=cells)
    }

    /// Only partitions in which the size of each part is in the range. It replaces any earlier
    /// sizes.
    ///
    /// ```
    /// let chessboard = gridcomb::Board::new(8, 8);
    /// assert_eq!(gridcomb::Partitions::on(&chessboard).part_sizes(2..=2).total(), Ok(12_988_816));
    /// ```
    pub fn part_sizes(mut self, cells: impl RangeBounds<usize>) -> Self {
        let Interval { least, most } = Interval::of(&cells);
        self.conditions.sizes = Interval { least: least as u64, most: most as u64 };
        self
    }

    /// Only partitions in which the weights of each part's cells add up to a sum in the range.
    /// `weight` is called once for each cell, now. It replaces any earlier weights.
    ///
    /// ```
    /// let (street, people) = (gridcomb::Board::new(1, 4), [30, 10, 10, 10]);
    /// let fair = gridcomb::Partitions::on(&street).part_weights(|pos| people[pos.col], 25..=35);
    /// assert_eq!(fair.total(), Ok(1));
    /// ```
    pub fn part_weights(
        mut self,
        weight: impl FnMut(S::Cell) -> u32,
        sums: impl RangeBounds<u64>,
    ) -> Self {
        self.conditions.weights = self.space.cells().map(weight).collect();
        self.conditions.sums = Interval::of_u64(&sums);
        self
    }

    /// The partitions, lazily, each once, in no promised order. The space may be of any width.
    ///
    /// ```
    /// let board = gridcomb::Board::new(30, 30);
    /// let plan = gridcomb::Partitions::on(&board).part_sizes(180..=180).iter().next().unwrap();
    /// assert_eq!(plan.parts().len(), 5);
    /// ```
    ///
    /// # Complexity
    /// O(cells + edges) for each step back in the search, and mostly a few of those for an item. It
    /// turns back as soon as the remaining regions cannot add up to parts, and remembers up to a
    /// million dead ends. Whenever an item is slow to come, it also searches in other orders, and
    /// keeps a few dozen bytes for each item that it finds that way. Still, whether there is a
    /// partition at all is NP-hard, and no limit applies to listing.
    pub fn iter(&self) -> PartitionsIter<'s, S> {
        PartitionsIter { space: self.space, lister: PartitionLister::new(self.problem()) }
    }

    /// The exact number of partitions. Unlike `iter().count()`, it need not list them, and it keeps
    /// to the limits.
    ///
    /// ```
    /// assert_eq!(gridcomb::Partitions::on(&gridcomb::Board::new(5, 5)).total(), Ok(19_719_299_768));
    /// ```
    ///
    /// # Errors
    /// If the space is [too wide](CountError::TooWide), the count is past the limits or canceled,
    /// or the answer does not fit.
    #[doc(alias = "count", alias = "len")]
    pub fn total(&self) -> Result<u128, CountError> {
        exact_u128(&self.count(Goal::TOTAL)?)
    }

    /// The exact number of partitions, however long.
    ///
    /// ```
    /// assert_eq!(gridcomb::Partitions::on(&gridcomb::Board::new(1, 200)).total_big()?.bits(), 200);
    /// # Ok::<(), gridcomb::CountError>(())
    /// ```
    ///
    /// # Errors
    /// If the space is [too wide](CountError::TooWide), or the count is past the limits or
    /// canceled.
    pub fn total_big(&self) -> Result<BigUint, CountError> {
        self.count(Goal::TOTAL.big())
    }

    /// Random partitions without end: independent, and each exactly as likely as any other. If
    /// there is no partition, there are no samples. Seeds and costs are as for
    /// [`ConnectedSets::samples`](crate::ConnectedSets::samples).
    ///
    /// ```
    /// let board = gridcomb::Board::new(6, 6);
    /// let thirds = gridcomb::Partitions::on(&board).parts(3);
    /// assert!(thirds.samples(7)?.take(100).all(|plan| plan.parts().len() == 3));
    /// # Ok::<(), gridcomb::CountError>(())
    /// ```
    ///
    /// # Errors
    /// If the space is [too wide](CountError::TooWide), or the count, with the tables that it keeps
    /// for every edge, is past the limits or canceled. There is then [`walk`](Self::walk).
    #[doc(alias = "random", alias = "uniform")]
    pub fn samples(&self, seed: u64) -> Result<PartitionSamples<'s, S>, CountError> {
        let mut index = SampleIndex::default();
        let counted = self.dispatcher(&mut index).and_then(Dispatcher::run);
        counted.map_err(|error| error.suggesting(self.fixed_count().map(|_| Alternative::Walk)))?;
        Ok(PartitionSamples {
            space: self.space,
            sampler: RankSampler::new(index, self.space.cell_count(), seed),
        })
    }

    /// Random partitions without end, on a space of any size. Unlike [`samples`](Self::samples),
    /// **they are neither independent nor uniform**: most differ from the one before in at most two
    /// parts, and compact parts are favoured. So skip many items between those that you use; no
    /// number of steps is promised to be enough.
    ///
    /// ```
    /// use gridcomb::{Board, Partitions};
    ///
    /// let board = Board::new(9, 9);
    /// let jigsaw = Partitions::on(&board).part_size(9).walk(7)?.nth(1000).unwrap();
    /// assert!(jigsaw.parts().len() == 9 && jigsaw.parts().all(|region| region.len() == 9));
    /// # Ok::<(), gridcomb::CountError>(())
    /// ```
    ///
    /// The first item is a start that it finds itself. A step is a *recombination*. It merges the
    /// two parts at a uniformly random edge between parts, as `pair_selection="cut_edges"` does in
    /// `GerryChain`. It then draws a spanning tree of them, and cuts that in two where both sides
    /// meet the conditions. If it finds no such cut, the item repeats.
    ///
    /// Under tight bounds, steps of two parts reach only a few of the partitions. So one step in a
    /// hundred, or more on a small space, recombines three parts or more, and may move a part from
    /// one piece of the space to another. The more parts must change at once, the longer that
    /// takes. A `seed` gives the same items on every machine, with the same limits and version.
    ///
    /// # Errors
    /// If the query has no number of [`parts`](Self::parts), and its bounds do not fix one. If
    /// there is [no start](CountError::NoStart), the tables are past the memory limit, or the
    /// search is canceled. The search for a start gives up with a [`CountError::WorkLimit`] after
    /// 10⁹ steps (more on millions of cells) and a thousandth of the
    /// [`work_limit`](Self::work_limit), or at the limit itself. That is a few seconds by default.
    /// The walk's own steps have no limit.
    ///
    /// # Complexity
    /// A step takes about O(cells + edges) of the two parts. An item takes O(cells) more, which
    /// `nth` and `step_by` spare for those that they skip.
    #[doc(alias = "recom", alias = "mcmc", alias = "markov chain", alias = "redistricting")]
    pub fn walk(&self, seed: u64) -> Result<PartitionWalk<'s, S>, CountError> {
        let (mut chain, bytes_left) = self.chain(seed)?;
        let count = self.fixed_count().ok_or(CountError::CannotWalk {
            cause: "a walk needs `parts`, or bounds that fix their number",
        })?;
        let mut search: Option<PartitionDfs> = None;
        chain.find_start(count, &self.options, |scope| {
            if let Some(search) = &mut search {
                search.restart();
            } else {
                search = self.search_within(bytes_left);
            }
            let search = search.as_mut().ok_or(CANNOT_LIST)?;
            Ok(search.advance(scope)?.then(|| search.owners()))
        })?;
        Ok(PartitionWalk { space: self.space, chain, is_at_start: true })
    }

    /// Like [`walk`](Self::walk), from a `start` of your own: the cells of each part. That also
    /// fixes the number of parts.
    ///
    /// ```
    /// use gridcomb::{Board, Partitions};
    ///
    /// let board = Board::new(2, 2);
    /// let halves = Partitions::on(&board).part_size(2);
    /// assert!(halves.walk_from([[(0, 0), (0, 1)], [(1, 0), (1, 1)]], 7).is_ok());
    /// assert_eq!(
    ///     halves.walk_from([[(0, 0), (1, 1)], [(0, 1), (1, 0)]], 7).unwrap_err().to_string(),
    ///     "part 0 of the start is not connected: nothing joins (0, 0) to (1, 1)",
    /// );
    /// ```
    ///
    /// # Errors
    /// If the start [breaks a condition](CountError::BadStart), or the tables are past the memory
    /// limit.
    pub fn walk_from(
        &self,
        start: impl IntoIterator<Item: IntoIterator<Item: IntoCell<S::Cell>>>,
        seed: u64,
    ) -> Result<PartitionWalk<'s, S>, CountError> {
        let space = self.space;
        let (mut chain, _) = self.chain(seed)?;
        let parts = start
            .into_iter()
            .enumerate()
            .map(|(part, cells)| start_indices(space, cells, Some(part)));
        let name = |index: u32| format!("{:?}", space.cell_at(index as usize));
        chain.start_from(&parts.collect::<Result<Vec<_>, _>>()?, &self.conditions, &name)?;
        Ok(PartitionWalk { space, chain, is_at_start: true })
    }

    /// The engine that [`total`](Self::total) would start with. Later versions may choose
    /// otherwise.
    ///
    /// ```
    /// use gridcomb::{Board, Engine, Partitions};
    ///
    /// assert_eq!(Partitions::on(&Board::new(6, 6)).engine(), Ok(Engine::Frontier));
    /// assert_eq!(Partitions::on(&Board::new(30, 30)).parts(1).engine(), Ok(Engine::Listing));
    /// ```
    ///
    /// # Errors
    /// If the count would be refused at once.
    pub fn engine(&self) -> Result<Engine, CountError> {
        Ok(self.dispatcher(&mut CountAggregator::new(Goal::TOTAL))?.estimate()?.engine)
    }

    /// Counts with `engine` alone, instead of the cheaper. The answer is the same.
    /// [`Engine::Other`] leaves the choice to the query again.
    ///
    /// ```
    /// use gridcomb::{Board, Engine, Partitions};
    ///
    /// assert_eq!(Partitions::on(&Board::new(3, 3)).with_engine(Engine::Listing).total(), Ok(1434));
    /// ```
    pub fn with_engine(mut self, engine: Engine) -> Self {
        self.options.set_engine(engine);
        self
    }

    limit_setters!("Partitions::on(&board)");

    /// The number of parts, if the query states it or its bounds allow only one.
    fn fixed_count(&self) -> Option<usize> {
        let rules = PartRules::new(self.space.cell_count(), &self.conditions);
        let possible = rules.parts_for(rules.total);
        self.conditions.count.or((possible.least >= possible.most).then_some(possible.least))
    }

    /// A chain that is not started, and the bytes that it leaves of the memory limit.
    fn chain(&self, seed: u64) -> Result<(Recombination, usize), CountError> {
        let (adjacency, bytes_left) =
            Recombination::FOOTPRINT.admit(self.space, self.options.limits.memory)?;
        let rules = PartRules::new(adjacency.cell_count(), &self.conditions);
        Ok((Recombination::new(adjacency, rules, seed), bytes_left))
    }

    /// The backtracking search for a first partition, if it fits in so many `bytes`.
    fn search_within(&self, bytes: usize) -> Option<PartitionDfs> {
        let tables = self.space.cell_count().saturating_mul(PartitionProblem::BYTES_PER_CELL);
        let bytes = bytes.checked_sub(tables)?.checked_sub(Adjacency::peak_bytes(self.space))?;
        let problem = self.problem();
        // During a restart, there are two searches for a moment.
        let spare = bytes.checked_sub(2 * PartitionDfs::bytes(&problem))?;
        Some(PartitionDfs::new(problem, spare).aiming_at_mean())
    }

    fn problem(&self) -> Arc<PartitionProblem> {
        let adjacency = Adjacency::of_space(self.space);
        Arc::new(PartitionProblem::new(adjacency, &self.conditions))
    }

    fn count(&self, goal: Goal) -> Result<BigUint, CountError> {
        let mut counts = CountAggregator::new(goal);
        self.dispatcher(&mut counts)?.run()?;
        Ok(counts.total())
    }

    fn dispatcher<'a>(
        &'a self,
        aggregator: &'a mut dyn Aggregator,
    ) -> Result<Dispatcher<'a>, CountError> {
        /// Of the memory that is set aside for a problem, partitions need this much only while it
        /// is built.
        const TEMPORARY_BYTES_PER_CELL: usize = 26;
        let goal = aggregator.goal();
        let mut context = CountContext::new(self.space, Footprint::default(), goal, &self.options)?;
        let whole = Subproblem::whole(PartitionEnumerator::new(self.problem()));
        context.bytes_left += TEMPORARY_BYTES_PER_CELL * self.space.cell_count();
        Ok(Dispatcher { whole, board: self.space.as_board(Token), context, aggregator })
    }
}

impl_into_iterator!(['s, S: Space] Partitions<'s, S>, Partition<S::Cell>, PartitionsIter<'s, S>);

impl_clone!([S] Partitions<'_, S> { space, conditions, options });
impl_debug!([S] Partitions<'_, S>, |this| { conditions: this.conditions });
