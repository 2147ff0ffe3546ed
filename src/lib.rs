#![doc = include_str!("manual/tour.md")]
//!
#![doc = include_str!("manual/blocks.md")]
//!
#![cfg_attr(feature = "shapes", doc = include_str!("manual/shapes.md"))]
//!
#![doc = include_str!("manual/formats.md")]
// The blocks hold small parts that only some engine uses, and their docs link to the engines.
#![cfg_attr(
    not(all(feature = "shapes", feature = "siting", feature = "sweep")),
    allow(dead_code, unused_imports, unused_macros),
    allow(rustdoc::broken_intra_doc_links, rustdoc::private_intra_doc_links)
)]

mod choose;
mod connect;
mod grid;
#[cfg(any(feature = "shapes", feature = "siting"))]
mod limits;
mod search;
#[cfg(feature = "shapes")]
mod shapes;
mod space;
mod spread;
#[cfg(feature = "proptest")]
pub mod strategy;
mod util;

pub use choose::{
    Combination, CombinationIntoIter, Combinations, CombinationsIter, Family, Placement,
    PlacementIntoIter, PlacementIter, Placements, PlacementsIter, RankError,
};
pub use connect::{Connectivity, GrowingSet, LabelBorders, Labels};
pub use grid::{
    Border, Direction, DirectionError, Grid, IndexedIter, Neighborhood, Neighbors, OctileMoves,
    Offsets, Pos, Positions, Ray, Rows, ShapeError, TopologyError, Wrap,
};
pub use grid::{ParseError, ParseErrorKind, TextReader};
#[cfg(any(feature = "shapes", feature = "siting"))]
pub use limits::{Alternative, Burden, CountError, Engine, Progress};
#[cfg(feature = "shapes")]
#[doc(no_inline)]
pub use num_bigint::BigUint;
pub use search::{
    Axes, Dense, Estimate, Hashed, NextSteps, NoEstimate, Numbering, SearchRun, StateSearch,
};
#[cfg(all(feature = "_switches", feature = "shapes"))]
#[doc(hidden)]
pub use shapes::IndexKind;
#[cfg(feature = "shapes")]
pub use shapes::{
    ConnectedSet, ConnectedSetIntoIter, ConnectedSetSamples, ConnectedSetWalk, ConnectedSets,
    ConnectedSetsIter, CrossingCurve, Crossings, Partition, PartitionSamples, PartitionWalk,
    Partitions, PartitionsIter, Parts,
};
pub use space::{
    Board, BoardBorder, BoardNeighbors, Cells, FormPositions, Graph, GraphEdges, GraphError,
    GraphNeighbors, IntoCell, Layers, Polyform, Space, Symmetry,
};
#[cfg(all(feature = "_switches", feature = "sweep"))]
#[doc(hidden)]
pub use spread::{Backend, Method};
pub use spread::{
    Fate, IntoSeed, Outcome, PathBack, Seed, SeedError, Settled, Spread, Summary, TieRule,
};
#[cfg(feature = "siting")]
pub use spread::{Sites, Siting};
#[cfg(feature = "sweep")]
pub use spread::{Summaries, SummaryTies, Sweep, TrySweep};
#[cfg(feature = "rayon")]
pub use util::{ParItems, ParShards};

#[cfg(all(doctest, feature = "shapes", feature = "sweep"))]
#[doc = include_str!("../README.md")]
struct Readme;
