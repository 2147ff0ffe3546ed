//! The site maps engine. Each site that recurs gets one map of its distances, and each two sites the bit
//! sets of the cells that are strictly nearer to either:
//!
//! ```text
//!   cells                   a . . . b . . . . c
//!   nearer a than b         1 1 0 0 0 0 0 0 0 0
//!   nearer b than a         0 0 0 1 1 1 1 1 1 1
//!   nearer b than c         1 1 1 1 1 1 1 0 0 0
//!   b's territory, the AND  0 0 0 1 1 1 1 0 0 0       cell 2 is in none: it is contested
//! ```
//!
//! A cell with one nearest site is reached at that distance and in that colour, under every tie rule: all
//! cells on its shortest path have the same one, so no tie lies on the way. Lists that colour the same
//! sites differently form a *group*, and share all of this.
//!
//! `cache` keeps the maps and the bit sets, in terms of `key`, `bits` and `tiles`, and `local` looks them up. `stack`
//! combines them, and keeps what the leading sites give for the next group. Contested cells go to `classes`,
//! or where ties stop, to `contest` with its `steps` and `tally`.
//! `solver` adds it all up into `totals`, and `engine` forms the groups from `colorings`.
//! `fan` is the short way for combinations with weights.

mod bits;
mod cache;
mod colorings;
mod engine;
mod key;
mod local_cache;
mod shared_prefix;
mod solver;
mod steps;
mod tally;
mod tie_classes;
mod tie_simulation;
mod tiles;
mod totals;
mod voronoi;

pub(crate) use cache::AnyDistanceCache;
pub(crate) use colorings::{Colorings, MOST_COLORINGS};
pub(crate) use engine::SiteMaps;
