//! Listing connected sets by Redelmeier's method.
//!
//! A *node* is a connected set and a list of *untried* cells next to it. Its children each take one
//! untried cell, and never use those that earlier children took, so every set arises once:
//!
//! ```text
//!   . u .                 . # u     . x .      # in the set
//!   u # u    has children u # u     # # u ...  u untried
//!   . u .                 . u .     u u .      x given up
//! ```
//!
//! A node gives out its children as one family: the set so far, and the *tips* that complete it. So
//! the last level, which holds most of the sets, is never walked, and is counted by a popcount.
//!
//! `listing` is the way in. A `dfs` goes through the `tables` on some `untried_set`, pruned by `quotas` and
//! `steiner_bound` and filtered by `rest_check`. `visitor` takes the last levels at once, within an `packed`, and
//! `descent` whole subtrees on masks. `tally` counts, `catalog` numbers, `heaviest` searches, `probe`
//! estimates, and `shard` splits.
//!
//! Partitions have a lister of their own: a `carver` works through a `problem`, pruned by a `feasibility`.
//! `carvings` estimates, counts and numbers them.

mod partitions;
mod sets;

pub(crate) use partitions::{PartitionDfs, PartitionUnranker};
pub(crate) use sets::{AnyDfs, Granularity, LastCells, Listing, SetUnranker, Shard, tally};
