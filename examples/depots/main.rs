//! Where to put a few depots, so that people travel least or the most of them are within reach.

#[path = "../common/mod.rs"]
mod common;
mod input;

use clap::{Parser, ValueEnum};
use common::{BoardFlags, CLOSED, CountFlags, Failure, LabelsFlag, Paint, Picture, RunFlags, Tile};
use gridcomb::{Board, CountError, Fate, Pos, Sites, Siting, Space, Spread, TieRule};
use input::{Format, Input, Place};
use itertools::Itertools;

fn best_sites<S: Space>(
    siting: &Siting<'_, S>,
    goal: Goal,
) -> Result<Option<Sites<S::Cell>>, CountError> {
    match goal {
        Goal::Total => siting.least_total_time(),
        Goal::Last => siting.least_last_tick(),
        Goal::Reach => siting.most_weight(),
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Goal {
    /// The least travel, summed over all people
    Total,
    /// The least travel for the farthest person
    Last,
    /// The most people within reach
    Reach,
}

/// Prints the best sites for some depots, their value, and how much better any other choice could be.
///
/// The input is rows of whole numbers, the people in each cell, with # for a closed cell. A * after a number marks a
/// candidate; if there is none, all open cells are. Sites are (row, column) from 0. The input may also be a p-median
/// file of OR-Library.
#[derive(Parser)]
#[command(name = "depots", version, mut_arg("max_work", |flag| flag.default_value("1e10")))]
struct Flags {
    /// How many depots [default: 3, or the p of an OR-Library file]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..))]
    sites: Option<u32>,
    /// What makes a choice the best
    #[arg(long, value_enum, default_value_t = Goal::Total)]
    goal: Goal,
    /// How far anyone may travel; --goal reach needs it
    #[arg(long, value_name = "TICKS", required_if_eq("goal", "reach"))]
    within: Option<u64>,
    /// What the input is [default: told by its numbers]
    #[arg(long, value_enum)]
    format: Option<Format>,
    #[command(flatten)]
    labels: LabelsFlag,
    #[command(flatten)]
    count: CountFlags,
    #[command(flatten)]
    board: BoardFlags,
    #[command(flatten)]
    run: RunFlags,
}

/// A space with its people and its candidates.
struct Town<'s, S: Space> {
    travel: Spread<'s, S>,
    candidates: Vec<S::Cell>,
    default_depots: u32,
    name: fn(S::Cell) -> String,
}

fn main() -> std::process::ExitCode {
    common::main(|flags: Flags| match input::read(&flags.run, flags.format, &flags.labels)? {
        Input::Map(map) => {
            let board = flags.board.board(&map, |place| place.population.is_open())?;
            let marked = map.positions(Place::is_candidate).collect_vec();
            let town = Town {
                travel: Spread::on(&board).with_weights(|pos| map[pos].population.people()),
                candidates: if marked.is_empty() { board.cells().collect() } else { marked },
                default_depots: 3,
                name: |pos| pos.to_string(),
            };
            solve(town, &flags, &board, Some)
        }
        Input::Network(_) if !flags.board.are_default() => {
            Err("--neighbors and --wrap apply to a map, and this is an OR-Library file".into())
        }
        Input::Network(network) => {
            let vertices = network.graph.cell_count();
            let town = Town {
                travel: Spread::on(&network.graph)
                    .with_costs(|a, b| network.cost(a, b))
                    .with_weights(|_| 1),
                candidates: (0..vertices).collect(),
                default_depots: network.depots,
                name: |vertex| (vertex + 1).to_string(),
            };
            let cols = (vertices - 1).isqrt() + 1;
            let sheet = Board::new(vertices.div_ceil(cols), cols);
            solve(town, &flags, &sheet, |pos| Some(pos.row * cols + pos.col))
        }
    })
}

/// The picture has the shape of `sheet`, and shows the cell that is `at` each position.
fn solve<S: Space>(
    mut town: Town<'_, S>,
    flags: &Flags,
    sheet: &Board,
    at: impl Fn(Pos) -> Option<S::Cell>,
) -> Result<(), Failure> {
    let k = flags.sites.unwrap_or(town.default_depots) as usize;
    let found = town.candidates.len();
    if found < k {
        return Err(
            format!("fewer candidates than depots: expected at least {k}, found {found}").into()
        );
    }
    flags.run.start_threads()?;
    town.travel = town.travel.until(flags.within.unwrap_or(u64::MAX));
    let siting = Siting::on(&town.travel, &town.candidates, k)
        .work_limit(flags.run.max_work)
        .memory_limit(flags.count.bytes())
        .on_progress(common::progress_bar())
        .parallel();
    let best = best_sites(&siting, flags.goal).map_err(common::with_flag)?;
    // This clears the progress bar.
    drop(siting);
    let sites = best.ok_or_else(|| {
        format!("no choice of {k} reaches everyone; try more --sites, or --goal reach with a larger --within")
    })?;

    let measure = match flags.goal {
        Goal::Total => "total travel",
        Goal::Last => "longest travel",
        Goal::Reach => "people within reach",
    };
    let caption = format!("{measure}: {}", sites.value());
    common::print(format_args!(
        "sites: {}",
        sites.cells().iter().map(|&cell| (town.name)(cell)).join(", ")
    ))?;
    common::print(&caption)?;
    common::print(format_args!("gap: {}", sites.value().abs_diff(sites.bound())))?;
    if !sites.is_proven() {
        common::note(format_args!(
            "not proven: the best may be as good as {}; --max-work raises the limit",
            sites.bound()
        ));
    }
    flags.run.draw(|| vec![picture(caption, town, sites.cells(), sheet, at)])
}

/// People who are as near to two depots go to the first.
fn picture<S: Space>(
    caption: String,
    town: Town<'_, S>,
    depots: &[S::Cell],
    sheet: &Board,
    at: impl Fn(Pos) -> Option<S::Cell>,
) -> Picture {
    let mut travel = town.travel.on_tie(TieRule::Priority);
    let outcome = travel.run(depots.iter().copied().zip(0_usize..));
    let fate = |pos| at(pos).map_or(Fate::Wall, |cell| outcome.fate(cell));
    let depot_of = |pos| if let Fate::Color(depot) = fate(pos) { Some(depot) } else { None };
    let mut around = vec![Vec::new(); depots.len()];
    for (pos, depot) in sheet.cells().filter_map(|pos| Some((pos, depot_of(pos)?))) {
        around[depot].extend(sheet.neighbors(pos).filter_map(depot_of));
    }
    let around =
        around.into_iter().map(|beside| beside.into_iter().unique().collect_vec()).collect_vec();
    let paints = common::paints_apart(&around);
    let letters = ('a'..='z').cycle().take(depots.len()).collect_vec();
    let site = |depot: usize| Tile::marked(letters[depot].to_ascii_uppercase(), paints[depot]);
    let out_of_reach = Tile::new('.', Paint::Blank);
    let tile = |pos| match fate(pos) {
        Fate::Color(depot) if at(pos) == Some(depots[depot]) => site(depot),
        Fate::Color(depot) => Tile::new(letters[depot], paints[depot]),
        Fate::Wall => Tile::new(CLOSED, Paint::Closed),
        Fate::Tied | Fate::Unreached => out_of_reach,
    };
    let summary = outcome.summary();
    let served = depots.iter().enumerate().map(|(depot, &cell)| {
        (site(depot), format!("{} serves {}", (town.name)(cell), summary.weight(depot)))
    });
    let unserved = (summary.unreached() > 0).then(|| (out_of_reach, "out of reach".to_owned()));
    Picture::new(caption, sheet, tile, served.chain(unserved))
}
