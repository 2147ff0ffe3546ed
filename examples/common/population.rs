//! Maps of people, as `districts` and `depots` read them.

use std::str::FromStr;

use clap::Args;
use gridcomb::Grid;

pub const CLOSED: char = '#';

/// The people in a cell, or `None` if it is closed.
#[derive(Clone, Copy)]
pub struct Population(Option<u32>);

impl Population {
    pub fn people(self) -> u32 {
        self.0.unwrap_or(0)
    }

    pub fn as_number(self) -> Option<u32> {
        self.0
    }

    pub fn is_open(self) -> bool {
        self.0.is_some()
    }
}

impl FromStr for Population {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.chars().eq([CLOSED]) {
            return Ok(Self(None));
        }
        // Spreadsheets write 1200 as 1200.00, and numpy as 1.2e+03. A whole `f64` prints as plain
        // digits, once adding zero has taken the sign off -0. Three decimals could be thousands, as
        // in 1.000.
        let could_be_thousands = text.split_once('.').is_some_and(|(_, decimals)| {
            decimals.len() == 3 && decimals.bytes().all(|digit| digit.is_ascii_digit())
        });
        let people = text.parse().or_else(|error| match text.parse::<f64>() {
            Ok(number) if !could_be_thousands => (number + 0.0).to_string().parse(),
            _ => Err(error),
        })?;
        Ok(Self(Some(people)))
    }
}

#[derive(Args)]
pub struct LabelsFlag {
    /// Take the first row and column as people, even if they count 0, 1, 2, ...
    #[arg(long)]
    no_labels: bool,
}

impl LabelsFlag {
    /// Refuses a map whose first row or column counts from 0, as the labels that pandas writes do.
    /// `as_number` gives the number in a cell that holds nothing else.
    pub fn check<T: Copy>(
        &self,
        map: &Grid<T>,
        as_number: impl Fn(T) -> Option<u32>,
    ) -> Result<(), String> {
        // Labels come at least in pairs, and have data beside them.
        if self.no_labels || map.rows() < 2 || map.cols() < 2 {
            return Ok(());
        }
        let counts = |cells: usize, step: usize| {
            let line = map.iter().step_by(step).take(cells);
            line.zip(0..).all(|(&cell, label)| as_number(cell) == Some(label))
        };
        // If both count, the longer is less likely to do so by chance.
        let (line, labels, remedy) = match (counts(map.cols(), 1), counts(map.rows(), map.cols())) {
            (false, false) => return Ok(()),
            (true, too) if !too || map.cols() >= map.rows() => ("row", "column", "header=False"),
            _ => ("column", "row", "index=False"),
        };
        Err(format!(
            "the first {line} counts 0, 1, 2, ..., so it looks like {labels} labels, not data; \
             remove it (pandas: {remedy}), or add --no-labels if these are people"
        ))
    }
}
