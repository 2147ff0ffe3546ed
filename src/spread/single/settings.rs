//! All that single runs and sweeps must agree on. Cells are slots here.

use std::sync::Arc;

use super::costs::{Costs, FORBIDDEN};
use super::layout::Layout;
use crate::space::Space;
use crate::spread::fate::TieRule;
use crate::spread::seed::Seed;
use crate::util::to_f64;

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub layout: Layout,
    pub cells: usize,
    /// The steps out of a slot, on average; at least 1.
    pub degree: f64,
    /// `None` while every step takes one tick.
    pub costs: Option<Arc<Costs>>,
    pub rule: TieRule,
    pub until: u64,
    pub common: Arc<[Seed<u32>]>,
    pub scope: SummaryScope,
    pub memory_limit: usize,
}

impl Settings {
    pub fn new(space: &impl Space) -> Self {
        let layout = Layout::of_space(space);
        Self {
            cells: space.cell_count(),
            degree: (to_f64(layout.arcs()) / to_f64(layout.slots())).max(1.0),
            layout,
            costs: None,
            rule: TieRule::default(),
            until: u64::MAX,
            common: Arc::new([]),
            scope: SummaryScope { counted: None, cells: space.cell_count(), weights: None },
            memory_limit: crate::limits::DEFAULT_MEMORY_LIMIT,
        }
    }

    /// The ticks of the step between two neighbours, unless it is forbidden.
    #[inline]
    pub fn ticks(&self, from: usize, to: usize) -> Option<u64> {
        match self.costs.as_deref() {
            Some(Costs { by_target_cell: false, .. }) => {
                self.ticks_of(self.layout.arc(from, to)?, to)
            }
            _ => self.ticks_of(0, to),
        }
    }

    /// The same for the step with the number `arc`, which enters `to`.
    #[inline]
    pub fn ticks_of(&self, arc: usize, to: usize) -> Option<u64> {
        let ticks = self.costs.as_ref().map_or(1, |costs| costs.ticks(arc, to));
        (ticks != FORBIDDEN).then_some(ticks)
    }
}

/// What a summary covers.
#[derive(Clone, Debug)]
pub(crate) struct SummaryScope {
    /// `None` for all the cells.
    pub counted: Option<Arc<[bool]>>,
    /// How many are counted.
    pub cells: usize,
    pub weights: Option<Arc<[u32]>>,
}

impl SummaryScope {
    #[inline]
    pub fn counted_among(&self, slots: &[u32]) -> impl DoubleEndedIterator<Item = usize> {
        let counted = self.counted.as_deref();
        slots
            .iter()
            .map(|&slot| slot as usize)
            .filter(move |&slot| counted.is_none_or(|counted| counted[slot]))
    }
}
