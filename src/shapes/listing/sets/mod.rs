//! Lists connected sets by Redelmeier's method ("Counting polyominoes: yet another attack", 1981).
//!
//! A *node* of the search tree is a connected set and a list of *untried* cells next to it. Each child adds one
//! untried cell to the set, and that cell's new neighbours to the list. A cell that one child has taken is
//! *excluded* by its later siblings and all below them, so every set arises exactly once:
//!
//! ```text
//!                       u # u     u x .
//!   . u .    has the    u # u     # # u          # in the set
//!   u # u    children   . u .     u u .   ...    u untried
//!   . u .                                        x excluded
//! ```
//!
//! The search starts once from each *root* cell, and excludes all earlier roots.
//!
//! A node reports its children together, as a *leaf batch*: the node's set, and the possible *last cells*. So
//! the deepest level, which holds most of the sets, is never walked, and counting it is one addition.
//!
//! [`SetListing`] is the way in. Two loops walk the same tree, in the same order:
//!
//! - `dfs` keeps its stack on the heap. It can pause, go to any depth, apply every condition in `prune`, and
//!   keep to one `shard`.
//! - `recursive` is a plain recursion, which is faster. The `dfs` hands it the subtrees that need none of that.
//!
//! Both keep their cells in an `untried` set: two words for up to 64 cells, or else a list.

mod bit_untried;
mod count;
mod dfs;
mod engine;
mod estimate;
mod max_weight;
mod prune;
mod recursive;
mod root_distribution;
mod shard;
mod tables;
mod unranker;
mod untried;
mod vec_untried;

pub(crate) use count::count_by_size;
pub(crate) use dfs::AnyDfs;
pub(crate) use engine::SetListing;
pub(crate) use shard::{Granularity, Shard};
pub(crate) use unranker::SetUnranker;
