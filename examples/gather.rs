//! Joins the answers of a sharded run, and fails unless every part gave one.
//!
//! A part that fails prints no answer, so a plain sum or `sort` would pass off the rest as the whole.

mod common;

use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use common::Failure;
use gridcomb::BigUint;

fn gather(how: Join, parts: usize, text: &str) -> Result<BigUint, Failure> {
    let lines = text.trim_start_matches('\u{FEFF}').split_inclusive('\n').zip(1..);
    let filled = lines.filter(|(line, _)| !line.trim().is_empty());
    let answers: Vec<_> =
        filled.map(|(line, number)| answer(line, number)).collect::<Result<_, _>>()?;
    if answers.len() != parts {
        let found = answers.len();
        let cause = if found < parts {
            "a part failed or has not ended"
        } else {
            "some are from another run"
        };
        return Err(format!("expected {parts} answers, found {found}: {cause}").into());
    }
    Ok(match how {
        Join::Sum => answers.into_iter().sum(),
        Join::Max => answers.into_iter().max().unwrap_or_default(),
    })
}

fn answer(line: &str, number: usize) -> Result<BigUint, String> {
    let found = line.trim();
    // The parser alone would also take a sign, and underscores between digits.
    let is_digits = found.bytes().all(|byte| byte.is_ascii_digit());
    match found.parse().ok().filter(|_| is_digits) {
        Some(_) if !line.ends_with('\n') => {
            Err(format!("line {number} has no line end, so its answer may be cut short"))
        }
        Some(answer) => Ok(answer),
        None => Err(format!("line {number}: expected a whole number, found {found:.60}")),
    }
}

/// Joins the answers of the parts of a run with --shard, read from standard input, one a line.
#[derive(Parser)]
#[command(name = "gather", version)]
struct Flags {
    /// How the answers make the whole
    #[arg(value_enum)]
    how: Join,
    /// How many parts there are
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    parts: u32,
}

#[derive(Clone, Copy, ValueEnum)]
enum Join {
    /// Their sum, for princesses
    Sum,
    /// The largest, for garden
    Max,
}

fn main() -> ExitCode {
    common::main(|flags: Flags| {
        let text = std::io::read_to_string(std::io::stdin())
            .map_err(|error| format!("cannot read the answers: {error}"))?;
        Ok(common::print(gather(flags.how, flags.parts as usize, &text)?)?)
    })
}
