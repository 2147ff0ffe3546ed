use std::fmt;

use super::hints::{Alternative, Burden};
use crate::grid::Pos;

/// The most cells in a frontier.
pub(crate) const MAX_WIDTH: usize = 25;

/// Why [`ConnectedSets`](crate::ConnectedSets), [`Partitions`](crate::Partitions),
/// [`Crossings`](crate::Crossings) or [`Siting`](crate::Siting) gave no answer.
///
/// ```
/// use gridcomb::{Board, ConnectedSets, CountError};
///
/// let error = ConnectedSets::on(&Board::new(40, 40)).total().unwrap_err();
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
        /// An estimate of the steps needed, which stops at `u128::MAX`. Past `u64::MAX`, no limit allows them.
        needed: u128,
        /// The limit.
        limit: u64,
        /// Whether the space is too wide for the frontier engine.
        too_wide: bool,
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
    /// [`Engine::Frontier`](crate::Engine::Frontier) was asked for, but the space is too wide, or the
    /// query is a shard.
    FrontierUnfit,
    /// The progress callback asked to stop.
    Canceled,
    /// The space is too wide for a frontier, and the query has no other way to the answer. Where
    /// listing is one and its work can be estimated, the error is a [`WorkLimit`](Self::WorkLimit) that is `too_wide`.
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
    /// The spread of a [`Siting`](crate::Siting) has a common seed on a closed cell or outside the space.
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
    /// A walk found no item to start from. There may still be one.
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
}

impl CountError {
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

    /// The method that is not exact, and can serve where this exact one was refused. See [`Alternative`] for an example.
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
        Self::WorkLimit { needed, limit, too_wide: false, burden, alternative: None }
    }

    pub(crate) fn memory_limit(needed: u128, limit: usize, burden: Option<Burden>) -> Self {
        Self::MemoryLimit { needed, limit, burden, alternative: None }
    }
}

impl fmt::Display for CountError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_cause(f)?;
        f.write_str(match self.alternative() {
            Some(Alternative::Walk) => {
                "; `walk` gives random ones without counting, though not independent ones"
            }
            Some(Alternative::Estimate) => "; `estimate` gives the probability from random trials",
            None => "",
        })
    }
}

impl CountError {
    fn write_cause(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Overflow => write!(f, "the count does not fit in 128 bits; use total_big"),
            Self::WorkLimit { needed, limit, burden: Some(Burden::Distances), .. } => write!(
                f,
                "too large to search: the table of distances takes {} steps; raise the work limit of {limit}, \
                 or give fewer candidates",
                Rough(needed)
            ),
            Self::MemoryLimit { needed, limit, burden: Some(Burden::Distances), .. } => write!(
                f,
                "too large to search: the table of distances takes {} bytes; raise the memory limit of {limit}, \
                 or give fewer candidates",
                Rough(needed)
            ),
            Self::WorkLimit { limit, burden: Some(Burden::FirstChoice), .. } => write!(
                f,
                "found no choice that reaches all the demand, though there may be one; raise the work limit of {limit}"
            ),
            Self::WorkLimit { limit, burden: Some(Burden::Start), .. } => {
                write!(
                    f,
                    "found no start for the walk, though there may be one; raise the work limit of {limit}"
                )
            }
            Self::WorkLimit { needed, limit, burden: Some(Burden::Trials), .. } => {
                write!(
                    f,
                    "too many trials: they take {} steps, past the work limit of {limit}",
                    Rough(needed)
                )
            }
            Self::CannotWalk { cause } => f.write_str(cause),
            Self::NoStart => write!(
                f,
                "found no start for the walk; loosen the conditions, or give it a start if you know one"
            ),
            Self::BadStart { part: Some(part), ref cause } => {
                write!(f, "part {part} of the start {cause}")
            }
            Self::BadStart { part: None, ref cause } => write!(f, "the start {cause}"),
            Self::TooFewTrials => write!(f, "an estimate needs at least two trials"),
            Self::MisplacedSeed { ref cell } => {
                write!(f, "the seed at {cell} is not on an open cell of the space")
            }
            Self::WorkLimit { needed, limit, too_wide, burden, .. } => {
                write!(f, "too many sets to count: ")?;
                if too_wide {
                    write!(f, "the frontier is wider than {MAX_WIDTH} cells, and listing ")?;
                } else {
                    write!(f, "the count ")?;
                }
                write!(f, "takes {} steps{}; ", Rough(needed), because(burden))?;
                if self.can_be_lifted() {
                    write!(f, "raise the work limit of {limit}, or ask for smaller sets")
                } else {
                    write!(
                        f,
                        "it cannot help to raise the work limit of {limit}, so ask for smaller sets"
                    )
                }
            }
            Self::MemoryLimit { needed, limit, burden, .. } => {
                let bytes = Rough(needed);
                write!(
                    f,
                    "too large to count: the tables take {bytes} bytes{}; ",
                    because(burden)
                )?;
                if !self.can_be_lifted() {
                    write!(
                        f,
                        "it cannot help to raise the memory limit of {limit}, so try a smaller space"
                    )
                } else if burden.is_some() {
                    write!(f, "raise the memory limit of {limit}")
                } else {
                    // With nothing to blame, the refusal came before a plan could price the whole query.
                    write!(
                        f,
                        "try a smaller space, or raise the memory limit of {limit}, which may not be enough"
                    )
                }
            }
            Self::FrontierUnfit => write!(
                f,
                "the frontier engine takes a width of at most {MAX_WIDTH} cells, and no shards"
            ),
            Self::Canceled => write!(f, "the count was canceled"),
            Self::TooWide { limit, .. } => write!(
                f,
                "too wide to count: the frontier is wider than {limit} cells; try a narrower space"
            ),
            Self::NotAChance { index, pos } => {
                let cell = pos.map_or_else(|| index.to_string(), |pos| pos.to_string());
                write!(f, "the chance of cell {cell} is not a number from 0 to 1")
            }
        }
    }
}

impl std::error::Error for CountError {}

fn because(burden: Option<Burden>) -> String {
    burden.map_or_else(String::new, |burden| format!(", because of {burden}"))
}

struct Rough(u128);

impl fmt::Display for Rough {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:.1e}", if self.0 == u128::MAX { "over" } else { "about" }, self.0)
    }
}
