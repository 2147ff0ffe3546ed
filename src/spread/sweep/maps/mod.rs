//! The site maps engine: a discrete Voronoi diagram, built from one distance map for each site.
//!
//! Each site that recurs gets one map of its distances. The diagram of some sites is the least of
//! their maps, cell by cell: their *lower envelope* (Edelsbrunner and Seidel, "Voronoi diagrams and
//! arrangements", 1986). Vector instructions find it many cells at a time:
//!
//! ```text
//!   cells       a . . . b . . . . c
//!   from a      0 1 2 3 4 5 6 7 8 9
//!   from b      4 3 2 1 0 1 2 3 4 5
//!   from c      9 8 7 6 5 4 3 2 1 0
//!   nearest     a a = b b b b c c c       cell 2 is in no region: it is equidistant
//! ```
//!
//! A cell with one nearest site is reached at that distance and in that site's colour, under every
//! tie rule. That is because every cell on its shortest path has the same nearest site, so no tie
//! lies on the way. Only the equidistant cells need more thought.
//!
//! Consecutive lists that colour the same sites in different ways form a *group*, and share all
//! this work. A group is solved in these stages:
//!
//! 1. [`engine`] forms the group, and stores its [`colorings`].
//! 2. [`voronoi`] finds the regions. It keeps what the leading sites give, for the next group. The
//!    maps come from the [`cache`], which all threads share.
//! 3. [`solver`] gives each region to its site's colour, in the [`totals`] of each list.
//! 4. Equidistant cells go to [`tie_classes`] if ties spread or have a winner. If ties stop, they
//!    can delay the cells behind them, so [`tie_simulation`] runs the search on those cells alone.
//!
//! Lists with walls of their own have other distances, and are left to single runs.
//!
//! As elsewhere in a sweep, a *list* is the seeds of one run, a *site* is a cell with a start tick,
//! and a *slot* is a cell's number. *Common* seeds are those that every run has, and *counted*
//! cells are those that a summary covers.

mod cache;
mod colorings;
mod engine;
mod key;
mod prices;
mod solver;
mod tie_classes;
mod tie_simulation;
mod totals;
mod voronoi;

pub(crate) use cache::DistanceCache;
pub(crate) use colorings::{Colorings, MOST_COLORINGS};
pub(crate) use engine::SiteMaps;
