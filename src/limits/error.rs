//! Why a query gave no answer, what made it hard, and what else the user can do.

use std::fmt;

use crate::grid::Pos;
use crate::space::BeyondEdge;

/// The most cells in a frontier.
pub(crate) const MAX_WIDTH: usize = 25;

/// Why [`ConnectedSets`](crate::ConnectedSets), [`Partitions`](crate::Partitions),
/// [`Crossings`](crate::Crossings) or [`Siting`](crate::Siting) gave no answer. Needs the `shapes`
/// or the `siting` feature.
///
/// ```
/// use gridcomb::{Board, ConnectedSets, CountError};
///
/// let error = ConnectedSets::on(&Board::new(8, 8)).work_limit(1000).total().unwrap_err();
/// assert!(matches!(error, CountError::WorkLimit { .. }));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CountError {
    /// The answer does not fit below `u128::MAX`; `total_big` gives it.
    Overflow,
    /// Every engine that could do the count needs more steps than
    /// [`work_limit`](crate::ConnectedSets::work_limit).
    #[non_exhaustive]
    WorkLimit {
        /// An estimate of the steps needed, which stops at `u128::MAX`. Past `u64::MAX`, no limit
        /// allows them.
        needed: u128,
        /// The limit.
        limit: u64,
        /// What makes the count hard, if one thing stands out.
        burden: Option<Burden>,
        /// Another way to an answer, if there is one.
        alternative: Option<Alternative>,
    },
    /// The count's tables would pass [`memory_limit`](crate::ConnectedSets::memory_limit), and
    /// no other engine can take over.
    #[non_exhaustive]
    MemoryLimit {
        /// An estimate of the bytes needed, which stops at `u128::MAX`.
        needed: u128,
        /// The limit.
        limit: usize,
        /// What makes the count hard, if one thing stands out.
        burden: Option<Burden>,
        /// Another way to an answer, if there is one.
        alternative: Option<Alternative>,
    },
    /// [`Engine::Frontier`](crate::Engine::Frontier) was asked for on a shard, which can only be
    /// listed.
    FrontierUnfit,
    /// The progress callback asked to stop.
    Canceled,
    /// The space is too wide for a frontier, and no work limit lets the query list its shapes
    /// instead.
    #[non_exhaustive]
    TooWide {
        /// The most cells in a frontier, which cannot be raised.
        limit: usize,
        /// Another way to an answer, if there is one.
        alternative: Option<Alternative>,
    },
    /// [`probability`](crate::Crossings::probability) was given a chance that is not from 0 to 1.
    #[non_exhaustive]
    NotAChance {
        /// The index of the first such cell.
        index: usize,
        /// Its position, on a board.
        pos: Option<Pos>,
    },
    /// The spread of a [`Siting`](crate::Siting) has a common seed on a closed cell or outside the
    /// space.
    #[non_exhaustive]
    MisplacedSeed {
        /// The first such cell, as its `Debug` form shows it.
        cell: String,
    },
    /// The query is not one that a walk can serve.
    #[non_exhaustive]
    CannotWalk {
        /// Why not, in words.
        cause: &'static str,
    },
    /// A walk has no item to start from, as none meets the conditions.
    #[non_exhaustive]
    NoStart,
    /// The start that a walk was given is not an item of its query.
    #[non_exhaustive]
    BadStart {
        /// The position of the part at fault, in the order in which they were given.
        part: Option<usize>,
        /// What is wrong, in words.
        cause: String,
    },
    /// An [`estimate`](crate::Crossings::estimate) needs two trials to know its error.
    #[non_exhaustive]
    TooFewTrials,
    /// A cell of a quota, an outside, a side or a list of candidates lies beyond the edge of a
    /// [`Board`](crate::Board), a [`Graph`](crate::Graph) or their [`Layers`](crate::Layers).
    #[non_exhaustive]
    BeyondEdge {
        /// The first such cell, as its `Debug` form shows it.
        cell: String,
        /// What the cell was given as, in words.
        role: &'static str,
    },
    /// [`without_holes`](crate::ConnectedSets::without_holes) was given no outside for a piece of
    /// a space that is not a board, so nothing says what a hole is there.
    #[non_exhaustive]
    NoOutside {
        /// A cell of that piece, as its `Debug` form shows it.
        cell: String,
    },
}

impl CountError {
    pub(crate) const TOO_WIDE: Self = Self::TooWide { limit: MAX_WIDTH, alternative: None };

