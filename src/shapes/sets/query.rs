//! The query that says which connected sets are wanted, and starts to list them.

use std::ops::RangeBounds;
use std::sync::{Arc, OnceLock};

use super::enumerator::SetEnumerator;
use super::iter::{ConnectedSet, ConnectedSetsIter};
use crate::choose::RankError;
use crate::limits::CountError;
use crate::shapes::aggregator::Aggregator;
use crate::shapes::context::CountContext;
use crate::shapes::dispatch::Dispatcher;
use crate::shapes::enumerator::Subproblem;
use crate::shapes::footprint::Footprint;
use crate::shapes::frontier::Goal;
use crate::shapes::interval::Interval;
use crate::shapes::listing::{SetListing, Shard};
use crate::shapes::options::CountOptions;
use crate::shapes::problem::{Conditions, SetProblem};
use crate::space::{Adjacency, BeyondEdge, IntoCell, Space, Token, indices_within};
use crate::util::{impl_clone, impl_debug, impl_into_iterator};

#[cfg(feature = "_switches")]
use crate::shapes::frontier::IndexKind;

/// A query for the connected sets of cells in a [`Space`]: say which, then [list](Self::iter) them,
/// count them with [`total`](Self::total), or ask for the [`heaviest`](Self::heaviest) or for
/// [`samples`](Self::samples). Needs the `shapes` feature.
///
/// ```
/// use gridcomb::{Board, ConnectedSets, Grid};
///
/// let class: Grid<char> = "\
/// SSY
/// YSY".parse()?;
/// let board = Board::new(2, 3);
/// let groups = ConnectedSets::on(&board).size(3).quota(class.positions(|&c| c == 'S'), 2..);
/// assert_eq!(groups.total()?, 7);
/// assert!(groups.iter().all(|group| group.len() == 3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # How far counting reaches
/// For each component of the space, a count estimates both [engines](crate::Engine) and takes the
/// cheaper. Listing suits small sets on any space, up to some 10¹¹ of them. The frontier suits sets
/// of any size on a space that is narrow in one direction, or full of bottlenecks; its length
/// matters little. One cell wider takes about three times the time and memory, and far more on a
/// torus. The crate's `benches/README.md` has the table of widths for each topology.
///
/// A size or a quota multiplies the frontier's time and memory by the number of running counts that
/// it must keep apart at once. No frontier may hold more than 25 cells; a wrap along the long side
/// doubles it.
///
/// # Limits
/// By default a count may take 10¹² steps. Estimates are mostly within a factor of 8 of the steps
/// that are then taken. A count that is far past a limit is refused at once, a doubtful one is
/// first tried for 10⁸ steps, and any other stops when it gets there. Estimating may take as many
/// steps again, or 2²³ if that is more.
///
/// The frontier's tables may take 1 GiB by default, counts of any length included. Room beyond the
/// least that is needed makes a count faster. Besides, a count takes about 64 bytes a cell, and
/// more for a plan, for the stack of a listing, and for each quota and neighbour. All of it
/// together stays within the memory limit or 1 GiB, whichever is more. A walk or an estimate keeps
/// all of its tables within the limit itself.
///
/// Threads gain most by listing, on any space, and by a frontier on a board that does not wrap.
///
/// # Errors
/// Every method that gives a `Result` fails if a [`quota`](Self::quota) or
/// [`without_holes`](Self::without_holes) was given a cell beyond the edge of the space.
///
/// # Panics
/// Listing, counting and walking panic if a space of your own is not symmetric, or has 2³¹ cells or
/// more.
#[doc(alias = "polyomino", alias = "polyominoes", alias = "lattice animals")]
#[must_use = "a query does nothing until it is listed or counted"]
pub struct ConnectedSets<'s, S> {
    pub(crate) space: &'s S,
    pub(crate) conditions: Conditions,
    pub(crate) shard: Shard,
    pub(crate) options: CountOptions,
    /// The first cell that was given beyond the edge, which every answer reports.
    beyond_edge: Option<BeyondEdge>,
    /// It is made on first use, and shared by this query and its shards.
    listing: Arc<OnceLock<Result<Arc<SetListing>, CountError>>>,
}

