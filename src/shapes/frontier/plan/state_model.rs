//! Estimates the number of states of each transition, as a multiple of those of a connected set. The factors are
//! fitted to measurements. `tests/connect/query_estimates.rs` compares the results with the work that is really done.

use super::blowup::Blowup;
use super::partition_estimate::PartitionStateEstimate;
use super::state_estimate::FrontierStats;
use crate::limits::Burden;
use crate::shapes::frontier::transition::CrossingTransition;
use crate::util::to_f64;

pub(crate) enum StateModel {
    ConnectedSet,
    WithComplement(Burden),
    Crossing,
    Partition(PartitionStateEstimate),
}

impl StateModel {
    /// The likely states, without the factor of a condition.
    pub fn states(&self, stats: FrontierStats) -> f64 {
        let connected = stats.held * stats.joins;
        match self {
            Self::ConnectedSet | Self::WithComplement(_) => connected,
            // Each terminal that has begun can be any of the outer pieces, whose number follows the width.
            Self::Crossing => {
                let terminals = f64::from(CrossingTransition::terminals_begun(stats.flags));
                connected * (1.0 + terminals * to_f64(stats.width) / 15.0)
            }
            Self::Partition(estimate) => estimate.base_states(stats),
        }
    }

    /// The condition that multiplies those states, if there is one.
    pub fn blowup(&self, stats: FrontierStats) -> Option<Blowup> {
        match self {
            Self::ConnectedSet | Self::Crossing => None,
            // The set and its complement restrict each other, so the complement adds only the power 5/8.
            &Self::WithComplement(cause) => Some(Blowup {
                cause,
                factor: stats.joins.sqrt() * stats.joins.sqrt().sqrt().sqrt(),
            }),
            Self::Partition(estimate) => Some(estimate.blowup(stats)),
        }
    }

    /// The ranked index has the moves of a connected set built in, so it serves no other transition.
    pub fn can_be_ranked(&self) -> bool {
        matches!(self, Self::ConnectedSet)
    }
}
