//! Questions about whole pieces: which there are, their perimeters, and their articulation points.

use itertools::Itertools;

use super::articulation;
use super::check::{Connectivity, indices_around};
use super::pieces::Pieces;
use crate::space::{IntoCell, Space, Token};

impl<S: Space> Connectivity<'_, S> {
    /// The pieces of the whole space, where two neighbours join only if `joins` holds for them. Each is
    /// sorted by index, and they are ordered by their first cells. `joins` gets the cell of lower index
    /// first, and is not asked about cells that are known to be in one piece.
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
    /// About O(cells + edges).
    pub fn regions(&mut self, joins: impl FnMut(S::Cell, S::Cell) -> bool) -> Vec<Vec<S::Cell>> {
        Pieces::where_joined(self.space, joins).to_lists(self.space)
    }

    /// The steps that lead out of `cells`, those into holes included. On a [`Board`](crate::Board), a
    /// step into a closed cell or over the edge counts too, so with four neighbours this is the length
    /// of a fence around them. Repeats count once, and cells outside the space are passed over.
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
    /// points. Repeats count once, and cells outside the space are passed over.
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
        let cuts = articulation::find(marks.members(), &mut self.numbers, around);
        cuts.into_iter().sorted_unstable().dedup().map(|index| space.cell_at(index)).collect()
    }
}
