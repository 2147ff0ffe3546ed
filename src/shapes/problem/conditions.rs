//! The conditions on a connected set, and how they are brought into the form that the engines take.

use std::sync::Arc;

use super::components::Components;
use super::steiner::SteinerTable;
use crate::limits::{Burden, CountError};
use crate::shapes::interval::Interval;
use crate::space::{Adjacency, Space, Token, cell_on_board};
use crate::util::to_u32;

/// The conditions as the user gave them.
#[derive(Clone, Debug)]
pub(crate) struct Conditions {
    pub sizes: Interval,
    /// The cells of each quota are sorted and distinct.
    pub quotas: Vec<(Arc<[u32]>, Interval)>,
    pub rest_connected: bool,
    /// The cells that count as the outside, sorted and distinct, if holes are forbidden.
    pub outside: Option<Arc<[u32]>>,
}

/// A condition on the cells that are not in the set.
#[derive(Clone, Debug)]
pub(crate) enum Complement {
    /// They are one piece, which is not empty.
    Connected,
    /// Each of their pieces holds one of these cells.
    Reaching(Arc<[u32]>),
}

impl Complement {
    pub fn burden(&self) -> Burden {
        match self {
            Self::Connected => Burden::RestConnected,
            Self::Reaching(_) => Burden::WithoutHoles,
        }
    }

    pub fn outside(&self) -> &[u32] {
        match self {
            Self::Connected => &[],
            Self::Reaching(outside) => outside,
        }
    }
}

impl Conditions {
    pub const NONE: Self =
        Self { sizes: Interval::ANY, quotas: Vec::new(), rest_connected: false, outside: None };

    pub fn concern_complement(&self) -> bool {
        self.rest_connected || self.outside.is_some()
    }

    /// An upper bound on the tables that these conditions add to a problem of so many `cells`.
    pub fn table_bytes(&self, cells: usize) -> usize {
        /// Listing keeps a flag for the outside, and the frontier keeps a copy of the problem.
        const COMPLEMENT: usize = 24;
        let quotas = self.quotas.len();
        let each_cell = quotas + if self.concern_complement() { quotas + COMPLEMENT } else { 0 };
        let has_steiner_table = self.sizes.most < cells && self.terminals().nth(1).is_some();
        let steiner = if has_steiner_table { SteinerTable::most_bytes(cells) } else { 0 };
        cells.saturating_mul(each_cell).saturating_add(steiner)
    }

    /// Reduces the two conditions on the complement to at most one. A connected complement has no
    /// holes exactly if it holds some cell of the outside, and a quota can say that.
    pub fn simplified(&self) -> (Self, Option<Complement>) {
        let mut others = Self { rest_connected: false, outside: None, ..self.clone() };
        if !self.rest_connected {
            return (others, self.outside.clone().map(Complement::Reaching));
        }
        others.quotas.extend(
            self.outside.iter().map(|cells| (cells.clone(), Interval::of(&(..cells.len())))),
        );
        (others, Some(Complement::Connected))
    }

    /// Groups of cells such that every set holds at least one cell of each. A quota that needs all
    /// its cells gives a group for each cell; any other quota with a minimum is one group.
    pub fn terminals(&self) -> impl Iterator<Item = &[u32]> {
        let wanting =
            self.quotas.iter().filter(|(cells, wanted)| wanted.least > 0 && !cells.is_empty());
        wanting.flat_map(|(cells, wanted)| {
            cells.chunks(if wanted.least >= cells.len() { 1 } else { cells.len() })
        })
    }

    /// The same conditions, where each piece of the `space` that has no outside is given one. The
    /// engines ask that each piece of a set's complement hold a cell of the outside, and now the
    /// pieces that the set is not in always do.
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
