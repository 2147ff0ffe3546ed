//! The number of each cell's piece.

use std::borrow::Borrow;
use std::iter::FusedIterator;
use std::sync::OnceLock;

use itertools::Itertools;

use super::runs::{NO_LABEL, Runs, Stretch, moved};
use crate::grid::{Grid, Pos};
use crate::space::{Board, IntoCell, Space, Token, cell_on_board};
use crate::util::{UnionFind, impl_clone, impl_debug, pack_flags, pop_lowest, to_u32};

/// A number for each piece of a space, from 0. Made by
/// [`Connectivity::labels`](crate::Connectivity::labels),
/// [`labels_by`](crate::Connectivity::labels_by) and
/// [`Partition::labels`](crate::Partition::labels).
///
/// ```
/// use gridcomb::{Connectivity, Graph};
///
/// let friends = Graph::new(5, [(0, 3), (1, 2), (3, 4)])?;
/// let circles = Connectivity::on(&friends).labels();
/// assert!(circles.get(0) == circles.get(4) && circles.get(0) != circles.get(1));
/// # Ok::<(), gridcomb::GraphError>(())
/// ```
#[must_use]
pub struct Labels<'s, S: Space> {
    space: &'s S,
    members: Members,
    /// The label of each member. Pieces are numbered in the order of their first cells.
    by_member: Vec<u32>,
    sizes: Vec<usize>,
    /// The label at each position of a board of runs. It is written on first use.
    table: OnceLock<Grid<u32>>,
    /// The cells sorted by label, and where those of each label end. They are sorted on first use.
    sorted: OnceLock<(Vec<S::Cell>, Vec<usize>)>,
}

/// What is labelled. Labels that are handed out cover the whole space.
#[derive(Clone)]
enum Members {
    Runs(Runs),
    /// Indices of cells, in ascending order.
    Indices(Vec<u32>),
}

/// The space as a board, if its cells are labelled by runs.
fn board_of_runs(space: &impl Space) -> Option<&Board> {
    space.as_board(Token).filter(|board| Runs::suit(board))
}

fn all_indices(space: &impl Space) -> Vec<u32> {
    (0..to_u32(space.cell_count())).collect()
}

impl<'s, S: Space> Labels<'s, S> {
    pub(super) fn of_space(space: &'s S) -> Self {
        let Some(board) = board_of_runs(space) else {
            return Self::where_joined(space, |_, _| true);
        };
        let mut runs = Runs::of_open_cells(board);
        let labels = runs.join_all(board.neighborhood()).into_labels();
        Self::new(space, Members::Runs(runs), labels)
    }

    pub(super) fn where_joined(
        space: &'s S,
        mut joins: impl FnMut(S::Cell, S::Cell) -> bool,
    ) -> Self {
        let Some(board) = board_of_runs(space) else {
            return Self::of_indices(space, all_indices(space), |index| Some(to_u32(index)), joins);
        };
        let joins = |a, b| joins(cell_on_board::<S>(a), cell_on_board::<S>(b));
        let mut runs = Runs::of_open_cells(board);
        let labels = runs.join::<true>(board.neighborhood(), joins).into_labels();
        Self::new(space, Members::Runs(runs), labels)
    }

    /// Labels the given `cells` alone, which can then be listed but not looked up. `numbers` is
    /// scratch space, which it sizes to the cells of the space.
    pub(super) fn among(
        space: &'s S,
        cells: impl Iterator<Item = S::Cell>,
        numbers: &mut Vec<u32>,
    ) -> Self {
        if let Some(board) = board_of_runs(space) {
            let positions = cells.filter_map(|cell| S::as_pos(cell, Token));
            let mut runs = Runs::of_cells(positions.filter(|pos| board.contains(pos)));
            let labels = runs.join_all(board.neighborhood()).into_labels();
            return Self::new(space, Members::Runs(runs), labels);
        }
        let indices = cells.filter_map(|cell| space.index_of(cell)).map(to_u32);
        let members = indices.sorted_unstable().dedup().collect_vec();
        numbers.resize(space.cell_count(), 0);
        members.iter().zip(0..).for_each(|(&index, number)| numbers[index as usize] = number);
        // Other entries of `numbers` are stale, so a member is known by pointing back at its index.
        let is_member = |index: usize| members.get(numbers[index] as usize) == Some(&to_u32(index));
        let number_of = |index| is_member(index).then(|| numbers[index]);
        Self::of_indices(space, members.clone(), number_of, |_, _| true)
    }

