//! Searches of the form *choose some cells of a grid, then spread from them or ask whether they are
//! connected*.
//!
//! # A tour
//!
//! A [`Grid`] holds the data, and a [`Board`] says which of its cells are open and which touch.
//! [`Combinations`] and [`Placements`] choose cells. A [`Spread`] floods from them. The blocks compose
//! as ordinary iterators:
//!
//! ```
//! use gridcomb::{Board, Grid, Placements, Spread};
//!
//! // Put one green and two red sources on the `o` cells. Where the colours meet, a flower grows.
//! let garden: Grid<char> = "\
//! o..#o
//! .#...
//! o..o.".parse()?;
//! let board = Board::from_grid(&garden, |&c| c != '#');
//! let placements = Placements::new(garden.positions(|&c| c == 'o'), [1, 2]);
//! let mut spread = Spread::on(&board);
//!
//! let plain = placements.iter().map(|p| spread.run(&p).ties()).max();
//! let fused = spread.sweep(&placements).map(|(_, summary)| summary.ties()).max();
//! assert_eq!((plain, fused), (Some(3), Some(3)));
//! # Ok::<(), gridcomb::ParseError>(())
//! ```
//!
//! Beside each composition stands a fused engine that gives the same answers sooner. Above,
//! [`Spread::sweep`] shares the work of its runs. For [`Connectivity`], it is [`ConnectedSets`], which never
//! looks at a set that falls apart, and can count sets without listing them:
//!
//! ```
//! use gridcomb::{Board, Combinations, ConnectedSets, Connectivity};
//!
//! let board = Board::new(4, 4);
//! let mut check = Connectivity::on(&board);
//!
//! let plain = Combinations::new(board.cells(), 5).iter().filter(|set| check.is_connected(set)).count();
//! let fused = ConnectedSets::on(&board).size(5).total()?;
//! assert_eq!((plain, fused), (244, 244));
//! # Ok::<(), gridcomb::CountError>(())
//! ```
//!
//! # I want to...
//!
//! Every answer is exact and every sample is uniform, except in the rows that say otherwise.
//!
//! | I want to... | Use |
//! |---|---|
//! | read a header and a grid, as people paste them | [`TextReader`] |
//! | read Sokoban levels, a Moving AI map, an ESRI grid, a PGM or JSON | the [recipes](#recipes) |
//! | store, crop, rotate or print a grid | [`Grid`], [`Pos`] |
//! | close cells; use 8, hex or a knight's neighbours; wrap | [`Board`], [`Neighborhood`], [`Wrap`] |
//! | work on a graph, in 3-D, or on anything else | [`Graph`], [`Layers`], [`Space`] |
//! | try every k of n | [`Combinations`] |
//! | try every way to fill labelled groups | [`Placements`] |
//! | get distances, territories or shortest paths | [`Spread::run`], [`Outcome`] |
//! | stop at a goal; get a flow field | [`Spread::run_to`], [`Outcome::next_steps`] |
//! | give steps a cost, or make them one-way | [`Spread::with_costs`] |
//! | add jumps or portals; search with keys, facing or walls to break | [`Spread::by_steps`], [`Layers`] |
//! | weigh cells: people served, distance walked | [`Spread::with_weights`] |
//! | add walls, late starts or a rule for ties | [`Seed`], [`TieRule`] |
//! | score thousands of choices of sources | [`Spread::sweep`], [`Spread::summaries`], [`Summary`] |
//! | find a good choice among too many to try, by any score | [`Spread::search`], which is *not proven best* |
//! | place depots for the least travel or the most cover, with a proof | [`Siting`], which gives a bound where it is cut short |
//! | check one subset, or split it into pieces | [`Connectivity`] |
//! | number the islands of a map, and get their sizes | [`Connectivity::labels`], [`Labels`] |
//! | add cells one by one, and know when two first meet | [`GrowingSet`] |
//! | find regions of one letter, perimeters or articulation points | [`Connectivity::regions`], [`perimeter`](Connectivity::perimeter), [`cut_cells`](Connectivity::cut_cells) |
//! | tell shapes apart, up to turns and mirrors | [`Grid::from_positions`], [`Grid::symmetries`] |
//! | list shapes of some size, or count them | [`ConnectedSets::iter`], [`ConnectedSets::total`] |
//! | find the best shape, or the cheapest way to join cells | [`ConnectedSets::heaviest`] |
//! | draw a random shape or room | [`ConnectedSets::samples`] |
//! | cut a board in two, or forbid holes | [`ConnectedSets::rest_connected`], [`without_holes`](ConnectedSets::without_holes) |
//! | cut a map into districts, a jigsaw or tiles | [`Partitions`] |
//! | know how often random cells join two sides | [`Crossings`] |
//! | get random districts, a jigsaw or a cave, at any size | [`Partitions::walk`], [`ConnectedSets::walk`], whose draws are *not uniform or independent* |
//! | estimate how often they cross a large board | [`Crossings::estimate`], which is *not exact*, and gives its error |
//! | keep a board and its results in one struct | the [recipes](#recipes) |
//! | get one set, polyominoes or permutations; bring a petgraph or an ndarray | the [recipes](#recipes) |
//! | use all cores, or many machines | `par_iter`, `par_shards` and `shard`, on families and [`ConnectedSets`] |
//! | test my own solver | the `strategy` module |
//!
#![doc = include_str!("manual/blocks.md")]
//!
#![doc = include_str!("manual/shapes.md")]
//!
#![doc = include_str!("manual/formats.md")]
//!
//! # Errors and limits
//!
//! Input from outside (text, sizes, ranks, edges) gives a `Result`, whose error says what was found,
//! where, and what was expected. Only indexing and programmer errors panic, as listed under "Panics".
//! A space has fewer than 2³¹ cells. These limits can be raised, and refuse before they are passed:
//!
//! | Limit | Default | Raised by |
//! |---|---|---|
//! | Cells read from text | 2²⁶ | [`TextReader::max_cells`] |
//! | Memory of a sweep, which slows down instead of refusing | 1 GiB | [`Spread::memory_limit`] |
//! | Memory of a count's tables | 1 GiB | [`memory_limit`](ConnectedSets::memory_limit), on each query |
//! | Steps of a count | 10¹² | [`work_limit`](ConnectedSets::work_limit), likewise |
//! | Steps of a [`Siting`], which then gives its best so far | 10¹⁰ | [`Siting::work_limit`] |
//! | Memory of its table of distances | 1 GiB | [`Siting::memory_limit`] |
//!
//! # Features
//!
//! Features only add items or speed; they never change a result. Threads run only where you ask.
//!
//! | Feature | Default | Adds |
//! |---|---|---|
//! | `simd` | yes | AVX-512 or AVX2 for sweeps, chosen at run time |
//! | `rayon` | yes | `par_iter`, `par_shards` and `parallel` on queries |
//! | `bigint` | yes | `total_big`, `totals_by_size_big` and `BigUint` |
//! | `proptest` | no | the `strategy` module |
//! | `serde` | no | `Serialize` and `Deserialize` for [`Grid`] (a list of rows), [`Board`], [`Graph`] and their parts |

