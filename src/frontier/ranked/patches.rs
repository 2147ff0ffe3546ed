//! Where the rows go in one step.
//!
//! The half that holds the window is *active*. It makes its move with a stub in place of each piece that
//! reaches into the other half. What becomes of the stubs, the *effect*, is all that the other half learns.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::letters::{EARLIER, HELD, LATER, Labels, Letters};
use super::lineup::Window;
use super::spelling::{Context, Spelling, Stretch};
use crate::frontier::numbering::{Link, Links};
use crate::frontier::one_piece::{Growth, OnePiece};
use crate::frontier::pieces::Pieces;
use crate::frontier::schedule::without_places;
use crate::frontier::transition::Shape;
use crate::space::narrow;

/// What the patches of one step take at most, while they are made, for each half of a state.
pub(in crate::frontier) const BYTES_PER_HALF: usize = 400;

/// Rows from the block that starts at `from` go to the one that starts at `to`, as a list of moves says.
#[derive(Clone, Copy, Debug)]
pub(super) struct Patch {
    pub to: usize,
    pub from: usize,
    pub moves: usize,
    pub take: bool,
}

#[derive(Debug)]
pub(super) struct Patches {
    /// Sorted.
    pub list: Vec<Patch>,
    pub moves: Vec<Vec<(u32, u32)>>,
    /// After the step. The last is that of the complete sets.
    pub rows: usize,
    /// The halves that were worked out.
    pub halves: usize,
}

/// The list of moves that holds the first row of a block alone.
const FIRST_ROW: usize = 0;

enum Outcome {
    Complete,
    Goes { active: Letters, effect: Letters },
}

struct Builder {
    window: Window,
    after: Spelling,
    /// The length of the prefixes before the step.
    split: usize,
    prefix_is_active: bool,
    /// The suffixes that can follow each context.
    suffixes: Vec<Vec<Stretch>>,
    result: Patches,
}

impl Patches {
    /// The rows before and after the step must be known to fit in memory.
    pub fn new(window: Window) -> Self {
        let (before, after, len) =
            (Spelling::new(window.before), Spelling::new(window.after), window.before.len);
        let prefix_is_active = window.start + window.end <= len;
        let split =
            if prefix_is_active { window.end.max(len / 2) } else { window.start.min(len / 2) };
        let prefixes = before.stretches(0..split, Context::default());
        let mut suffixes = vec![Vec::new(); before.contexts()];
        for context in prefixes.iter().map(|prefix| prefix.context).unique() {
            suffixes[context.index()] = before.stretches(split..len, context);
        }
        let (complete, still_complete) = (row(before.strings()), row(after.strings()));
        let result = Self {
            list: vec![Patch { to: still_complete, from: complete, moves: FIRST_ROW, take: false }],
            moves: vec![vec![(0, 0)]],
            rows: still_complete + 1,
            halves: prefixes.len() + suffixes.iter().map(Vec::len).sum::<usize>(),
        };
        let mut builder = Builder { window, after, split, prefix_is_active, suffixes, result };
        if prefix_is_active {
            builder.move_prefixes(&prefixes);
        } else {
            builder.move_suffixes(&prefixes);
        }
        let mut result = builder.result;
        result.list.sort_unstable_by_key(|patch| (patch.to, patch.from));
        result.list.shrink_to_fit();
        result
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.list)
            + self.moves.iter().map(|moves| 24 + 8 * moves.capacity()).sum::<usize>()
    }
}

impl Links for Patches {
    fn leading_to(&self, is_wanted: &[bool], links: &mut Vec<Link>) {
        let blocks = self.list.chunk_by(|a, b| a.to == b.to);
        let ends = blocks.clone().skip(1).map(|block| block[0].to).chain([self.rows]);
        for (block, end) in blocks.zip(ends) {
            let is_wanted = &is_wanted[block[0].to..end];
            for patch in if is_wanted.contains(&true) { block } else { &[] } {
                let moves =
                    self.moves[patch.moves].iter().map(|&(from, to)| (from as usize, to as usize));
                links.extend(moves.filter(|&(_, to)| is_wanted[to]).map(|(from, to)| Link {
                    to: patch.to + to,
                    from: patch.from + from,
                    take: patch.take,
                }));
            }
        }
    }
}

fn row(rank: u64) -> usize {
    usize::try_from(rank).unwrap_or(usize::MAX)
}

