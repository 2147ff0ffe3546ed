mod bfs;
mod costs;
mod dijkstra;
mod edge_queue;
mod layout;
pub(crate) mod scoring;
mod settings;
mod state;
mod time;
mod timing_wheel;

pub(crate) use costs::Costs;
pub(crate) use layout::Layout;
pub(crate) use scoring::summarize;
pub(crate) use settings::Settings;
pub(crate) use state::SearchState;
pub(crate) use time::ArrivalTime;
pub(crate) use timing_wheel::{Arrival, TimingWheel};
