/// What becomes of a cell that several colours reach at once.
///
/// ```text
///                 Stop      Share     Priority
///   a . b         a * b     a * b     a a b
///   # . #         # . #     # * #     # a #       * tied    . unreached
/// ```
///
/// ```
/// use gridcomb::{Board, Grid, Spread, TieRule};
///
/// let map: Grid<char> = "a.b\n#.#".parse()?;
/// let board = Board::from_grid(&map, |&c| c != '#');
/// let ties = |rule| Spread::on(&board).on_tie(rule).run([((0, 0), 0), ((0, 2), 1)]).ties();
/// assert_eq!([TieRule::Stop, TieRule::Share, TieRule::Priority].map(ties), [1, 2, 0]);
/// # Ok::<(), gridcomb::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TieRule {
    /// The cell is tied and passes nothing on.
    #[default]
    Stop,
    /// The cell is tied, and ties every cell that it reaches first or jointly first: a Voronoi
    /// diagram.
    Share,
    /// The lowest colour takes the cell, so no cell is tied.
    Priority,
}

/// What became of one cell in a run. See [`Outcome::fate`](crate::Outcome::fate) for an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Fate {
    /// This colour holds it.
    Color(usize),
    /// Several colours reached it at once, or a shared tie did.
    Tied,
    /// Nothing reached it in time.
    Unreached,
    /// It is a wall seed, closed, or outside the space.
    Wall,
}