    /// Each cell of a part gets that part's position. Cells outside the space are passed over.
    pub(crate) fn of_parts<'a>(space: &'s S, parts: impl Iterator<Item = &'a [S::Cell]>) -> Self
    where
        S::Cell: 'a,
    {
        let mut labels = vec![NO_LABEL; space.cell_count()];
        let mut count = 0;
        for part in parts {
            let indices = part.iter().filter_map(|&cell| space.index_of(cell));
            indices.for_each(|index| labels[index] = to_u32(count));
            count += 1;
        }
        Self::new(space, Members::Indices(all_indices(space)), (labels, count))
    }

    /// `number_of` gives the position of an index among the `members`, if it is one.
    fn of_indices(
        space: &'s S,
        members: Vec<u32>,
        number_of: impl Fn(usize) -> Option<u32>,
        mut joins: impl FnMut(S::Cell, S::Cell) -> bool,
    ) -> Self {
        let mut joined = UnionFind::new(members.len());
        for (&index, number) in members.iter().zip(0..) {
            let cell = space.cell_at(index as usize);
            for other in space.neighbors(cell) {
                let earlier = space.index_of(other).filter(|&other| other < index as usize);
                if let Some(earlier) = earlier.and_then(&number_of) {
                    joined.union_if([earlier, number], || joins(other, cell));
                }
            }
        }
        Self::new(space, Members::Indices(members), joined.into_labels())
    }

    fn new(space: &'s S, members: Members, (labels, count): (Vec<u32>, usize)) -> Self {
        let mut sizes = vec![0; count];
        match &members {
            Members::Runs(runs) => runs.add_sizes(&labels, &mut sizes),
            Members::Indices(_) => {
                labels.iter().copied().filter_map(checked).for_each(|label| sizes[label] += 1);
            }
        }
        Self {
            space,
            members,
            by_member: labels,
            sizes,
            table: OnceLock::new(),
            sorted: OnceLock::new(),
        }
    }

    /// The label of `cell`; `None` if it is closed or outside the space.
    ///
    /// ```
    /// let row = gridcomb::Board::new(1, 3);
    /// let labels = gridcomb::Connectivity::on(&row).labels();
    /// assert_eq!((labels.get((0, 2)), labels.get((0, 3))), (Some(0), None));
    /// ```
    ///
    /// # Complexity
    /// O(1), though on a board the first call writes a table of 4 bytes a position.
    #[inline]
    #[must_use]
    pub fn get(&self, cell: impl IntoCell<S::Cell>) -> Option<usize> {
        let cell = cell.into_cell();
        checked(match self.table() {
            Some(table) => *table.get(S::as_pos(cell, Token)?)?,
            None => self.by_member[self.space.index_of(cell)?],
        })
    }

    /// The number of cells with each label. Its length is the number of pieces.
    ///
    /// ```
    /// let dashes = gridcomb::Board::from_fn(1, 6, |pos| pos.col != 3)?;
    /// assert_eq!(gridcomb::Connectivity::on(&dashes).labels().sizes(), [3, 2]);
    /// # Ok::<(), gridcomb::ShapeError>(())
    /// ```
    #[must_use]
    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    /// The cells that have `label`, sorted by index; none if there is no such label.
    ///
    /// ```
    /// use gridcomb::{Board, Connectivity, Pos};
    ///
    /// let dashes = Board::from_fn(1, 4, |pos| pos.col != 1)?;
    /// let labels = Connectivity::on(&dashes).labels();
    /// assert_eq!(labels.cells(1), [Pos::new(0, 2), Pos::new(0, 3)]);
    /// # Ok::<(), gridcomb::ShapeError>(())
    /// ```
    ///
    /// # Complexity
    /// The first call sorts all cells into one list, in O(cells). Later calls take O(1).
    #[must_use]
    pub fn cells(&self, label: usize) -> &[S::Cell] {
        let Some(&size) = self.sizes.get(label) else { return &[] };
        let (cells, ends) = self.sorted.get_or_init(|| self.sort_by_label());
        &cells[ends[label] - size..ends[label]]
    }

