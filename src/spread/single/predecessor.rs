//! The way back from a settled cell. A run stores no parents, so they are found again from the
//! times of the neighbours.

use super::bfs::TIED;
use super::layout::Layout;
use super::settings::Settings;
use super::state::SearchState;
use crate::grid::{Grid, Neighborhood, Pos};
use crate::space::{Board, Padded, Space, Token};
use crate::spread::fate::TieRule;

/// How good a predecessor is for a cell: 0 if it brought the cell's own fate, and 1 if it brought
/// one colour of a tie.
#[inline]
fn rank(brought: u32, fate: u32, rule: TieRule) -> Option<u8> {
    if brought == fate {
        (brought != TIED || rule == TieRule::Share).then_some(0)
    } else {
        (fate == TIED).then_some(1)
    }
}

/// The slot that `slot` was reached from, by the rule of [`Outcome::path`](crate::Outcome::path).
#[inline]
pub(crate) fn predecessor<S: Space>(
    space: &S,
    search: &SearchState,
    settings: &Settings,
    slot: usize,
) -> Option<usize> {
    let (time, fate) = (search.time(slot)?, search.color_id(slot));
    let has_squares =
        space.as_board(Token).is_some_and(|board| *board.neighborhood() != Neighborhood::Hex);
    let pos = |slot| S::as_pos(settings.layout.cell(space, slot), Token).filter(|_| has_squares);
    let mut best = None;
    settings.for_each_step_into(slot, |from, ticks| {
        if search.time(from).is_some_and(|left| search.time_after(left, ticks) == time)
            && let Some(rank) = rank(search.color_id(from), fate, settings.rule)
        {
            let ends = pos(from).zip(pos(slot));
            let is_diagonal = ends.is_some_and(|(a, b)| a.row != b.row && a.col != b.col);
            let own = (rank, is_diagonal, from);
            best = Some(best.map_or(own, |best| own.min(best)));
        }
    });
    best.map(|(.., from)| from)
}

/// The predecessor of every position.
pub(crate) fn next_steps(
    search: &SearchState,
    settings: &Settings,
    board: &Board,
) -> Grid<Option<Pos>> {
    let layout = &settings.layout;
    if let (&Layout::Padded(padded), None, 1) = (layout, &settings.costs, search.palette().len()) {
        return by_rounds(search, padded, board);
    }
    Grid::tabulate(board.rows(), board.cols(), |pos| {
        Some(layout.cell(board, predecessor(board, search, settings, layout.slot(board, pos)?)?))
    })
}

/// With one colour, where every step takes one tick, a predecessor is a neighbour that was settled
/// one round earlier. It is found without a branch, for a row at a time.
fn by_rounds(search: &SearchState, padded: Padded, board: &Board) -> Grid<Option<Pos>> {
    const SIDES: &[(isize, isize); 4] = &[(-1, 0), (0, -1), (0, 1), (1, 0)];
    let (rounds, cols) = (search.rounds(), board.cols());
    let mut steps = Vec::with_capacity(board.rows() * cols);
    let mut sides = vec![0_u32; cols];
    for row in 0..board.rows() {
        let first = padded.slot_at(Pos::new(row, 0));
        sides.fill(0);
        for (from, bit) in padded.around(first).into_iter().zip([1, 2, 4, 8]) {
            let pairs =
                search.rounds_of(first..first + cols).zip(search.rounds_of(from..from + cols));
            for (sides, (own, beside)) in sides.iter_mut().zip(pairs) {
                *sides |=
                    if own.wrapping_sub(1) == beside && own < rounds && own > 0 { bit } else { 0 };
            }
        }
        steps.extend(sides.iter().zip(0..cols).map(|(&sides, col)| {
            let from =
                Pos::new(row, col).wrapping_offset(SIDES[sides.trailing_zeros() as usize % 4]);
            (sides != 0).then_some(from)
        }));
    }
    Grid { rows: board.rows(), cols, cells: steps }
}
