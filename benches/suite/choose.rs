//! `Combinations` against itertools'. Every item passes through `black_box`, so none can be
//! skipped.

use std::hint::black_box;

use gridcomb::Combinations;
use itertools::Itertools;

use super::{Race, Runner};

type Solver = fn(Sides) -> u128;

/// The number of elements, and how many of them are chosen.
type Sides = (u32, usize);

fn checksum(item: &[u32]) -> u64 {
    let item = black_box(item);
    u64::from(item[0] ^ item[item.len() - 1])
}

fn family((n, k): Sides) -> Combinations<u32> {
    Combinations::new(0..black_box(n), black_box(k))
}

fn by_for_each_ref(sides: Sides) -> u128 {
    let mut sum = 0;
    family(sides).iter().for_each_ref(|item| sum += checksum(item));
    sum.into()
}

fn by_next_ref(sides: Sides) -> u128 {
    let mut items = family(sides).iter();
    let mut sum = 0;
    while let Some(item) = items.next_ref() {
        sum += checksum(item);
    }
    sum.into()
}

fn owned(sides: Sides) -> u128 {
    family(sides).iter().map(|item| checksum(&item)).sum::<u64>().into()
}

fn by_itertools((n, k): Sides) -> u128 {
    (0..black_box(n)).combinations(black_box(k)).map(|item| checksum(&item)).sum::<u64>().into()
}

/// Its items are arrays, so it needs `K` at compile time.
fn by_arrays<const K: usize>((n, k): Sides) -> u128 {
    assert_eq!(k, K);
    (0..black_box(n)).array_combinations::<K>().map(|item| checksum(&item)).sum::<u64>().into()
}

/// `step_by` on either side of the distance at which it starts to jump.
fn strides(stride: usize) -> Race {
    Race::new(
        format!("C(1000, 10), `step_by({stride})`"),
        "our `next_ref`, that often",
        move || {
            let items = 10_000_000 / stride;
            let by_step_by = move || {
                let every = family((1000, 10)).iter().step_by(stride).take(items);
                every.map(|item| checksum(&item)).sum::<u64>().into()
            };
            let by_stepping = move || {
                let mut all = family((1000, 10)).iter();
                let mut sum = 0;
                for _ in 0..items {
                    sum += all.next_ref().map_or(0, checksum);
                    for _ in 1..stride {
                        all.next_ref();
                    }
                }
                sum.into()
            };
            [Box::new(by_step_by) as Runner, Box::new(by_stepping)]
        },
    )
}

pub fn races() -> Vec<Race> {
    let works: [(Sides, &str, Solver, Solver); 4] = [
        ((30, 8), "`for_each_ref`", by_for_each_ref, by_arrays::<8>),
        ((30, 8), "`next_ref`", by_next_ref, by_arrays::<8>),
        ((30, 8), "owned", owned, by_arrays::<8>),
        ((24, 12), "owned", owned, by_arrays::<12>),
    ];
    let races = works.into_iter().flat_map(|(sides, form, ours, by_arrays)| {
        let rivals: [(&str, Solver); 2] = [
            ("itertools `array_combinations`", by_arrays),
            ("itertools `combinations`", by_itertools),
        ];
        rivals.map(|(rival, theirs)| {
            Race::new(format!("C{sides:?}, {form}"), rival, move || {
                [Box::new(move || ours(sides)) as Runner, Box::new(move || theirs(sides))]
            })
        })
    });
    races.chain([33, 3000, 100_000].map(strides)).collect()
}
