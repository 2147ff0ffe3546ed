use std::fmt;
use std::iter::FusedIterator;

use super::MAX_CELLS;
use super::space_trait::{Cells, Space, Token};
use crate::util::to_u32;

/// An undirected graph on the vertices `0..n`.
///
/// ```
/// use gridcomb::{Connectivity, Graph};
///
/// let square = Graph::new(4, [(0, 1), (1, 2), (2, 3), (3, 0)])?;
/// assert!(!Connectivity::on(&square).is_connected([0, 2]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Graph {
    vertices: usize,
    /// Both directions of every edge, sorted. Memory follows the edges, whatever count is claimed.
    arcs: Vec<(u32, u32)>,
}

impl Graph {
    /// A graph whose edges may be given in either direction or both. Repeats and loops are dropped.
    ///
    /// ```
    /// let error = gridcomb::Graph::new(3, [(0, 1), (1, 3)]).unwrap_err();
    /// assert_eq!(error.to_string(), "edge 1 has the vertex 3, expected one below 3");
    /// ```
    ///
    /// # Errors
    /// If an edge names a vertex that does not exist, or there are 2³¹ vertices or more.
    ///
    /// # Complexity
    /// O(e log e) for e edges.
    pub fn new(
        vertices: usize,
        edges: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Self, GraphError> {
        if vertices > MAX_CELLS {
            return Err(GraphError::TooLarge { vertices });
        }
        let mut arcs = Vec::new();
        for (edge, (from, to)) in edges.into_iter().enumerate() {
            let vertex = from.max(to);
            if vertex >= vertices {
                return Err(GraphError::NoSuchVertex { edge, vertex, vertices });
            }
            if from != to {
                arcs.extend([(to_u32(from), to_u32(to)), (to_u32(to), to_u32(from))]);
            }
        }
        arcs.sort_unstable();
        arcs.dedup();
        Ok(Self { vertices, arcs })
    }

    /// The number of vertices.
    #[must_use]
    pub fn cell_count(&self) -> usize {
        self.vertices
    }

    /// The vertices, in order.
    pub fn cells(&self) -> Cells<'_, Self> {
        Space::cells(self)
    }

    /// The vertices joined to `vertex`, in order; none if it does not exist.
    ///
    /// ```
    /// assert!(gridcomb::Graph::new(3, [(2, 1), (0, 1)])?.neighbors(1).eq([0, 2]));
    /// # Ok::<(), gridcomb::GraphError>(())
    /// ```
    ///
    /// # Complexity
    /// O(log e) to start.
    pub fn neighbors(&self, vertex: usize) -> GraphNeighbors<'_> {
        let start = self.arcs.partition_point(|&(from, _)| (from as usize) < vertex);
        let end = self.arcs.partition_point(|&(from, _)| from as usize <= vertex);
        GraphNeighbors(self.arcs[start..end].iter())
    }

    /// Each edge once, with its lower vertex first, in order.
    ///
    /// ```
    /// assert!(gridcomb::Graph::new(3, [(2, 1), (0, 1), (1, 0)])?.edges().eq([(0, 1), (1, 2)]));
    /// # Ok::<(), gridcomb::GraphError>(())
    /// ```
    pub fn edges(&self) -> GraphEdges<'_> {
        GraphEdges { arcs: self.arcs.iter(), left: self.arcs.len() / 2 }
    }
}

impl Space for Graph {
    type Cell = usize;

    fn cell_count(&self) -> usize {
        self.vertices
    }

    #[inline]
    fn index_of(&self, vertex: usize) -> Option<usize> {
        (vertex < self.vertices).then_some(vertex)
    }

    #[inline]
    fn cell_at(&self, index: usize) -> usize {
        assert!(index < self.vertices, "no vertex {index}: the graph has {}", self.vertices);
        index
    }

    fn neighbors(&self, vertex: usize) -> impl Iterator<Item = usize> {
        self.neighbors(vertex)
    }

    #[inline]
    fn is_beyond_edge(&self, vertex: usize, _: Token) -> bool {
        vertex >= self.vertices
    }
}

/// The vertices joined to one vertex. Made by [`Graph::neighbors`].
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct GraphNeighbors<'a>(std::slice::Iter<'a, (u32, u32)>);

impl Iterator for GraphNeighbors<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        self.0.next().map(|&(_, to)| to as usize)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl ExactSizeIterator for GraphNeighbors<'_> {}
impl FusedIterator for GraphNeighbors<'_> {}

/// The edges of a graph. Made by [`Graph::edges`].
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct GraphEdges<'a> {
    arcs: std::slice::Iter<'a, (u32, u32)>,
    left: usize,
}

impl Iterator for GraphEdges<'_> {
    type Item = (usize, usize);

    fn next(&mut self) -> Option<(usize, usize)> {
        let &(from, to) = self.arcs.find(|(from, to)| from < to)?;
        self.left -= 1;
        Some((from as usize, to as usize))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl ExactSizeIterator for GraphEdges<'_> {}
impl FusedIterator for GraphEdges<'_> {}

/// Why [`Graph::new`] failed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GraphError {
    /// An edge names a vertex that does not exist.
    #[non_exhaustive]
    NoSuchVertex {
        /// The edge's place in the list, from 0.
        edge: usize,
        /// The vertex that it names.
        vertex: usize,
        /// The number of vertices.
        vertices: usize,
    },
    /// There are 2³¹ vertices or more.
    #[non_exhaustive]
    TooLarge {
        /// The number asked for.
        vertices: usize,
    },
}

impl fmt::Display for GraphError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSuchVertex { edge, vertex, vertices } => {
                write!(f, "edge {edge} has the vertex {vertex}, expected one below {vertices}")
            }
            Self::TooLarge { vertices } => {
                write!(f, "a graph has at most {MAX_CELLS} vertices, found {vertices}")
            }
        }
    }
}

impl std::error::Error for GraphError {}
