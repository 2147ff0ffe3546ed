//! Iterated local search (Lourenço, Martin and Stützle, 2003) over the items of a family.
//!
//! It swaps one site at a time for as long as the score rises. Then it starts again, from the best
//! item so far with a few sites changed, or from a random item. No item is scored twice, which also
//! keeps it out of old local optima.

use std::rc::Rc;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rustc_hash::FxHashSet;

use crate::choose::{Family, IndexFamily, Token};
use crate::space::Space;
use crate::spread::builder::Spread;
use crate::spread::seed::IntoSeed;
use crate::spread::summary::Summary;
use crate::util::splitmix64;

/// At least this many items are scored together, so that a sweep can repay a pass of its lanes.
const BATCH: usize = 64;
/// This many random items are drawn where the neighbours of an item all scored the same.
const BATCH_WHERE_FLAT: usize = 512;

/// A climb ends once so many positions had no new neighbour, as happens in a narrow slice of a
/// family.
const MOST_EMPTY_CALLS: usize = 64;

impl<S: Space> Spread<'_, S> {
    /// The item of `family` with the greatest `score`, among at most so many `tries`. **It need not
    /// be the best of all**, unless the family has no more items than that; those are then all
    /// tried. `None` if there is no item or no try. Needs the `sweep` feature.
    ///
    /// The family may be of [`Combinations`](crate::Combinations), of sources or of walls, or of
    /// [`Placements`](crate::Placements). A `seed` gives the same answer on every machine, with the
    /// same version.
    ///
    /// ```
    /// use gridcomb::{Board, Combinations, Seed, Spread};
    ///
    /// // F # . .      Two of the three walls shut the fire in.
    /// // # . . .
    /// let board = Board::new(12, 12);
    /// let walls = Combinations::new(board.cells().skip(1).map(Seed::wall), 3);
    /// assert_eq!(walls.total()?, 477_191);
    /// let fire = Spread::on(&board).with_seeds([(0, 0)]);
    /// let (_, run) = fire.search(&walls, 30_000, 7, |run| run.unreached()).unwrap();
    /// assert_eq!(run.cells(0), 1);
    /// # Ok::<(), gridcomb::RankError>(())
    /// ```
    ///
    /// For the least of something, wrap it in [`Reverse`](std::cmp::Reverse). For the least total
    /// or greatest distance, or the most weight reached, [`Siting`](crate::Siting) is faster and
    /// proves its answer.
    ///
    /// # Panics
    /// If a common seed, or a site that it tries, is on a closed cell or outside the space. Also if
    /// `score` asks for the [`weighted_time`](Summary::weighted_time) and the spread has no
    /// [weights](Self::with_weights).
    ///
    /// # Complexity
    /// A [`sweep`](Self::sweep) of `tries` lists. It remembers the items that it has tried, in up
    /// to 40 MiB.
    #[doc(alias = "local search", alias = "optimize", alias = "heuristic", alias = "hill climbing")]
    #[must_use]
    pub fn search<F, K: Ord>(
        &self,
        family: &F,
        tries: u64,
        seed: u64,
        mut score: impl FnMut(&Summary) -> K,
    ) -> Option<(F::Choice, Summary)>
    where
        F: Family<Choice: IntoIterator<Item: IntoSeed<S::Cell>> + Clone>,
    {
        let indices = family.indices(Token);
        let best = if indices.total().is_some_and(|total| total <= tries.into()) {
            let lists = indices.placements.iter().map(|item| family.item_at(&item.sites, &indices));
            self.sweep(lists).max_by_key(|(_, summary)| score(summary))?.0
        } else {
            let score_all = |items: &[Item]| {
                let lists = items.iter().map(|item| family.item_at(item, &indices));
                self.sweep(lists).map(|(_, summary)| score(&summary)).collect()
            };
            family.item_at(&LocalSearch::run(&indices, tries, seed, score_all)?.item, &indices)
        };
        // The summary of a run has a weighted time, even without weights.
        let summary = self.clone().run(best.clone()).summary();
        Some((best, summary))
    }
}

struct Scored<K> {
    item: Item,
    score: K,
}

struct LocalSearch<'a, K, F> {
    proposer: Proposer<'a>,
    score_all: F,
    tries_left: u64,
    best: Option<Rc<Scored<K>>>,
    /// Whether the last batch had several items, which all scored the same.
    is_flat: bool,
}

impl<'a, K: Ord, F: FnMut(&[Item]) -> Vec<K>> LocalSearch<'a, K, F> {
    fn run(family: &'a IndexFamily, tries: u64, seed: u64, score_all: F) -> Option<Rc<Scored<K>>> {
        let proposer = Proposer::new(family, seed);
        let mut search =
            Self { proposer, score_all, tries_left: tries, best: None, is_flat: false };
        while search.tries_left > 0 {
            search.propose_starts();
            match search.score_proposed() {
                Some(start) => search.climb(start),
                // Nearly all items have been tried. This makes sure that the search ends.
                None => search.tries_left -= 1,
            }
        }
        search.best
    }

    /// Where the scores are flat, no neighbour shows the way. Random items then explore more than
    /// neighbours do.
    fn propose_starts(&mut self) {
        let proposer = &mut self.proposer;
        match &self.best {
            Some(best) if !self.is_flat && proposer.random.random() => {
                let moves = 2 + proposer.random.random_range(..best.item.len());
                (0..BATCH).for_each(|_| proposer.add_perturbed(&best.item, moves));
            }
            _ => {
                let count = if self.is_flat { BATCH_WHERE_FLAT } else { BATCH };
                (0..count).for_each(|_| proposer.add_random());
            }
        }
    }

