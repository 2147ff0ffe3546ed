use gridcomb::{Board, ConnectedSets, CountError, Engine, IndexKind, Pos, Space, strategy};
use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::common::{cases, graphs};
use crate::conditions::{Conditions, with_a_rest, with_conditions};

/// The query on each engine, and with each index.
pub fn on_every_engine<'s, S: Space>(query: &ConnectedSets<'s, S>) -> [ConnectedSets<'s, S>; 4] {
    let (listed, swept) =
        (query.clone().with_engine(Engine::Listing), query.clone().with_engine(Engine::Frontier));
    [
        query.clone(),
        listed,
        swept.clone().force_indexing(IndexKind::Hashed),
        swept.force_indexing(IndexKind::Ranked),
    ]
}

fn check<S: Space>((space, conditions): &(S, Conditions<S::Cell>), weights: &[i32]) {
    let weight = |cell| weights[space.index_of(cell).unwrap() % weights.len()];
    let sum = |set: &[S::Cell]| set.iter().map(|&cell| i64::from(weight(cell))).sum::<i64>();
    let query = conditions.query(space);
    let shards = (0..2).map(|index| query.shard(index, 2).unwrap());
    for query in on_every_engine(&query).into_iter().chain(shards) {
        let (sets, found) = (query.iter().collect_vec(), query.heaviest(weight).unwrap());
        assert_eq!(found.as_ref().map(|best| best.0), sets.iter().map(|set| sum(set)).max());
        assert!(found.is_none_or(|(most, set)| sets.contains(&set) && sum(&set) == most));
    }
}

fn weights() -> impl Strategy<Value = Vec<i32>> {
    vec(prop_oneof![8 => -4..=4, 1 => Just(i32::MIN), 1 => Just(i32::MAX)], 1..=16)
}

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn it_is_the_best_of_the_listing_on_boards(
        case in prop_oneof![
            with_conditions(strategy::boards(0..=4, 0..=3), usize::MAX),
            with_a_rest(strategy::boards(1..=4, 1..=3), usize::MAX),
            with_conditions(strategy::boards(1..=2, 30..=40), 3),
        ],
        weights in weights(),
    ) {
        check(&case, &weights);
    }

    #[test]
    fn it_is_the_best_of_the_listing_on_graphs(case in with_conditions(graphs(11), usize::MAX), weights in weights()) {
        check(&case, &weights);
    }
}

fn hills(pos: Pos) -> i32 {
    i32::try_from((pos.row * 31 + pos.col * 17).pow(2) % 19).unwrap() - 10
}

#[test]
fn the_best_room_is_found_among_many() {
    let rooms = Board::from_fn(23, 23, |pos| pos.row % 8 != 7 && pos.col % 8 != 7).unwrap();
    let in_room = |room: usize| {
        let others = rooms.cells().filter(|pos| pos.row / 8 * 3 + pos.col / 8 != room);
        ConnectedSets::on(&rooms).quota(others, ..=0).heaviest(hills).unwrap().unwrap().0
    };
    let (most, set) = ConnectedSets::on(&rooms).heaviest(hills).unwrap().unwrap();
    assert_eq!(Some(most), (0..9).map(in_room).max());
    assert_eq!(set.iter().map(|&pos| i64::from(hills(pos))).sum::<i64>(), most);
}

#[test]
fn a_search_that_ends_early_is_not_refused() {
    let board = Board::new(40, 40);
    let sets = ConnectedSets::on(&board).size(300);
    assert_eq!(
        sets.heaviest(|_| 1).unwrap().map(|(most, set)| (most, set.len())),
        Some((300, 300))
    );
    assert!(matches!(sets.work_limit(1 << 20).heaviest(hills), Err(CountError::TooWide { .. })));
}

#[cfg(feature = "rayon")]
#[test]
fn threads_find_the_same_set_among_equals() {
    let board = Board::new(9, 9);
    let sets = ConnectedSets::on(&board).size(12).with_engine(Engine::Listing);
    for stripe in 2..6 {
        let weight = |pos: Pos| i32::from((pos.row + 2 * pos.col) % stripe == 1);
        let threaded = crate::common::on_threads(3, || sets.clone().parallel().heaviest(weight));
        assert_eq!(threaded, sets.heaviest(weight));
    }
}