impl Builder {
    fn move_prefixes(&mut self, prefixes: &[Stretch]) {
        let mut known = FxHashMap::default();
        for (prefix, take) in prefixes.iter().cartesian_product([false, true]) {
            match self.outcome(prefix.letters, prefix.context.depth(), take) {
                Some(Outcome::Goes { active, effect }) => {
                    let Some(goal) = self.after.read(active, 0, Context::default()) else {
                        continue;
                    };
                    let moves =
                        *known.entry((prefix.context, effect, goal.context)).or_insert_with(|| {
                            let suffixes = self.suffixes[prefix.context.index()].iter();
                            let rewritten = suffixes.map(|suffix| {
                                (suffix.rank, self.rewritten(suffix.letters, effect))
                            });
                            let moves = self.moves_after(goal, rewritten);
                            self.result.moves.push(moves);
                            self.result.moves.len() - 1
                        });
                    self.result.list.push(Patch {
                        to: row(goal.rank),
                        from: row(prefix.rank),
                        moves,
                        take,
                    });
                }
                // Nothing may be held in the other half either, and that suffix comes first.
                Some(Outcome::Complete) => self.complete(prefix.rank, take),
                None => {}
            }
        }
    }

    fn move_suffixes(&mut self, prefixes: &[Stretch]) {
        let by_context = prefixes.iter().into_group_map_by(|prefix| prefix.context);
        for ((context, prefixes), take) in by_context.iter().cartesian_product([false, true]) {
            let mut by_effect = FxHashMap::<_, Vec<_>>::default();
            for suffix in std::mem::take(&mut self.suffixes[context.index()]) {
                match self.outcome(suffix.letters, context.depth(), take) {
                    Some(Outcome::Goes { active, effect }) => {
                        by_effect.entry(effect).or_default().push((suffix.rank, active));
                    }
                    // Nothing may be held in the other half either, and that prefix comes first.
                    Some(Outcome::Complete) if *context == Context::default() => {
                        self.complete(suffix.rank, take);
                    }
                    _ => {}
                }
                self.suffixes[context.index()].push(suffix);
            }
            for (effect, suffixes) in by_effect {
                // The context after the effect is the same for all of these prefixes, and so are the moves.
                let moves = self.result.moves.len();
                for prefix in prefixes {
                    let rewritten = self.rewritten(prefix.letters, effect);
                    let Some(goal) = self.after.read(rewritten, 0, Context::default()) else {
                        continue;
                    };
                    if self.result.moves.len() == moves {
                        self.result.moves.push(self.moves_after(goal, suffixes.iter().copied()));
                    }
                    self.result.list.push(Patch {
                        to: row(goal.rank),
                        from: row(prefix.rank),
                        moves,
                        take,
                    });
                }
            }
        }
    }

    fn complete(&mut self, from: u64, take: bool) {
        self.result.list.push(Patch {
            to: self.result.rows - 1,
            from: row(from),
            moves: FIRST_ROW,
            take,
        });
    }

    /// From each rank to that of its new suffix behind `prefix`. A string that is not valid comes only from
    /// one that no set can have.
    fn moves_after(
        &self,
        prefix: Stretch,
        suffixes: impl Iterator<Item = (u64, Letters)>,
    ) -> Vec<(u32, u32)> {
        let goal = |(from, suffix)| {
            let to = self.after.read(suffix, prefix.letters.len, prefix.context)?.rank;
            Some((narrow(row(from)), narrow(row(to))))
        };
        suffixes.filter_map(goal).collect()
    }

    /// The move of an `active` half that has `stubs` open pieces.
    fn outcome(&self, active: Letters, stubs: usize, take: bool) -> Option<Outcome> {
        let Window { start, end, entry, leaving, before, .. } = self.window;
        let (string, first, stubs_before) = if self.prefix_is_active {
            (active.join(Letters::repeat(HELD | EARLIER, stubs)), 0, 0)
        } else {
            (Letters::repeat(HELD | LATER, stubs).join(active), self.split, stubs)
        };
        let local = |places: u32| places >> first << stubs_before;
        let (stays, leaving) =
            (leaving >> before.len == 0, local(leaving & ((1 << before.len) - 1)));
        let shape = Shape {
            width: string.len,
            touching: local((1 << end) - (1 << start)),
            leaving: leaving | u32::from(!stays) << string.len,
            mark: 0,
        };
        let Growth::Goes(state) = OnePiece::grow(Pieces::of_labels(&string.labels()), shape, take)?
        else {
            return Some(Outcome::Complete);
        };
        let mut labels: Labels =
            state.labels().take(string.len + 1 - shape.leaving.count_ones() as usize).collect();
        if stays {
            let in_front = without_places((1 << (entry - first + stubs_before)) - 1, leaving);
            labels[in_front.count_ones() as usize..].rotate_right(1);
        }
        let string = Letters::of_labels(&labels);
        Some(if self.prefix_is_active {
            let (active, effect) = string.split_at(string.len - stubs);
            Outcome::Goes { active, effect }
        } else {
            let (effect, active) = string.split_at(stubs);
            Outcome::Goes { active, effect }
        })
    }

