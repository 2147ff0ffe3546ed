//! Seven princesses (Baekjoon 1941). Print how many connected sets of 7 seats hold at least 4 S.

mod common;

use std::ops::RangeInclusive;
use std::str::FromStr;

use clap::{Args, Parser, ValueEnum};
use common::{
    BoardFlags, CountFlags, Failure, Paint, Picture, RunFlags, ShardFlag, Tile, WalkFlag,
};
use gridcomb::{
    BigUint, Board, Combinations, ConnectedSet, ConnectedSets, Connectivity, Engine, Grid, Pos,
};
use itertools::Itertools;

struct Class {
    seats: Grid<char>,
    board: Board,
    /// The cells from which the way out is free, in reading order.
    outside: Vec<Pos>,
    sizes: RangeInclusive<usize>,
    letter: char,
    at_least: usize,
    rest: Rest,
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
            .filter(|group| check.is_connected(group) && self.rest.accepts(self, &mut check, group))
            .count()
    }

    /// Its `total()` is the answer.
    fn fused(&self) -> ConnectedSets<'_, Board> {
        let counted = self.seats.positions(|&c| c == self.letter);
        let groups = ConnectedSets::on(&self.board)
            .sizes(self.sizes.clone())
            .quota(counted, self.at_least..);
        self.rest.narrow(self, groups)
    }
}

/// What is asked of the cells that a set leaves.
#[derive(Args, Clone, Copy)]
struct Rest {
    /// Only sets that leave the other cells in one piece
    #[arg(long)]
    rest_connected: bool,
    /// Only sets that leave all other cells a way to the outer boundary of their room
    #[arg(long)]
    no_holes: bool,
}

impl Rest {
    fn accepts(self, class: &Class, check: &mut Connectivity<'_, Board>, group: &[Pos]) -> bool {
        let others = || class.board.cells().filter(|cell| !group.contains(cell));
        let is_outside =
            |piece: &Vec<Pos>| piece.iter().any(|cell| class.outside.binary_search(cell).is_ok());
        (!self.rest_connected || check.is_connected(others()))
            && (!self.no_holes || check.components(others()).iter().all(is_outside))
    }

    fn narrow<'a>(
        self,
        class: &Class,
        groups: ConnectedSets<'a, Board>,
    ) -> ConnectedSets<'a, Board> {
        let groups = if self.rest_connected { groups.rest_connected() } else { groups };
        if self.no_holes { groups.without_holes(&class.outside) } else { groups }
    }
}

const CLOSED: char = '#';
const GROUPS_SHOWN: usize = 4;

/// Prints how many connected sets of cells hold enough of one letter (Baekjoon 1941).
///
/// The input is rows of two letters, with # for a closed cell.
#[derive(Parser)]
#[command(name = "princesses", version)]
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
    #[command(flatten)]
    rest: Rest,
    /// Picks the random sets that are drawn
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
    #[command(flatten)]
    walk: WalkFlag,
    #[command(flatten)]
    count: CountFlags,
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
    /// List them or count by a frontier, whichever is cheaper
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
        let class = Class {
            seats,
            outside: if flags.rest.no_holes { board.outline() } else { Vec::new() },
            board,
            sizes: flags.size.clone(),
            letter,
            at_least: flags.at_least,
            rest: flags.rest,
        };
        if flags.walk.is_given() {
            return walk(&class, &flags);
        }
        let total = match flags.method {
            Method::Plain => count_plainly(&class, &flags)?,
            Method::List | Method::Auto => count(&class, &flags)?,
        };
        common::print(&total)?;
        let shown = usize::try_from(total).unwrap_or(usize::MAX).min(GROUPS_SHOWN);
        flags.run.draw(|| {
            let groups = some_groups(&class, &flags, shown).unwrap_or_else(|failure| {
                common::note(format_args!("found no group to draw: {failure}"));
                Vec::new()
            });
            groups
                .iter()
                .zip(1..)
                .map(|(group, number)| picture(&class, group, number))
                .collect_vec()
        })
    })
}

/// Prints a random group in place of the count.
fn walk(class: &Class, flags: &Flags) -> Result<(), Failure> {
    let (index, count) = flags.shard.index_and_count();
    let query = class.fused().work_limit(flags.run.max_work).memory_limit(flags.count.bytes());
    let walk = query.on_progress(common::progress_bar()).shard(index, count)?.walk(flags.seed);
    let groups = flags.walk.pick(walk.map_err(common::with_flag)?, GROUPS_SHOWN, &flags.run)?;
    let pictures =
        groups.iter().zip(1..).map(|(group, number)| picture(class, group, number)).collect_vec();
    common::print(pictures[0].tiles.map(|tile| tile.glyph))?;
    flags.run.draw(|| pictures)
}

fn count_plainly(class: &Class, flags: &Flags) -> Result<BigUint, Failure> {
    let (index, count) = flags.shard.index_and_count();
    let mut families = Vec::new();
    let mut steps = 0_u128;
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

/// This part's share of the groups, if it has one.
fn own_share<'a>(
    class: &'a Class,
    flags: &Flags,
) -> Result<Option<ConnectedSets<'a, Board>>, Failure> {
    flags.run.start_threads()?;
    let mut query =
        class.fused().work_limit(flags.run.max_work).memory_limit(flags.count.bytes()).parallel();
    if flags.method == Method::List {
        query = query.with_engine(Engine::Listing);
    }
    let (index, count) = flags.shard.index_and_count();
    if count > 1 && query.engine() == Ok(Engine::Frontier) {
        // A frontier does not split, so the first part does all of it.
        return Ok((index == 0).then_some(query));
    }
    Ok(Some(query.shard(index, count)?))
}

fn count(class: &Class, flags: &Flags) -> Result<BigUint, Failure> {
    let Some(query) = own_share(class, flags)? else { return Ok(BigUint::ZERO) };
    let can_walk = flags.shard.index_and_count().1 == 1;
    query.on_progress(common::progress_bar()).total_big().map_err(if can_walk {
        common::or_walk
    } else {
        common::with_flag
    })
}

/// Different random groups, or a single one where that is past the limits.
fn some_groups(
    class: &Class,
    flags: &Flags,
    wanted: usize,
) -> Result<Vec<ConnectedSet<Pos>>, Failure> {
    // The plain method cuts its shards in another way, so it draws from the whole.
    let query = match flags.method {
        Method::Plain => Some(class.fused()),
        Method::List | Method::Auto => own_share(class, flags)?,
    };
    let Some(query) = query.filter(|_| wanted > 0) else { return Ok(Vec::new()) };
    let query = query.on_progress(common::progress_bar());
    match query.samples(flags.seed) {
        Ok(samples) => Ok(samples.unique().take(wanted).collect()),
        Err(refusal) => {
            let any = query.heaviest(|_| 0).map_err(common::with_flag)?;
            common::note(format_args!(
                "drawing one group, not at random: {}",
                common::with_flag(refusal)
            ));
            Ok(any.into_iter().map(|(_, group)| group).collect())
        }
    }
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
