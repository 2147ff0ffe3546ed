//! The number of each cell's piece.

use std::borrow::Borrow;

use super::check::Connectivity;
use super::pieces::{NO_LABEL, Pieces, board_of_runs};
use crate::grid::{Grid, Pos};
use crate::space::{Board, IntoCell, Space, Token};
use crate::util::{impl_clone, impl_debug};

impl<'s, S: Space> Connectivity<'s, S> {
    /// Numbers the pieces of the whole space from 0, in the order of their first cells.
    ///
    /// ```
    /// use gridcomb::{Board, Connectivity, Grid};
    ///
    /// let map: Grid<char> = "\
    /// xx.x
    /// x..x".parse()?;
    /// let land = Board::from_grid(&map, |&c| c == 'x');
    /// let islands = Connectivity::on(&land).labels();
    /// assert_eq!(islands.sizes(), [3, 2]);
    /// assert_eq!([(1, 0), (1, 2), (1, 3)].map(|pos| islands.get(pos)), [Some(0), None, Some(1)]);
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    ///
    /// # Complexity
    /// About O(cells + edges). It is fastest on a board with 4, 6 or 8 neighbours that does not wrap, where it joins
    /// whole runs of a row at once.
    #[doc(
        alias = "connected components",
        alias = "connected_components",
        alias = "flood fill",
        alias = "blobs"
    )]
    pub fn labels(&self) -> Labels<'s, S> {
        Labels::of_pieces(self.space, Pieces::of_space(self.space))
    }

    /// Like [`labels`](Self::labels), where two neighbours join only if `joins` holds for them. The labels are the
    /// positions of the pieces in [`regions`](Self::regions), which also says how `joins` is called.
    ///
    /// ```
    /// use gridcomb::{Board, Connectivity, Grid};
    ///
    /// let crops: Grid<char> = "\
    /// aaba
    /// abba".parse()?;
    /// let board = Board::new(2, 4);
    /// let fields = Connectivity::on(&board).labels_by(|a, b| crops[a] == crops[b]);
    /// assert_eq!(fields.to_grid().map(|label| label.unwrap()).to_string(), "0012\n0112");
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    pub fn labels_by(&self, joins: impl FnMut(S::Cell, S::Cell) -> bool) -> Labels<'s, S> {
        Labels::of_pieces(self.space, Pieces::where_joined(self.space, joins))
    }
}

/// A number for each piece of a space, from 0. Made by [`Connectivity::labels`], [`Connectivity::labels_by`] and
/// [`Partition::labels`](crate::Partition::labels).
///
/// ```
/// use gridcomb::{Connectivity, Graph};
///
/// let friends = Graph::new(5, [(0, 3), (1, 2), (3, 4)])?;
/// let circles = Connectivity::on(&friends).labels();
/// assert!(circles.get(0) == circles.get(4) && circles.get(0) != circles.get(1));
/// # Ok::<(), gridcomb::GraphError>(())
/// ```
#[must_use]
pub struct Labels<'s, S> {
    space: &'s S,
    table: Vec<u32>,
    /// Whether the table goes by a board's positions, and not by index.
    is_by_position: bool,
    sizes: Vec<usize>,
}

impl<'s, S: Space> Labels<'s, S> {
    fn of_pieces(space: &'s S, mut pieces: Pieces) -> Self {
        let board = board_of_runs(space);
        Self {
            space,
            table: pieces.take_table(board),
            is_by_position: board.is_some(),
            sizes: pieces.sizes,
        }
    }

    /// Each cell of a part gets that part's position. Cells outside the space are passed over.
    pub(crate) fn of_parts<'a>(space: &'s S, parts: impl Iterator<Item = &'a [S::Cell]>) -> Self
    where
        S::Cell: 'a,
    {
        let mut table = vec![NO_LABEL; space.cell_count()];
        let label_part = |(part, label): (&[S::Cell], u32)| {
            let indices = part.iter().filter_map(|&cell| space.index_of(cell));
            indices.fold(0, |size, index| {
                table[index] = label;
                size + 1
            })
        };
        let sizes = parts.zip(0..).map(label_part).collect();
        Self { space, table, is_by_position: false, sizes }
    }

    /// The label of `cell`; `None` if it is closed or outside the space.
    ///
    /// ```
    /// let row = gridcomb::Board::new(1, 3);
    /// let labels = gridcomb::Connectivity::on(&row).labels();
    /// assert_eq!((labels.get((0, 2)), labels.get((0, 3))), (Some(0), None));
    /// ```
    #[inline]
    #[must_use]
    pub fn get(&self, cell: impl IntoCell<S::Cell>) -> Option<usize> {
        let cell = cell.into_cell();
        let entry = match (self.space.as_board(Token), S::as_pos(cell, Token)) {
            (Some(board), Some(pos)) if self.is_by_position => {
                board.contains(pos).then(|| pos.row * board.cols() + pos.col)
            }
            _ => self.space.index_of(cell),
        };
        Some(self.table[entry?]).filter(|&label| label != NO_LABEL).map(|label| label as usize)
    }

    /// The number of cells with each label. Its length is the number of pieces.
    ///
    /// ```
    /// let dashes = gridcomb::Board::from_fn(1, 6, |pos| pos.col != 3)?;
    /// assert_eq!(gridcomb::Connectivity::on(&dashes).labels().sizes(), [3, 2]);
    /// # Ok::<(), gridcomb::ShapeError>(())
    /// ```
    #[must_use]
    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }
}

impl<S: Space<Cell = Pos> + Borrow<Board>> Labels<'_, S> {
    /// The label of every position of the board, to keep.
    ///
    /// ```
    /// let dashes = gridcomb::Board::from_fn(1, 4, |pos| pos.col != 1)?;
    /// let labels = gridcomb::Connectivity::on(&dashes).labels().to_grid();
    /// assert_eq!(labels.as_slice(), [Some(0), None, Some(1), Some(1)]);
    /// # Ok::<(), gridcomb::ShapeError>(())
    /// ```
    #[must_use]
    pub fn to_grid(&self) -> Grid<Option<usize>> {
        let board: &Board = self.space.borrow();
        Grid::tabulate(board.rows(), board.cols(), |pos| self.get(pos))
    }
}

impl_clone!([S] Labels<'_, S> { space, table, is_by_position, sizes });
impl_debug!([S] Labels<'_, S>, |this| { sizes: this.sizes });
