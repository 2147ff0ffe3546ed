//! Checking, listing and counting connected sets.

use std::hint::black_box;

use gridcomb::{Board, ConnectedSets, Connectivity, Grid, Pos};
use itertools::Itertools;
use pathfinding::prelude::bfs_reach;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::terrain::Random;
use super::{Race, Runner, on_threads, redelmeier};

const BFS_REACH: &str = "pathfinding `bfs_reach`";
const REDELMEIER: &str = "textbook Redelmeier";
const WITH_QUOTA: &str = "textbook Redelmeier with the quota";
const SUBSETS: usize = 4096;

pub fn races() -> Vec<Race> {
    vec![
        Race::new(format!("{SUBSETS} `is_connected`, 7 of 5x5"), BFS_REACH, || checks(5, 7)),
        Race::new(format!("{SUBSETS} `is_connected`, 30 of 1000x1000"), BFS_REACH, || {
            checks(1000, 30)
        }),
        Race::new("seven princesses", "itertools and pathfinding", || {
            [princesses(), plain_princesses()]
        }),
        Race::new("seven princesses", WITH_QUOTA, || {
            let seats = class().positions(|&c| c == 'S').collect_vec();
            [princesses(), Box::new(move || textbook::<5>(7, (&seats, 4), |_| ()))]
        }),
        Race::new("visiting the 11-cell sets of 12x12 with a quota", WITH_QUOTA, wide_with_quota),
        Race::new("visiting the 11-cell sets of 12x12", REDELMEIER, || {
            [
                Box::new(|| visit(&ConnectedSets::on(&Board::new(12, 12)).size(11))),
                Box::new(|| textbook::<12>(11, (&[], 0), |set| _ = black_box(set))),
            ]
        }),
        Race::new("visiting the 13-cell sets of 8x8", REDELMEIER, || {
            [
                Box::new(|| visit(&ConnectedSets::on(&Board::new(8, 8)).size(13))),
                Box::new(|| textbook::<8>(13, (&[], 0), |set| _ = black_box(set))),
            ]
        }),
        Race::new("counting them by listing", REDELMEIER, || {
            [
                Box::new(|| ConnectedSets::on(&Board::new(8, 8)).size(13).iter().count() as u128),
                Box::new(|| textbook::<8>(13, (&[], 0), |_| ())),
            ]
        }),
        Race::new("visiting them on two threads", "one thread", || {
            let in_shards = || {
                ConnectedSets::on(&Board::new(8, 8))
                    .size(13)
                    .par_shards()
                    .map(|shard| visit(&shard))
                    .sum()
            };
            [
                on_threads(2, in_shards),
                Box::new(|| visit(&ConnectedSets::on(&Board::new(8, 8)).size(13))),
            ]
        }),
        Race::new("connected sets of 15x15, two threads", "one thread", || {
            [2, 1].map(|threads| {
                let count =
                    || ConnectedSets::on(&Board::new(15, 15)).parallel().total_big().unwrap();
                on_threads(threads, move || count().iter_u64_digits().map(u128::from).sum())
            })
        }),
    ]
}

fn around(Pos { row, col }: Pos) -> [Pos; 4] {
    [(row.wrapping_sub(1), col), (row, col.wrapping_sub(1)), (row, col + 1), (row + 1, col)]
        .map(Pos::from)
}

/// A scan is the faster test of membership for a few cells, and a hash set for more.
fn connected_by_pathfinding(cells: &[Pos]) -> bool {
    fn reached(start: Pos, holds: impl Fn(&Pos) -> bool) -> usize {
        bfs_reach(start, |&cell| around(cell).into_iter().filter(&holds)).count()
    }
    if cells.len() <= 10 {
        return reached(cells[0], |cell| cells.contains(cell)) == cells.len();
    }
    let members: FxHashSet<Pos> = cells.iter().copied().collect();
    reached(cells[0], |cell| members.contains(cell)) == cells.len()
}

/// Sets grown at random all over the board; in every other one, a cell is then moved anywhere.
fn checks(side: usize, len: usize) -> [Runner; 2] {
    let board: &Board = Box::leak(Box::new(Board::new(side, side)));
    let mut random = Random(1941);
    let mut subset = |moved: bool| {
        let mut cells = Vec::new();
        while cells.len() < len {
            let cell = if cells.is_empty() || (moved && cells.len() + 1 == len) {
                Pos::new(random.below(side), random.below(side))
            } else {
                around(cells[random.below(cells.len())])[random.below(4)]
            };
            cells.extend((board.contains(cell) && !cells.contains(&cell)).then_some(cell));
        }
        cells.into_iter().sorted()
    };
    let subsets: &[Pos] = (0..SUBSETS).flat_map(|n| subset(n % 2 == 1)).collect_vec().leak();
    let mut check = Connectivity::on(board);
    [
        Box::new(move || {
            subsets.chunks(len).filter(|&cells| check.is_connected(cells)).count() as u128
        }),
        Box::new(move || {
            subsets.chunks(len).filter(|cells| connected_by_pathfinding(cells)).count() as u128
        }),
    ]
}

fn class() -> Grid<char> {
    include_str!("../../examples/princesses.txt").parse().unwrap()
}

fn princesses() -> Runner {
    let class = class();
    Box::new(move || {
        let board = Board::new(5, 5);
        ConnectedSets::on(&board)
            .size(7)
            .quota(black_box(&class).positions(|&c| c == 'S'), 4..)
            .total()
            .unwrap()
    })
}

fn plain_princesses() -> Runner {
    let class = class();
    Box::new(move || {
        let groups = class.positions(|_| true).combinations(7);
        let enough =
            groups.filter(|seats| seats.iter().filter(|&pos| class[pos] == 'S').count() >= 4);
        enough.filter(|seats| connected_by_pathfinding(seats)).count() as u128
    })
}

/// Half of the cells count, and a set needs 6 of them.
fn wide_with_quota() -> [Runner; 2] {
    let mut random = Random(144);
    let counted: &[Pos] =
        Board::new(12, 12).cells().filter(|_| random.below(2) == 0).collect_vec().leak();
    [
        Box::new(move || {
            visit(&ConnectedSets::on(&Board::new(12, 12)).size(11).quota(counted, 6..))
        }),
        Box::new(move || textbook::<12>(11, (counted, 6), |set| _ = black_box(set))),
    ]
}

fn visit(sets: &ConnectedSets<'_, Board>) -> u128 {
    let mut count = 0_u64;
    sets.iter().for_each_ref(|set| {
        black_box(set);
        count += 1;
    });
    count.into()
}

fn textbook<const SIDE: u8>(
    size: usize,
    quota: (&[Pos], usize),
    mut visit: impl FnMut(&[u8]),
) -> u128 {
    let mut count = 0_u64;
    redelmeier::list::<SIDE>(black_box(size), quota, |set| {
        visit(set);
        count += 1;
    });
    count.into()
}
