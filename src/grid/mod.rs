//! Positions, the grid container and its neighbourhoods. Nothing here knows of an algorithm.

mod container;
mod direction;
mod error;
mod geometry;
mod iter;
mod moves;
mod neighborhood;
mod pos;
mod text;

pub use container::Grid;
pub use direction::{Direction, DirectionError};
pub use error::{ShapeError, TopologyError};
pub use iter::{Border, IndexedIter, Positions, Rows};
pub use moves::{OctileMoves, Ray};
pub use neighborhood::{Neighborhood, Neighbors, Offsets, Wrap};
pub use pos::Pos;
pub use text::{ParseError, ParseErrorKind, TextReader};
