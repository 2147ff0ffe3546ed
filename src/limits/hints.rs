//! What a refusal says beyond the limit: its cause, and another way to an answer.

use std::fmt;

/// What makes a refused count hard. See [`CountError`](crate::CountError).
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
        })
    }
}

/// A method that is not exact, but can serve where an exact one was refused. See [`CountError`](crate::CountError).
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
    /// [`ConnectedSets::walk`](crate::ConnectedSets::walk) or [`Partitions::walk`](crate::Partitions::walk).
    Walk,
    /// [`Crossings::estimate`](crate::Crossings::estimate).
    Estimate,
}