    /// Whether the error names a limit that can be raised as far as the count needs.
    ///
    /// ```
    /// use gridcomb::{Board, ConnectedSets};
    ///
    /// let refusal = |side| ConnectedSets::on(&Board::new(side, side)).work_limit(1000).total().unwrap_err();
    /// assert!(refusal(8).can_be_lifted() && !refusal(40).can_be_lifted());
    /// ```
    #[must_use]
    pub fn can_be_lifted(&self) -> bool {
        match *self {
            Self::WorkLimit { needed, .. } => u64::try_from(needed).is_ok(),
            Self::MemoryLimit { needed, .. } => isize::try_from(needed).is_ok(),
            _ => false,
        }
    }

    /// The method that is not exact, and can serve where this exact one was refused. See
    /// [`Alternative`] for an example.
    #[must_use]
    pub fn alternative(&self) -> Option<Alternative> {
        match *self {
            Self::WorkLimit { alternative, .. }
            | Self::MemoryLimit { alternative, .. }
            | Self::TooWide { alternative, .. } => alternative,
            _ => None,
        }
    }

    pub(crate) fn suggesting(mut self, other: Option<Alternative>) -> Self {
        if let Self::WorkLimit { alternative, .. }
        | Self::MemoryLimit { alternative, .. }
        | Self::TooWide { alternative, .. } = &mut self
        {
            *alternative = other;
        }
        self
    }

    pub(crate) fn work_limit(needed: u128, limit: u64, burden: Option<Burden>) -> Self {
        Self::WorkLimit { needed, limit, burden, alternative: None }
    }

    pub(crate) fn memory_limit(needed: u128, limit: usize, burden: Option<Burden>) -> Self {
        Self::MemoryLimit { needed, limit, burden, alternative: None }
    }

    /// What went wrong, without the advice that `Display` adds. The advice names this crate's
    /// methods, so a program with settings of its own gives its own.
    ///
    /// ```
    /// let error = gridcomb::Partitions::on(&gridcomb::Board::new(40, 40)).total().unwrap_err();
    /// assert_eq!(error.reason(), "too wide to count: the frontier is wider than 25 cells");
    /// ```
    #[must_use]
    pub fn reason(&self) -> String {
        match *self {
            Self::Overflow => "the count does not fit in 128 bits".into(),
            Self::WorkLimit { needed, burden, .. } => match burden {
                Some(Burden::FirstChoice) => {
                    "found no choice that reaches all the demand, though there may be one".into()
                }
                Some(Burden::Start) => {
                    "found no start for the walk, though there may be one".into()
                }
                _ => too_costly(needed, "steps", burden),
            },
            Self::MemoryLimit { needed, burden, .. } => too_costly(needed, "bytes", burden),
            Self::FrontierUnfit => "the frontier engine cannot count a shard".into(),
            Self::Canceled => "the progress callback canceled the query".into(),
            Self::TooWide { limit, .. } => {
                format!("too wide to count: the frontier is wider than {limit} cells")
            }
            Self::NotAChance { index, pos } => {
                let cell = pos.map_or_else(|| index.to_string(), |pos| pos.to_string());
                format!("the chance of cell {cell} is not a number from 0 to 1")
            }
            Self::MisplacedSeed { ref cell } => {
                format!("the seed at {cell} is not on an open cell of the space")
            }
            Self::BeyondEdge { ref cell, role } => {
                format!("the {role} {cell} is beyond the edge of the space")
            }
            Self::NoOutside { ref cell } => {
                format!("the piece of the space that holds {cell} has no cell of the outside")
            }
            Self::CannotWalk { cause } => cause.into(),
            Self::NoStart => "found no start for the walk".into(),
            Self::BadStart { part: Some(part), ref cause } => {
                format!("part {part} of the start {cause}")
            }
            Self::BadStart { part: None, ref cause } => format!("the start {cause}"),
            Self::TooFewTrials => "an estimate needs at least two trials".into(),
        }
    }

    /// What a caller can do to get the same kind of answer.
    fn advice(&self) -> Option<String> {
        let (limit, burden) = match *self {
            Self::WorkLimit { limit, burden, .. } => (format!("the work limit of {limit}"), burden),
            Self::MemoryLimit { limit, burden, .. } => {
                (format!("the memory limit of {limit}"), burden)
            }
            Self::Overflow => return Some("use total_big".into()),
            Self::TooWide { .. } => return Some("try a narrower space".into()),
            Self::NoOutside { .. } => return Some("give without_holes one".into()),
            Self::NoStart => {
                return Some("there is none, so loosen the conditions".into());
            }
            _ => return None,
        };
        let less = match burden {
            Some(Burden::Distances) => "give fewer candidates",
            Some(Burden::Trials) => "ask for fewer trials",
            _ => "try a smaller space",
        };
        Some(match (self, burden) {
            _ if !self.can_be_lifted() => format!("it cannot help to raise {limit}, so {less}"),
            // With nothing to blame, the refusal came before a plan could price the whole query.
            (Self::MemoryLimit { .. }, None) => {
                format!("{less}, or raise {limit}, which may not be enough")
            }
            (_, Some(Burden::Distances | Burden::Trials)) => format!("raise {limit}, or {less}"),
            _ => format!("raise {limit}"),
        })
    }
}

