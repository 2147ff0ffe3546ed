//! Finding the heaviest set, and random ones.

use std::hint::black_box;

use gridcomb::{BigUint, Board, ConnectedSets, Pos};

use super::terrain::Random;
use super::{Race, Runner};

const TOTAL: &str = "our own `total`";

pub fn races() -> Vec<Race> {
    let samples =
        |sets: &ConnectedSets<'_, Board>| sets.samples(0).unwrap().take(1000).count() == 1000;
    vec![
        Race::new("heaviest set of 12x12", TOTAL, || beside_total(12, 1..=144, heaviest)),
        Race::new("heaviest set of 8 cells on 200x200", TOTAL, || {
            beside_total(200, 8..=8, heaviest)
        }),
        Race::new("1,000 samples of 10x10", TOTAL, move || beside_total(10, 1..=100, samples)),
        Race::new("1,000 samples of half of 10x10", TOTAL, move || {
            beside_total(10, 50..=50, samples)
        }),
        Race::new("1,000 samples of 8 cells on 200x200", TOTAL, move || {
            beside_total(200, 8..=8, samples)
        }),
        Race::new("joining the black cells of 100x7", "our own `total`, by bisection", joining),
    ]
}

/// The answers are of different kinds, so each side only checks its own.
fn beside_total(
    side: usize,
    sizes: std::ops::RangeInclusive<usize>,
    find: fn(&ConnectedSets<'_, Board>) -> bool,
) -> [Runner; 2] {
    let total: fn(&ConnectedSets<'_, Board>) -> bool = |sets| black_box(sets.total_big()).is_ok();
    [find, total].map(|work| -> Runner {
        let sizes = sizes.clone();
        Box::new(move || {
            work(&ConnectedSets::on(&Board::new(side, side)).sizes(sizes.clone())).into()
        })
    })
}

fn heaviest(sets: &ConnectedSets<'_, Board>) -> bool {
    let mut random = Random(12);
    sets.heaviest(|_| i32::try_from(random.below(201)).unwrap() - 100)
        .unwrap()
        .is_some_and(|(most, _)| most > 0)
}

/// The fewest cells that join the black ones.
fn joining() -> [Runner; 2] {
    let mut random = Random(296);
    let board: &Board = Box::leak(Box::new(Board::new(100, 7)));
    let black: &[Pos] = board.cells().filter(|_| random.below(5) == 0).collect::<Vec<_>>().leak();
    let joining = move || ConnectedSets::on(board).quota(black, black.len()..);
    let by_weight = move || joining().heaviest(|_| -1).unwrap().unwrap().0.unsigned_abs().into();
    let by_bisection = move || {
        let has_none = |&size: &usize| joining().size(size).total_big() == Ok(BigUint::ZERO);
        (0..=board.cell_count()).collect::<Vec<_>>().partition_point(has_none) as u128
    };
    [Box::new(by_weight), Box::new(by_bisection)]
}
