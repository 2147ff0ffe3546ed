//! Exactly uniform samples, by unranking: number all the shapes from 0, draw a rank, and look its
//! shape up.

use std::sync::Arc;

use itertools::Itertools;
use num_bigint::{BigRng010, BigUint};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::aggregator::{Aggregator, EngineRun};
use super::enumerator::{Subproblem, in_whole};
use super::frontier::{Diagram, Goal};
use crate::limits::Abort;

/// Looking ranks up can take a pass over all that was counted, so they are drawn in batches that
/// grow.
const FIRST_BATCH: usize = 16;
const GROWTH: usize = 8;
const MAX_BATCH: usize = 1 << 14;
const MAX_CELLS_IN_BATCH: usize = 1 << 21;
/// Listing so many shapes takes about as long as drawing one more, so after a long listing even the
/// first batch is large.
const LISTED_PER_DRAW: u64 = 256;

/// The shapes of a query, numbered one component after another.
#[derive(Default)]
pub(crate) struct SampleIndex {
    total: BigUint,
    components: Vec<ComponentIndex>,
    kept_bytes: usize,
    /// How many of the shapes were counted by listing.
    listed: u64,
}

struct ComponentIndex {
    /// The rank of its first shape.
    first: BigUint,
    subproblem: Subproblem,
    /// Without one, the shapes are numbered in the order of listing.
    diagram: Option<Diagram>,
}

impl SampleIndex {
    /// The shape at each of `ranks`, which are below the total.
    fn unrank(&self, ranks: Vec<BigUint>) -> Vec<Vec<u32>> {
        let mut found = vec![Vec::new(); ranks.len()];
        let by_rank = ranks.into_iter().zip(0_usize..).sorted_unstable();
        let component_of = |(rank, _): &(BigUint, _)| {
            self.components.partition_point(|component| component.first <= *rank) - 1
        };
        for (component, own) in &by_rank.chunk_by(component_of) {
            let ComponentIndex { first, subproblem, diagram } = &self.components[component];
            let Subproblem { enumerator, cells, .. } = subproblem;
            let (ranks, draws): (Vec<_>, Vec<_>) =
                own.map(|(rank, draw)| (rank - first, draw)).unzip();
            let shapes = if let Some(diagram) = diagram {
                diagram
                    .taken_at(&ranks)
                    .into_iter()
                    .map(|taken| enumerator.shape_of(taken))
                    .collect()
            } else {
                enumerator.shapes_at(&ranks.iter().flat_map(u64::try_from).collect_vec())
            };
            for (draw, shape) in draws.into_iter().zip_eq(shapes) {
                found[draw] = in_whole(cells.as_deref(), shape);
            }
        }
        found
    }
}

impl Aggregator for SampleIndex {
    fn goal(&self) -> Goal {
        Goal::SAMPLES
    }

    fn add(&mut self, subproblem: &Subproblem, run: EngineRun<'_>) -> Result<(), Abort> {
        let (count, diagram) = match run {
            EngineRun::Listing(scope) => {
                let count: u64 = subproblem.enumerator.count(scope)?.into_iter().sum();
                self.listed += count;
                (count.into(), None)
            }
            EngineRun::Frontier(pass) => {
                pass.diagram().map(|all| (all.total.clone(), Some(all)))?
            }
        };
        if count != BigUint::ZERO {
            self.kept_bytes += diagram.as_ref().map_or(0, |diagram| diagram.traceback.bytes);
            let (first, subproblem) = (self.total.clone(), subproblem.clone());
            self.components.push(ComponentIndex { first, subproblem, diagram });
            self.total += count;
        }
        Ok(())
    }

    fn kept_bytes(&self) -> usize {
        self.kept_bytes
    }
}

/// Endless samples, in the form that [`shapes_at`](super::enumerator::Enumerator::shapes_at) gives.
/// The size of a batch does not affect which ones come.
#[derive(Clone)]
pub(crate) struct RankSampler {
    index: Arc<SampleIndex>,
    random: Xoshiro256PlusPlus,
    batch: usize,
    max_batch: usize,
    ready: std::vec::IntoIter<Vec<u32>>,
}

impl RankSampler {
    /// The most `cells` that a shape can have set the length of a batch.
    pub fn new(index: SampleIndex, cells: usize, seed: u64) -> Self {
        let max_batch = (MAX_CELLS_IN_BATCH / cells.max(1)).clamp(1, MAX_BATCH);
        let first_batch = usize::try_from(index.listed / LISTED_PER_DRAW).unwrap_or(usize::MAX);
        Self {
            index: Arc::new(index),
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
            batch: first_batch.max(FIRST_BATCH).min(max_batch),
            max_batch,
            ready: Vec::new().into_iter(),
        }
    }
}

impl Iterator for RankSampler {
    type Item = Vec<u32>;

    fn next(&mut self) -> Option<Vec<u32>> {
        let total = &self.index.total;
        if self.ready.as_slice().is_empty() && *total != BigUint::ZERO {
            let ranks = (0..self.batch).map(|_| self.random.random_biguint_below(total));
            self.ready = self.index.unrank(ranks.collect()).into_iter();
            self.batch = self.max_batch.min(GROWTH * self.batch);
        }
        self.ready.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        if self.index.total == BigUint::ZERO { (0, Some(0)) } else { (usize::MAX, None) }
    }
}
