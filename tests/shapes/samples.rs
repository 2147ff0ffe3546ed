use gridcomb::{Board, ConnectedSets, CountError, Engine, Grid, Space, strategy};
use itertools::Itertools;
use proptest::prelude::*;

use crate::common::uniformity::looks_uniform;
use crate::common::{cases, graphs};
use crate::conditions::{Conditions, with_a_rest, with_conditions};
use crate::heaviest::on_every_engine;

fn check<S: Space<Cell: std::hash::Hash>>(
    (space, conditions): &(S, Conditions<S::Cell>),
    seed: u64,
) {
    let query = conditions.query(space);
    let shards = (0..2).map(|index| query.shard(index, 2).unwrap());
    for query in on_every_engine(&query).into_iter().chain(shards) {
        let samples = query.samples(seed).unwrap();
        assert_eq!(samples.clone().next().is_some(), query.iter().next().is_some());
        assert!(looks_uniform(query.iter(), samples), "{query:?}");
    }
}

proptest! {
    #![proptest_config(cases(80))]

    #[test]
    fn they_are_uniform_on_boards(
        case in prop_oneof![
            with_conditions(strategy::boards(0..=3, 0..=3), usize::MAX),
            with_a_rest(strategy::boards(1..=3, 1..=3), usize::MAX),
            with_conditions(strategy::boards(1, 60..=70), 3),
        ],
        seed: u64,
    ) {
        check(&case, seed);
    }

    #[test]
    fn they_are_uniform_on_graphs(case in with_conditions(graphs(8), usize::MAX), seed: u64) {
        check(&case, seed);
    }
}

#[test]
fn the_test_of_uniformity_catches_a_bias() {
    let board = Board::new(4, 4);
    for query in on_every_engine(&ConnectedSets::on(&board).sizes(4..=7)) {
        let samples = query.samples(1).unwrap();
        assert!(looks_uniform(query.iter(), samples.clone()));
        // One in four of the sets that hold the first cell is thrown away.
        let biased = samples.enumerate().filter(|(n, set)| n % 4 != 0 || set[0] != (0, 0).into());
        assert!(!looks_uniform(query.iter(), biased.map(|(_, set)| set)));
    }
}

#[test]
fn rooms_and_roots_get_their_share() {
    let rooms = Board::from_fn(9, 40, |pos| pos.row != 3 && pos.col != 8 && pos.col != 10).unwrap();
    for query in on_every_engine(&ConnectedSets::on(&rooms).sizes(2..=3)) {
        assert!(looks_uniform(query.iter(), query.samples(2).unwrap()));
    }
}

/// A mirror keeps the sets, so either end is held equally often; ranks that were cut short would
/// show.
#[test]
fn they_are_uniform_past_128_bits() {
    let strip = Board::new(3, 100);
    let (sets, mut held) = (ConnectedSets::on(&strip), [0_i32; 2]);
    assert_eq!(sets.total(), Err(CountError::Overflow));
    for set in sets.samples(3).unwrap().take(4000) {
        held.iter_mut()
            .zip([0, 99])
            .for_each(|(held, col)| *held += i32::from(set.contains(&(1, col).into())));
    }
    assert!(held[0] > 1000 && (held[0] - held[1]).abs() < 200, "{held:?}");
}

#[test]
fn a_seed_fixes_them_and_a_small_room_is_found_on_a_wide_board() {
    let (grid, board) = (Grid::filled(100, 100, ()).unwrap(), Board::new(100, 100));
    let rooms = ConnectedSets::on(&board).size(6);
    let first = |seed| rooms.samples(seed).unwrap().take(200).collect_vec();
    assert!(first(1) == first(1) && first(1) != first(2) && first(1).iter().all_unique());
    assert!(first(1).iter().any(|room| grid.border().contains(&room[0])));
}

#[test]
fn the_layers_of_all_rooms_share_the_memory_limit() {
    let refusal = |rooms: usize| {
        let board = Board::from_fn(6, 7 * rooms, |pos| pos.col % 7 != 6).unwrap();
        let sets = ConnectedSets::on(&board).with_engine(Engine::Frontier).memory_limit(1 << 20);
        assert!(sets.total().is_ok());
        sets.samples(0).err()
    };
    assert_eq!(refusal(1), None);
    assert!(matches!(refusal(30), Some(CountError::MemoryLimit { .. })));
}

#[test]
fn kept_layers_count_toward_the_memory_limit() {
    let board = Board::new(9, 9);
    let sets = ConnectedSets::on(&board).with_engine(Engine::Frontier).memory_limit(1 << 20);
    assert!(sets.total().is_ok());
    assert!(matches!(sets.samples(0), Err(CountError::MemoryLimit { .. })));
    assert!(matches!(sets.heaviest(|_| 1), Err(CountError::MemoryLimit { .. })));
}
