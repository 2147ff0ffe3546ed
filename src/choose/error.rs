use std::fmt;

/// Why a total, a rank or a shard does not exist.
///
/// ```
/// use gridcomb::Combinations;
///
/// let error = Combinations::new(0..4, 2).get(6).unwrap_err();
/// assert_eq!(error.to_string(), "rank 6 is out of range: there are 6 items");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RankError {
    /// The total or the rank is past `u128::MAX`.
    Overflow,
    /// No item has this rank.
    #[non_exhaustive]
    OutOfRange {
        /// The rank asked for.
        rank: u128,
        /// The number of items.
        total: u128,
    },
    /// A range of ranks ends before it starts.
    #[non_exhaustive]
    Backward {
        /// The first rank.
        start: u128,
        /// One past the last rank.
        end: u128,
    },
    /// A shard's index is not below the number of shards.
    #[non_exhaustive]
    NoSuchShard {
        /// The index asked for, from 0.
        index: usize,
        /// The number of shards.
        count: usize,
    },
    /// The item is not one of the family's.
    NotAnItem,
}

impl fmt::Display for RankError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Overflow => write!(f, "the number of items does not fit in 128 bits"),
            Self::OutOfRange { rank, total } => {
                write!(f, "rank {rank} is out of range: there are {total} items")
            }
            Self::Backward { start, end } => {
                write!(f, "the ranks {start}..{end} end before they start")
            }
            Self::NoSuchShard { index, count } => {
                write!(f, "no shard {index}: expected an index below {count}")
            }
            Self::NotAnItem => write!(f, "the item is not in this family"),
        }
    }
}

impl std::error::Error for RankError {}
