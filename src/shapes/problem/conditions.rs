use std::sync::Arc;

use crate::limits::Burden;
use crate::util::Interval;

/// The conditions as the user gave them.
#[derive(Clone, Debug)]
pub(crate) struct Conditions {
    pub sizes: Interval,
    /// The cells of each are sorted and distinct.
    pub quotas: Vec<(Arc<[u32]>, Interval)>,
    pub rest_connected: bool,
    /// Sorted and distinct, if the rest may have no holes.
    pub outside: Option<Arc<[u32]>>,
}

/// What is asked of the cells that a set leaves.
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

    /// The same with at most one condition on the rest. If that is one piece, it has no holes as long as
    /// the set leaves some cell of the outside.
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

    /// Groups of cells of which every set holds one: each cell that is required, and other quotas whole.
    pub fn terminals(&self) -> impl Iterator<Item = &[u32]> {
        let wanting =
            self.quotas.iter().filter(|(cells, wanted)| wanted.least > 0 && !cells.is_empty());
        wanting.flat_map(|(cells, wanted)| {
            cells.chunks(if wanted.least >= cells.len() { 1 } else { cells.len() })
        })
    }
}
