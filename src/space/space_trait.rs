use std::fmt::Debug;
use std::iter::FusedIterator;
use std::ops::Range;

use super::board::Board;
use crate::grid::Pos;
use crate::util::{impl_clone, impl_debug};

/// Keeps the hidden methods of [`Space`] to this crate: nobody else can name or make one.
#[derive(Clone, Copy, Debug)]
pub struct Token;

/// Cells, and which of them touch. Every algorithm runs on any space: a [`Board`], a
/// [`Graph`](crate::Graph) or a type of your own.
///
/// Cells have the indices `0..cell_count()`, fewer than 2³¹ in all. Adjacency must be symmetric.
///
/// ```
/// use gridcomb::{Space, Spread};
///
/// /// The corners of a cube; an edge flips one bit.
/// struct Cube;
///
/// impl Space for Cube {
///     type Cell = usize;
///     fn cell_count(&self) -> usize { 8 }
///     fn index_of(&self, corner: usize) -> Option<usize> { (corner < 8).then_some(corner) }
///     fn cell_at(&self, index: usize) -> usize { index }
///     fn neighbors(&self, corner: usize) -> impl Iterator<Item = usize> {
///         [1, 2, 4].into_iter().map(move |bit| corner ^ bit)
///     }
/// }
///
/// assert_eq!(Spread::on(&Cube).run([0]).time(7), Some(3));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a space of cells",
    label = "expected a `Board`, a `Graph` or a type that implements `Space`",
    note = "a `Grid` only holds data: `Board::from_grid(&grid, |cell| ...)` says which of its cells are open"
)]
pub trait Space {
    /// How users name a cell.
    type Cell: Copy + Eq + Debug;

    /// The number of cells. Closed cells are not among them.
    fn cell_count(&self) -> usize;

    /// The index of `cell`, or `None` if it is closed or outside the space.
    fn index_of(&self, cell: Self::Cell) -> Option<usize>;

    /// The inverse of [`index_of`](Self::index_of).
    ///
    /// # Panics
    /// It may, if `index` is not below [`cell_count`](Self::cell_count).
    fn cell_at(&self, index: usize) -> Self::Cell;

    /// The cells that touch `cell`, in any order. Algorithms pass over repeats, `cell` itself and
    /// cells without an index, so an implementation need not filter them.
    fn neighbors(&self, cell: Self::Cell) -> impl Iterator<Item = Self::Cell>;

    /// All cells, by index.
    ///
    /// ```
    /// use gridcomb::{Graph, Space};
    ///
    /// fn degree_sum(space: &impl Space) -> usize {
    ///     space.cells().map(|cell| space.neighbors(cell).count()).sum()
    /// }
    /// assert_eq!(degree_sum(&Graph::new(3, [(0, 1), (1, 2)])?), 4);
    /// # Ok::<(), gridcomb::GraphError>(())
    /// ```
    fn cells(&self) -> Cells<'_, Self> {
        Cells { space: self, indices: 0..self.cell_count() }
    }

    /// Whether `cell` is known to lie outside the space, as opposed to being closed.
    #[doc(hidden)]
    #[inline]
    fn is_beyond_edge(&self, _: Self::Cell, _: Token) -> bool {
        false
    }

    /// The space as a board, for fast paths.
    #[doc(hidden)]
    #[inline]
    fn as_board(&self, _: Token) -> Option<&Board> {
        None
    }

    /// The cell as a position of [`as_board`](Self::as_board).
    #[doc(hidden)]
    #[inline]
    #[must_use]
    fn as_pos(_: Self::Cell, _: Token) -> Option<Pos> {
        None
    }

    /// The inverse of [`as_pos`](Self::as_pos).
    #[doc(hidden)]
    #[inline]
    #[must_use]
    fn pos_as_cell(_: Pos, _: Token) -> Option<Self::Cell> {
        None
    }
}

impl Board {
    /// The open cells, in reading order.
    ///
    /// ```
    /// use gridcomb::{Board, Pos};
    ///
    /// assert!(Board::new(2, 1).cells().eq([Pos::new(0, 0), Pos::new(1, 0)]));
    /// ```
    pub fn cells(&self) -> Cells<'_, Self> {
        Space::cells(self)
    }
}

