//! Copies of a space, one above another.

use super::MAX_CELLS;
use super::space_trait::{Cells, Space, Token};
use crate::grid::ShapeError;
use crate::util::impl_debug;

/// Several copies of a space. A cell is `(cell, layer)`, and the cells are indexed layer by layer.
///
/// Left to itself, it joins each cell to its neighbours in its layer, and to itself in the layers
/// above and below. That makes a board in three dimensions:
///
/// ```
/// use gridcomb::{Board, Layers, Spread};
///
/// let floor = Board::new(3, 3);
/// let cube = Layers::new(&floor, 3)?;
/// assert_eq!(Spread::on(&cube).run([((0, 0), 0)]).time(((2, 2), 2)), Some(6));
/// # Ok::<(), gridcomb::ShapeError>(())
/// ```
///
/// With [`Spread::by_steps`](crate::Spread::by_steps), a layer can be any state, such as the keys
/// in hand. That suits many runs; for one, a [`StateSearch`](crate::StateSearch) is shorter and
/// faster.
///
/// As a seed, `(cell, layer)` has colour 0. With a colour, it is `((cell, layer), color)`.
#[doc(alias = "3d", alias = "state space")]
pub struct Layers<'s, S> {
    space: &'s S,
    cells_per_layer: usize,
    count: usize,
}

impl<'s, S: Space> Layers<'s, S> {
    /// So many layers of `space`. It takes O(1) time and memory.
    ///
    /// ```
    /// use gridcomb::{Board, Layers};
    ///
    /// let board = Board::new(200, 200);
    /// assert_eq!(Layers::new(&board, 31)?.cell_count(), 1_240_000);
    /// assert!(Layers::new(&board, 1 << 26).is_err());
    /// # Ok::<(), gridcomb::ShapeError>(())
    /// ```
    ///
    /// # Errors
    /// If they have 2³¹ cells or more in all.
    pub fn new(space: &'s S, count: usize) -> Result<Self, ShapeError> {
        let cells = space.cell_count();
        if cells.checked_mul(count).is_none_or(|all| all > MAX_CELLS) {
            return Err(ShapeError::TooManyLayers { layers: count, cells });
        }
        Ok(Self { space, cells_per_layer: cells, count })
    }

    /// The number of cells in all the layers.
    #[must_use]
    pub fn cell_count(&self) -> usize {
        self.cells_per_layer * self.count
    }

    /// All cells, from layer 0 up.
    ///
    /// ```
    /// let pair = gridcomb::Graph::new(2, [(0, 1)])?;
    /// assert!(gridcomb::Layers::new(&pair, 2)?.cells().eq([(0, 0), (1, 0), (0, 1), (1, 1)]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn cells(&self) -> Cells<'_, Self> {
        Space::cells(self)
    }
}

impl<S: Space> Space for Layers<'_, S> {
    type Cell = (S::Cell, usize);

    #[inline]
    fn cell_count(&self) -> usize {
        self.cell_count()
    }

    #[inline]
    fn index_of(&self, (cell, layer): Self::Cell) -> Option<usize> {
        let index = self.space.index_of(cell).filter(|_| layer < self.count)?;
        Some(layer * self.cells_per_layer + index)
    }

    #[inline]
    fn cell_at(&self, index: usize) -> Self::Cell {
        let cells = self.cell_count();
        assert!(index < cells, "no cell {index}: the layers have {cells} cells");
        (self.space.cell_at(index % self.cells_per_layer), index / self.cells_per_layer)
    }

    #[inline]
    fn neighbors(&self, (cell, layer): Self::Cell) -> impl Iterator<Item = Self::Cell> {
        let beside = self.space.neighbors(cell).map(move |other| (other, layer));
        let other_layers = [layer.checked_sub(1), layer.checked_add(1)].into_iter().flatten();
        let all = beside.chain(other_layers.map(move |other| (cell, other)));
        all.filter(|&(_, layer)| layer < self.count)
    }

    #[inline]
    fn is_beyond_edge(&self, (cell, layer): Self::Cell, token: Token) -> bool {
        layer >= self.count || self.space.is_beyond_edge(cell, token)
    }
}

impl<S> Clone for Layers<'_, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S> Copy for Layers<'_, S> {}

impl_debug!([S] Layers<'_, S>, |this| { count: this.count, cells_per_layer: this.cells_per_layer });
