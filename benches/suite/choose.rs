//! `Combinations` against itertools'. Every item passes through `black_box`, so none can be skipped.

use std::hint::black_box;

use gridcomb::Combinations;
use itertools::Itertools;

use super::{Race, Runner};

fn checksum(item: &[u32]) -> u64 {
    let item = black_box(item);
    u64::from(item[0] ^ item[item.len() - 1])
}

fn family() -> Combinations<u32> {
    Combinations::new(0..black_box(30), black_box(8))
}

fn by_for_each_ref() -> u128 {
    let mut sum = 0;
    family().iter().for_each_ref(|item| sum += checksum(item));
    sum.into()
}

fn by_next_ref() -> u128 {
    let (mut items, mut sum) = (family().iter(), 0);
    while let Some(item) = items.next_ref() {
        sum += checksum(item);
    }
    sum.into()
}

fn owned() -> u128 {
    family().iter().map(|item| checksum(&item)).sum::<u64>().into()
}

fn by_itertools() -> u128 {
    (0..black_box(30)).combinations(black_box(8)).map(|item| checksum(&item)).sum::<u64>().into()
}

pub fn races() -> Vec<Race> {
    let race = |form, ours: fn() -> u128| {
        Race::new(format!("C(30, 8), {form}"), "itertools", move || {
            [Box::new(ours) as Runner, Box::new(by_itertools)]
        })
    };
    vec![
        race("`for_each_ref`", by_for_each_ref),
        race("`next_ref`", by_next_ref),
        race("owned", owned),
    ]
}
