//! The oracle: every cell, every tick, straight from the rules.

use gridcomb::{Fate, Seed, Space, TieRule};
use itertools::Itertools;

use crate::rules::Rules;

pub type State = (Fate, Option<u64>);

/// Each cell's fate and time, by index.
pub fn simulate<S: Space>(
    space: &S,
    rules: &Rules<S::Cell>,
    seeds: &[Seed<S::Cell>],
) -> Vec<State> {
    let seeds = seeds.iter().chain(&rules.common).collect_vec();
    let seeds_on = |cell| seeds.iter().filter(move |seed| *seed.cell() == cell);
    let at_first = |cell| {
        if seeds_on(cell).any(|seed| seed.color().is_none()) { Fate::Wall } else { Fate::Unreached }
    };
    let mut states = space.cells().map(|cell| (at_first(cell), None)).collect_vec();
    let last_start = seeds.iter().filter_map(|seed| seed.start()).max().unwrap_or(0);

    for tick in 0..=rules.until.unwrap_or(u64::from(last_start) + space.cell_count() as u64) {
        let before = states.clone();
        for (cell, state) in
            space.cells().zip(&mut states).filter(|(_, state)| state.0 == Fate::Unreached)
        {
            let around = space.neighbors(cell).map(|other| before[space.index_of(other).unwrap()]);
            let from_fronts = around
                .filter(|&(_, time)| time.is_some_and(|time| time + 1 == tick))
                .map(|(fate, _)| fate);
            let from_sources =
                seeds_on(cell).filter(|seed| seed.start().map(u64::from) == Some(tick));
            let arrivals = from_fronts
                .filter(|&fate| fate != Fate::Tied || rules.tie == TieRule::Share)
                .chain(from_sources.map(|seed| Fate::Color(seed.color().unwrap())));
            match arrivals.unique().collect_vec()[..] {
                [] => {}
                [only] => *state = (only, Some(tick)),
                ref several if rules.tie == TieRule::Priority => {
                    *state = (
                        (0..usize::MAX)
                            .map(Fate::Color)
                            .find(|fate| several.contains(fate))
                            .unwrap(),
                        Some(tick),
                    );
                }
                _ => *state = (Fate::Tied, Some(tick)),
            }
        }
    }
    states
}