    /// Moves to neighbours that are at least as good, until a whole neighbourhood has none that is
    /// better.
    fn climb(&mut self, mut current: Rc<Scored<K>>) {
        let mut position = self.proposer.random.random_range(..current.item.len());
        let mut idle_calls = 0;
        let mut empty_calls = 0;
        while self.tries_left > 0 && idle_calls < self.proposer.calls_per_neighborhood() {
            while self.proposer.proposed.len() < BATCH
                && idle_calls < self.proposer.calls_per_neighborhood()
            {
                position = (position + 1) % current.item.len();
                let before = self.proposer.proposed.len();
                self.proposer.add_neighbors(&current.item, position);
                empty_calls += usize::from(self.proposer.proposed.len() == before);
                idle_calls =
                    if empty_calls < MOST_EMPTY_CALLS { idle_calls + 1 } else { usize::MAX };
            }
            let Some(next) = self.score_proposed().filter(|next| next.score >= current.score)
            else {
                continue;
            };
            if next.score > current.score {
                idle_calls = 0;
            }
            current = next;
        }
    }

    /// Scores the proposed items, and returns the best of them.
    fn score_proposed(&mut self) -> Option<Rc<Scored<K>>> {
        let mut items = std::mem::take(&mut self.proposer.proposed);
        items.truncate(usize::try_from(self.tries_left).unwrap_or(usize::MAX));
        self.tries_left -= items.len() as u64;
        let results = (self.score_all)(&items);
        if let [first, _, ..] = &results[..] {
            self.is_flat = results.iter().all(|score| score == first);
        }
        let scored = items.into_iter().zip(results).map(|(item, score)| Scored { item, score });
        let top = Rc::new(scored.max_by(|a, b| a.score.cmp(&b.score))?);
        if self.best.as_ref().is_none_or(|best| top.score > best.score) {
            self.best = Some(Rc::clone(&top));
        }
        Some(top)
    }
}

/// The most sites that are tried for one position at a time.
const MOST_REPLACEMENTS: usize = 256;
/// Past this many items, the earlier ones are forgotten, and may come again.
const MOST_REMEMBERED: usize = 1 << 21;

/// The indices of the sites in use, group by group.
pub(super) type Item = Vec<usize>;

/// Proposes the items that a search scores: random ones, and the neighbours of an item. None is
/// proposed twice.
///
/// The methods are `#[inline]` so that only a program that searches has to compile them.
struct Proposer<'a> {
    family: &'a IndexFamily,
    random: Xoshiro256PlusPlus,
    /// All the sites, in the order of the last shuffle.
    sites: Vec<usize>,
    /// The hashes of the items so far.
    seen: FxHashSet<u64>,
    proposed: Vec<Item>,
}

impl<'a> Proposer<'a> {
    fn new(family: &'a IndexFamily, seed: u64) -> Self {
        let sites = (0..family.site_count()).collect();
        Self {
            family,
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
            sites,
            seen: FxHashSet::default(),
            proposed: Vec::new(),
        }
    }

    /// How often [`add_neighbors`](Self::add_neighbors) must be called to see about all the
    /// neighbours of an item.
    fn calls_per_neighborhood(&self) -> usize {
        self.family.item_len() * self.sites.len().div_ceil(MOST_REPLACEMENTS)
    }

    #[inline]
    fn add_random(&mut self) {
        let item = if let Some(len) = self.family.slice_len() {
            self.family.get(self.random.random_range(..len))
        } else {
            self.sites.partial_shuffle(&mut self.random, self.family.item_len()).0.to_vec()
        };
        self.add(item);
    }

    /// Adds `item` after so many random `moves`.
    #[inline]
    fn add_perturbed(&mut self, item: &[usize], moves: usize) {
        let mut item = item.to_vec();
        for _ in 0..moves {
            let position = self.random.random_range(..item.len());
            put(&mut item, position, self.sites[self.random.random_range(..self.sites.len())]);
        }
        self.add(item);
    }

    /// Adds the items with another site at `position`.
    #[inline]
    fn add_neighbors(&mut self, item: &[usize], position: usize) {
        let count = self.sites.len().min(MOST_REPLACEMENTS);
        // The sites that it draws go to the end.
        let _ = self.sites.partial_shuffle(&mut self.random, count);
        let own_group = self.family.group_around(item, position);
        for at in self.sites.len() - count..self.sites.len() {
            if own_group.binary_search(&self.sites[at]).is_ok() {
                continue;
            }
            let mut neighbor = item.to_vec();
            put(&mut neighbor, position, self.sites[at]);
            self.add(neighbor);
        }
    }

    #[inline]
    fn add(&mut self, mut item: Item) {
        if self.seen.len() >= MOST_REMEMBERED {
            self.seen.clear();
        }
        self.family.normalize(&mut item);
        let hash = item.iter().fold(0, |hash, &site| splitmix64(hash ^ site as u64));
        if self.family.contains(&item) && self.seen.insert(hash) {
            self.proposed.push(item);
        }
    }
}

/// If `site` is in use already, the two change places, and so groups.
fn put(item: &mut [usize], position: usize, site: usize) {
    match item.iter().position(|&used| used == site) {
        Some(other) => item.swap(position, other),
        None => item[position] = site,
    }
}
