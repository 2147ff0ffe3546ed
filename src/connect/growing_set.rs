//! A set of cells that only grows, as a union-find with union by size.

use crate::space::{IntoCell, Space};
use crate::util::{impl_clone, impl_debug, to_u32};

/// A set of cells that only grows, and knows at every moment which of them are connected.
///
/// Inserting cells in order of height or time answers "when do these two first meet?".
///
/// ```
/// use gridcomb::{Board, Grid, GrowingSet, Pos};
///
/// let depth = Grid::from_rows([
///     [1, 7, 2],
///     [3, 4, 2],
/// ])?;
/// let board = Board::new(2, 3);
/// let mut rising: Vec<_> = board.cells().collect();
/// rising.sort_by_key(|&pos| depth[pos]);
///
/// let mut flooded = GrowingSet::on(&board);
/// let links = |&pos: &Pos| flooded.insert(pos) && flooded.are_joined((0, 0), (0, 2));
/// assert_eq!(rising.into_iter().find(links).map(|pos| depth[pos]), Some(4));
/// # Ok::<(), gridcomb::ShapeError>(())
/// ```
///
/// # Complexity
/// 8 bytes for each cell of the space. A question takes O(log cells) at worst, and an insertion
/// that for each neighbour; on average both take nearly constant time.
#[doc(alias = "union-find", alias = "union_find", alias = "dsu", alias = "disjoint set")]
#[must_use = "a set does nothing until it is asked"]
pub struct GrowingSet<'s, S> {
    space: &'s S,
    /// There is one for each index.
    nodes: Vec<Node>,
    piece_count: usize,
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// A root is its own parent.
    parent: u32,
    /// The cells in its subtree, or 0 if the cell is not in the set. It is kept up to date only for
    /// a root.
    size: u32,
}

impl<'s, S: Space> GrowingSet<'s, S> {
    /// The empty set of cells of `space`.
    ///
    /// ```
    /// assert_eq!(gridcomb::GrowingSet::on(&gridcomb::Board::new(3, 3)).piece_count(), 0);
    /// ```
    pub fn on(space: &'s S) -> Self {
        Self { space, nodes: vec![Node::default(); space.cell_count()], piece_count: 0 }
    }

    /// Adds `cell`, joins it to its neighbours in the set, and tells whether it was new. A cell
    /// that is closed or outside the space is not added.
    ///
    /// ```
    /// let row = gridcomb::Board::new(1, 3);
    /// let mut set = gridcomb::GrowingSet::on(&row);
    /// assert_eq!([(0, 1), (0, 1), (0, 3)].map(|cell| set.insert(cell)), [true, false, false]);
    /// ```
    pub fn insert(&mut self, cell: impl IntoCell<S::Cell>) -> bool {
        let space = self.space;
        let cell = cell.into_cell();
        let Some(mut root) = space.index_of(cell).filter(|&index| self.nodes[index].size == 0)
        else {
            return false;
        };
        self.nodes[root] = Node { parent: to_u32(root), size: 1 };
        self.piece_count += 1;
        for neighbor in space.neighbors(cell).filter_map(|other| space.index_of(other)) {
            if let Some(other) = self.root_of(neighbor) {
                root = self.unite(root, other);
                // Compress the path of the one cell that is most likely to be asked about again.
                self.nodes[neighbor].parent = to_u32(root);
            }
        }
        true
    }

    /// The number of pieces that the set falls into.
    ///
    /// ```
    /// let row = gridcomb::Board::new(1, 3);
    /// let mut set = gridcomb::GrowingSet::on(&row);
    /// let counts = [0, 2, 1].map(|col| {
    ///     set.insert((0, col));
    ///     set.piece_count()
    /// });
    /// assert_eq!(counts, [1, 2, 1]);
    /// ```
    #[must_use]
    pub fn piece_count(&self) -> usize {
        self.piece_count
    }

    /// The number of cells in the piece of `cell`; 0 if it is not in the set.
    ///
    /// ```
    /// let row = gridcomb::Board::new(1, 4);
    /// let mut set = gridcomb::GrowingSet::on(&row);
    /// set.extend([(0, 0), (0, 1), (0, 3)]);
    /// assert_eq!([0, 2, 3].map(|col| set.piece_size((0, col))), [2, 0, 1]);
    /// ```
    #[must_use]
    pub fn piece_size(&self, cell: impl IntoCell<S::Cell>) -> usize {
        self.piece_of(cell.into_cell()).map_or(0, |root| self.nodes[root].size as usize)
    }

    /// Whether both cells are in the set, and in one piece of it.
    ///
    /// ```
    /// let row = gridcomb::Board::new(1, 4);
    /// let mut set = gridcomb::GrowingSet::on(&row);
    /// set.extend([(0, 0), (0, 1), (0, 3)]);
    /// assert!(set.are_joined((0, 0), (0, 1)) && !set.are_joined((0, 1), (0, 3)));
    /// assert!(!set.are_joined((0, 2), (0, 2)));
    /// ```
    #[must_use]
    pub fn are_joined(&self, a: impl IntoCell<S::Cell>, b: impl IntoCell<S::Cell>) -> bool {
        self.piece_of(a.into_cell()).is_some_and(|root| self.piece_of(b.into_cell()) == Some(root))
    }

    /// Empties the set, in O(cells of the space), and keeps its memory.
    ///
    /// ```
    /// let board = gridcomb::Board::new(2, 2);
    /// let mut set = gridcomb::GrowingSet::on(&board);
    /// set.insert((0, 0));
    /// set.clear();
    /// assert_eq!((set.piece_count(), set.insert((0, 0))), (0, true));
    /// ```
    pub fn clear(&mut self) {
        self.nodes.fill(Node::default());
        self.piece_count = 0;
    }

    fn piece_of(&self, cell: S::Cell) -> Option<usize> {
        self.root_of(self.space.index_of(cell)?)
    }

    #[inline]
    fn root_of(&self, mut index: usize) -> Option<usize> {
        if self.nodes[index].size == 0 {
            return None;
        }
        while self.nodes[index].parent as usize != index {
            index = self.nodes[index].parent as usize;
        }
        Some(index)
    }

    /// Takes two roots, and returns the root of their union.
    #[inline]
    fn unite(&mut self, a: usize, b: usize) -> usize {
        if a == b {
            return a;
        }
        let (larger, smaller) =
            if self.nodes[a].size > self.nodes[b].size { (a, b) } else { (b, a) };
        self.nodes[larger].size += self.nodes[smaller].size;
        self.nodes[smaller].parent = to_u32(larger);
        self.piece_count -= 1;
        larger
    }
}

/// [Inserts](GrowingSet::insert) each cell.
impl<S: Space, C: IntoCell<S::Cell>> Extend<C> for GrowingSet<'_, S> {
    fn extend<I: IntoIterator<Item = C>>(&mut self, cells: I) {
        for cell in cells {
            self.insert(cell);
        }
    }
}

impl_clone!([S] GrowingSet<'_, S> { space, nodes, piece_count });
impl_debug!([S] GrowingSet<'_, S>, |this| { piece_count: this.piece_count });
