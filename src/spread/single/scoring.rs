//! Makes the summary of one run.

use smallvec::SmallVec;

use super::bfs::TIED;
use super::settings::{Settings, SummaryScope};
use super::state::SearchState;
use crate::spread::summary::{Summary, Weighing, WeightsByColor, cells_by_color};

/// The cells of each colour, by its index in the palette.
type CellCounts = SmallVec<[usize; 8]>;

pub(crate) fn ties(search: &SearchState, scope: &SummaryScope) -> usize {
    if search.palette().len() < 2 {
        return 0;
    }
    scope.counted_among(search.settled()).filter(|&slot| search.color_id(slot) == TIED).count()
}

/// The summary of a run that the user made, which has a weighted time even without weights.
#[inline]
pub(crate) fn summarize_with_ticks(search: &SearchState, settings: &Settings) -> Summary {
    let mut summary = summarize(search, &settings.scope);
    if settings.scope.weights.is_none() {
        summary.weighing = Weighing::Unit(sum_of_ticks(search, &settings.scope));
    }
    summary
}

/// The summary as a sweep gives it.
#[expect(clippy::inline_always, reason = "a summary is then made in its place, and not copied")]
#[inline(always)]
pub(crate) fn summarize(search: &SearchState, scope: &SummaryScope) -> Summary {
    let mut cells = CellCounts::new();
    let (reached, last_tick) = count(search, scope, &mut cells);
    let weighing = match &scope.weights {
        Some(weights) => weigh(search, scope, weights, &cells),
        None => Weighing::Unsummed,
    };
    Summary {
        cells_by_color: cells_by_color(search.palette(), |id| cells[id]),
        weighing,
        ties: reached - cells.iter().sum::<usize>(),
        unreached: scope.cells - reached - scope.counted_among(search.walls()).count(),
        last_tick,
    }
}

/// Fills in the `cells` of each colour. Returns the number of counted cells that were reached, and
/// their last tick.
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

fn sum_of_ticks(search: &SearchState, scope: &SummaryScope) -> u128 {
    if scope.counted.is_none() {
        return search.tick_sum();
    }
    let counted = |slots| scope.counted_among(slots).count() as u128;
    search.settled_by_time().map(|(time, slots)| u128::from(time.tick) * counted(slots)).sum()
}

fn weigh(search: &SearchState, scope: &SummaryScope, weights: &[u32], cells: &[usize]) -> Weighing {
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
    Weighing::Given { weights: with_cells.map(|(&weight, _)| weight).collect(), weighted_time }
}