impl<'s, S: Space> ConnectedSets<'s, S> {
    /// All connected sets of `space`, of any size. The empty set is not one.
    ///
    /// ```
    /// assert_eq!(gridcomb::ConnectedSets::on(&gridcomb::Board::new(3, 3)).total(), Ok(218));
    /// ```
    pub fn on(space: &'s S) -> Self {
        Self {
            space,
            conditions: Conditions::NONE,
            shard: Shard::WHOLE,
            options: CountOptions::default(),
            beyond_edge: None,
            listing: Arc::default(),
        }
    }

    /// Only sets of exactly `cells` cells. It replaces any earlier size.
    ///
    /// ```
    /// let board = gridcomb::Board::new(5, 5);
    /// assert_eq!(gridcomb::ConnectedSets::on(&board).size(7).total(), Ok(3546));
    /// ```
    pub fn size(self, cells: usize) -> Self {
        self.sizes(cells..=cells)
    }

    /// Only sets whose size is in the range. It replaces any earlier size.
    ///
    /// ```
    /// let board = gridcomb::Board::new(2, 2);
    /// assert_eq!(gridcomb::ConnectedSets::on(&board).sizes(3..).total(), Ok(5));
    /// ```
    pub fn sizes(self, cells: impl RangeBounds<usize>) -> Self {
        self.narrowed(|conditions| conditions.sizes = Interval::of(&cells))
    }

    /// Only sets that hold a number of `cells` within `wanted`. Quotas add up. Repeats count once,
    /// and closed cells are in no set. A cell beyond the edge makes the query [fail](Self#errors).
    ///
    /// ```
    /// let board = gridcomb::Board::new(3, 3);
    /// let dominoes = gridcomb::ConnectedSets::on(&board).size(2);
    /// assert_eq!(dominoes.clone().quota([(1, 1)], 1..).total(), Ok(4)); // must include
    /// assert_eq!(dominoes.quota([(1, 1)], ..=0).total(), Ok(8)); // must avoid
    /// ```
    pub fn quota(
        mut self,
        cells: impl IntoIterator<Item: IntoCell<S::Cell>>,
        wanted: impl RangeBounds<usize>,
    ) -> Self {
        let indices = self.indices_of(cells, "quota's cell");
        self.narrowed(|conditions| conditions.quotas.push((indices, Interval::of(&wanted))))
    }

    /// Only sets that leave the other cells as one non-empty connected set too. The frontier then
    /// has several times the states, and must pass over all cells, even those that no set may hold.
    ///
    /// ```
    /// let board = gridcomb::Board::new(3, 3);
    /// let cuts = gridcomb::ConnectedSets::on(&board).rest_connected().quota([(0, 0)], 1..);
    /// assert_eq!(cuts.total(), Ok(53));
    /// ```
    pub fn rest_connected(self) -> Self {
        self.narrowed(|conditions| conditions.rest_connected = true)
    }

    /// Only sets without holes: each piece of the cells that the set leaves holds a cell of
    /// `outside`. For a board, that is usually its [`outline`](crate::Board::outline), which is
    /// right on walled maps too. Cells touch by the space's own neighbours, and a closed cell is no
    /// hole. Nor is a piece of the space that the set is not in. It replaces any earlier outside,
    /// and costs about as much as [`rest_connected`](Self::rest_connected).
    ///
    /// ```
    /// use gridcomb::{Board, ConnectedSets};
    ///
    /// // Five sets enclose the middle cell:   x x x    . x x
    /// // the ring, and the four that lack     x . x    x . x
    /// // one of its corners.                  x x x    x x x
    /// let board = Board::new(3, 3);
    /// assert_eq!(ConnectedSets::on(&board).without_holes(board.outline()).total(), Ok(218 - 5));
    /// ```
    ///
    /// A piece of a board that holds no cell of `outside` has its own outline as its outside. Other
    /// spaces have no outline, so there such a piece is [an error](CountError::NoOutside) if a set
    /// could leave a hole in it.
    pub fn without_holes(mut self, outside: impl IntoIterator<Item: IntoCell<S::Cell>>) -> Self {
        let indices = self.indices_of(outside, "outside's cell");
        self.narrowed(|conditions| conditions.outside = Some(indices))
    }

