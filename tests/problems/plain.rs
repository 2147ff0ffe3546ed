//! What the plain solvers share. They check the short ones on random inputs.

use std::collections::{HashSet, VecDeque};
use std::hash::Hash;

use gridcomb::{Grid, strategy};
use proptest::prelude::*;

/// A textbook breadth-first search.
pub fn fewest_steps<S: Clone + Eq + Hash>(
    start: S,
    steps: impl Fn(S) -> Vec<S>,
    is_goal: impl Fn(S) -> bool,
) -> Option<u64> {
    let mut seen = HashSet::from([start.clone()]);
    let mut queue = VecDeque::from([(start, 0)]);
    while let Some((state, taken)) = queue.pop_front() {
        if is_goal(state.clone()) {
            return Some(taken);
        }
        let new = steps(state).into_iter().filter(|to| seen.insert(to.clone()));
        queue.extend(new.map(|to| (to, taken + 1)));
    }
    None
}

/// Maps of the letters of `ground`, with each of the `marks` on one cell, within a frame of `#`.
pub fn walled_maps(ground: &str, marks: &'static str) -> impl Strategy<Value = Grid<char>> + use<> {
    let ground = proptest::sample::select(ground.chars().collect::<Vec<_>>());
    strategy::grids(ground, 3..=6, 3..=6).prop_flat_map(move |map| {
        let cells = Just(map.positions(|_| true).collect::<Vec<_>>()).prop_shuffle();
        cells.prop_map(move |cells| {
            let mut map = map.clone();
            cells.into_iter().zip(marks.chars()).for_each(|(pos, mark)| map[pos] = mark);
            map.pad(1, '#').unwrap()
        })
    })
}