mod choose;
mod connect;
mod grid;
mod limits;
mod search;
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
pub use connect::{Connectivity, GrowingSet, Labels};
pub use grid::{
    Border, Direction, DirectionError, Grid, IndexedIter, Neighborhood, Neighbors, OctileMoves,
    Offsets, Pos, Positions, Ray, Rows, ShapeError, TopologyError, Wrap,
};
pub use grid::{ParseError, ParseErrorKind, TextReader};
pub use limits::{Alternative, Burden, CountError, Engine, Progress};
#[doc(no_inline)]
pub use num_bigint::BigUint;
pub use search::{
    Axes, Dense, Estimate, Hashed, NextSteps, NoEstimate, Numbering, SearchRun, StateSearch,
};
#[cfg(feature = "_switches")]
#[doc(hidden)]
pub use shapes::IndexKind;
pub use shapes::{
    ConnectedSet, ConnectedSetIntoIter, ConnectedSetSamples, ConnectedSetWalk, ConnectedSets,
    ConnectedSetsIter, CrossingCurve, Crossings, Partition, PartitionSamples, PartitionWalk,
    Partitions, PartitionsIter, Parts,
};
pub use space::{
    Board, BoardBorder, BoardNeighbors, Cells, Graph, GraphEdges, GraphError, GraphNeighbors,
    IntoCell, Layers, Space,
};
#[cfg(feature = "_switches")]
#[doc(hidden)]
pub use spread::{Backend, Method};
pub use spread::{
    Fate, IntoSeed, Outcome, PathBack, Seed, SeedError, Settled, Sites, Siting, Spread, Summaries,
    Summary, Sweep, TieRule, TrySweep,
};
#[cfg(feature = "rayon")]
pub use util::{ParItems, ParShards};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
