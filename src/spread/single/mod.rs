//! One run. Without costs it is a breadth-first search ([`bfs`]), and with costs it is Dijkstra's
//! method ([`dijkstra`]). Both fill the same [`SearchState`], from which [`scoring`] makes a
//! summary.
//!
//! All of this works on *slots*, which are the numbers that the [`Layout`] gives to cells. So it is
//! compiled once, and not for each kind of space.

mod bfs;
mod costs;
mod dijkstra;
mod layout;
mod one_way;
mod predecessor;
pub(crate) mod scoring;
mod settings;
mod site_runs;
mod state;
mod time;

pub(crate) use costs::Costs;
pub(crate) use layout::{Arcs, Layout};
pub(crate) use predecessor::{next_steps, predecessor};
pub(crate) use scoring::summarize;
pub(crate) use settings::Settings;
pub(crate) use site_runs::{STEP, work_to_settle};
pub(crate) use state::SearchState;
pub(crate) use time::ArrivalTime;