    /// Part number `index`, from 0, of `count` parts of about equal work. Every set is in exactly
    /// one, on any machine with the same version of this crate. A shard is always counted by
    /// listing.
    ///
    /// ```
    /// let board = gridcomb::Board::new(5, 5);
    /// let sets = gridcomb::ConnectedSets::on(&board).size(7);
    /// assert_eq!(sets.shard(0, 2)?.total()? + sets.shard(1, 2)?.total()?, 3546);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If `index` is not below `count`.
    pub fn shard(&self, index: usize, count: usize) -> Result<Self, RankError> {
        if index >= count {
            return Err(RankError::NoSuchShard { index, count });
        }
        Ok(self.part(index, count))
    }

    /// The sets, lazily, each once, in no promised order.
    ///
    /// ```
    /// let row = gridcomb::Board::new(1, 4);
    /// let triples = gridcomb::ConnectedSets::on(&row).size(3);
    /// let mut starts: Vec<_> = triples.iter().map(|set| set[0].col).collect();
    /// starts.sort();
    /// assert_eq!(starts, [0, 1]);
    /// ```
    ///
    /// # Complexity
    /// O(cells + edges) to start, and O(cells + size × degree) memory. With an upper size alone, a
    /// borrowed set takes amortised O(degree); other conditions prune the search, but can leave
    /// dead ends in it, and no limit applies to listing. With an upper size and up to five required
    /// cells, the search heads straight for those.
    ///
    /// # Panics
    /// If the query has a cell [beyond the edge](CountError::BeyondEdge), or [lacks an
    /// outside](CountError::NoOutside). The methods that count give these as errors.
    #[track_caller]
    pub fn iter(&self) -> ConnectedSetsIter<'s, S> {
        ConnectedSetsIter::new(self.space, Arc::clone(self.valid_listing()), self.shard)
    }

    #[cfg(feature = "_switches")]
    #[doc(hidden)]
    pub fn force_indexing(mut self, index_kind: IndexKind) -> Self {
        self.options.index_kind = Some(index_kind);
        self
    }

    #[cfg(feature = "_switches")]
    #[doc(hidden)]
    pub fn force_listing_estimate(self, work: f64) -> Self {
        self.valid_listing().assume_work(work);
        self
    }

    pub(crate) fn part(&self, index: usize, count: usize) -> Self {
        Self { shard: self.shard.part(index, count), ..self.clone() }
    }

    pub(super) fn listing(&self) -> Result<&Arc<SetListing>, CountError> {
        let build = || {
            let adjacency = Adjacency::of_space(self.space);
            let conditions = self.checked_conditions(&adjacency)?;
            let problem = SetProblem::new(adjacency, &conditions);
            Ok(Arc::new(SetListing::new(problem)))
        };
        self.listing.get_or_init(build).as_ref().map_err(CountError::clone)
    }

    /// The listing, for the methods that have no way to give an error.
    #[track_caller]
    fn valid_listing(&self) -> &Arc<SetListing> {
        match self.listing() {
            Ok(listing) => listing,
            Err(error) => panic!("{error}"),
        }
    }

    /// The conditions in the form that the engines take, unless there is a mistake in them.
    pub(super) fn checked_conditions(
        &self,
        adjacency: &Adjacency,
    ) -> Result<Conditions, CountError> {
        match &self.beyond_edge {
            Some(cell) => Err(cell.clone().into()),
            None => self.conditions.with_outside_in_every_piece(self.space, adjacency),
        }
    }

    pub(super) fn dispatcher<'a>(
        &'a self,
        aggregator: &'a mut dyn Aggregator,
    ) -> Result<Dispatcher<'a>, CountError> {
        let context = self.context(aggregator.goal())?;
        let whole = Subproblem::whole(SetEnumerator {
            listing: Arc::clone(self.listing()?),
            shard: self.shard,
        });
        Ok(Dispatcher { whole, board: self.space.as_board(Token), context, aggregator })
    }

    pub(super) fn context(&self, goal: Goal) -> Result<CountContext<'_>, CountError> {
        let extra = Footprint {
            bytes_per_cell: 0,
            neighbor_tables: self.conditions.concern_complement().into(),
            other_bytes: self.conditions.table_bytes(self.space.cell_count()),
        };
        CountContext::new(self.space, extra, goal, &self.options)
    }

    fn indices_of(
        &mut self,
        cells: impl IntoIterator<Item: IntoCell<S::Cell>>,
        role: &'static str,
    ) -> Arc<[u32]> {
        indices_within(self.space, cells, role).unwrap_or_else(|cell| {
            self.beyond_edge.get_or_insert(cell);
            Arc::default()
        })
    }

    fn narrowed(mut self, change: impl FnOnce(&mut Conditions)) -> Self {
        change(&mut self.conditions);
        Self { listing: Arc::default(), ..self }
    }
}

