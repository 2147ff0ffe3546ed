//! `Spread::search` against sweeps of the whole family.

use std::cmp::Reverse;

use gridcomb::{Board, Combinations, Placements, Pos, Seed, Space, Spread, Summary, strategy};
use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::common::cases;
use crate::rules::rules;

fn score(run: &Summary) -> (usize, Reverse<u64>, usize) {
    (run.ties(), Reverse(run.weight(0)), run.cells(1) + 3 * run.unreached())
}

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn it_gives_the_best_item_that_it_scored(
        (board, rules) in strategy::boards(2..=6, 2..=6).prop_flat_map(|board| (Just(board.clone()), rules(&board, 3))),
        groups in vec(0..=2_usize, 0..=3),
        (shard, shards) in (0..7_usize, prop_oneof![Just(1), 2..7_usize]),
        (tries, seed) in (0..300_u64, any::<u64>()),
    ) {
        let whole = Placements::new(board.cells().step_by(2).take(8), groups);
        let family = whole.shard(shard % shards, shards)?;
        let mut spread = rules.spread(&board);
        let mut scores = Vec::new();
        let found = spread.search(&family, tries, seed, |run| {
            scores.push(score(run));
            score(run)
        });
        prop_assert!(scores.len() as u64 <= tries);
        prop_assert_eq!(found.is_none(), tries == 0 || family.total()? == 0);
        prop_assert_eq!(found.as_ref().map(|(_, run)| score(run)), scores.iter().copied().max());
        if family.total()? <= tries.into() {
            prop_assert_eq!(scores, spread.summaries(&family).map(|run| score(&run)).collect_vec());
        }
        if let Some((item, run)) = &found {
            prop_assert_eq!(&family.get(family.rank(item)?)?, item);
            prop_assert_eq!(&spread.run(item).summary(), run);
        }
        prop_assert_eq!(spread.search(&family, tries, seed, score), found);
    }
}

#[test]
fn the_least_weighted_time_is_in_the_middle() {
    let board = Board::new(9, 9);
    let sites = Combinations::new(board.cells(), 1);
    let walks = Spread::on(&board).with_weights(|_| 1);
    let (best, run) = walks.search(&sites, 81, 0, |run| Reverse(run.weighted_time())).unwrap();
    assert_eq!((best[0], run.weighted_time()), (Pos::new(4, 4), 360));
    let (_, run) =
        Spread::on(&board).search(&sites, 81, 0, |run| Reverse(run.last_tick())).unwrap();
    assert_eq!(run.weighted_time(), 360);
}

#[test]
#[should_panic(expected = "call `with_weights(|_| 1)`")]
fn a_search_by_weighted_time_needs_weights() {
    let board = Board::new(9, 9);
    let sites = Combinations::new(board.cells(), 1);
    let _ = Spread::on(&board).search(&sites, 50, 0, |run| Reverse(run.weighted_time()));
}

#[test]
fn no_item_is_scored_twice() {
    let row = Board::new(1, 12);
    let each_apart = Combinations::new(row.cells().zip(0_usize..), 4);
    let mut scored = Vec::new();
    let found = Spread::on(&row).search(&each_apart, 400, 3, |run| {
        scored.push(run.cells_by_color().iter().map(|&(color, _)| color).collect_vec());
        run.last_tick()
    });
    assert!(found.is_some() && scored.len() > 380 && scored.iter().all_unique());
}

#[test]
fn a_family_with_few_neighbors_is_searched_too() {
    let board = Board::new(60, 60);
    let nearly_all = Combinations::new(board.cells(), 3599);
    let narrow = Combinations::new(board.cells(), 6).slice(1 << 50..(1 << 50) + 500).unwrap();
    for family in [nearly_all, narrow] {
        let (found, _) = Spread::on(&board).search(&family, 100, 0, Summary::last_tick).unwrap();
        assert!(family.rank(&found).is_ok());
    }
}

#[test]
fn it_comes_close_in_a_garden() {
    let board =
        Board::from_fn(20, 20, |pos| (pos.row * 7 + pos.col * pos.col * 3) % 11 > 1).unwrap();
    let placements =
        Placements::new((0..13).map(|n| board.cell_at((n * n * 37 + n) % 311)), [3, 4]);
    let spread = Spread::on(&board);
    let most = spread.summaries(&placements).map(|run| run.ties()).max().unwrap();
    let found =
        (0..4).map(|seed| spread.search(&placements, 2000, seed, Summary::ties).unwrap().1.ties());
    assert!(100 * found.sum::<usize>() >= 98 * 4 * most);
}

/// No single wall changes the score, and only one pair in ten thousand does.
#[test]
fn it_finds_the_pair_of_walls_that_seals_a_corner() {
    let board = Board::new(12, 12);
    let fire = Spread::on(&board).with_seeds([(0, 0)]).summarize_within([(11, 11)]);
    let inner = |pos: &Pos| (3..=21).contains(&(pos.row + pos.col));
    for (k, tries) in [(2, 9000), (4, 12_000)] {
        let walls = Combinations::new(board.cells().filter(inner).map(Seed::wall), k);
        let sealed = |&seed: &u64| {
            fire.search(&walls, tries, seed, Summary::unreached).unwrap().1.unreached() == 1
        };
        assert!((0..5).filter(sealed).count() >= 4, "with {k} walls");
    }
}

#[test]
fn a_seed_gives_the_same_choice_on_every_machine() {
    let row = Board::new(1, 400);
    let past_128_bits = Combinations::new(row.cells(), 40);
    assert!(past_128_bits.total().is_err());
    let walks = Spread::on(&row).with_weights(|_| 1);
    let (_, run) =
        walks.search(&past_128_bits, 5000, 1, |run| Reverse(run.weighted_time())).unwrap();
    // The least possible is 1,000.
    assert_eq!(run.weighted_time(), 1102);
}
