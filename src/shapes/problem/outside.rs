//! Completes the outside of a query that forbids holes, so that every piece of the space has one.
//!
//! The engines ask that each piece of a set's complement hold a cell of the outside. With an
//! outside in every piece of the space, those that the set is not in always do.

use super::components::Components;
use super::conditions::Conditions;
use crate::limits::CountError;
use crate::space::{Adjacency, Space, Token, cell_on_board};
use crate::util::to_u32;

impl Conditions {
    /// The same conditions, where each piece of the `space` that has no outside is given one.
    pub fn with_outside_in_every_piece<S: Space>(
        &self,
        space: &S,
        adjacency: &Adjacency,
    ) -> Result<Self, CountError> {
        let outline = || {
            let outline = space.as_board(Token)?.outline();
            let indices =
                outline.into_iter().filter_map(|pos| space.index_of(cell_on_board::<S>(pos)));
            Some(indices.map(to_u32).collect())
        };
        self.complete_outside(adjacency, &outline)
            .map_err(|cell| CountError::NoOutside { cell: format!("{:?}", space.cell_at(cell)) })
    }

    /// The error is a cell of a piece that needs an outside, where there is no `outline` to take it
    /// from.
    fn complete_outside(
        &self,
        adjacency: &Adjacency,
        outline: &dyn Fn() -> Option<Vec<u32>>,
    ) -> Result<Self, usize> {
        let Some(given) = &self.outside else { return Ok(self.clone()) };
        let every = vec![true; adjacency.cell_count()];
        let mut pieces = Components::new(adjacency, &every);
        let piece_of = |pieces: &Components, cell: u32| pieces.of_cell[cell as usize] as usize;
        let mut lacks_outside = vec![true; pieces.sizes.len()];
        given.iter().for_each(|&cell| lacks_outside[piece_of(&pieces, cell)] = false);
        if !lacks_outside.contains(&true) {
            return Ok(self.clone());
        }
        let mut added = if let Some(outline) = outline() {
            outline
        } else {
            // No set can leave a hole in a piece that it must fill, or that it cannot be in. Any
            // outside will do for such a piece.
            for (cells, wanted) in &self.quotas {
                pieces.require(cells, wanted.least, &every);
            }
            let mut cells = 0..to_u32(every.len());
            let needs_outside = |&cell: &u32| {
                lacks_outside[piece_of(&pieces, cell)]
                    && pieces.size_at(cell as usize) > self.sizes.least.max(1)
            };
            if let Some(cell) = cells.find(needs_outside) {
                return Err(cell as usize);
            }
            (0..to_u32(every.len())).collect()
        };
        added.retain(|&cell| lacks_outside[piece_of(&pieces, cell)]);
        added.extend_from_slice(given);
        added.sort_unstable();
        Ok(Self { outside: Some(added.into()), ..self.clone() })
    }
}
