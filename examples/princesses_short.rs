//! Seven princesses (Baekjoon 1941), with the four blocks alone. Each seat of a class holds an S or
//! a Y. Print how many connected sets of 7 seats hold at least 4 S.

use std::process::ExitCode;

use gridcomb::{Board, Combinations, Connectivity, ParseError, TextReader};

fn count_groups() -> Result<usize, ParseError> {
    let mut input = TextReader::new(std::io::stdin()).ignore_case();
    let seats = input.chars(None, "SY")?;
    input.finish()?;

    let class = Board::new(seats.rows(), seats.cols());
    let mut check = Connectivity::on(&class);
    Ok(Combinations::new(class.cells(), 7)
        .iter()
        .filter(|group| group.iter().filter(|&seat| seats[seat] == 'S').count() >= 4)
        .filter(|group| check.is_connected(group))
        .count())
}

fn main() -> ExitCode {
    match count_groups() {
        Ok(groups) => {
            println!("{groups}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}
