//! Listing and counting on rayon's threads.

use rayon::prelude::*;

use super::iter::ConnectedSet;
use super::query::ConnectedSets;
use crate::shapes::listing::Granularity;
use crate::space::Space;
use crate::util::{ParItems, ParShards};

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
        // Visiting the sets takes at least twice the work of counting them.
        let work = 2.0 * self.valid_listing().unmetered_work() * self.shard.fraction();
        ParShards::new(
            self.clone(),
            self.valid_listing().shard_count(self.shard, work),
            |whole, index, count| whole.part(index, count, Granularity::Coarse),
        )
    }

    /// The sets, on rayon's threads. Their order is not that of [`iter`](Self::iter), but it does not
    /// depend on the number of threads. Needs the `rayon` feature.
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

impl<S: Space<Cell: Send> + Sync> IntoParallelIterator for ConnectedSets<'_, S> {
    type Item = ConnectedSet<S::Cell>;
    type Iter = ParItems<Self>;

    fn into_par_iter(self) -> Self::Iter {
        self.par_iter()
    }
}

impl<'s, S: Space<Cell: Send> + Sync> IntoParallelIterator for &ConnectedSets<'s, S> {
    type Item = ConnectedSet<S::Cell>;
    type Iter = ParItems<ConnectedSets<'s, S>>;

    fn into_par_iter(self) -> Self::Iter {
        ConnectedSets::par_iter(self)
    }
}
