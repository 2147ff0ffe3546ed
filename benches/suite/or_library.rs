//! The p-median files of J. E. Beasley's OR-Library.

use gridcomb::{Graph, Grid, Spread};
use itertools::Itertools;

pub struct Network {
    pub graph: Graph,
    pub medians: usize,
    lengths: Grid<Option<u32>>,
}

impl Network {
    pub fn read(file: &std::path::Path) -> Self {
        let text = std::fs::read_to_string(file).unwrap();
        let numbers =
            text.split_whitespace().map(|word| word.parse::<usize>().unwrap()).collect_vec();
        let mut lengths = Grid::filled(numbers[0], numbers[0], None).unwrap();
        for (a, b, &length) in numbers[3..].iter().tuples() {
            lengths[(a - 1, b - 1)] = u32::try_from(length).ok();
            lengths[(b - 1, a - 1)] = u32::try_from(length).ok();
        }
        let graph =
            Graph::new(numbers[0], lengths.positions(Option::is_some).map(Into::into)).unwrap();
        Self { graph, medians: numbers[2], lengths }
    }

    pub fn spread(&self) -> Spread<'_, Graph> {
        Spread::on(&self.graph).with_costs(|a, b| self.lengths[(a, b)]).with_weights(|_| 1)
    }
}
