//! Garden (Baekjoon 18809). Put green and red sources on distinct fertile cells. Both colours
//! spread over the land, and a cell that they reach in the same second becomes a flower, which
//! spreads no further. Print the most flowers.

mod common;

use clap::{Parser, ValueEnum};
use common::{Failure, Paint, Picture, RunFlags, SearchFlags, ShardFlag, Tile};
use gridcomb::{Board, Fate, Grid, Placement, Placements, Pos, Spread, Summary, TieRule};

const LAKE: char = '0';
const FERTILE: char = '2';

/// The most flowers, and the rank of the last placement that gives them.
type Best = Option<(usize, u128)>;

fn setup(soil: &Grid<char>, green: usize, red: usize) -> (Board, Placements<Pos>) {
    let board = Board::from_grid(soil, |&s| s != LAKE);
    (board, Placements::new(soil.positions(|&s| s == FERTILE), [green, red]))
}

fn plain(spread: &Spread<'_, Board>, placements: &Placements<Pos>) -> Best {
    let mut spread = spread.clone();
    placements.iter().map(|placement| spread.run(&placement).ties()).zip(0..).max()
}

fn fused(spread: &Spread<'_, Board>, placements: &Placements<Pos>) -> Best {
    spread.summaries(placements).ties().zip(0..).max()
}

/// Prints the most flowers that green and red sources can make (Baekjoon 18809).
///
/// The input is `N M G R`, then N rows of M cells: 0 lake, 1 land, 2 land that can be seeded.
#[derive(Parser)]
#[command(name = "garden", version)]
struct Flags {
    /// How to try the placements
    #[arg(long, value_enum, default_value_t = Method::Sweep)]
    method: Method,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    shard: ShardFlag,
}

#[derive(Clone, Copy, ValueEnum)]
enum Method {
    /// One search for each placement
    Plain,
    /// One map of distances for each site
    Sweep,
    /// Only some of the placements, by local search; the answer may be too low
    Search,
}

fn main() -> std::process::ExitCode {
    common::main(|flags: Flags| {
        let (soil, green, red) = read(&flags.run)?;
        let (board, placements) = setup(&soil, green, red);
        let spread = Spread::on(&board).on_tie(TieRule::Stop);
        let shard = match flags.shard.index_and_count() {
            (_, 1) => Ok(placements),
            (index, count) => placements.shard(index, count),
        };
        let try_all = |solve: fn(&Spread<'_, Board>, &Placements<Pos>) -> Best| {
            let all = flags
                .run
                .admit("placements", shard.clone(), Placements::total)
                .map_err(common::or_search)?;
            let bests = flags.run.solve_in_shards(all.par_shards(), |shard| {
                let (flowers, rank) = solve(&spread, shard)?;
                Some((flowers, shard.get(rank).ok()?))
            })?;
            Ok::<_, Failure>(bests.into_iter().flatten().max_by_key(|&(flowers, _)| flowers))
        };
        let best = match flags.method {
            Method::Plain => try_all(plain)?,
            Method::Sweep => try_all(fused)?,
            Method::Search => {
                let shard = shard?;
                let found =
                    flags.search.best(&flags.run, &spread, &shard, shard.total(), Summary::ties)?;
                found.map(|(placement, run)| (run.ties(), placement))
            }
        };

        common::print(best.as_ref().map_or(0, |&(flowers, _)| flowers))?;
        flags.run.draw(|| {
            best.iter().map(|(_, placement)| picture(&board, placement)).collect::<Vec<_>>()
        })
    })
}

fn read(flags: &RunFlags) -> Result<(Grid<char>, usize, usize), Failure> {
    let (soil, green, red, header_line) = flags.read(|reader| {
        let [rows, cols, green, red] = reader.header()?;
        let header_line = reader.line_number();
        Ok((reader.chars((rows, cols), "012")?, green, red, header_line))
    })?;
    let sites = soil.positions(|&s| s == FERTILE).count();
    let sources = green as u128 + red as u128;
    if (sites as u128) < sources {
        let cause = format!(
            "fewer sites than sources: expected at least {sources} cells of 2, found {sites}"
        );
        return Err(format!("line {header_line}: {cause}").into());
    }
    Ok((soil, green, red))
}

fn picture(board: &Board, placement: &Placement<Pos>) -> Picture {
    let land = [Tile::new('g', Paint::Color(0)), Tile::new('r', Paint::Color(1))];
    let sources = [Tile::marked('G', Paint::Color(0)), Tile::marked('R', Paint::Color(1))];
    let flower = Tile::new('*', Paint::Tie);
    let dry = Tile::new('.', Paint::Blank);
    let lake = Tile::new('~', Paint::Closed);
    let mut spread = Spread::on(board).on_tie(TieRule::Stop);
    let outcome = spread.run(placement);
    let tile = |pos| match outcome.fate(pos) {
        Fate::Color(color) if outcome.time(pos) == Some(0) => sources[color],
        Fate::Color(color) => land[color],
        Fate::Tied => flower,
        Fate::Unreached => dry,
        Fate::Wall => lake,
    };
    let legend = [
        (sources[0], "green source"),
        (sources[1], "red source"),
        (land[0], "green"),
        (land[1], "red"),
        (flower, "flower"),
        (dry, "unreached"),
        (lake, "lake"),
    ];
    Picture::new(format!("Flowers: {}", outcome.ties()), board, tile, legend)
}
