//! Fair start positions for a game. Each player's territory is the land that is strictly nearest to
//! them; choose the candidate cells whose territories are most even.

mod common;

use clap::Parser;
use common::{BoardFlags, Paint, Picture, RunFlags, Tile};
use gridcomb::{Board, Combinations, Fate, Pos, Spread, Summary, TieRule};
use itertools::Itertools;

/// Better choices are greater: by evenness, and then by the smallest territory.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Choice {
    /// The smallest territory, in thousandths of the largest.
    evenness: usize,
    smallest: usize,
    starts: Vec<Pos>,
    territories: Vec<usize>,
}

fn judge(starts: impl Iterator<Item = (Pos, usize)>, summary: &Summary) -> Choice {
    let (starts, territories): (Vec<_>, Vec<_>) =
        starts.map(|(pos, player)| (pos, summary.cells(player))).unzip();
    let (&smallest, &largest) = territories.iter().minmax().into_option().unwrap_or((&1, &1));
    Choice { evenness: 1000 * smallest / largest, smallest, starts, territories }
}

fn fairest(board: &Board, choices: &Combinations<Pos>, top: usize) -> Vec<Choice> {
    let one_color_each = choices.iter().map(|starts| starts.into_iter().zip(0..));
    let runs = Spread::on(board).on_tie(TieRule::Share).sweep(one_color_each);
    runs.map(|(starts, summary)| judge(starts, &summary)).k_largest(top).collect()
}

const WATER: char = '~';
const CANDIDATE: char = 'o';

/// Prints the start positions whose territories are most even, as (row, column) from 0.
///
/// The input is a map of . land, ~ water and o candidate.
#[derive(Parser)]
#[command(name = "start_positions")]
struct Flags {
    /// How many candidates to choose
    #[arg(long, default_value_t = 4, value_name = "K", value_parser = clap::value_parser!(u8).range(1..=26))]
    players: u8,
    /// How many of the best choices to print
    #[arg(long, default_value_t = 3, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    top: u16,
    #[command(flatten)]
    board: BoardFlags,
    #[command(flatten)]
    run: RunFlags,
}

fn main() -> std::process::ExitCode {
    common::main(|flags: Flags| {
        let (players, top) = (usize::from(flags.players), usize::from(flags.top));
        let map = flags
            .run
            .read(|reader| reader.chars(None, &String::from_iter(['.', WATER, CANDIDATE])))?;
        let board = flags.board.board(&map, |&c| c != WATER)?;
        let candidates = map.positions(|&c| c == CANDIDATE).collect_vec();
        if candidates.len() < players {
            let found = candidates.len();
            return Err(format!("fewer candidates than players: expected at least {players} cells of o, found {found}").into());
        }
        let choices = flags.run.admit(
            "combinations",
            Ok(Combinations::new(candidates, players)),
            Combinations::total,
        )?;

        let steps = choices.total()? * board.cell_count() as u128 / 10;
        let bests =
            flags.run.solve_in_shards(steps, &choices, Combinations::par_shards, |shard| {
                fairest(&board, shard, top)
            })?;
        let best = bests.into_iter().flatten().k_largest(top).collect_vec();

        for choice @ Choice { starts, territories, .. } in &best {
            let mut players = starts
                .iter()
                .zip(territories)
                .map(|(start, cells)| format!("{start} holds {cells}"));
            common::print(format_args!("{}: {}", caption(choice), players.join(", ")))?;
        }
        flags.run.draw(|| best.iter().map(|choice| picture(&board, choice)).collect())
    })
}

fn caption(choice: &Choice) -> String {
    format!("{}.{}% even", choice.evenness / 10, choice.evenness % 10)
}

fn picture(board: &Board, choice: &Choice) -> Picture {
    let letter = |player| ('a'..='z').nth(player).unwrap_or('?');
    let start = |player| Tile::marked(letter(player).to_ascii_uppercase(), Paint::Color(player));
    let (contested, water) = (Tile::new('*', Paint::Tie), Tile::new(WATER, Paint::Closed));
    let mut spread = Spread::on(board).on_tie(TieRule::Share);
    let outcome = spread.run(choice.starts.iter().zip(0..));
    let tile = |pos| match outcome.fate(pos) {
        Fate::Color(player) if choice.starts[player] == pos => start(player),
        Fate::Color(player) => Tile::new(letter(player), Paint::Color(player)),
        Fate::Tied => contested,
        Fate::Unreached => Tile::new('.', Paint::Blank),
        Fate::Wall => water,
    };
    let players = choice
        .territories
        .iter()
        .enumerate()
        .map(|(player, cells)| (start(player), format!("{cells} cells")));
    let legend = players.chain([(contested, "contested".into()), (water, "water".into())]);
    Picture::new(caption(choice), board, tile, legend)
}
