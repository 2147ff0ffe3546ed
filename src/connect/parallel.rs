//! Listing and counting on rayon's threads.

use rayon::prelude::*;

use super::{ConnectedSet, ConnectedSets};
use crate::grow::{self, AnyWalker, Grain, Meter, Shard, Tree};
use crate::limits::{float64, whole64};
use crate::parallel::{ParItems, ParShards};
use crate::space::Space;

/// A shard has this many steps for each node at the top of the tree, which every shard must walk.
const WORK_PER_OVERHEAD: f64 = 150.0;
const LEAST_SHARD_STEPS: f64 = 1e5;
const MOST_SHARDS: u64 = 1024;

/// How many shards are worthwhile for this much work, whatever the number of threads.
fn shard_count(tree: &Tree, shard: Shard, steps: f64) -> usize {
    if steps < 2.0 * LEAST_SHARD_STEPS {
        return 1;
    }
    let each = (WORK_PER_OVERHEAD * float64(tree.cut(shard.grain.unwrap_or(Grain::Coarse)).nodes))
        .max(LEAST_SHARD_STEPS);
    1 << whole64(steps / each).clamp(2, MOST_SHARDS).ilog2()
}

pub(super) fn tally(tree: &Tree, shard: Shard, steps: f64, meter: &Meter) -> Option<Vec<u128>> {
    let count = if rayon::current_num_threads() == 1 { 1 } else { shard_count(tree, shard, steps) };
    let parts = (0..count).into_par_iter().with_max_len(1);
    let totals = parts.map(|index| {
        grow::tally(&mut AnyWalker::new(tree, shard.part(index, count, Grain::Coarse)), tree, meter)
    });
    totals
        .try_reduce_with(|left, right| Some(left.iter().zip(right).map(|(a, b)| a + b).collect()))?
}

impl<S: Space> ConnectedSets<'_, S> {
    /// Lets counts that are listed use rayon's threads, where they are long enough to gain. Needs the
    /// `rayon` feature.
    ///
    /// ```
    /// let board = gridcomb::Board::new(50, 50);
    /// assert_eq!(gridcomb::ConnectedSets::on(&board).size(7).parallel().total(), Ok(1_700_936));
    /// ```
    pub fn parallel(mut self) -> Self {
        self.options.parallel = true;
        self
    }
}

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
        // Visiting the sets takes at least twice the steps of counting them.
        let steps = 2.0 * self.tree().steps() * self.shard.share();
        ParShards::new(
            self.clone(),
            shard_count(self.tree(), self.shard, steps),
            |whole, index, count| whole.part(index, count, Grain::Coarse),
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
