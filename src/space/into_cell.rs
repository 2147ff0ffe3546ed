//! The ways in which a caller may write a cell.

use std::sync::Arc;

use super::space_trait::{Space, Token};
use crate::util::to_u32;

/// What can stand for a cell of type `C`: the cell, a reference to it, or `(row, col)` for a
/// [`Pos`](crate::Pos), also within a cell of [`Layers`](crate::Layers). The trait is sealed.
///
/// ```
/// use gridcomb::{Board, Connectivity, Pos};
///
/// let board = Board::new(2, 2);
/// let mut check = Connectivity::on(&board);
/// assert!(check.is_connected([(0, 0), (0, 1)]));
/// assert!(check.is_connected(&[Pos::new(0, 0), Pos::new(0, 1)]));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot stand for a cell of type `{C}`",
    label = "expected items that are cells, or references to them",
    note = "a `Pos` may be written `(row, col)`, where both are `usize`"
)]
pub trait IntoCell<C>: sealed::Convert<C> {
    /// The cell.
    fn into_cell(self) -> C;
}

#[diagnostic::do_not_recommend]
impl<C, T: sealed::Convert<C>> IntoCell<C> for T {
    #[inline]
    fn into_cell(self) -> C {
        self.convert(Token)
    }
}

mod sealed {
    pub trait Convert<C> {
        fn convert(self, _: super::Token) -> C;
    }
}

/// Calls `$implement` for each way to write a cell, with how to get the cell from it.
macro_rules! for_each_cell_form {
    ($implement:ident) => {
        $implement!(<C> C, C, |cell| cell);
        $implement!(<C> C, &C, |cell| *cell);
        $implement!(<C> C, &&C, |cell| **cell);
        $implement!(<> $crate::Pos, (usize, usize), |cell| $crate::Pos::from(cell));
        $implement!(<> $crate::Pos, &(usize, usize), |cell| $crate::Pos::from(*cell));
        $implement!(<> $crate::Pos, &&(usize, usize), |cell| $crate::Pos::from(**cell));
        $implement!(<> ($crate::Pos, usize), ((usize, usize), usize), |cell| (cell.0.into(), cell.1));
        $implement!(<> ($crate::Pos, usize), &((usize, usize), usize), |cell| (cell.0.into(), cell.1));
    };
}

pub(crate) use for_each_cell_form;

macro_rules! cell_form {
    (<$($param:ident)?> $cell:ty, $written:ty, |$value:ident| $convert:expr) => {
        impl<$($param: Copy)?> sealed::Convert<$cell> for $written {
            #[inline]
            fn convert(self, _: Token) -> $cell {
                let $value = self;
                $convert
            }
        }
    };
}

for_each_cell_form!(cell_form);

/// A cell that a user gave in some `role`, such as "candidate", and that the space cannot have.
#[derive(Clone, Debug)]
pub(crate) struct BeyondEdge {
    pub cell: String,
    pub role: &'static str,
}

/// The indices of `cells`, sorted and distinct. Closed cells are passed over. A cell beyond the
/// edge is an error, since it mostly comes from swapping rows and columns.
pub(crate) fn indices_within<S: Space>(
    space: &S,
    cells: impl IntoIterator<Item: IntoCell<S::Cell>>,
    role: &'static str,
) -> Result<Arc<[u32]>, BeyondEdge> {
    let mut indices = Vec::new();
    for cell in cells.into_iter().map(IntoCell::into_cell) {
        if space.is_beyond_edge(cell, Token) {
            return Err(BeyondEdge { cell: format!("{cell:?}"), role });
        }
        indices.extend(space.index_of(cell).map(to_u32));
    }
    indices.sort_unstable();
    indices.dedup();
    Ok(indices.into())
}