    /// Each pair of neighbours whose labels differ, once, with the cell of lower index first. The
    /// order of the pairs is unspecified. A cell without a label is in no pair.
    ///
    /// ```
    /// use gridcomb::{Board, Connectivity, Grid, Pos};
    ///
    /// let crops: Grid<char> = "\
    /// aab
    /// aaa".parse()?;
    /// let board = Board::new(2, 3);
    /// let fields = Connectivity::on(&board).labels_by(|a, b| crops[a] == crops[b]);
    /// let mut fences: Vec<_> = fields.borders().collect();
    /// fences.sort();
    /// let corner = Pos::new(0, 2);
    /// assert_eq!(fences, [(Pos::new(0, 1), corner), (corner, Pos::new(1, 2))]);
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    ///
    /// # Complexity
    /// O(cells + edges) in all.
    #[doc(alias = "region adjacency", alias = "boundaries")]
    pub fn borders(&self) -> LabelBorders<'_, S> {
        LabelBorders { labels: self, next: 0, pairs: Vec::new() }
    }

    /// The cells of each piece, sorted by index.
    pub(super) fn to_lists(&self) -> Vec<Vec<S::Cell>> {
        let mut lists = self.sizes.iter().map(|&size| Vec::with_capacity(size)).collect_vec();
        self.for_each_stretch(|label, first, stretch| {
            lists[label].extend(stretch.cells::<S>(first));
        });
        lists
    }

    /// This is a counting sort. The end of each label's cells moves up as they are written.
    fn sort_by_label(&self) -> (Vec<S::Cell>, Vec<usize>) {
        let mut total = 0;
        let mut ends = self.sizes.clone();
        for end in &mut ends {
            total += std::mem::replace(end, total);
        }
        let filler =
            || S::pos_as_cell(Pos::default(), Token).unwrap_or_else(|| self.space.cell_at(0));
        let mut cells = if total == 0 { Vec::new() } else { vec![filler(); total] };
        self.for_each_stretch(|label, first, stretch| {
            let stretch = stretch.cells::<S>(first);
            let places = &mut cells[ends[label]..][..stretch.len()];
            ends[label] += stretch.len();
            places.iter_mut().zip(stretch).for_each(|(place, cell)| *place = cell);
        });
        (cells, ends)
    }

    /// Visits the cells in stretches, each with its label and its first cell. Those of one label
    /// come in order of index.
    #[inline]
    fn for_each_stretch(&self, mut visit: impl FnMut(usize, S::Cell, Stretch)) {
        match &self.members {
            Members::Runs(runs) => {
                runs.for_each_stretch(&self.by_member, |label, first, stretch| {
                    visit(label as usize, cell_on_board::<S>(first), stretch);
                });
            }
            Members::Indices(indices) => {
                for (&index, &label) in indices.iter().zip(&self.by_member) {
                    if let Some(label) = checked(label) {
                        visit(label, self.space.cell_at(index as usize), Stretch::Right(1));
                    }
                }
            }
        }
    }

    /// The label at each position, on a board that is labelled by runs.
    #[inline]
    fn table(&self) -> Option<&Grid<u32>> {
        self.table.get().or_else(|| {
            let Members::Runs(runs) = &self.members else { return None };
            let board = self.space.as_board(Token)?;
            Some(self.table.get_or_init(|| runs.table(board, &self.by_member, |label| label)))
        })
    }
}

impl<S: Space<Cell = Pos> + Borrow<Board>> Labels<'_, S> {
    /// The label of every position of the board, to keep.
    ///
    /// ```
    /// let dashes = gridcomb::Board::from_fn(1, 4, |pos| pos.col != 1)?;
    /// let labels = gridcomb::Connectivity::on(&dashes).labels().to_grid();
    /// assert_eq!(labels.as_slice(), [Some(0), None, Some(1), Some(1)]);
    /// # Ok::<(), gridcomb::ShapeError>(())
    /// ```
    #[must_use]
    pub fn to_grid(&self) -> Grid<Option<usize>> {
        self.to_grid_with(|label| label)
    }

    /// Like [`to_grid`](Self::to_grid), with a cell type of your choice. A small one is faster to
    /// write. `value` gets the label of each position, in reading order.
    ///
    /// ```
    /// let dashes = gridcomb::Board::from_fn(1, 4, |pos| pos.col != 1)?;
    /// let labels = gridcomb::Connectivity::on(&dashes).labels();
    /// let image = labels.to_grid_with(|label| label.map_or(0, |label| label as u32 + 1));
    /// assert_eq!(image.as_slice(), [1, 0, 2, 2]);
    /// # Ok::<(), gridcomb::ShapeError>(())
    /// ```
    #[must_use]
    pub fn to_grid_with<T>(&self, mut value: impl FnMut(Option<usize>) -> T) -> Grid<T> {
        let board: &Board = self.space.borrow();
        match &self.members {
            Members::Runs(runs) => {
                runs.table(board, &self.by_member, |label| value(checked(label)))
            }
            Members::Indices(_) => {
                Grid::tabulate(board.rows(), board.cols(), |pos| value(self.get(pos)))
            }
        }
    }
}

