use crate::grid::Pos;

/// What can stand for a cell of type `C`: the cell, a reference to it, or `(row, col)` for a
/// [`Pos`]. The trait is sealed.
///
/// ```
/// use gridcomb::{Board, Connectivity, Pos};
///
/// let board = Board::new(2, 2);
/// let mut check = Connectivity::on(&board);
/// assert!(check.is_connected([(0, 0), (0, 1)]));
/// assert!(check.is_connected(&[Pos::new(0, 0), Pos::new(0, 1)]));
/// ```
pub trait IntoCell<C>: sealed::Convert<C> {}

impl<C, T: sealed::Convert<C>> IntoCell<C> for T {}

pub(crate) mod sealed {
    pub trait Convert<C> {
        fn into_cell(self) -> C;
    }
}

impl<C> sealed::Convert<C> for C {
    #[inline]
    fn into_cell(self) -> C {
        self
    }
}

impl<C: Copy> sealed::Convert<C> for &C {
    #[inline]
    fn into_cell(self) -> C {
        *self
    }
}

impl<C: Copy> sealed::Convert<C> for &&C {
    #[inline]
    fn into_cell(self) -> C {
        **self
    }
}

impl sealed::Convert<Pos> for (usize, usize) {
    #[inline]
    fn into_cell(self) -> Pos {
        self.into()
    }
}

impl sealed::Convert<Pos> for &(usize, usize) {
    #[inline]
    fn into_cell(self) -> Pos {
        (*self).into()
    }
}
