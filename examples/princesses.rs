//! Seven princesses (Baekjoon 1941). Print how many connected sets of 7 seats hold at least 4 S.

mod common;

use std::ops::{ControlFlow, RangeInclusive};
use std::str::FromStr;
use std::time::Duration;

use clap::{Parser, ValueEnum};
use common::{Bar, BoardFlags, Failure, Paint, Picture, RunFlags, ShardFlag, Tile};
use gridcomb::{
    BigUint, Board, Combinations, ConnectedSets, Connectivity, CountError, Engine, Grid, Pos,
};

#[derive(Clone)]
struct Class {
    seats: Grid<char>,
    board: Board,
    sizes: RangeInclusive<usize>,
    letter: char,
    at_least: usize,
}

impl Class {
    /// `choices` is `Combinations::new(board.cells(), size)`, or a shard of it.
    fn plain(&self, choices: &Combinations<Pos>) -> usize {
        let mut check = Connectivity::on(&self.board);
        choices
            .iter()
            .filter(|group| {
                group.iter().filter(|&p| self.seats[p] == self.letter).count() >= self.at_least
            })
            .filter(|group| check.is_connected(group))
            .count()
    }

    /// Its `total()` is the answer.
    fn fused(&self) -> ConnectedSets<'_, Board> {
        let counted = self.seats.positions(|&c| c == self.letter);
        ConnectedSets::on(&self.board).sizes(self.sizes.clone()).quota(counted, self.at_least..)
    }
}

const CLOSED: char = '#';
const GROUPS_SHOWN: usize = 4;
const PATIENCE_FOR_GROUPS: Duration = Duration::from_secs(3);

/// Prints how many connected sets of cells hold enough of one letter (Baekjoon 1941).
///
/// The input is rows of two letters, with # for a closed cell.
#[derive(Parser)]
#[command(name = "princesses")]
struct Flags {
    /// How to count
    #[arg(long, value_enum, default_value_t = Method::Auto)]
    method: Method,
    /// The cells in a set, or `any`
    #[arg(long, default_value = "7", value_name = "N|any", value_parser = parse_size)]
    size: RangeInclusive<usize>,
    /// How many of them must hold the first letter
    #[arg(long, default_value_t = 4, value_name = "N")]
    at_least: usize,
    /// The input's two letters; the first is the one counted
    #[arg(long, default_value = "SY")]
    letters: Letters,
    /// The most memory for the tables of a count, in MiB
    #[arg(long, default_value_t = 1024, value_name = "MIB")]
    max_memory: usize,
    #[command(flatten)]
    board: BoardFlags,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    shard: ShardFlag,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Method {
    /// Check every combination of cells
    Plain,
    /// Grow the connected sets
    List,
    /// List them or sweep a frontier, whichever is cheaper
    Auto,
}

fn parse_size(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    if text.eq_ignore_ascii_case("any") {
        return Ok(1..=usize::MAX);
    }
    text.parse().map(|size| size..=size).map_err(|_| "expected a whole number or `any`")
}

#[derive(Clone, Copy)]
struct Letters(char, char);

impl FromStr for Letters {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.chars().collect::<Vec<_>>()[..] {
            [first, second] if first != second && !text.contains(CLOSED) => Ok(Self(first, second)),
            _ => Err("expected two different characters other than #"),
        }
    }
}

fn main() -> std::process::ExitCode {
    common::main(|flags: Flags| {
        let Letters(letter, other) = flags.letters;
        let seats = flags
            .run
            .read(|reader| reader.chars(None, &String::from_iter([letter, other, CLOSED])))?;
        let board = flags.board.board(&seats, |&c| c != CLOSED)?;
        let class =
            Class { seats, board, sizes: flags.size.clone(), letter, at_least: flags.at_least };
        let total = match flags.method {
            Method::Plain => count_plainly(&class, &flags)?,
            Method::List | Method::Auto => count(&class, &flags)?,
        };
        common::print(&total)?;
        let shown = usize::try_from(total).unwrap_or(usize::MAX).min(GROUPS_SHOWN);
        flags.run.draw(|| first_groups(class, flags.shard.index_and_count(), shown))
    })
}

fn count_plainly(class: &Class, flags: &Flags) -> Result<BigUint, Failure> {
    let (index, count) = flags.shard.index_and_count();
    let (mut families, mut steps) = (Vec::new(), 0_u128);
    for size in *class.sizes.start()..=class.board.cell_count().min(*class.sizes.end()) {
        let shard = Combinations::new(class.board.cells(), size).shard(index, count);
        let shard = flags
            .run
            .admit("combinations", shard, |shard| Ok(steps.saturating_add(shard.total()?)))?;
        steps += shard.total()?;
        families.push(shard);
    }
    let mut total = BigUint::ZERO;
    for family in &families {
        let counts = flags.run.solve_in_shards(family.par_shards(), |shard| class.plain(shard))?;
        total += counts.iter().sum::<usize>();
    }
    Ok(total)
}

fn count(class: &Class, flags: &Flags) -> Result<BigUint, Failure> {
    let bar = Bar::new();
    let mut query = class
        .fused()
        .work_limit(flags.run.max_work)
        .memory_limit(flags.max_memory.saturating_mul(1 << 20));
    if flags.method == Method::List {
        query = query.with_engine(Engine::Listing);
    }
    let query = query.parallel().on_progress(move |progress| {
        bar.set(progress.fraction());
        ControlFlow::Continue(())
    });
    flags.run.start_threads()?;
    let (index, count) = flags.shard.index_and_count();
    let total = if count > 1 && query.engine() == Ok(Engine::Frontier) {
        // A frontier does not split, so the first part does all of it.
        if index == 0 { query.total_big() } else { Ok(BigUint::ZERO) }
    } else {
        query.shard(index, count)?.total_big()
    };
    total.map_err(|error| match error {
        CountError::MemoryLimit { .. } => format!("{error} (--max-memory, in MiB)").into(),
        _ => format!("{error} (--max-work)").into(),
    })
}

/// Sets can be easy to count yet hard to find, so the search gets a thread that can be left behind.
fn first_groups(class: Class, (index, count): (usize, usize), wanted: usize) -> Vec<Picture> {
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let groups = class.fused().shard(index, count).into_iter().flatten().take(wanted);
        groups
            .zip(1..)
            .try_for_each(|(group, number)| sender.send(picture(&class, &group, number)).ok())
    });
    let pictures: Vec<_> =
        std::iter::from_fn(|| receiver.recv_timeout(PATIENCE_FOR_GROUPS).ok()).collect();
    if pictures.len() < wanted {
        common::note(format!("found only {} of the groups in time to draw them", pictures.len()));
    }
    pictures
}

fn picture(class: &Class, group: &[Pos], number: usize) -> Picture {
    let member = |seat| Tile::marked(seat, Paint::Color(if seat == class.letter { 2 } else { 3 }));
    let tile = |pos| match class.seats[pos] {
        CLOSED => Tile::new(CLOSED, Paint::Closed),
        seat if group.binary_search(&pos).is_ok() => member(seat),
        _ => Tile::new('.', Paint::Blank),
    };
    let other = class.seats.iter().find(|&&seat| seat != class.letter && seat != CLOSED);
    let legend = [(member(class.letter), "counted")]
        .into_iter()
        .chain(other.map(|&seat| (member(seat), "other member")));
    Picture::new(format!("Group {number}"), &class.board, tile, legend)
}
