//! The questions about the pieces of a space, or of some of its cells.

use itertools::Itertools;

use super::articulation::{CLOSED, UNMET, cuts_among, cuts_between};
use super::labels::Labels;
use crate::space::{
    Adjacency, IntoCell, Marks, NeighborMasks, Padded, Space, Token, cell_on_board,
};
use crate::util::impl_debug;

/// The slot or index of a cell that has none.
const OUTSIDE: usize = usize::MAX;

/// Tells whether a subset of a [`Space`] is connected, looking at the given cells alone. It also
/// finds [pieces](Self::components), [labels](Self::labels), [regions](Self::regions),
/// [perimeters](Self::perimeter) and [articulation points](Self::cut_cells).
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
    space: &'s S,
    masks: Option<Box<NeighborMasks>>,
    padded: Option<Padded>,
    /// They go by padded slot where there is one, or else by index.
    marks: Marks,
    /// This scratch space goes by index, and is empty until it is needed.
    numbers: Vec<u32>,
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
    /// O(k (degree + log k)) for k given cells. For the pieces of a whole board,
    /// [`labels`](Self::labels) is faster.
    pub fn components(
        &mut self,
        cells: impl IntoIterator<Item: IntoCell<S::Cell>>,
    ) -> Vec<Vec<S::Cell>> {
        let cells = cells.into_iter().map(IntoCell::into_cell);
        Labels::among(self.space, cells, &mut self.numbers).to_lists()
    }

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
    /// About O(cells + edges). It is fastest on a board with 4, 6 or 8 neighbours that does not
    /// wrap, where it joins whole runs of a row at once.
    #[doc(
        alias = "connected components",
        alias = "connected_components",
        alias = "flood fill",
        alias = "blobs"
    )]
    pub fn labels(&self) -> Labels<'s, S> {
        Labels::of_space(self.space)
    }

    /// Like [`labels`](Self::labels), where two neighbours join only if `joins` holds for them. The
    /// labels are the positions of the pieces in [`regions`](Self::regions), which also says how
    /// `joins` is called.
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
        Labels::where_joined(self.space, joins)
    }

    /// The pieces of the whole space, where two neighbours join only if `joins` holds for them.
    /// Each is sorted by index, and they are ordered by their first cells. `joins` gets the cell of
    /// lower index first, and is not asked about cells that are known to be in one piece.
    ///
    /// ```
    /// use gridcomb::{Board, Connectivity, Grid};
    ///
    /// let crops: Grid<char> = "\
    /// aaba
    /// abba".parse()?;
    /// let fields = Connectivity::on(&Board::new(2, 4)).regions(|a, b| crops[a] == crops[b]);
    /// assert!(fields.iter().map(|field| (crops[field[0]], field.len())).eq([('a', 3), ('b', 3), ('a', 2)]));
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    ///
    /// # Complexity
    /// About O(cells + edges). For many small pieces, [`Labels::cells`] saves a `Vec` for each.
    pub fn regions(&mut self, joins: impl FnMut(S::Cell, S::Cell) -> bool) -> Vec<Vec<S::Cell>> {
        self.labels_by(joins).to_lists()
    }

    /// The steps that lead out of `cells`, those into holes included. On a [`Board`](crate::Board),
    /// a step into a closed cell or over the edge counts too, so with four neighbours this is the
    /// length of a fence around them. Repeats count once, and cells outside the space are passed
    /// over.
    ///
    /// ```
    /// use gridcomb::{Board, Connectivity};
    ///
    /// let board = Board::new(3, 3);
    /// let ring = board.cells().filter(|&pos| pos != (1, 1).into());
    /// assert_eq!(Connectivity::on(&board).perimeter(ring), 12 + 4);
    /// ```
    ///
    /// # Complexity
    /// O(given cells × degree).
    pub fn perimeter(&mut self, cells: impl IntoIterator<Item: IntoCell<S::Cell>>) -> usize {
        self.mark(cells);
        let space = self.space;
        let marks = &self.marks;
        let steps_out = |&index: &usize| match space.as_board(Token) {
            Some(board) => {
                let steps = board.steps(board.cell_at(index));
                steps.filter(|to| to.is_none_or(|other| !marks.holds(other))).count()
            }
            None => {
                indices_around(space, index).filter(|&other| !marks.holds(other)).unique().count()
            }
        };
        marks.members().iter().map(steps_out).sum()
    }

    /// Those of `cells` whose removal would split their piece, sorted by index: the articulation
    /// points. Repeats count once, and cells outside the space are passed over. For those that part
    /// two given cells, see [`cut_cells_between`](Self::cut_cells_between).
    ///
    /// ```
    /// use gridcomb::{Board, Connectivity, Grid, Pos};
    ///
    /// let cave: Grid<char> = "\
    /// ..#.
    /// ....".parse()?;
    /// let board = Board::from_grid(&cave, |&c| c == '.');
    /// assert_eq!(Connectivity::on(&board).cut_cells(board.cells()), [(1, 1), (1, 2), (1, 3)].map(Pos::from));
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    ///
    /// # Complexity
    /// O(given cells × degree), without recursion, and the sorting of the answer.
    pub fn cut_cells(&mut self, cells: impl IntoIterator<Item: IntoCell<S::Cell>>) -> Vec<S::Cell> {
        self.mark(cells);
        let space = self.space;
        let marks = &self.marks;
        self.numbers.resize(space.cell_count(), 0);
        let around = |index| indices_around(space, index).filter(|&other| marks.holds(other));
        let cuts = cuts_among(marks.members(), &mut self.numbers, around);
        cuts.into_iter().sorted_unstable().dedup().map(|index| space.cell_at(index)).collect()
    }

    /// The cells whose closing would cut `from` off from `to`, in the order in which every path
    /// between them passes through. The two themselves are not among them.
    ///
    /// It gives `None` if the two are not joined in the first place, as when one of them is closed
    /// or outside the space. An empty list means that they are joined, and no one cell cuts them.
    ///
    /// ```
    /// use gridcomb::{Board, Connectivity, Grid, Pos};
    ///
    /// let cave: Grid<char> = "\
    /// ..#.#.
    /// ....#.".parse()?;
    /// let board = Board::from_grid(&cave, |&c| c == '.');
    /// let check = Connectivity::on(&board);
    /// let cuts = check.cut_cells_between((1, 3), (0, 0));
    /// assert_eq!(cuts, Some(vec![Pos::new(1, 2), Pos::new(1, 1)]));
    /// assert_eq!(check.cut_cells_between((0, 0), (1, 1)), Some(vec![]));
    /// assert_eq!(check.cut_cells_between((0, 0), (0, 5)), None);
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    ///
    /// # Complexity
    /// O(cells + edges), without recursion.
    #[doc(alias = "dominators", alias = "separators", alias = "choke points")]
    pub fn cut_cells_between(
        &self,
        from: impl IntoCell<S::Cell>,
        to: impl IntoCell<S::Cell>,
    ) -> Option<Vec<S::Cell>> {
        let space = self.space;
        let (from, to) = (from.into_cell(), to.into_cell());
        if let Some((padded, board)) = self.padded.zip(space.as_board(Token)) {
            let ends = [padded.slot(space, from)?, padded.slot(space, to)?];
            let cuts = cuts_between(ends, padded.table(board, CLOSED), |slot| padded.around(slot))?;
            return Some(cuts.map(|slot| cell_on_board::<S>(padded.pos_at(slot))).collect());
        }
        let ends = [space.index_of(from)?, space.index_of(to)?];
        let numbers = vec![UNMET; space.cell_count()];
        let cuts = cuts_between(ends, numbers, |index| indices_around(space, index))?;
        Some(cuts.map(|index| space.cell_at(index)).collect())
    }

    /// Marks `cells` by index. Indices are slots too, as there are at least as many slots as cells.
    fn mark(&mut self, cells: impl IntoIterator<Item: IntoCell<S::Cell>>) {
        let space = self.space;
        let indices = cells.into_iter().filter_map(|cell| space.index_of(cell.into_cell()));
        self.marks.set_if(indices, |_| true);
    }
}

#[inline]
fn indices_around(space: &impl Space, index: usize) -> impl Iterator<Item = usize> {
    space.neighbors(space.cell_at(index)).filter_map(|cell| space.index_of(cell))
}

impl<S> Clone for Connectivity<'_, S> {
    fn clone(&self) -> Self {
        Self { masks: self.masks.clone(), marks: self.marks.clone(), numbers: Vec::new(), ..*self }
    }
}

impl_debug!([S: Space] Connectivity<'_, S>, |this| { cells: this.space.cell_count() });
