//! Which partitions are wanted, and counting them.

use std::ops::RangeBounds;
use std::sync::Arc;

use num_bigint::BigUint;

use super::enumerator::PartitionEnumerator;
use super::item::Partition;
use super::iter::{PartitionSamples, PartitionsIter};
use crate::limits::{Alternative, CountError, Engine};
use crate::shapes::aggregator::{Aggregator, CountAggregator, exact_u128};
use crate::shapes::context::{CountContext, ExtraTables};
use crate::shapes::dispatch::Dispatcher;
use crate::shapes::enumerator::Subproblem;
use crate::shapes::frontier::Goal;
use crate::shapes::interval::Interval;
use crate::shapes::listing::PartitionLister;
use crate::shapes::options::{CountOptions, limit_setters};
use crate::shapes::problem::{PartConditions, PartitionProblem};
use crate::shapes::sampling::{RankSampler, SampleIndex};
use crate::space::{Adjacency, Space, Token};
use crate::util::{impl_clone, impl_debug};

/// A query for the ways to cut a [`Space`] into connected parts: districts, the regions of a jigsaw sudoku,
/// or tilings. Say which, then [list](Self::iter) them, count them with [`total`](Self::total), or draw
/// [`samples`](Self::samples). Parts have no labels.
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
/// A count takes the cheaper [engine](crate::Engine). Listing works on any space, in time that follows the number
/// of partitions. The frontier needs a space that is narrow in one direction: within the default limits,
/// about 10 cells without bounds on the parts, 7 with bounds on their sizes, and 6 with bounds on weights that differ.
/// Very small parts, or only two, reach further; and two parts of given sizes further still by
/// [`rest_connected`](crate::ConnectedSets::rest_connected).
///
/// # Limits
/// They are those of [`ConnectedSets`](crate::ConnectedSets#limits).
///
/// # Panics
/// Listing, counting and walking panic if a space of your own is not symmetric, or has 2³¹ cells or more.
#[doc(alias = "districts", alias = "tilings")]
#[must_use = "a query does nothing until it is listed or counted"]
pub struct Partitions<'s, S> {
    pub(super) space: &'s S,
    pub(super) conditions: PartConditions,
    pub(super) options: CountOptions,
}

impl<'s, S: Space> Partitions<'s, S> {
    /// All ways to put every cell of `space` in exactly one non-empty connected part. An empty space has one,
    /// of no parts.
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

    /// Only partitions in which each part has exactly so many `cells`. It replaces any earlier sizes.
    ///
    /// ```
    /// assert_eq!(gridcomb::Partitions::on(&gridcomb::Board::new(4, 4)).part_size(4).total(), Ok(117));
    /// ```
    pub fn part_size(self, cells: usize) -> Self {
        self.part_sizes(cells..=cells)
    }

    /// Only partitions in which the size of each part is in the range. It replaces any earlier sizes.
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

    /// Only partitions in which the weights of each part's cells add up to a sum in the range. `weight` is
    /// called once for each cell, now. It replaces any earlier weights.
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
    /// O(cells + edges) for each step back in the search, and mostly a few of those for an item. It turns back
    /// as soon as the remaining regions cannot add up to parts, and remembers up to a million dead ends. If the
    /// first item is slow to come, it starts over in another order. Still, whether there is a partition at all is
    /// NP-hard, and no limit applies to listing.
    pub fn iter(&self) -> PartitionsIter<'s, S> {
        PartitionsIter { space: self.space, lister: PartitionLister::new(self.problem()) }
    }

    /// The exact number of partitions. Unlike `iter().count()`, it need not list them, and it keeps to the
    /// limits.
    ///
    /// ```
    /// assert_eq!(gridcomb::Partitions::on(&gridcomb::Board::new(5, 5)).total(), Ok(19_719_299_768));
    /// ```
    ///
    /// # Errors
    /// If the space is [too wide](CountError::TooWide), the count is past the limits or canceled, or
    /// the answer does not fit.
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
    /// If the space is [too wide](CountError::TooWide), or the count is past the limits or canceled.
    pub fn total_big(&self) -> Result<BigUint, CountError> {
        self.count(Goal::TOTAL.big())
    }

    /// Random partitions without end: independent, and each exactly as likely as any other. If there is no
    /// partition, there are no samples. Seeds and costs are as for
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
    /// If the space is [too wide](CountError::TooWide), or the count, with the tables that it keeps for
    /// every edge, is past the limits or canceled. There is then [`walk`](Self::walk).
    #[doc(alias = "random", alias = "uniform")]
    pub fn samples(&self, seed: u64) -> Result<PartitionSamples<'s, S>, CountError> {
        let mut index = SampleIndex::default();
        let counted = self.dispatcher(&mut index).and_then(Dispatcher::run);
        counted.map_err(|error| error.suggesting(self.can_walk().then_some(Alternative::Walk)))?;
        Ok(PartitionSamples {
            space: self.space,
            sampler: RankSampler::new(index, self.space.cell_count(), seed),
        })
    }

    /// The engine that [`total`](Self::total) would start with. Later versions may choose otherwise.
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

    /// Counts with `engine` alone, instead of the cheaper. The answer is the same. [`Engine::Other`] leaves the choice
    /// to the query again.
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

    #[cfg(feature = "_switches")]
    #[doc(hidden)]
    pub fn force_engine(self, engine: Engine) -> Self {
        self.with_engine(engine)
    }

    #[cfg(feature = "_switches")]
    #[doc(hidden)]
    pub fn force_lists(mut self) -> Self {
        self.options.allow_masks = false;
        self
    }

    fn problem(&self) -> Arc<PartitionProblem> {
        let adjacency = Adjacency::of_space(self.space);
        Arc::new(PartitionProblem::new(adjacency, &self.conditions, self.options.allow_masks))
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
        /// Of the memory that is set aside for a problem, partitions need this much only while it is built.
        const TEMPORARY_BYTES_PER_CELL: usize = 26;
        let goal = aggregator.goal();
        let mut context =
            CountContext::new(self.space, ExtraTables::default(), goal, &self.options)?;
        let whole = Subproblem::whole(PartitionEnumerator::new(self.problem()));
        context.bytes_left += TEMPORARY_BYTES_PER_CELL * self.space.cell_count();
        Ok(Dispatcher { whole, board: self.space.as_board(Token), context, aggregator })
    }
}

impl<'s, S: Space> IntoIterator for Partitions<'s, S> {
    type Item = Partition<S::Cell>;
    type IntoIter = PartitionsIter<'s, S>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'s, S: Space> IntoIterator for &Partitions<'s, S> {
    type Item = Partition<S::Cell>;
    type IntoIter = PartitionsIter<'s, S>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl_clone!([S] Partitions<'_, S> { space, conditions, options });
impl_debug!([S] Partitions<'_, S>, |this| { conditions: this.conditions });
