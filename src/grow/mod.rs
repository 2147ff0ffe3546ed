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
//! `listing` is the way in. A `walker` goes through the `tree` on some `ground`, pruned by `quotas` and
//! `errands` and filtered by `rest_check`. `harvest` takes the last levels at once, within an `allowance`, and
//! `descent` whole subtrees on masks. `tally` counts, `catalog` numbers, `heaviest` searches, `probe`
//! estimates, and `shard` splits.
//!
//! Partitions have a lister of their own: a `carver` works through a `quarry`, pruned by a `survey`.
//! `carvings` estimates, counts and numbers them.

mod allowance;
mod any_walker;
mod carver;
mod carvings;
mod catalog;
mod descent;
mod errands;
mod ground;
mod harvest;
mod heaviest;
mod list_ground;
mod listing;
mod mask_ground;
mod probe;
mod quarry;
mod quotas;
mod rest_check;
mod root_odds;
mod shard;
mod survey;
mod tally;
mod tree;
mod walker;

pub(crate) use any_walker::{AnyWalker, Tips};
pub(crate) use carver::Carver;
pub(crate) use carvings::Carvings;
pub(crate) use catalog::Catalog;
pub(crate) use listing::Listing;
pub(crate) use quarry::Quarry;
pub(crate) use shard::{Grain, Shard};
pub(crate) use tally::tally;
