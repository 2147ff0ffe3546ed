//! Builds the transfer matrix of one step.
//!
//! The half of the word that the new cell touches is *active*, and its move is worked out without
//! the other half. For that, each piece that reaches into the other half is closed by one extra
//! letter, a *stub*. The stubs as they are after the move are the *effect*. They say which of those
//! pieces were joined, which is all that changes in the other half.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::motzkin::{
    AutomatonState, EARLIER, IN_SET, LATER, MotzkinRanker, MotzkinWord, PieceLabels, Subword,
};
use super::planar::PlanarStep;
use crate::shapes::frontier::index::{IncomingMove, IncomingMoves};
use crate::shapes::frontier::step::{Step, without_places};
use crate::shapes::frontier::transition::{ConnectedSetTransition, FrontierLabels, Growth};
use crate::util::to_u32;

/// The most memory that building a matrix takes, for each prefix and suffix.
pub(crate) const BYTES_PER_HALF: usize = 400;

/// Rows from `from` on are added to rows from `to` on. `moves` is the index of the list of their
/// offsets.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TransferBlock {
    pub to: usize,
    pub from: usize,
    pub moves: usize,
    pub take: bool,
}

/// A move within a block, as offsets from the block's first rows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BlockMove {
    pub from: u32,
    pub to: u32,
}

#[derive(Debug)]
pub(crate) struct TransferBlocks {
    /// The blocks are sorted by their target row, and then by their source row.
    pub list: Vec<TransferBlock>,
    pub moves: Vec<Vec<BlockMove>>,
    /// The number of rows after the step. The last is the accepting state's.
    pub rows: usize,
    /// The halves that were worked out.
    pub halves: usize,
}

/// The list of moves that holds the first row of a block alone.
const FIRST_ROW: usize = 0;

enum HalfMove {
    Complete,
    Continues { active: MotzkinWord, effect: MotzkinWord },
}

/// The part of a piece that lies in one half of a word, by its first and its last place.
#[derive(Clone, Copy)]
struct PieceSpan {
    first: usize,
    last: usize,
    began_in_earlier_half: bool,
}

struct TransferBuilder {
    planar_step: PlanarStep,
    after: MotzkinRanker,
    /// The length of the prefixes before the step.
    split: usize,
    prefix_is_active: bool,
    /// The suffixes that can follow each automaton state.
    suffixes: Vec<Vec<Subword>>,
    result: TransferBlocks,
}

impl TransferBlocks {
    /// The rows before and after the step must be known to fit in memory.
    pub fn new(planar_step: PlanarStep) -> Self {
        let before = MotzkinRanker::new(planar_step.before);
        let after = MotzkinRanker::new(planar_step.after);
        let len = planar_step.before.len;
        let prefix_is_active = planar_step.start + planar_step.end <= len;
        let split = if prefix_is_active {
            planar_step.end.max(len / 2)
        } else {
            planar_step.start.min(len / 2)
        };
        let prefixes = before.subwords(0..split, AutomatonState::default());
        let mut suffixes = vec![Vec::new(); before.automaton_states()];
        for state in prefixes.iter().map(|prefix| prefix.state).unique() {
            suffixes[state.index()] = before.subwords(split..len, state);
        }
        let result = Self {
            list: Vec::new(),
            moves: vec![vec![BlockMove { from: 0, to: 0 }]],
            rows: row(after.word_count()) + 1,
            halves: prefixes.len() + suffixes.iter().map(Vec::len).sum::<usize>(),
        };
        let mut builder =
            TransferBuilder { planar_step, after, split, prefix_is_active, suffixes, result };
        // A set that is complete already stays so, if it skips the cell.
        builder.complete(before.word_count(), false);
        if prefix_is_active {
            builder.move_prefixes(&prefixes);
        } else {
            builder.move_suffixes(&prefixes);
        }
        let mut result = builder.result;
        result.list.sort_unstable_by_key(|transfer| (transfer.to, transfer.from));
        result.list.shrink_to_fit();
        result
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.list)
            + self.moves.iter().map(|moves| 24 + 8 * moves.capacity()).sum::<usize>()
    }
}

impl IncomingMoves for TransferBlocks {
    fn leading_to(&self, is_wanted: &[bool], incoming_moves: &mut Vec<IncomingMove>) {
        let by_target_row = self.list.chunk_by(|a, b| a.to == b.to);
        let ends = by_target_row.clone().skip(1).map(|block| block[0].to).chain([self.rows]);
        for (block, end) in by_target_row.zip(ends) {
            let is_wanted = &is_wanted[block[0].to..end];
            if !is_wanted.contains(&true) {
                continue;
            }
            for &TransferBlock { to, from, moves, take } in block {
                for offset in
                    self.moves[moves].iter().filter(|offset| is_wanted[offset.to as usize])
                {
                    let (to, from) = (to + offset.to as usize, from + offset.from as usize);
                    incoming_moves.push(IncomingMove { to, from, take });
                }
            }
        }
    }
}

