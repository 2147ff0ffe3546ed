//! Shapes and choices up to turns and mirrors, against tables and bit masks by hand.

use std::collections::HashSet;

use gridcomb::{Board, Combinations, ConnectedSets, Polyform, Pos, Symmetry};
use itertools::Itertools;

use super::{Race, Runner};

const CELLS: usize = 12;
const SIDE: usize = 7;

pub fn races() -> Vec<Race> {
    vec![
        Race::new("the free forms of all 12-ominoes", "a bit mask as the key", || {
            [free_forms(|cells| Polyform::square(cells).free()), free_forms(least_mask)]
        }),
        Race::new("`is_least` on C(49, 5)", "a table of images", || {
            [Box::new(least_choices), Box::new(by_table)]
        }),
    ]
}

/// The fixed polyominoes are listed before the clock starts.
fn free_forms<K: std::hash::Hash + Eq>(key: impl Fn(&[Pos]) -> K + 'static) -> Runner {
    let first = Pos::new(0, CELLS - 1);
    let half_plane = Board::from_fn(CELLS, 2 * CELLS - 1, |pos| pos >= first).unwrap();
    let fixed = ConnectedSets::on(&half_plane).size(CELLS).quota([first], 1..);
    let cells = fixed.iter().flatten().collect_vec();
    Box::new(move || cells.chunks(CELLS).map(&key).collect::<HashSet<_>>().len() as u128)
}

/// The box of a 12-omino has at most 42 cells, so its width and its cells share one word.
fn least_mask(cells: &[Pos]) -> u64 {
    let mut points: [(i32, i32); CELLS] = std::array::from_fn(|n| {
        (cells[n].row.try_into().unwrap(), cells[n].col.try_into().unwrap())
    });
    let mut least = u64::MAX;
    for image in 0..8 {
        let (mut top, mut left, mut right) = (i32::MAX, i32::MAX, i32::MIN);
        for &(row, col) in &points {
            (top, left, right) = (top.min(row), left.min(col), right.max(col));
        }
        let width = right - left + 1;
        let mask = points
            .iter()
            .fold(0, |mask, (row, col)| mask | 1 << ((row - top) * width + col - left));
        least = least.min(u64::from(width.unsigned_abs()) << 56 | mask);
        points = points.map(|(row, col)| if image == 3 { (col, row) } else { (col, -row) });
    }
    least
}

fn least_choices() -> u128 {
    let board = Board::new(SIDE, SIDE);
    let (symmetries, mut count) = (board.symmetries(), 0_u64);
    let choices = Combinations::new(board.cells(), 5);
    choices.iter().for_each_ref(|cells| count += u64::from(Symmetry::is_least(&symmetries, cells)));
    count.into()
}

fn by_table() -> u128 {
    let bit = |image: usize, cell: usize| {
        let (row, col) =
            if image & 1 == 0 { (cell / SIDE, cell % SIDE) } else { (cell % SIDE, cell / SIDE) };
        let flip =
            |along: usize, flag: usize| if image & flag == 0 { along } else { SIDE - 1 - along };
        1_u64 << (63 - flip(row, 2) * SIDE - flip(col, 4))
    };
    let bits: [[u64; SIDE * SIDE]; 8] =
        std::array::from_fn(|image| std::array::from_fn(|cell| bit(image, cell)));
    let mut count = 0_u64;
    Combinations::new(0..SIDE * SIDE, 5).iter().for_each_ref(|cells| {
        let mask =
            |bits: &[u64; SIDE * SIDE]| cells.iter().fold(0, |mask, &cell| mask | bits[cell]);
        let own = mask(&bits[0]);
        count += u64::from(bits[1..].iter().all(|bits| mask(bits) <= own));
    });
    count.into()
}
