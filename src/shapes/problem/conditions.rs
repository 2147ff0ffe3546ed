//! The conditions on a connected set.

use std::sync::Arc;

use super::steiner::SteinerTable;
use crate::limits::Burden;
use crate::shapes::interval::Interval;

/// The conditions as the user gave them.
#[derive(Clone, Debug)]
pub(crate) struct Conditions {
    pub sizes: Interval,
    /// The cells of each are sorted and distinct.
    pub quotas: Vec<(Arc<[u32]>, Interval)>,
    pub rest_connected: bool,
    /// The cells that count as the outside, sorted and distinct, if holes are forbidden.
    pub outside: Option<Arc<[u32]>>,
}

/// A condition on the cells that are not in the set.
#[derive(Clone, Debug)]
pub(crate) enum Complement {
    /// They are one piece, which is not empty.
    Connected,
    /// Each piece holds one of these.
    Reaching(Arc<[u32]>),
}

impl Complement {
    pub fn burden(&self) -> Burden {
        match self {
            Self::Connected => Burden::RestConnected,
            Self::Reaching(_) => Burden::WithoutHoles,
        }
    }

    pub fn outside(&self) -> &[u32] {
        match self {
            Self::Connected => &[],
            Self::Reaching(outside) => outside,
        }
    }
}

impl Conditions {
    pub const NONE: Self =
        Self { sizes: Interval::ANY, quotas: Vec::new(), rest_connected: false, outside: None };

    pub fn concern_complement(&self) -> bool {
        self.rest_connected || self.outside.is_some()
    }

    /// An upper bound on the tables that these conditions add to a problem of so many `cells`.
    pub fn table_bytes(&self, cells: usize) -> usize {
        /// The packed counters of listing.
        const ANY_QUOTA: usize = 4;
        /// Listing's distances from the outside, and the frontier's second copy of the problem.
        const COMPLEMENT: usize = 24;
        let quotas = self.quotas.len();
        let each_cell = if quotas > 0 { quotas + ANY_QUOTA } else { 0 }
            + if self.concern_complement() { quotas + COMPLEMENT } else { 0 };
        let has_steiner_table = self.sizes.most < cells && self.terminals().nth(1).is_some();
        let steiner = if has_steiner_table { SteinerTable::most_bytes(cells) } else { 0 };
        cells.saturating_mul(each_cell).saturating_add(steiner)
    }

    /// Reduces the two conditions on the complement to at most one. A connected complement has no holes exactly
    /// if it holds some cell of the outside, and a quota can say that.
    pub fn simplified(&self) -> (Self, Option<Complement>) {
        let mut others = Self { rest_connected: false, outside: None, ..self.clone() };
        if !self.rest_connected {
            return (others, self.outside.clone().map(Complement::Reaching));
        }
        others.quotas.extend(
            self.outside.iter().map(|cells| (cells.clone(), Interval::of(&(..cells.len())))),
        );
        (others, Some(Complement::Connected))
    }

    /// Groups of cells such that every set holds at least one cell of each. A quota that needs all its cells
    /// gives a group for each cell; any other quota with a minimum is one group.
    pub fn terminals(&self) -> impl Iterator<Item = &[u32]> {
        let wanting =
            self.quotas.iter().filter(|(cells, wanted)| wanted.least > 0 && !cells.is_empty());
        wanting.flat_map(|(cells, wanted)| {
            cells.chunks(if wanted.least >= cells.len() { 1 } else { cells.len() })
        })
    }
}
