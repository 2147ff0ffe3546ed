//! The sets of a query, numbered from 0, one component after another.

use std::sync::Arc;

use itertools::Itertools;

use super::aggregator::{Aggregator, Subproblem, in_whole};
use super::frontier::{Diagram, FrontierPass, Goal};
use super::listing::{SetUnranker, Shard};
use crate::limits::{Abort, MeterScope};
use crate::util::Natural;

#[derive(Default)]
pub(super) struct SampleIndex {
    pub total: Natural,
    shelves: Vec<ComponentIndex>,
    kept_bytes: usize,
}

/// The sets of one scope.
struct ComponentIndex {
    /// The sets before it.
    first: Natural,
    cells: Option<Arc<[u32]>>,
    sets: Sets,
}

enum Sets {
    Listed(SetUnranker),
    Swept(Diagram),
}

impl SampleIndex {
    /// The sorted cells of the set at each of `ranks`, which are below the total.
    pub fn unrank(&self, ranks: Vec<Natural>) -> Vec<Vec<u32>> {
        let mut found = vec![Vec::new(); ranks.len()];
        let by_rank = ranks.into_iter().zip(0_usize..).sorted_unstable();
        let shelf_of = |(rank, _): &(Natural, _)| {
            self.shelves.partition_point(|other| other.first <= *rank) - 1
        };
        for (number, own) in &by_rank.chunk_by(shelf_of) {
            let ComponentIndex { first, cells, sets } = &self.shelves[number];
            let (mut ranks, places): (Vec<_>, Vec<_>) = own.unzip();
            for rank in &mut ranks {
                rank.falls_within(first.limbs());
            }
            let sets = match sets {
                Sets::Listed(catalog) => {
                    catalog.unrank(&ranks.iter().map(Natural::low).collect_vec())
                }
                Sets::Swept(diagram) => diagram.unrank(ranks),
            };
            for (place, set) in places.into_iter().zip(sets) {
                found[place] = in_whole(cells.as_deref(), set);
            }
        }
        found
    }

    fn shelve(&mut self, subproblem: &Subproblem, count: &Natural, sets: Sets) {
        if !count.is_zero() {
            if let Sets::Swept(diagram) = &sets {
                self.kept_bytes += diagram.bytes();
            }
            self.shelves.push(ComponentIndex {
                first: self.total.clone(),
                cells: subproblem.cells.clone(),
                sets,
            });
            self.total.add(count.limbs());
        }
    }
}

impl Aggregator for SampleIndex {
    fn goal(&self) -> Goal {
        Goal::SAMPLES
    }

    fn list(
        &mut self,
        subproblem: &Subproblem,
        (shard, _): (Shard, usize),
        scope: &MeterScope<'_>,
    ) -> Result<(), Abort> {
        let catalog = SetUnranker::new(Arc::clone(&subproblem.listing), shard, scope)?;
        self.shelve(subproblem, &Natural::new(&[catalog.total]), Sets::Listed(catalog));
        Ok(())
    }

    fn sweep(&mut self, subproblem: &Subproblem, pass: &FrontierPass<'_>) -> Result<(), Abort> {
        let diagram = pass.diagram()?;
        self.shelve(subproblem, &diagram.total.clone(), Sets::Swept(diagram));
        Ok(())
    }

    fn kept_bytes(&self) -> usize {
        self.kept_bytes
    }
}
