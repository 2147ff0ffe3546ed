//! Adding up one run.

use super::flood::Flood;
use super::settings::Scope;
use super::summary::{Holdings, Summary, Weights};
use super::wave::TIED;

pub(super) fn ties(flood: &Flood, scope: &Scope) -> usize {
    if flood.palette().len() < 2 {
        return 0;
    }
    scope.counted_among(flood.settled()).filter(|&slot| flood.rank(slot) == TIED).count()
}

pub(super) fn summarize(flood: &Flood, scope: &Scope) -> Summary {
    let settled = flood.settled();
    let reached =
        if scope.counted.is_some() { scope.counted_among(settled).count() } else { settled.len() };
    let mut holdings: Holdings = flood.palette().iter().map(|&color| (color, 0)).collect();
    let mut ties = 0;
    match holdings.as_mut_slice() {
        [(_, cells)] => *cells = reached,
        holdings => {
            for slot in scope.counted_among(settled) {
                let holding = holdings.get_mut(flood.rank(slot) as usize);
                *holding.map_or(&mut ties, |(_, cells)| cells) += 1;
            }
        }
    }
    let last = scope.counted_among(settled).next_back().and_then(|slot| flood.moment(slot));
    let mut summary = Summary {
        holdings,
        weights: Weights::new(),
        weighted_time: 0,
        ties,
        unreached: scope.cells - reached - scope.counted_among(flood.walls()).count(),
        last_tick: last.map(|moment| moment.tick),
    };
    if let Some(weights) = &scope.weights {
        weigh(flood, scope, weights, &mut summary);
    }
    summary.drop_empty_colors();
    summary
}

fn weigh(flood: &Flood, scope: &Scope, weights: &[u32], summary: &mut Summary) {
    summary.weights.resize(flood.palette().len(), 0);
    let held = summary.weights.as_mut_slice();
    for (moment, slots) in flood.settled_by_moment() {
        let mut sum = 0;
        for slot in scope.counted_among(slots) {
            let weight = u64::from(weights[slot]);
            sum += weight;
            if let Some(held) = held.get_mut(flood.rank(slot) as usize) {
                *held += weight;
            }
        }
        summary.weighted_time += u128::from(sum) * u128::from(moment.tick);
    }
}
