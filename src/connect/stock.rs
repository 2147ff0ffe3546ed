//! The sets of a query, numbered from 0, one component after another.

use std::sync::Arc;

use itertools::Itertools;

use super::question::{Question, Scope, in_whole};
use crate::frontier::{Diagram, Goal, Pass};
use crate::grow::{Catalog, Shard};
use crate::limits::{Halt, Stage};
use crate::natural::Natural;

#[derive(Default)]
pub(super) struct Stock {
    pub total: Natural,
    shelves: Vec<Shelf>,
    kept_bytes: usize,
}

/// The sets of one scope.
struct Shelf {
    /// The sets before it.
    first: Natural,
    cells: Option<Arc<[u32]>>,
    sets: Sets,
}

enum Sets {
    Listed(Catalog),
    Swept(Diagram),
}

impl Stock {
    /// The sorted cells of the set at each of `ranks`, which are below the total.
    pub fn unrank(&self, ranks: Vec<Natural>) -> Vec<Vec<u32>> {
        let mut found = vec![Vec::new(); ranks.len()];
        let by_rank = ranks.into_iter().zip(0_usize..).sorted_unstable();
        let shelf_of = |(rank, _): &(Natural, _)| {
            self.shelves.partition_point(|other| other.first <= *rank) - 1
        };
        for (number, own) in &by_rank.chunk_by(shelf_of) {
            let Shelf { first, cells, sets } = &self.shelves[number];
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

    fn shelve(&mut self, scope: &Scope, count: &Natural, sets: Sets) {
        if !count.is_zero() {
            if let Sets::Swept(diagram) = &sets {
                self.kept_bytes += diagram.bytes();
            }
            self.shelves.push(Shelf {
                first: self.total.clone(),
                cells: scope.cells.clone(),
                sets,
            });
            self.total.add(count.limbs());
        }
    }
}

impl Question for Stock {
    fn goal(&self) -> Goal {
        Goal::SAMPLES
    }

    fn list(
        &mut self,
        scope: &Scope,
        (shard, _): (Shard, usize),
        stage: &Stage<'_>,
    ) -> Result<(), Halt> {
        let catalog = Catalog::new(Arc::clone(&scope.listing), shard, stage)?;
        self.shelve(scope, &Natural::new(&[catalog.total]), Sets::Listed(catalog));
        Ok(())
    }

    fn sweep(&mut self, scope: &Scope, pass: &Pass<'_>) -> Result<(), Halt> {
        let diagram = pass.diagram()?;
        self.shelve(scope, &diagram.total.clone(), Sets::Swept(diagram));
        Ok(())
    }

    fn kept_bytes(&self) -> usize {
        self.kept_bytes
    }
}