    /// The other half, with each of its open pieces starting and ending as its stub now does.
    fn rewritten(&self, mut half: Letters, effect: Letters) -> Letters {
        // The first and the last place of each piece that is not closed yet, or that began before the half.
        let (mut unclosed, mut inherited) =
            (SmallVec::<[_; 16]>::new(), SmallVec::<[_; 16]>::new());
        for (place, letter) in half.iter().enumerate().filter(|&(_, letter)| letter != 0) {
            let own = if letter & EARLIER == 0 {
                Some((place, false))
            } else {
                unclosed.pop().map(|(first, _, old)| (first, old))
            };
            let (first, is_inherited) = own.unwrap_or((place, true));
            if letter & LATER != 0 {
                unclosed.push((first, place, is_inherited));
            } else if is_inherited {
                inherited.push((first, place, true));
            }
        }
        let open = if self.prefix_is_active { inherited } else { unclosed };
        for (&(first, last, _), stub) in open.iter().zip(effect.iter()) {
            half.copy_flag(first, EARLIER, stub);
            half.copy_flag(last, LATER, stub);
        }
        half
    }
}

#[cfg(test)]
mod tests {
    use super::super::lineup::Lineup;
    use super::*;
    use crate::frontier::schedule::Frontier;
    use crate::problem::{Conditions, Problem};
    use crate::space::{Adjacency, Board, Space};
    use crate::{Neighborhood, Pos};

    /// The same step on whole strings, with no halves.
    fn plain_moves(window: Window) -> Vec<(usize, usize, bool)> {
        let (before, after) = (Spelling::new(window.before), Spelling::new(window.after));
        let strings = before.stretches(0..window.before.len, Context::default());
        let mut moves = vec![(row(before.strings()), row(after.strings()), false)];
        for (string, take) in strings.iter().cartesian_product([false, true]) {
            let mut labels = string.letters.labels();
            let joined: Labels = labels[window.start..window.end]
                .iter()
                .copied()
                .filter(|&label| take && label != 0)
                .collect();
            labels.iter_mut().filter(|label| joined.contains(label)).for_each(|label| *label = 31);
            let mut places = labels.into_iter().enumerate().collect_vec();
            places.insert(window.entry, (window.before.len, if take { 31 } else { 0 }));
            let pieces =
                places.iter().map(|place| place.1).filter(|&label| label != 0).unique().count();
            let staying = places
                .iter()
                .filter(|place| window.leaving >> place.0 & 1 == 0)
                .map(|place| place.1)
                .collect_vec();
            let to = match (pieces, staying.iter().filter(|&&label| label != 0).unique().count()) {
                (1, 0) => Some(after.strings()),
                (all, kept) if all == kept => after
                    .read(Letters::of_labels(&staying), 0, Context::default())
                    .map(|to| to.rank),
                _ => None,
            };
            moves.extend(to.map(|to| (row(string.rank), row(to), take)));
        }
        moves.into_iter().sorted().collect()
    }

    #[test]
    fn patches_equal_the_moves_of_whole_strings() {
        let holed = Board::from_fn(5, 7, |pos| {
            ![Pos::new(1, 2), Pos::new(2, 4), Pos::new(3, 0)].contains(&pos)
        })
        .unwrap();
        for neighborhood in [Neighborhood::Four, Neighborhood::Eight, Neighborhood::Hex] {
            let board = holed.clone().with_neighborhood(neighborhood).unwrap();
            let problem = Problem::new(Adjacency::of_space(&board), &Conditions::NONE);
            let (mut frontier, mut lineup) = (Frontier::default(), Lineup::default());
            for cell in 0..board.cell_count() {
                let across = board.cell_at(cell).col.try_into().unwrap();
                let window =
                    lineup.decide(frontier.decide(&problem, cell).unwrap(), across).unwrap();
                let Patches { list: patches, moves, .. } = Patches::new(window);
                let all = patches.iter().flat_map(|patch| {
                    moves[patch.moves].iter().map(|&(from, to)| {
                        (patch.from + from as usize, patch.to + to as usize, patch.take)
                    })
                });
                assert_eq!(all.sorted().collect_vec(), plain_moves(window), "{window:?}");
            }
        }
    }
}