fn row(rank: u64) -> usize {
    usize::try_from(rank).unwrap_or(usize::MAX)
}

impl TransferBuilder {
    fn move_prefixes(&mut self, prefixes: &[Subword]) {
        let mut known = FxHashMap::default();
        for (prefix, take) in prefixes.iter().cartesian_product([false, true]) {
            match self.outcome(prefix.letters, prefix.state.depth(), take) {
                Some(HalfMove::Continues { active, effect }) => {
                    let Some(goal) = self.after.read(active, 0, AutomatonState::default()) else {
                        continue;
                    };
                    let moves =
                        *known.entry((prefix.state, effect, goal.state)).or_insert_with(|| {
                            let suffixes = self.suffixes[prefix.state.index()].iter();
                            let rewritten = suffixes.map(|suffix| {
                                (suffix.rank, self.rewritten(suffix.letters, effect))
                            });
                            let moves = self.moves_after(goal, rewritten);
                            self.result.moves.push(moves);
                            self.result.moves.len() - 1
                        });
                    self.add_block(prefix.rank, goal.rank, moves, take);
                }
                // Nothing may be held in the other half either, and that suffix comes first.
                Some(HalfMove::Complete) => self.complete(prefix.rank, take),
                None => {}
            }
        }
    }

    fn move_suffixes(&mut self, prefixes: &[Subword]) {
        let by_state = prefixes.iter().into_group_map_by(|prefix| prefix.state);
        for ((state, prefixes), take) in by_state.iter().cartesian_product([false, true]) {
            let mut by_effect = FxHashMap::<_, Vec<_>>::default();
            for suffix in std::mem::take(&mut self.suffixes[state.index()]) {
                match self.outcome(suffix.letters, state.depth(), take) {
                    Some(HalfMove::Continues { active, effect }) => {
                        by_effect.entry(effect).or_default().push((suffix.rank, active));
                    }
                    // Nothing may be held in the other half either, and that prefix comes first.
                    Some(HalfMove::Complete) if *state == AutomatonState::default() => {
                        self.complete(suffix.rank, take);
                    }
                    _ => {}
                }
                self.suffixes[state.index()].push(suffix);
            }
            for (effect, suffixes) in by_effect {
                // The automaton state after the effect is the same for all of these prefixes, and
                // so are the moves.
                let moves = self.result.moves.len();
                for prefix in prefixes {
                    let rewritten = self.rewritten(prefix.letters, effect);
                    let Some(goal) = self.after.read(rewritten, 0, AutomatonState::default())
                    else {
                        continue;
                    };
                    if self.result.moves.len() == moves {
                        self.result.moves.push(self.moves_after(goal, suffixes.iter().copied()));
                    }
                    self.add_block(prefix.rank, goal.rank, moves, take);
                }
            }
        }
    }

    fn add_block(&mut self, from: u64, to: u64, moves: usize, take: bool) {
        self.result.list.push(TransferBlock { to: row(to), from: row(from), moves, take });
    }

    /// Adds the move from one rank to the accepting state, which comes after all the words.
    fn complete(&mut self, from: u64, take: bool) {
        self.add_block(from, self.after.word_count(), FIRST_ROW, take);
    }

    /// The moves from each rank to that of its new suffix behind `prefix`. An invalid word is
    /// dropped, since it comes only from a state that no set can have.
    fn moves_after(
        &self,
        prefix: Subword,
        suffixes: impl Iterator<Item = (u64, MotzkinWord)>,
    ) -> Vec<BlockMove> {
        let goal = |(from, suffix)| {
            let to = self.after.read(suffix, prefix.letters.len, prefix.state)?.rank;
            Some(BlockMove { from: to_u32(row(from)), to: to_u32(row(to)) })
        };
        suffixes.filter_map(goal).collect()
    }

    /// The move of an `active` half that has `stubs` open pieces.
    fn outcome(&self, active: MotzkinWord, stubs: usize, take: bool) -> Option<HalfMove> {
        let PlanarStep { start, end, entry, leaving, before, .. } = self.planar_step;
        let (word, first, stubs_before) = if self.prefix_is_active {
            (active.join(MotzkinWord::repeat(IN_SET | EARLIER, stubs)), 0, 0)
        } else {
            (MotzkinWord::repeat(IN_SET | LATER, stubs).join(active), self.split, stubs)
        };
        let local = |places: u32| places >> first << stubs_before;
        let stays = leaving >> before.len == 0;
        let leaving = local(leaving & ((1 << before.len) - 1));
        let step = Step {
            width: word.len,
            touching: local((1 << end) - (1 << start)),
            leaving: leaving | u32::from(!stays) << word.len,
            flags: 0,
        };
        let Growth::Continues(state) =
            ConnectedSetTransition::grow(FrontierLabels::of_labels(&word.labels()), step, take)?
        else {
            return Some(HalfMove::Complete);
        };
        let mut labels: PieceLabels =
            state.labels().take(word.len + 1 - step.leaving.count_ones() as usize).collect();
        if stays {
            let in_front = without_places((1 << (entry - first + stubs_before)) - 1, leaving);
            labels[in_front.count_ones() as usize..].rotate_right(1);
        }
        let word = MotzkinWord::of_labels(&labels);
        Some(if self.prefix_is_active {
            let (active, effect) = word.split_at(word.len - stubs);
            HalfMove::Continues { active, effect }
        } else {
            let (effect, active) = word.split_at(stubs);
            HalfMove::Continues { active, effect }
        })
    }

