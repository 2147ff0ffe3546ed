//! Fair start positions for a game. Each player's territory is the land that is strictly nearest to
//! them; choose the candidate cells whose territories are most even.

mod common;

use clap::{Parser, ValueEnum};
use common::{BoardFlags, Failure, Paint, Picture, Relief, RunFlags, SearchFlags, Tile};
use gridcomb::{Board, Combinations, Fate, Grid, Pos, Spread, Summary, TieRule};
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
    let (evenness, smallest) = fairness(territories.iter().copied());
    Choice { evenness, smallest, starts, territories }
}

fn fairness(territories: impl Iterator<Item = usize>) -> (usize, usize) {
    let (smallest, largest) = territories.minmax().into_option().unwrap_or((1, 1));
    (1000 * smallest / largest, smallest)
}

fn travel<'b>(map: &Grid<char>, board: &'b Board) -> Spread<'b, Board> {
    let ticks = |to| ROUGH.iter().find(|ground| ground.0 == map[to]).map_or(1, |ground| ground.1);
    Spread::on(board).on_tie(TieRule::Share).with_costs(|_, to| Some(ticks(to)))
}

fn fairest(travel: &Spread<'_, Board>, choices: &Combinations<Pos>, top: usize) -> Vec<Choice> {
    let runs = travel.sweep(choices.iter().map(|starts| starts.into_iter().zip(0..)));
    runs.map(|(starts, summary)| judge(starts, &summary)).k_largest(top).collect()
}

/// The letter of each kind of rough ground, the ticks to enter it, and how it is drawn.
const ROUGH: [(char, u32, Relief); 2] = [('f', 2, Relief::Forest), ('m', 3, Relief::Mountain)];
const WATER: char = '~';
const CANDIDATE: char = 'o';

/// Prints the start positions whose territories are most even, as (row, column) from 0.
///
/// The input is a map of . land, ~ water and o candidate. Forest, f, takes 2 ticks to enter, and
/// mountain, m, takes 3.
#[derive(Parser)]
#[command(name = "start_positions", version)]
struct Flags {
    /// How many candidates to choose
    #[arg(long, default_value_t = 4, value_name = "K", value_parser = clap::value_parser!(u8).range(1..=26))]
    players: u8,
    /// How to try the choices
    #[arg(long, value_enum, default_value_t = Method::Sweep)]
    method: Method,
    /// How many of the best choices to print; a search prints one
    #[arg(long, default_value_t = 3, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    top: u16,
    #[command(flatten)]
    board: BoardFlags,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    run: RunFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Method {
    /// All of them
    Sweep,
    /// Only some, by local search; there may be a fairer choice
    Search,
}

fn by_sweep(
    travel: &Spread<'_, Board>,
    candidates: Vec<Pos>,
    flags: &Flags,
) -> Result<Vec<Choice>, Failure> {
    let top = usize::from(flags.top);
    let choices = Ok(Combinations::new(candidates, flags.players.into()));
    let choices =
        flags.run.admit("combinations", choices, Combinations::total).map_err(common::or_search)?;
    let bests =
        flags.run.solve_in_shards(choices.par_shards(), |shard| fairest(travel, shard, top))?;
    Ok(bests.into_iter().flatten().k_largest(top).collect())
}

/// Each candidate has a colour of its own, so a summary has one territory for each player.
fn by_search(
    travel: &Spread<'_, Board>,
    candidates: Vec<Pos>,
    flags: &Flags,
) -> Result<Vec<Choice>, Failure> {
    let choices = Combinations::new(candidates.into_iter().zip(0_usize..), flags.players.into());
    let score = |run: &Summary| fairness(run.cells_by_color().iter().map(|&(_, cells)| cells));
    let found = flags.search.best(&flags.run, travel, &choices, choices.total(), score)?;
    Ok(found.into_iter().map(|(starts, run)| judge(starts.into_iter(), &run)).collect())
}

fn main() -> std::process::ExitCode {
    common::main(|flags: Flags| {
        let players = usize::from(flags.players);
        let rough = String::from_iter(ROUGH.map(|ground| ground.0));
        let map = flags.run.read_map(&String::from_iter(['.', WATER, CANDIDATE]), &rough)?;
        let board = flags.board.board(&map, |&c| c != WATER)?;
        let candidates = map.positions(|&c| c == CANDIDATE).collect_vec();
        if candidates.len() < players {
            let found = candidates.len();
            return Err(format!("fewer candidates than players: expected at least {players} cells of o, found {found}").into());
        }
        let travel = travel(&map, &board);
        let best = match flags.method {
            Method::Sweep => by_sweep(&travel, candidates, &flags)?,
            Method::Search => by_search(&travel, candidates, &flags)?,
        };

        for choice @ Choice { starts, territories, .. } in &best {
            let mut players = starts
                .iter()
                .zip(territories)
                .map(|(start, cells)| format!("{start} holds {cells}"));
            common::print(format_args!("{}: {}", caption(choice), players.join(", ")))?;
        }
        flags.run.draw(|| best.iter().map(|choice| picture(&map, &board, choice)).collect_vec())
    })
}

fn caption(choice: &Choice) -> String {
    format!("{}.{}% even", choice.evenness / 10, choice.evenness % 10)
}

fn picture(map: &Grid<char>, board: &Board, choice: &Choice) -> Picture {
    let letter = |player| ('a'..='z').nth(player).unwrap_or('?');
    let start = |player| Tile::marked(letter(player).to_ascii_uppercase(), Paint::Color(player));
    let contested = Tile::new('*', Paint::Tie);
    let water = Tile::new(WATER, Paint::Closed);
    let mut spread = travel(map, board);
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
    let relief = |pos| ROUGH.iter().find(|ground| ground.0 == map[pos]).map(|ground| ground.2);
    let rough =
        ROUGH.iter().filter(|ground| map.iter().contains(&ground.0)).map(|&(_, ticks, relief)| {
            let sample = Tile { relief: Some(relief), ..Tile::new('.', Paint::Blank) };
            (sample, format!("{}, {ticks} ticks", relief.name()))
        });
    let legend =
        players.chain([(contested, "contested".into()), (water, "water".into())]).chain(rough);
    Picture::new(caption(choice), board, |pos| Tile { relief: relief(pos), ..tile(pos) }, legend)
}
