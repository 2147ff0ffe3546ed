//! The way back from a settled cell. A run stores no parents, so they are found again from the times of the neighbours.

use super::bfs::TIED;
use super::layout::Layout;
use super::settings::Settings;
use super::state::SearchState;
use super::time::ArrivalTime;
use crate::grid::{Grid, Pos};
use crate::space::{Board, Padded, Space};
use crate::spread::fate::TieRule;

/// How good a predecessor is for a cell: 0 if it brought the cell's own fate, 1 if it brought one colour of a tie.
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
pub(crate) fn predecessor(
    search: &SearchState,
    settings: &Settings,
    slot: usize,
    time_of: impl Fn(usize) -> Option<ArrivalTime>,
) -> Option<usize> {
    let time = time_of(slot)?;
    let fate = search.color_id(slot);
    let mut best = None;
    settings.for_each_step_into(slot, |from, ticks| {
        if time_of(from).is_some_and(|left| left.after(ticks) == time)
            && let Some(rank) = rank(search.color_id(from), fate, settings.rule)
            && best.is_none_or(|best| (rank, from) < best)
        {
            best = Some((rank, from));
        }
    });
    best.map(|(_, from)| from)
}

/// The predecessor of every position.
pub(crate) fn next_steps(
    search: &SearchState,
    settings: &Settings,
    board: &Board,
) -> Grid<Option<Pos>> {
    let layout = &settings.layout;
    if let (&Layout::Padded(padded), None) = (layout, &settings.costs) {
        return by_rounds(search, settings.rule, padded, board);
    }
    let times = search.time_table();
    Grid::tabulate(board.rows(), board.cols(), |pos| {
        let slot = layout.slot(board, pos)?;
        let from = predecessor(search, settings, slot, |slot| {
            times.get(search.round_index(slot)).copied()
        })?;
        Some(match *layout {
            Layout::Padded(padded) => {
                side_of(pos, padded.around(slot).iter().position(|&at| at == from)?)
            }
            Layout::Table(_) => board.cell_at(from),
        })
    })
}

/// Where every step takes one tick, a predecessor is a neighbour that was settled one round earlier.
fn by_rounds(
    search: &SearchState,
    rule: TieRule,
    padded: Padded,
    board: &Board,
) -> Grid<Option<Pos>> {
    let rounds = search.rounds() as usize;
    let has_colors = search.palette().len() > 1;
    Grid::tabulate(board.rows(), board.cols(), |pos| {
        let slot = padded.slot_at(pos);
        let round = search.round_index(slot);
        // A bit for each side, so that finding the first takes no branch. Worse predecessors have higher bits.
        let mut sides = 0_u32;
        for (side, from) in padded.around(slot).into_iter().enumerate() {
            let mut bit = u32::from(search.round_index(from) + 1 == round) << side;
            if has_colors {
                let rank = rank(search.color_id(from), search.color_id(slot), rule);
                bit = rank.map_or(0, |rank| bit << (4 * rank));
            }
            sides |= bit;
        }
        (sides != 0 && round < rounds).then(|| side_of(pos, sides.trailing_zeros() as usize % 4))
    })
}

/// The neighbour on a `side`, as [`Padded::around`] orders them.
#[inline]
fn side_of(pos: Pos, side: usize) -> Pos {
    let (down, right) = [(-1, 0), (0, -1), (0, 1), (1, 0)][side];
    Pos::new(pos.row.wrapping_add_signed(down), pos.col.wrapping_add_signed(right))
}
