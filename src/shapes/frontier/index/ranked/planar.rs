//! Puts the frontier's cells in a line, from one side of the board to the other. In this module and
//! its siblings, a *place* is a position in that line.
//!
//! If the cells that each new cell touches are consecutive in the line, then joining them never
//! makes two pieces cross. That is all that ranking needs, whatever the neighbourhood.

use crate::shapes::frontier::step::{Step, drop_leaving, without_places};
use crate::util::to_u32;

/// The most places that a new cell may touch. They must all lie in one half of the word, and more
/// of them would make that half nearly the whole.
const MAX_TOUCHED_PLACES: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct FrontierLine {
    pub len: usize,
    /// The places whose cell touches the one before. If both are held, they are in one piece.
    pub adjacent_to_previous: u32,
}

/// One step, by places in the line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PlanarStep {
    pub before: FrontierLine,
    pub after: FrontierLine,
    /// The new cell touches the places from `start` to `end`, and goes in front of the place
    /// `entry`.
    pub start: usize,
    pub end: usize,
    pub entry: usize,
    /// The places that leave, with `before.len` for the new cell.
    pub leaving: u32,
}

#[derive(Clone, Copy)]
struct Member {
    across: i64,
    /// Its place as a [`Step`] counts them, from the oldest.
    age: u32,
    /// The older cells that it touches, as a bit set of their ages.
    around: u32,
}

#[derive(Default)]
pub(crate) struct PlanarFrontier {
    members: Vec<Member>,
    line: FrontierLine,
}

impl PlanarFrontier {
    /// Inserts a new cell before those that lie at least as far `across` the board. Returns `None`
    /// if pieces could then cross, or if it touches too many.
    pub fn decide(&mut self, step: Step, across: i64) -> Option<PlanarStep> {
        let in_line = |by_age: u32| {
            let places = self.members.iter().enumerate();
            places.fold(0_u32, |set, (place, member)| set | (by_age >> member.age & 1) << place)
        };
        let touching = in_line(step.touching);
        let entry = self.members.partition_point(|member| member.across < across);
        let start = if touching == 0 { entry } else { touching.trailing_zeros() as usize };
        let end = start + (touching >> start).trailing_ones() as usize;
        if touching >> end != 0
            || end - start > MAX_TOUCHED_PLACES
            || !(start..=end).contains(&entry)
        {
            return None;
        }
        let leaving = in_line(step.leaving) | step.leaving & 1 << step.width;
        let age = to_u32(step.width);
        self.members.insert(entry, Member { across, age, around: step.touching });
        let places = self.members.iter().enumerate();
        let gone =
            places.fold(0, |set, (place, member)| set | (step.leaving >> member.age & 1) << place);
        drop_leaving(&mut self.members, gone);
        for member in &mut self.members {
            member.age -= (step.leaving & ((1 << member.age) - 1)).count_ones();
            member.around = without_places(member.around, step.leaving);
        }
        let touch =
            |pair: &[Member]| (pair[0].around >> pair[1].age | pair[1].around >> pair[0].age) & 1;
        let pairs = self.members.windows(2).zip(1..);
        let adjacent_to_previous = pairs.fold(0, |set, (pair, place)| set | touch(pair) << place);
        let after = FrontierLine { len: self.members.len(), adjacent_to_previous };
        let before = std::mem::replace(&mut self.line, after);
        Some(PlanarStep { before, after, start, end, entry, leaving })
    }
}
