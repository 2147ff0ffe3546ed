//! The stored forms of grids and spaces, for serde. Some formats go by the order of a field and not
//! by its name, so no field may be added, renamed, moved or removed. Reading goes through the
//! checking constructors.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::board::Board;
use super::graph::Graph;
use super::open_cells::OpenCells;
use crate::grid::{Grid, Neighborhood, Offsets, Pos, Wrap};

/// A list of rows. As in text, a grid with no rows does not keep its width.
impl<T: Serialize> Serialize for Grid<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter_rows())
    }
}

/// A list of rows, all of one length. An empty list is 0 x 0.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for Grid<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_rows(Vec::<Vec<T>>::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

/// A list of `(down, right)`.
impl Serialize for Offsets {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.as_slice().serialize(serializer)
    }
}

/// As [`Neighborhood::from_offsets`] takes them.
impl<'de> Deserialize<'de> for Offsets {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(Vec::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Board", deny_unknown_fields)]
struct StoredBoard {
    rows: usize,
    cols: usize,
    #[serde(default)]
    closed: Vec<Pos>,
    #[serde(default)]
    neighborhood: Neighborhood,
    #[serde(default)]
    wrap: Wrap,
}

/// `rows`, `cols`, the `closed` cells, `neighborhood` and `wrap`.
impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = StoredBoard {
            rows: self.rows(),
            cols: self.cols(),
            closed: self.closed_cells().collect(),
            neighborhood: self.neighborhood().clone(),
            wrap: self.wrap(),
        };
        stored.serialize(serializer)
    }
}

/// Only `rows` and `cols` are required. A board with closed cells takes a bit of memory for each of
/// its cells.
impl<'de> Deserialize<'de> for Board {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredBoard { rows, cols, closed, neighborhood, wrap } =
            StoredBoard::deserialize(deserializer)?;
        let mut board = Self::try_new(rows, cols).map_err(D::Error::custom)?;
        if let Some(outside) = closed.iter().find(|&pos| !board.contains(pos)) {
            let message = format!("the closed cell {outside} is outside the {rows} x {cols} board");
            return Err(D::Error::custom(message));
        }
        if !closed.is_empty() {
            let flats = closed.iter().filter_map(|pos| pos.to_flat(rows, cols));
            board = board.with_open(OpenCells::all_but(rows * cols, flats));
        }
        let joined = board.with_neighborhood(neighborhood).and_then(|board| board.with_wrap(wrap));
        joined.map_err(D::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Graph", deny_unknown_fields)]
struct StoredGraph {
    vertices: usize,
    edges: Vec<(usize, usize)>,
}

/// The number of `vertices`, and the `edges` as pairs.
impl Serialize for Graph {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        StoredGraph { vertices: self.cell_count(), edges: self.edges().collect() }
            .serialize(serializer)
    }
}

/// As [`Graph::new`] takes them.
impl<'de> Deserialize<'de> for Graph {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredGraph { vertices, edges } = StoredGraph::deserialize(deserializer)?;
        Self::new(vertices, edges).map_err(D::Error::custom)
    }
}