impl_into_iterator!(['s, S: Space] ConnectedSets<'s, S>, ConnectedSet<S::Cell>, ConnectedSetsIter<'s, S>);

impl_clone!([S] ConnectedSets<'_, S> { space, conditions, shard, options, beyond_edge, listing });
impl_debug!([S] ConnectedSets<'_, S>, |this| { conditions: this.conditions, shard: this.shard });

#[cfg(feature = "rayon")]
use crate::util::{ParItems, ParShards};

#[cfg(feature = "rayon")]
impl<S: Space + Sync> ConnectedSets<'_, S> {
    /// The query cut into [shards](Self::shard), on rayon's threads. The cuts do not depend on the
    /// number of threads. Needs the `rayon` feature.
    ///
    /// ```
    /// use rayon::prelude::*;
    ///
    /// let board = gridcomb::Board::new(5, 5);
    /// let sets = gridcomb::ConnectedSets::on(&board).size(7);
    /// assert_eq!(sets.par_shards().map(|shard| shard.iter().count()).sum::<usize>(), 3546);
    /// ```
    pub fn par_shards(&self) -> ParShards<Self> {
        let listing = self.valid_listing();
        // Visiting the sets takes at least twice the work of counting them.
        let work = 2.0 * listing.unmetered_work() * self.shard.fraction();
        ParShards::new(self.clone(), listing.shard_count(work), Self::part)
    }

    /// The sets, on rayon's threads. Their order is not that of [`iter`](Self::iter), but it does
    /// not depend on the number of threads. Needs the `rayon` feature.
    ///
    /// ```
    /// use rayon::prelude::*;
    ///
    /// let board = gridcomb::Board::new(5, 5);
    /// let sets = gridcomb::ConnectedSets::on(&board).size(5);
    /// assert_eq!(sets.par_iter().filter(|set| set[4].row == 0).count(), 1);
    /// ```
    pub fn par_iter(&self) -> ParItems<Self> {
        ParItems::new(self.par_shards())
    }
}

#[cfg(feature = "rayon")]
impl<S: Space<Cell: Send> + Sync> rayon::iter::IntoParallelIterator for ConnectedSets<'_, S> {
    type Item = ConnectedSet<S::Cell>;
    type Iter = ParItems<Self>;

    fn into_par_iter(self) -> Self::Iter {
        self.par_iter()
    }
}

#[cfg(feature = "rayon")]
impl<'s, S: Space<Cell: Send> + Sync> rayon::iter::IntoParallelIterator for &ConnectedSets<'s, S> {
    type Item = ConnectedSet<S::Cell>;
    type Iter = ParItems<ConnectedSets<'s, S>>;

    fn into_par_iter(self) -> Self::Iter {
        ConnectedSets::par_iter(self)
    }
}
