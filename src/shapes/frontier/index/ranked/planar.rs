//! The frontier's cells in a line, from one side of the board to the other.
//!
//! If the cells that each new one touches stand next to each other in that line, then joining them never
//! makes two pieces cross. That is all that ranking needs, whatever the neighbourhood.

use crate::shapes::frontier::schedule::{drop_leaving, without_places};
use crate::shapes::frontier::transition::Step;
use crate::space::to_u32;

/// A step must fit in one half of the line, and a wide one would make that half nearly the whole.
const WIDEST_WINDOW: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct PlanarShape {
    pub len: usize,
    /// The places whose cell touches the one before. If both are held, they are in one piece.
    pub glued: u32,
}

/// One step, by places in the line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PlanarStep {
    pub before: PlanarShape,
    pub after: PlanarShape,
    /// The new cell touches the places from `start` to `end`, and goes in front of the place `entry`.
    pub start: usize,
    pub end: usize,
    pub entry: usize,
    /// The places that leave, with `before.len` for the new cell.
    pub leaving: u32,
}

#[derive(Clone, Copy)]
struct Member {
    across: i64,
    /// Its place in a [`Step`], which goes by age, and the older places that it touches.
    age: u32,
    around: u32,
}

#[derive(Default)]
pub(crate) struct PlanarFrontier {
    members: Vec<Member>,
    line: PlanarShape,
}

impl PlanarFrontier {
    /// Puts a new cell in front of those that lie as far `across`. `None` if pieces could then cross,
    /// or if it touches too many.
    pub fn decide(&mut self, step: Step, across: i64) -> Option<PlanarStep> {
        let in_line = |by_age: u32| {
            let places = self.members.iter().enumerate();
            places.fold(0_u32, |set, (place, member)| set | (by_age >> member.age & 1) << place)
        };
        let touching = in_line(step.touching);
        let entry = self.members.partition_point(|member| member.across < across);
        let start = if touching == 0 { entry } else { touching.trailing_zeros() as usize };
        let end = start + (touching >> start).trailing_ones() as usize;
        if touching >> end != 0 || end - start > WIDEST_WINDOW || !(start..=end).contains(&entry) {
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
        let glued = self
            .members
            .windows(2)
            .zip(1..)
            .fold(0, |glued, (pair, place)| glued | touch(pair) << place);
        let after = PlanarShape { len: self.members.len(), glued };
        Some(PlanarStep {
            before: std::mem::replace(&mut self.line, after),
            after,
            start,
            end,
            entry,
            leaving,
        })
    }
}
