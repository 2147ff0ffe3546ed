//! Adding up one run.

use smallvec::SmallVec;

use super::flood::Flood;
use super::settings::Scope;
use super::summary::{Summary, Weights, holdings};
use super::wave::TIED;

/// By the rank of a colour.
type Counts = SmallVec<[usize; 8]>;

pub(super) fn ties(flood: &Flood, scope: &Scope) -> usize {
    if flood.palette().len() < 2 {
        return 0;
    }
    scope.counted_among(flood.settled()).filter(|&slot| flood.rank(slot) == TIED).count()
}

#[expect(clippy::inline_always, reason = "a summary is then made in its place, and not copied")]
#[inline(always)]
pub(super) fn summarize(flood: &Flood, scope: &Scope) -> Summary {
    let mut cells = Counts::new();
    let (reached, last_tick) = count(flood, scope, &mut cells);
    let (weights, weighted_time) = match &scope.weights {
        Some(weights) => weigh(flood, scope, weights, &cells),
        None => (Weights::new(), 0),
    };
    Summary {
        holdings: holdings(flood.palette(), |rank| cells[rank]),
        weights,
        weighted_time,
        ties: reached - cells.iter().sum::<usize>(),
        unreached: scope.cells - reached - scope.counted_among(flood.walls()).count(),
        last_tick,
    }
}

/// Fills in the `cells` of each colour, and gives all that were reached and their last tick.
fn count(flood: &Flood, scope: &Scope, cells: &mut Counts) -> (usize, Option<u64>) {
    let settled = flood.settled();
    let reached =
        if scope.counted.is_some() { scope.counted_among(settled).count() } else { settled.len() };
    if flood.palette().len() == 1 {
        cells.push(reached);
    } else {
        cells.resize(flood.palette().len(), 0);
        let cells = cells.as_mut_slice();
        for slot in scope.counted_among(settled) {
            if let Some(cells) = cells.get_mut(flood.rank(slot) as usize) {
                *cells += 1;
            }
        }
    }
    let last = scope.counted_among(settled).next_back().and_then(|slot| flood.moment(slot));
    (reached, last.map(|moment| moment.tick))
}

fn weigh(flood: &Flood, scope: &Scope, weights: &[u32], cells: &[usize]) -> (Weights, u128) {
    let (mut held, mut weighted_time) = (Weights::from_elem(0, cells.len()), 0);
    for (moment, slots) in flood.settled_by_moment() {
        let mut sum = 0;
        for slot in scope.counted_among(slots) {
            let weight = u64::from(weights[slot]);
            sum += weight;
            if let Some(held) = held.get_mut(flood.rank(slot) as usize) {
                *held += weight;
            }
        }
        weighted_time += u128::from(sum) * u128::from(moment.tick);
    }
    (super::summary::weights(cells.len(), |rank| (cells[rank], held[rank])), weighted_time)
}
