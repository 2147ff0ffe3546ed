use super::pieces::Pieces;
use crate::space::{Adjacency, IntoCell, Marks, NeighborMasks, Padded, Space};
use crate::util::impl_debug;

/// The slot or index of a cell that has none.
const OUTSIDE: usize = usize::MAX;

/// Tells whether a subset of a [`Space`] is connected, looking at the given cells alone. It also finds
/// [pieces](Self::components), [labels](Self::labels), [regions](Self::regions), [perimeters](Self::perimeter) and
/// [articulation points](Self::cut_cells).
///
/// ```
/// use gridcomb::{Board, Connectivity};
///
/// // x x .
/// // . . x
/// let board = Board::new(2, 3);
/// let mut check = Connectivity::on(&board);
/// assert!(!check.is_connected([(0, 0), (0, 1), (1, 2)]));
/// assert!(check.is_connected([(0, 0), (0, 1), (1, 1), (1, 2)]));
/// ```
///
/// Buffers are kept between calls, so make one and ask it often.
#[must_use = "a checker does nothing until it is asked"]
pub struct Connectivity<'s, S> {
    pub(super) space: &'s S,
    masks: Option<Box<NeighborMasks>>,
    padded: Option<Padded>,
    /// By padded slot where there is one, or else by index.
    pub(super) marks: Marks,
    /// Scratch space by index; empty until it is needed.
    pub(super) numbers: Vec<u32>,
}

impl<'s, S: Space> Connectivity<'s, S> {
    /// A checker for subsets of `space`.
    ///
    /// # Panics
    /// It may, if a space of your own is not symmetric.
    ///
    /// # Complexity
    /// One zeroed byte a cell.
    pub fn on(space: &'s S) -> Self {
        let small = space.cell_count() <= NeighborMasks::MAX_CELLS;
        let masks = small.then(|| Box::new(NeighborMasks::new(&Adjacency::of_space(space))));
        let padded = Padded::of_space(space);
        Self {
            space,
            masks,
            padded,
            marks: Marks::new(padded.map_or(space.cell_count(), Padded::slots)),
            numbers: Vec::new(),
        }
    }

    /// Whether `cells` form one piece. Repeats count once. The empty set is not connected, nor is
    /// one with a cell that is closed or outside the space.
    ///
    /// ```
    /// let row = gridcomb::Board::new(1, 3);
    /// let mut check = gridcomb::Connectivity::on(&row);
    /// assert!(check.is_connected([(0, 1), (0, 2)]));
    /// assert!(!check.is_connected([(0, 2), (0, 3)]));
    /// ```
    ///
    /// # Complexity
    /// O(given cells × degree), whatever the size of the space.
    #[inline]
    pub fn is_connected(&mut self, cells: impl IntoIterator<Item: IntoCell<S::Cell>>) -> bool {
        let space = self.space;
        let mut cells = cells.into_iter().map(IntoCell::into_cell);
        if let Some(masks) = &self.masks {
            let set = cells.try_fold(0, |set: u64, cell| Some(set | 1 << space.index_of(cell)?));
            return set.is_some_and(|set| masks.is_connected(set));
        }
        if let Some(padded) = self.padded {
            let slots = cells.map(|cell| padded.slot(space, cell).unwrap_or(OUTSIDE));
            self.marks.set_if(slots, |slots| padded.could_be_connected(slots));
            return self.marks.is_connected(|slot| padded.around(slot));
        }
        let indices = cells.map(|cell| space.index_of(cell).unwrap_or(OUTSIDE));
        self.marks.set_if(indices, |indices| !indices.contains(&OUTSIDE));
        self.marks.is_connected(|index| indices_around(space, index))
    }

    /// The pieces that `cells` fall into, each sorted by index, and ordered by their first cells.
    /// Repeats count once. A cell that is closed or outside the space is in no piece.
    ///
    /// ```
    /// use gridcomb::{Board, Connectivity, Grid};
    ///
    /// let map: Grid<char> = "\
    /// xx.x
    /// x..x".parse()?;
    /// let board = Board::new(2, 4);
    /// let islands = Connectivity::on(&board).components(map.positions(|&c| c == 'x'));
    /// assert!(islands.iter().map(Vec::len).eq([3, 2]));
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    ///
    /// # Complexity
    /// O(k (degree + log k)) for k given cells. For the pieces of a whole board, [`labels`](Self::labels) is faster.
    pub fn components(
        &mut self,
        cells: impl IntoIterator<Item: IntoCell<S::Cell>>,
    ) -> Vec<Vec<S::Cell>> {
        let cells = cells.into_iter().map(IntoCell::into_cell);
        Pieces::among(self.space, cells, &mut self.numbers).to_lists(self.space)
    }

    /// Marks `cells` by index. Indices are slots too, as there are at least as many slots as cells.
    pub(super) fn mark(&mut self, cells: impl IntoIterator<Item: IntoCell<S::Cell>>) {
        let space = self.space;
        self.marks.set(cells.into_iter().filter_map(|cell| space.index_of(cell.into_cell())));
    }
}

#[inline]
pub(super) fn indices_around(space: &impl Space, index: usize) -> impl Iterator<Item = usize> {
    space.neighbors(space.cell_at(index)).filter_map(|cell| space.index_of(cell))
}

impl<S> Clone for Connectivity<'_, S> {
    fn clone(&self) -> Self {
        Self { masks: self.masks.clone(), marks: self.marks.clone(), numbers: Vec::new(), ..*self }
    }
}

impl_debug!([S: Space] Connectivity<'_, S>, |this| { cells: this.space.cell_count() });