    /// The other half, with each of its open pieces starting and ending as its stub now does.
    fn rewritten(&self, mut half: MotzkinWord, effect: MotzkinWord) -> MotzkinWord {
        let mut unclosed = SmallVec::<[PieceSpan; 16]>::new();
        let mut inherited = SmallVec::<[PieceSpan; 16]>::new();
        for (place, letter) in half.iter().enumerate().filter(|&(_, letter)| letter != 0) {
            let has_earlier = letter & EARLIER != 0;
            let begun = if has_earlier { unclosed.pop() } else { None };
            let from_here =
                PieceSpan { first: place, last: place, began_in_earlier_half: has_earlier };
            let span = PieceSpan { last: place, ..begun.unwrap_or(from_here) };
            if letter & LATER != 0 {
                unclosed.push(span);
            } else if span.began_in_earlier_half {
                inherited.push(span);
            }
        }
        let open = if self.prefix_is_active { inherited } else { unclosed };
        for (&PieceSpan { first, last, .. }, stub) in open.iter().zip(effect.iter()) {
            half.copy_flag(first, EARLIER, stub);
            half.copy_flag(last, LATER, stub);
        }
        half
    }
}

#[cfg(test)]
mod tests {
    use super::super::planar::PlanarFrontier;
    use super::*;
    use crate::shapes::frontier::step::Frontier;
    use crate::shapes::problem::{Conditions, SetProblem};
    use crate::space::{Adjacency, Board, Space};
    use crate::{Neighborhood, Pos};

    /// The same step on whole words, with no halves.
    fn plain_moves(planar_step: PlanarStep) -> Vec<(usize, usize, bool)> {
        let before = MotzkinRanker::new(planar_step.before);
        let after = MotzkinRanker::new(planar_step.after);
        let words = before.subwords(0..planar_step.before.len, AutomatonState::default());
        let mut moves = vec![(row(before.word_count()), row(after.word_count()), false)];
        for (word, take) in words.iter().cartesian_product([false, true]) {
            let mut labels = word.letters.labels();
            let joined: PieceLabels = labels[planar_step.start..planar_step.end]
                .iter()
                .copied()
                .filter(|&label| take && label != 0)
                .collect();
            labels.iter_mut().filter(|label| joined.contains(label)).for_each(|label| *label = 31);
            let mut places = labels.into_iter().enumerate().collect_vec();
            places.insert(planar_step.entry, (planar_step.before.len, if take { 31 } else { 0 }));
            let pieces =
                places.iter().map(|place| place.1).filter(|&label| label != 0).unique().count();
            let staying = places
                .iter()
                .filter(|place| planar_step.leaving >> place.0 & 1 == 0)
                .map(|place| place.1)
                .collect_vec();
            let to = match (pieces, staying.iter().filter(|&&label| label != 0).unique().count()) {
                (1, 0) => Some(after.word_count()),
                (all, kept) if all == kept => after
                    .read(MotzkinWord::of_labels(&staying), 0, AutomatonState::default())
                    .map(|to| to.rank),
                _ => None,
            };
            moves.extend(to.map(|to| (row(word.rank), row(to), take)));
        }
        moves.into_iter().sorted().collect()
    }

    #[test]
    fn blocks_equal_the_moves_of_whole_words() {
        let holed = Board::from_fn(5, 7, |pos| {
            ![Pos::new(1, 2), Pos::new(2, 4), Pos::new(3, 0)].contains(&pos)
        })
        .unwrap();
        for neighborhood in [Neighborhood::Four, Neighborhood::Eight, Neighborhood::Hex] {
            let board = holed.clone().with_neighborhood(neighborhood).unwrap();
            let problem = SetProblem::new(Adjacency::of_space(&board), &Conditions::NONE);
            let mut frontier = Frontier::default();
            let mut planar = PlanarFrontier::default();
            for cell in 0..board.cell_count() {
                let across = board.cell_at(cell).col.try_into().unwrap();
                let planar_step =
                    planar.decide(frontier.decide(&problem, cell).unwrap(), across).unwrap();
                let TransferBlocks { list: transfers, moves, .. } =
                    TransferBlocks::new(planar_step);
                let all = transfers.iter().flat_map(|transfer| {
                    moves[transfer.moves].iter().map(|&BlockMove { from, to }| {
                        (transfer.from + from as usize, transfer.to + to as usize, transfer.take)
                    })
                });
                assert_eq!(all.sorted().collect_vec(), plain_moves(planar_step), "{planar_step:?}");
            }
        }
    }
}
