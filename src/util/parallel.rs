//! Rayon iterators over anything that splits into shards.

use rayon::iter::plumbing::{Consumer, ProducerCallback, UnindexedConsumer};
use rayon::prelude::*;

/// The shards of a family or a query, on rayon's threads. Made by `par_shards`; needs the `rayon`
/// feature.
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct ParShards<F> {
    whole: F,
    count: usize,
    /// From the whole, an index and the count to that shard.
    shard: fn(&F, usize, usize) -> F,
}

impl<F: Send + Sync> ParShards<F> {
    pub(crate) fn new(whole: F, count: usize, shard: fn(&F, usize, usize) -> F) -> Self {
        Self { whole, count, shard }
    }

    fn shards(self) -> impl IndexedParallelIterator<Item = F> {
        let Self { whole, count, shard } = self;
        // Shards are large and uneven in cost, so each is worth stealing alone.
        (0..count).into_par_iter().with_max_len(1).map(move |index| shard(&whole, index, count))
    }
}

impl<F: Send + Sync> ParallelIterator for ParShards<F> {
    type Item = F;

    fn drive_unindexed<C: UnindexedConsumer<F>>(self, consumer: C) -> C::Result {
        self.shards().drive_unindexed(consumer)
    }

    fn opt_len(&self) -> Option<usize> {
        Some(self.count)
    }
}

impl<F: Send + Sync> IndexedParallelIterator for ParShards<F> {
    fn len(&self) -> usize {
        self.count
    }

    fn drive<C: Consumer<F>>(self, consumer: C) -> C::Result {
        self.shards().drive(consumer)
    }

    fn with_producer<CB: ProducerCallback<F>>(self, callback: CB) -> CB::Output {
        self.shards().with_producer(callback)
    }
}

/// The items of a family or a query, on rayon's threads. Made by `par_iter`; needs the `rayon`
/// feature.
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct ParItems<F>(ParShards<F>);

impl<F> ParItems<F> {
    pub(crate) fn new(shards: ParShards<F>) -> Self {
        Self(shards)
    }
}

impl<F: IntoIterator<Item: Send> + Send + Sync> ParallelIterator for ParItems<F> {
    type Item = F::Item;

    fn drive_unindexed<C: UnindexedConsumer<Self::Item>>(self, consumer: C) -> C::Result {
        self.0.flatten_iter().drive_unindexed(consumer)
    }
}