impl_clone!([S: Space] Labels<'_, S> { space, members, by_member, sizes, table, sorted });
impl_debug!([S: Space] Labels<'_, S>, |this| { sizes: this.sizes });

#[inline]
fn checked(label: u32) -> Option<usize> {
    (label != NO_LABEL).then_some(label as usize)
}

/// The pairs of neighbours whose labels differ. Made by [`Labels::borders`].
#[must_use = "iterators are lazy"]
pub struct LabelBorders<'a, S: Space> {
    labels: &'a Labels<'a, S>,
    /// The next row of a board that is labelled by runs, or else the next index.
    next: usize,
    /// The pairs that are found but not yet given. Each bit of a mask stands for its two cells
    /// moved so far to the right, and no mask is empty.
    pairs: Vec<([S::Cell; 2], u64)>,
}

impl<S: Space> LabelBorders<'_, S> {
    /// Finds the pairs whose first cell is in the next row, or is the next cell.
    fn refill(&mut self) -> Option<()> {
        let Self { labels, next, .. } = *self;
        let space = labels.space;
        if let Some((table, board)) = labels.table().zip(space.as_board(Token)) {
            let upper = table.iter_rows().nth(next).filter(|row| !row.is_empty())?;
            for &(down, right) in board.neighborhood().offsets_in_row(next) {
                let row = next.wrapping_add_signed(down);
                let lower = table.iter_rows().nth(row).filter(|_| (down, right) > (0, 0));
                let [from, to] = [usize::from(right < 0), usize::from(right > 0)];
                let lower = lower.map_or(&[][..], |lower| &lower[to..]);
                for (word, (a, b)) in upper[from..].chunks(64).zip(lower.chunks(64)).enumerate() {
                    let firsts = [Pos::new(next, from + 64 * word), Pos::new(row, to + 64 * word)];
                    let mask = Some(differences(a, b)).filter(|&mask| mask != 0);
                    self.pairs.extend(mask.map(|mask| (firsts.map(cell_on_board::<S>), mask)));
                }
            }
        } else {
            let &label = labels.by_member.get(next)?;
            let cell = space.cell_at(next);
            for other in space.neighbors(cell) {
                let later = space.index_of(other).filter(|&index| index > next);
                if later.is_some_and(|index| differ(label, labels.by_member[index])) {
                    self.pairs.push(([cell, other], 1));
                }
            }
            // A space of the user's own may list a neighbour twice.
            self.pairs.sort_unstable_by_key(|&([_, other], _)| space.index_of(other));
            self.pairs.dedup();
        }
        self.next += 1;
        Some(())
    }
}

#[inline]
fn differ(a: u32, b: u32) -> bool {
    a != b && a != NO_LABEL && b != NO_LABEL
}

/// A bit for each place at which two lists of up to 64 labels differ.
#[inline]
fn differences(a: &[u32], b: &[u32]) -> u64 {
    let mut flags = [0; 64];
    for (flag, (&a, &b)) in flags.iter_mut().zip(a.iter().zip(b)) {
        *flag = differ(a, b).into();
    }
    pack_flags(&flags, 0)
}

impl<S: Space> Iterator for LabelBorders<'_, S> {
    type Item = (S::Cell, S::Cell);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        while self.pairs.is_empty() {
            self.refill()?;
        }
        let (firsts, mask) = self.pairs.last_mut()?;
        let steps = pop_lowest(mask);
        let pair = firsts.map(|cell| moved::<S>(cell, 0, steps));
        self.pairs.pop_if(|(_, mask)| *mask == 0);
        Some(pair.into())
    }
}

impl<S: Space> FusedIterator for LabelBorders<'_, S> {}

impl_clone!([S: Space] LabelBorders<'_, S> { labels, next, pairs });
impl_debug!([S: Space] LabelBorders<'_, S>);