impl fmt::Display for CountError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason())?;
        if let Some(advice) = self.advice() {
            write!(f, "; {advice}")?;
        }
        f.write_str(match self.alternative() {
            Some(Alternative::Walk) => {
                "; `walk` gives random ones without counting, though not independent ones"
            }
            Some(Alternative::Estimate) => "; `estimate` gives the probability from random trials",
            None => "",
        })
    }
}

impl std::error::Error for CountError {}

impl From<BeyondEdge> for CountError {
    fn from(BeyondEdge { cell, role }: BeyondEdge) -> Self {
        Self::BeyondEdge { cell, role }
    }
}

fn too_costly(needed: u128, unit: &str, burden: Option<Burden>) -> String {
    let amount =
        format!("{} {needed:.1e} {unit}", if needed == u128::MAX { "over" } else { "about" });
    match burden {
        Some(Burden::Distances) => {
            format!("too large to search: the table of distances takes {amount}")
        }
        Some(Burden::Trials) => format!("too many trials: they take {amount}"),
        Some(burden) => format!("too large to count: it takes {amount}, because of {burden}"),
        None => format!("too large: the query takes {amount}"),
    }
}

/// What makes a refused count hard. See [`CountError`]. Needs the `shapes` or the `siting` feature.
///
/// ```
/// use gridcomb::{Board, Burden, ConnectedSets, CountError};
///
/// let refusal = ConnectedSets::on(&Board::new(16, 16)).size(128).total().unwrap_err();
/// assert!(matches!(refusal, CountError::MemoryLimit { burden: Some(Burden::Sizes), .. }));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Burden {
    /// The space itself.
    #[non_exhaustive]
    Width {
        /// The cells in its frontier.
        cells: usize,
    },
    /// A bound on the size of a set or a part, or counts by size.
    Sizes,
    /// The [`quota`](crate::ConnectedSets::quota)s.
    Quotas,
    /// [`rest_connected`](crate::ConnectedSets::rest_connected).
    RestConnected,
    /// [`without_holes`](crate::ConnectedSets::without_holes).
    WithoutHoles,
    /// A [`shard`](crate::ConnectedSets::shard), which is always listed.
    Shard,
    /// The tables that are kept for samples or for the heaviest set.
    KeptTables,
    /// The number of [`parts`](crate::Partitions::parts).
    Parts,
    /// [`part_weights`](crate::Partitions::part_weights).
    PartWeights,
    /// The table of distances of a [`Siting`](crate::Siting).
    Distances,
    /// Finding any sites that reach all the demand.
    FirstChoice,
    /// Finding the start of a walk.
    Start,
    /// The trials of an [`estimate`](crate::Crossings::estimate).
    Trials,
    /// Listing the shapes one by one, on a space that is too wide for a frontier.
    Listing,
}

impl fmt::Display for Burden {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Width { cells } => return write!(f, "a frontier of {cells} cells"),
            Self::Sizes => "keeping sizes apart",
            Self::Quotas => "the quotas",
            Self::RestConnected => "rest_connected",
            Self::WithoutHoles => "without_holes",
            Self::Shard => "listing a shard",
            Self::KeptTables => "the tables that are kept to find sets",
            Self::Parts => "the number of parts",
            Self::PartWeights => "keeping weights apart",
            Self::Distances => "the table of distances",
            Self::FirstChoice => "reaching all the demand",
            Self::Start => "finding a start",
            Self::Trials => "the number of trials",
            Self::Listing => {
                return write!(f, "listing, as the frontier is wider than {MAX_WIDTH} cells");
            }
        })
    }
}

/// A method that is not exact, but can serve where an exact one was refused. See [`CountError`].
/// Needs the `shapes` or the `siting` feature.
///
/// ```
/// use gridcomb::{Alternative, Board, Partitions};
///
/// let refusal = Partitions::on(&Board::new(40, 40)).part_size(200).samples(0).unwrap_err();
/// assert_eq!(refusal.alternative(), Some(Alternative::Walk));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Alternative {
    /// [`ConnectedSets::walk`](crate::ConnectedSets::walk) or
    /// [`Partitions::walk`](crate::Partitions::walk).
    Walk,
    /// [`Crossings::estimate`](crate::Crossings::estimate).
    Estimate,
}
