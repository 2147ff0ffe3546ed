//! What the example programs share: flags, input, threads, progress and pictures.
#![allow(dead_code, unused_imports, reason = "each program uses a part")]

mod board_flags;
mod chart;
mod coloring;
mod count_flags;
mod drawing;
mod picture;
mod population;
mod progress;
mod run_flags;
mod search_flags;
mod shard_flag;
mod svg;
mod tape;
mod terminal;
mod walk_flag;

pub use board_flags::BoardFlags;
pub use chart::{Chart, Curve};
pub use coloring::paints_apart;
pub use count_flags::{CountFlags, progress_bar, with_flag};
pub use drawing::Drawing;
pub use picture::{Paint, Picture, Relief, Tile};
pub use population::{CLOSED, LabelsFlag, Population};
pub use progress::Bar;
pub use run_flags::{RunFlags, amount_of_work};
pub use search_flags::{SearchFlags, or_search};
pub use shard_flag::ShardFlag;
pub use walk_flag::{WalkFlag, or_walk};

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use itertools::Itertools;

pub type Failure = Box<dyn std::error::Error>;

/// Runs a program on its flags. Any failure becomes one line on standard error and exit status 2.
pub fn main<F: clap::Parser>(program: impl FnOnce(F) -> Result<(), Failure>) -> ExitCode {
    let result = match F::try_parse() {
        Ok(flags) => program(flags),
        Err(error) if error.use_stderr() => Err(on_one_line(&error.to_string()).into()),
        Err(help) => help.print().map_err(Failure::from),
    };
    match result {
        Err(failure) if !is_closed_pipe(&failure) => {
            to_stderr("error", failure);
            ExitCode::from(2)
        }
        _ => ExitCode::SUCCESS,
    }
}

/// Like `println!`, which would panic on a closed pipe. The program goes on, as it may have a file to write.
pub fn print(line: impl Display) -> io::Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

pub fn note(line: impl Display) {
    to_stderr("note", line);
}

fn to_stderr(label: &str, line: impl Display) {
    // If this fails too, there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{label}: {}", picture::printable(&line.to_string()));
}

/// Clap's cause and its tips, without the usage.
fn on_one_line(message: &str) -> String {
    let mut lines = message.trim_start_matches("error: ").lines().map(str::trim);
    let cause = lines.by_ref().take_while(|line| !line.is_empty()).join(" ");
    std::iter::once(cause.as_str()).chain(lines.filter(|line| line.starts_with("tip:"))).join("; ")
}

fn is_closed_pipe(failure: &Failure) -> bool {
    failure
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