impl Space for Board {
    type Cell = Pos;

    #[inline]
    fn cell_count(&self) -> usize {
        self.cell_count()
    }

    #[inline]
    fn index_of(&self, pos: Pos) -> Option<usize> {
        self.index_at(pos)
    }

    #[inline]
    fn cell_at(&self, index: usize) -> Pos {
        self.pos_of(index)
    }

    #[inline]
    fn neighbors(&self, pos: Pos) -> impl Iterator<Item = Pos> {
        self.neighbors(pos)
    }

    #[inline]
    fn is_beyond_edge(&self, pos: Pos, _: Token) -> bool {
        pos.to_flat(self.rows(), self.cols()).is_none()
    }

    #[inline]
    fn as_board(&self, _: Token) -> Option<&Board> {
        Some(self)
    }

    #[inline]
    fn as_pos(pos: Pos, _: Token) -> Option<Pos> {
        Some(pos)
    }

    #[inline]
    fn pos_as_cell(pos: Pos, _: Token) -> Option<Pos> {
        Some(pos)
    }
}

/// The cell at `pos`, for a space that is a board.
#[inline]
pub(crate) fn cell_on_board<S: Space>(pos: Pos) -> S::Cell {
    S::pos_as_cell(pos, Token).expect("the space is a board")
}

macro_rules! forward_space {
    ($($pointer:ty),*) => {$(
        impl<S: Space + ?Sized> Space for $pointer {
            type Cell = S::Cell;

            #[inline]
            fn cell_count(&self) -> usize {
                S::cell_count(self)
            }

            #[inline]
            fn index_of(&self, cell: S::Cell) -> Option<usize> {
                S::index_of(self, cell)
            }

            #[inline]
            fn cell_at(&self, index: usize) -> S::Cell {
                S::cell_at(self, index)
            }

            #[inline]
            fn neighbors(&self, cell: S::Cell) -> impl Iterator<Item = S::Cell> {
                S::neighbors(self, cell)
            }

            #[inline]
            fn is_beyond_edge(&self, cell: S::Cell, token: Token) -> bool {
                S::is_beyond_edge(self, cell, token)
            }

            #[inline]
            fn as_board(&self, token: Token) -> Option<&Board> {
                S::as_board(self, token)
            }

            #[inline]
            fn as_pos(cell: S::Cell, token: Token) -> Option<Pos> {
                S::as_pos(cell, token)
            }

            #[inline]
            fn pos_as_cell(pos: Pos, token: Token) -> Option<S::Cell> {
                S::pos_as_cell(pos, token)
            }
        }
    )*};
}

forward_space!(&S, &mut S, Box<S>, std::rc::Rc<S>, std::sync::Arc<S>);

/// The cells of a [`Space`], by index.
#[must_use = "iterators are lazy"]
pub struct Cells<'a, S: ?Sized> {
    space: &'a S,
    indices: Range<usize>,
}

impl<S: Space + ?Sized> Iterator for Cells<'_, S> {
    type Item = S::Cell;

    #[inline]
    fn next(&mut self) -> Option<S::Cell> {
        self.nth(0)
    }

    #[inline]
    fn nth(&mut self, n: usize) -> Option<S::Cell> {
        self.indices.nth(n).map(|index| self.space.cell_at(index))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.indices.size_hint()
    }
}

impl<S: Space + ?Sized> DoubleEndedIterator for Cells<'_, S> {
    fn next_back(&mut self) -> Option<S::Cell> {
        self.indices.next_back().map(|index| self.space.cell_at(index))
    }
}

impl<S: Space + ?Sized> ExactSizeIterator for Cells<'_, S> {}
impl<S: Space + ?Sized> FusedIterator for Cells<'_, S> {}

impl_clone!([S: ?Sized] Cells<'_, S> { space, indices });
impl_debug!([S: ?Sized] Cells<'_, S>, |this| { indices: this.indices });
