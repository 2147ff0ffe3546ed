//! The oracle: every cell at every moment, straight from the rules.

use gridcomb::{Fate, Seed, Space, TieRule};
use itertools::Itertools;

use crate::rules::Rules;

/// A tick, and the free steps: since the source if the run has several colours, or else in that tick.
pub type Moment = (u64, u32);
pub type State = (Fate, Option<Moment>);

/// What the `steps` into a cell bring to it from settled cells: when, which fate, and from which index.
pub fn arrivals(
    steps: &[(usize, u32)],
    (tie, is_colored): (TieRule, bool),
    states: &[State],
) -> Vec<(Moment, Fate, usize)> {
    let arrival = |&(index, cost): &(usize, u32)| {
        let (fate, (tick, free)) = (states[index].0, states[index].1?);
        let free = if cost == 0 {
            free + 1
        } else if is_colored {
            free
        } else {
            0
        };
        let moment = (tick + u64::from(cost), free);
        (fate != Fate::Tied || tie == TieRule::Share).then_some((moment, fate, index))
    };
    steps.iter().filter_map(arrival).collect()
}

/// The rule for ties, and whether there can be any.
pub fn tie_setting<C>(rules: &Rules<C>, seeds: &[Seed<C>]) -> (TieRule, bool) {
    (rules.tie, !seeds.iter().chain(&rules.common).filter_map(Seed::color).all_equal())
}

/// Each cell's fate and moment, by index.
pub fn simulate<S: Space>(
    space: &S,
    rules: &Rules<S::Cell>,
    seeds: &[Seed<S::Cell>],
) -> Vec<State> {
    let tie = tie_setting(rules, seeds);
    let seeds = seeds.iter().chain(&rules.common).collect_vec();
    let seeds_on = |cell| seeds.iter().filter(move |seed| *seed.cell() == cell);
    let at_first = |cell| {
        if seeds_on(cell).any(|seed| seed.color().is_none()) { Fate::Wall } else { Fate::Unreached }
    };
    let mut states = space.cells().map(|cell| (at_first(cell), None)).collect_vec();
    let steps = rules.steps_into(space);
    loop {
        let mut coming = Vec::new();
        for (index, cell) in space.cells().enumerate() {
            if states[index].0 == Fate::Unreached {
                let from_fronts = arrivals(&steps[index], tie, &states).into_iter();
                coming.extend(from_fronts.map(|(moment, fate, _)| (moment, index, fate)));
                coming.extend(seeds_on(cell).map(|seed| {
                    ((seed.start().unwrap().into(), 0), index, Fate::Color(seed.color().unwrap()))
                }));
            }
        }
        coming.retain(|&((tick, _), ..)| rules.until.is_none_or(|until| tick <= until));
        let Some(&(now, ..)) = coming.iter().min() else { return states };
        let due = coming.into_iter().filter(|&(moment, ..)| moment == now);
        for (index, fates) in due.map(|(_, index, fate)| (index, fate)).into_group_map() {
            let agreed = fates.iter().all_equal() || rules.tie == TieRule::Priority;
            let fate = if agreed { *fates.iter().min().unwrap() } else { Fate::Tied };
            states[index] = (fate, Some(now));
        }
    }
}
