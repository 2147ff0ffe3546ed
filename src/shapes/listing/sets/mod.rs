//! Lists connected sets by Redelmeier's method ("Counting polyominoes: yet another attack", 1981).
//!
//! A *node* of the search tree is a connected set and a list of *untried* cells next to it. Each
//! child adds one untried cell to the set, and that cell's new neighbours to the list. A cell that
//! one child has taken is *excluded* by its later siblings and all below them, so every set arises
//! exactly once:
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
//! A node reports its children together, as a *leaf batch*: the node's set, and the possible *last
//! cells*. So the deepest level, which holds most of the sets, is never walked, and counting it is
//! one addition.
//!
//! [`SetListing`] is the way in. Two loops walk the same tree, in the same order:
//!
//! - `dfs` keeps its stack on the heap. It can pause, go to any depth, apply every condition, and
//!   keep to one `shard`.
//! - `recursive` is a plain recursion, which is faster. The `dfs` hands it the subtrees that need
//!   none of that.
//!
//! The `untried` cells are a list near the top of the tree, and bit masks further down. The
//! conditions are checked by `quotas` and `complement`, in forms that cut the search short.

mod complement;
mod dfs;
mod engine;
mod estimate;
mod quotas;
mod recursive;
mod shard;
mod tables;
mod unranker;
mod untried;

pub(crate) use dfs::Dfs;
pub(crate) use engine::{SetListing, count_by_size};
pub(crate) use recursive::Visitor;
pub(crate) use shard::Shard;
