//! The memory that a method takes to describe a space. It is known before any table is built, so
//! that a space that is too large is refused at once.

use crate::limits::CountError;
use crate::space::{Adjacency, Board, Space, Token};

/// What a method takes beside the table of neighbours.
#[derive(Clone, Copy, Default)]
pub(super) struct Footprint {
    pub bytes_per_cell: usize,
    /// More tables of the size of that one.
    pub neighbor_tables: usize,
    pub other_bytes: usize,
}

impl Footprint {
    /// An upper bound on the bytes for `space`. Past the `room`, it is an error that names the
    /// `limit`.
    pub fn bytes(self, space: &impl Space, room: usize, limit: usize) -> Result<usize, CountError> {
        let (cells, board) = (space.cell_count(), space.as_board(Token));
        let mut needed = cells as u128 * self.bytes_per_cell as u128
            + self.other_bytes as u128
            + board.map_or(0, Board::numbering_bytes) as u128;
        // Counting the neighbours takes a pass over any space but a board, which is pointless once
        // the cells alone are too many.
        let neighbors = if needed <= room as u128 || board.is_some() {
            Adjacency::peak_bytes(space)
        } else {
            Adjacency::bytes(cells, cells.saturating_mul(4))
        };
        needed += neighbors as u128 * (1 + self.neighbor_tables as u128);
        let fitting = usize::try_from(needed).ok().filter(|&bytes| bytes <= room);
        fitting.ok_or(CountError::memory_limit(needed, limit, None))
    }

    /// The neighbours of `space` and the bytes that are left of the `limit`, if it all fits.
    pub fn admit(self, space: &impl Space, limit: usize) -> Result<(Adjacency, usize), CountError> {
        let left = limit - self.bytes(space, limit, limit)?;
        Ok((Adjacency::of_space(space), left))
    }
}
