//! The outer boundary of each piece of a board.
//!
//! Open and closed regions nest. A flood from beyond the edge passes through the closed cells, then
//! through the pieces that it has met, then through the closed cells within those, and so on. A
//! cell is on the outline if the flood meets it from the closed side.

use super::board::Board;
use crate::grid::{Neighbors, Pos, Wrap};

impl Board {
    /// The open cells on the outer boundary of each piece of the board, in reading order: those
    /// beside the edge, or beside the walls that surround their piece. A pillar within a piece is
    /// no part of its boundary. Unlike the [`border`](Self::border), it is the same with a frame of
    /// walls as without. Walls join by the board's own neighbours, and a wrap changes nothing.
    ///
    /// ```
    /// use gridcomb::{Board, Grid};
    ///
    /// let map: Grid<char> = "\
    /// .ooo.
    /// .oxo.
    /// .ooo.".parse()?;
    /// let room = Board::from_grid(&map, |&c| c != '.');
    /// assert_eq!(room.outline(), Vec::from_iter(map.positions(|&c| c == 'o')));
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    ///
    /// # Complexity
    /// O(rows × columns).
    #[must_use]
    #[doc(alias = "boundary", alias = "rim", alias = "contour")]
    pub fn outline(&self) -> Vec<Pos> {
        let (rows, cols) = self.shape();
        let around = |pos: Pos| Neighbors::new(pos, (rows, cols), self.neighborhood(), Wrap::None);
        let flat = |pos: Pos| pos.row * cols + pos.col;
        let positions = (0..rows * cols).map(|flat| Pos::from_flat(flat, cols));
        // Without any neighbours, each cell is a piece, and its own outline.
        let degree = self.neighborhood().degree().max(1);
        let at_edge = positions.filter(|&pos| around(pos).count() < degree);
        let (mut open, mut closed): (Vec<Pos>, Vec<Pos>) =
            at_edge.partition(|&pos| self.contains(pos));
        let mut is_met = vec![false; rows * cols];
        open.iter().chain(&closed).for_each(|&pos| is_met[flat(pos)] = true);

        // Floods the regions of the `starts`, and adds the new cells beside them to `met`.
        let mut flood = |starts: &mut Vec<Pos>, met: &mut Vec<Pos>| {
            while let Some(pos) = starts.pop() {
                for other in around(pos) {
                    if !std::mem::replace(&mut is_met[flat(other)], true) {
                        let is_alike = self.contains(other) == self.contains(pos);
                        if is_alike { starts.push(other) } else { met.push(other) }
                    }
                }
            }
        };
        let mut outline = Vec::new();
        while !(open.is_empty() && closed.is_empty()) {
            flood(&mut closed, &mut open);
            outline.extend_from_slice(&open);
            flood(&mut open, &mut closed);
        }
        outline.sort_unstable();
        outline
    }
}
