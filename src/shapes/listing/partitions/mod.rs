//! Lists partitions by backtracking, one part after another.
//!
//! A part grows from a *root*, the first free cell in a fixed order. Each free cell beside the part
//! becomes a *candidate*. The search first takes a candidate into the part, and on the way back
//! *excludes* it instead. As in Redelmeier's method, that gives every part with this root exactly
//! once:
//!
//! ```text
//!   a a b b o .      a  an earlier part     o  a candidate
//!   a a b x . .      b  this part           x  excluded from this part
//!   a a o . . .
//! ```
//!
//! The way down is greedy, within bounds that leave enough for the other parts. Each step back must
//! pass a `feasibility` check of the free cells. After a dead end, each new part must too, and
//! starts in the smallest region. Sets of free cells that turned out to have no partition are
//! cached as *nogoods*.

mod count;
mod dfs;
mod feasibility;
mod lister;
mod state;

pub(crate) use count::{count_partitions, estimate_partition_work, partitions_at};
pub(crate) use dfs::PartitionDfs;
pub(crate) use lister::PartitionLister;
