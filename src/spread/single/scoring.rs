//! Makes the summary of one run.

use smallvec::SmallVec;

use super::bfs::TIED;
use super::settings::SummaryScope;
use super::state::SearchState;
use crate::spread::summary::{Summary, WeightsByColor, cells_by_color, weights_by_color};

/// By a colour's index in the palette.
type CellCounts = SmallVec<[usize; 8]>;

pub(crate) fn ties(search: &SearchState, scope: &SummaryScope) -> usize {
    if search.palette().len() < 2 {
        return 0;
    }
    scope.counted_among(search.settled()).filter(|&slot| search.color_id(slot) == TIED).count()
}

#[expect(clippy::inline_always, reason = "a summary is then made in its place, and not copied")]
#[inline(always)]
pub(crate) fn summarize(search: &SearchState, scope: &SummaryScope) -> Summary {
    let mut cells = CellCounts::new();
    let (reached, last_tick) = count(search, scope, &mut cells);
    let (weights, weighted_time) = match &scope.weights {
        Some(weights) => weigh(search, scope, weights, &cells),
        None => (WeightsByColor::new(), 0),
    };
    Summary {
        cells_by_color: cells_by_color(search.palette(), |id| cells[id]),
        weights,
        weighted_time,
        ties: reached - cells.iter().sum::<usize>(),
        unreached: scope.cells - reached - scope.counted_among(search.walls()).count(),
        last_tick,
    }
}

/// Fills in the `cells` of each colour. Returns the number of counted cells that were reached, and their last tick.
fn count(
    search: &SearchState,
    scope: &SummaryScope,
    cells: &mut CellCounts,
) -> (usize, Option<u64>) {
    let settled = search.settled();
    let reached =
        if scope.counted.is_some() { scope.counted_among(settled).count() } else { settled.len() };
    if search.palette().len() == 1 {
        cells.push(reached);
    } else {
        cells.resize(search.palette().len(), 0);
        let cells = cells.as_mut_slice();
        for slot in scope.counted_among(settled) {
            if let Some(cells) = cells.get_mut(search.color_id(slot) as usize) {
                *cells += 1;
            }
        }
    }
    (reached, last_tick(search, scope))
}

#[inline]
pub(crate) fn last_tick(search: &SearchState, scope: &SummaryScope) -> Option<u64> {
    Some(search.time(scope.counted_among(search.settled()).next_back()?)?.tick)
}

fn weigh(
    search: &SearchState,
    scope: &SummaryScope,
    weights: &[u32],
    cells: &[usize],
) -> (WeightsByColor, u128) {
    let mut held = WeightsByColor::from_elem(0, cells.len());
    let mut weighted_time = 0;
    for (time, slots) in search.settled_by_time() {
        let mut sum = 0;
        for slot in scope.counted_among(slots) {
            let weight = u64::from(weights[slot]);
            sum += weight;
            if let Some(held) = held.get_mut(search.color_id(slot) as usize) {
                *held += weight;
            }
        }
        weighted_time += u128::from(sum) * u128::from(time.tick);
    }
    let with_cells = held.iter().zip(cells).filter(|&(_, &cells)| cells > 0);
    (weights_by_color(with_cells.map(|(&weight, _)| weight)), weighted_time)
}
