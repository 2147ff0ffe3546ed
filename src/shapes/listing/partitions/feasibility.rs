//! Prunes the search by the sizes and weights of the regions. Each region must split into whole parts, after the part
//! that is still growing has taken what it can of it.

use super::regions::{FreeCells, Region, RegionFinder};
use super::stack::Part;
use crate::shapes::interval::Interval;
use crate::shapes::problem::{Measure, PartitionProblem};

/// The smallest region, which is empty if no cell is free. `None` if the regions cannot make up the rest of the
/// `growing` part and `others` more parts.
pub(super) fn smallest_region(
    problem: &PartitionProblem,
    finder: &mut RegionFinder,
    free: &FreeCells<'_>,
    growing: Option<&Part>,
    others: Option<usize>,
) -> Option<Region> {
    let rules = &problem.rules;
    let lacking = growing.map_or(Measure::ZERO, |part| part.bounds.least - part.measure);
    let capacity = growing.map_or(Measure::ZERO, |part| part.bounds.most - part.measure);
    let mut parts = Interval { least: 0, most: 0 };
    let mut smallest: Option<Region> = None;
    let mut in_reach = Measure::ZERO;
    // The regions that are too small for a part of their own, which the growing part must take whole.
    let mut due = Measure::ZERO;
    // Those that it could take whole.
    let mut optional = Measure::ZERO;
    let each_splits = finder.all(problem, free, |region| {
        let takeable = region.in_reach.zip(capacity, u64::min);
        let own = Interval {
            least: rules.fewest_parts(region.measure - takeable),
            most: rules.most_parts(region.measure),
        };
        if own.is_empty() {
            return false;
        }
        if smallest.is_none_or(|smallest| region.measure.size < smallest.measure.size) {
            smallest = Some(region);
        }
        in_reach += region.in_reach;
        match (own.least, own.most) {
            (_, 0) => due += region.measure,
            (0, _) => optional += region.measure,
            _ => {}
        }
        parts = Interval { least: parts.least + own.least, most: parts.most + own.most };
        true
    });
    if others == Some(parts.least) {
        due += optional;
    }
    let suits_growing_part = lacking.is_within(in_reach) && due.is_within(capacity);
    let is_feasible =
        each_splits && suits_growing_part && others.is_none_or(|others| parts.contains(others));
    is_feasible.then(|| smallest.unwrap_or_default())
}
