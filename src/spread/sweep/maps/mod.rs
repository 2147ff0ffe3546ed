//! The site maps engine: a discrete Voronoi diagram, built from one distance map for each site.
//!
//! The method is the textbook one, in which a site's Voronoi region is the intersection of its
//! half-planes (de Berg and others, "Computational Geometry", chapter 7), with bit sets in place of
//! half-planes. Each site that recurs gets one map of its distances. Each pair of sites gets two
//! *dominance regions*: the cells that are strictly nearer to the one, and those that are strictly
//! nearer to the other. A Voronoi region is then the AND of a few bit sets:
//!
//! ```text
//!   cells                a . . . b . . . . c
//!   nearer a than b      1 1 0 0 0 0 0 0 0 0
//!   nearer b than a      0 0 0 1 1 1 1 1 1 1
//!   nearer b than c      1 1 1 1 1 1 1 0 0 0
//!   b's region, the AND  0 0 0 1 1 1 1 0 0 0       cell 2 is in no region: it is equidistant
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
//!    maps and the dominance regions come from the [`cache`], which all threads share.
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
mod tables;
mod tie_classes;
mod tie_simulation;
mod totals;
mod voronoi;

pub(crate) use cache::DistanceCache;
pub(crate) use colorings::{Colorings, MOST_COLORINGS};
pub(crate) use engine::SiteMaps;
