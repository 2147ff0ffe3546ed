//! The flags that every program has, and what they govern.

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use clap::{Args, value_parser};
use gridcomb::{Grid, ParShards, ParseError, ParseErrorKind, RankError, TextReader};
use rayon::prelude::*;

use super::tape::Tape;
use super::{Bar, Drawing, Failure};

#[derive(Args)]
pub struct RunFlags {
    /// The input; standard input if absent or -
    file: Option<PathBuf>,
    /// How many threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
    /// Draw the answer after printing it
    #[arg(long)]
    show: bool,
    /// Draw the answer into an SVG file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// The most cells in the input
    #[arg(long, default_value_t = 1 << 26, value_name = "N", value_parser = value_parser!(u32).range(..1 << 31))]
    max_cells: u32,
    /// The most placements, combinations or steps in one run, such as 5000 or 2.5e13
    #[arg(long, default_value = "1e12", value_name = "N", value_parser = amount_of_work)]
    pub max_work: u64,
}

#[expect(
    clippy::cast_possible_truncation,
    clippy::cast_sign_loss,
    reason = "saturating is right for a limit"
)]
pub fn amount_of_work(text: &str) -> Result<u64, &'static str> {
    let is_amount = |amount: &f64| amount.is_finite() && *amount >= 0.0 && amount.fract() == 0.0;
    let rounded = || text.parse().ok().filter(is_amount).map(|amount| amount as u64);
    text.parse().ok().or_else(rounded).ok_or("expected a whole number, such as 5000 or 2.5e13")
}

impl RunFlags {
    /// Reads the input with `parse`, and refuses any text after it.
    pub fn read<T>(
        &self,
        parse: impl FnOnce(&mut TextReader<&mut dyn Read>) -> Result<T, ParseError>,
    ) -> Result<T, Failure> {
        self.parse(&mut self.open()?, parse)
    }

    /// Reads a map of the `plain` letters, or else one that has `more` of them. Each letter makes a title look
    /// more like a row, so the others get no say in a map that does without them.
    pub fn read_map(&self, plain: &str, more: &str) -> Result<Grid<char>, Failure> {
        let mut tape = Tape { source: self.open()?, recorded: Vec::new(), has_ended: false };
        self.parse(&mut tape, |reader| reader.chars(None, plain)).or_else(|_| {
            self.parse(&mut tape.replay(), |reader| reader.chars(None, &[plain, more].concat()))
        })
    }

    /// A grid that a flag asks for, in place of the input.
    pub fn filled(&self, rows: usize, cols: usize, cell: char) -> Result<Grid<char>, Failure> {
        if rows.saturating_mul(cols) > self.max_cells as usize {
            let limit = self.max_cells;
            return Err(format!(
                "too many cells: {rows}x{cols} is past the limit of {limit}; --max-cells raises it"
            )
            .into());
        }
        Ok(Grid::filled(rows, cols, cell)?)
    }

    fn open(&self) -> Result<Box<dyn Read>, Failure> {
        let Some(path) = self.file.as_ref().filter(|path| path.as_os_str() != "-") else {
            return Ok(Box::new(io::stdin()));
        };
        Ok(Box::new(
            File::open(path).map_err(|error| format!("cannot open {}: {error}", path.display()))?,
        ))
    }

    fn parse<T>(
        &self,
        source: &mut dyn Read,
        parse: impl FnOnce(&mut TextReader<&mut dyn Read>) -> Result<T, ParseError>,
    ) -> Result<T, Failure> {
        let mut reader = TextReader::new(source).ignore_case().max_cells(self.max_cells as usize);
        match parse(&mut reader).and_then(|input| reader.finish().map(|()| input)) {
            Ok(input) => {
                for (line, text) in reader.title() {
                    super::note(format_args!(
                        "skipped line {line} as a title: {:.60}",
                        text.trim()
                    ));
                }
                Ok(input)
            }
            Err(error) if error.kind() == ParseErrorKind::TooLarge => {
                Err(format!("{error}; --max-cells raises it").into())
            }
            Err(error) => Err(error.into()),
        }
    }

    /// Passes a family of `items` on, unless its total is past the limit or could not be worked out.
    pub fn admit<F>(
        &self,
        items: &str,
        family: Result<F, RankError>,
        total: impl Fn(&F) -> Result<u128, RankError>,
    ) -> Result<F, Failure> {
        let found = match family.and_then(|family| Ok((total(&family)?, family))) {
            Ok((total, family)) if total <= self.max_work.into() => return Ok(family),
            Ok((total, _)) => total.to_string(),
            Err(_) => "more than 2^128".to_owned(),
        };
        Err(format!(
            "too many {items}: found {found}, past the limit of {}; --max-work raises it",
            self.max_work
        )
        .into())
    }

    /// The results of `solve` on consecutive shards of a family.
    pub fn solve_in_shards<F: Send + Sync, T: Send>(
        &self,
        shards: ParShards<F>,
        solve: impl Fn(&F) -> T + Sync,
    ) -> Result<Vec<T>, Failure> {
        self.start_threads()?;
        let bar = Bar::new();
        let done = AtomicUsize::new(0);
        let count = shards.len();
        let solve_and_report = |shard| {
            let result = solve(&shard);
            bar.set_parts(done.fetch_add(1, Ordering::Relaxed) + 1, count);
            result
        };
        Ok(shards.map(solve_and_report).collect())
    }

    /// Sizes rayon's pool, if asked to. This thread is one of them, so `--threads 1` starts no other.
    pub fn start_threads(&self) -> Result<(), Failure> {
        static STARTED: OnceLock<Result<(), String>> = OnceLock::new();
        let Some(threads) = self.threads else { return Ok(()) };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into()).use_current_thread();
        let start = || {
            pool.build_global().map_err(|error| format!("cannot start {threads} threads: {error}"))
        };
        Ok(STARTED.get_or_init(start).clone()?)
    }

    pub fn draws(&self) -> bool {
        self.show || self.svg.is_some()
    }

    /// Draws wherever the flags ask for it.
    pub fn draw<D: Drawing>(&self, drawing: impl FnOnce() -> D) -> Result<(), Failure> {
        let Some(drawing) = self.draws().then(drawing) else { return Ok(()) };
        if let Some(path) = &self.svg {
            let written = std::fs::write(path, drawing.to_svg());
            written.map_err(|error| format!("cannot write {}: {error}", path.display()))?;
        }
        if self.show {
            drawing.show()?;
        }
        Ok(())
    }
}
