//! Print how many ways there are to cut a map into districts of about equal population, and draw
//! fair picks.

mod common;

use std::ops::RangeInclusive;
use std::str::FromStr;

use clap::Parser;
use common::{
    BoardFlags, CLOSED, CountFlags, LabelsFlag, Paint, Picture, Population, RunFlags, Tile,
    WalkFlag,
};
use gridcomb::{Board, Grid, Partition, Partitions, Pos};
use itertools::Itertools;

/// Its `total()` is the answer, and its `samples` favour no plan over another.
fn plans<'a>(
    map: &Grid<Population>,
    board: &'a Board,
    parts: u16,
    tolerance: Share,
) -> Partitions<'a, Board> {
    let everyone = map.iter().map(|cell| u64::from(cell.people())).sum();
    Partitions::on(board)
        .parts(parts.into())
        .part_weights(|pos| map[pos].people(), tolerance.around_a_part_of(everyone, parts))
}

/// In millionths, so that a district right at the edge of the tolerance is never lost to rounding.
#[derive(Clone, Copy)]
struct Share(u32);

const WHOLE: u128 = 1_000_000;

const PLANS_SHOWN: usize = 4;

impl Share {
    /// The whole numbers that are within this share of `total / parts`.
    fn around_a_part_of(self, total: u64, parts: u16) -> RangeInclusive<u64> {
        let total = u128::from(total);
        let share = u128::from(self.0);
        let divisor = WHOLE * u128::from(parts);
        let ends = [
            (total * WHOLE.saturating_sub(share)).div_ceil(divisor),
            total * (WHOLE + share) / divisor,
        ];
        let [least, most] = ends.map(|end| u64::try_from(end).unwrap_or(u64::MAX));
        least..=most
    }
}

impl FromStr for Share {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = text.strip_suffix('%').unwrap_or(text);
        let (whole, decimals) = number.split_once('.').unwrap_or((number, ""));
        let millionths = format!("{whole}{decimals:0<4}").parse().ok();
        let is_plain = decimals.len() <= 4
            && decimals.bytes().all(|byte| byte.is_ascii_digit())
            && number.contains(|c: char| c.is_ascii_digit());
        millionths
            .filter(|_| is_plain)
            .map(Self)
            .ok_or("expected a percentage such as 5 or 2.5, with up to 4 decimals")
    }
}

/// Prints how many ways there are to cut a map into connected districts of about equal population.
///
/// The input is rows of whole numbers, the people in each cell, with # for a closed cell.
#[derive(Parser)]
#[command(name = "districts", version)]
struct Flags {
    /// How many districts
    #[arg(long, default_value_t = 4, value_name = "K", value_parser = clap::value_parser!(u16).range(1..))]
    parts: u16,
    /// How far a district's population may be from the mean
    #[arg(long, default_value = "5", value_name = "PERCENT")]
    tolerance: Share,
    /// Picks the random plans that are drawn
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
    #[command(flatten)]
    labels: LabelsFlag,
    #[command(flatten)]
    walk: WalkFlag,
    #[command(flatten)]
    count: CountFlags,
    #[command(flatten)]
    board: BoardFlags,
    #[command(flatten)]
    run: RunFlags,
}

fn main() -> std::process::ExitCode {
    common::main(|flags: Flags| {
        let map = flags.run.read(|reader| reader.tokens::<Population>(None))?;
        flags.labels.check(&map, Population::as_number)?;
        let board = flags.board.board(&map, |cell| cell.is_open())?;
        flags.run.start_threads()?;
        let plans = plans(&map, &board, flags.parts, flags.tolerance)
            .work_limit(flags.run.max_work)
            .memory_limit(flags.count.bytes())
            .parallel();
        if flags.walk.is_given() {
            let walk = plans.on_progress(common::progress_bar()).walk(flags.seed);
            let picks =
                flags.walk.pick(walk.map_err(common::with_flag)?, PLANS_SHOWN, &flags.run)?;
            let numbers = picks[0].labels(&board).to_grid();
            let numbers = numbers
                .map(|label| label.map_or(CLOSED.to_string(), |label| (label + 1).to_string()));
            common::print(format_args!("{numbers:#}"))?;
            return flags.run.draw(|| {
                picks
                    .iter()
                    .zip(1..)
                    .map(|(plan, number)| picture(&map, &board, plan, number))
                    .collect_vec()
            });
        }
        let total = plans.clone().on_progress(common::progress_bar()).total_big();
        let total = total.map_err(common::or_walk)?;
        common::print(&total)?;

        let shown = usize::try_from(total).unwrap_or(usize::MAX).min(PLANS_SHOWN);
        flags.run.draw(|| {
            let samples = plans.on_progress(common::progress_bar()).samples(flags.seed);
            let samples = samples.map_err(|refusal| {
                common::note(format_args!("found no plan to draw: {}", common::with_flag(refusal)));
            });
            let picks = samples.into_iter().flatten().unique().take(shown);
            picks.zip(1..).map(|(plan, number)| picture(&map, &board, &plan, number)).collect_vec()
        })
    })
}

fn picture(map: &Grid<Population>, board: &Board, plan: &Partition<Pos>, number: usize) -> Picture {
    let district_of = plan.labels(board).to_grid();
    let around = |cells: &[Pos]| {
        let beside = cells.iter().flat_map(|&pos| board.neighbors(pos));
        beside.filter_map(|pos| district_of[pos]).unique().collect_vec()
    };
    let paints = common::paints_apart(&plan.parts().map(around).collect_vec());
    let tiles = ('a'..='z').chain('A'..='Z').cycle().zip(paints);
    let tiles = tiles.map(|(letter, paint)| Tile::new(letter, paint)).collect_vec();
    let tile =
        |pos| district_of[pos].map_or(Tile::new(CLOSED, Paint::Closed), |district| tiles[district]);
    let people = |cells: &[Pos]| cells.iter().map(|&pos| u64::from(map[pos].people())).sum::<u64>();
    let legend = tiles
        .iter()
        .zip(plan.parts())
        .map(|(&tile, cells)| (tile, format!("{} people", people(cells))));
    Picture::new(format!("Plan {number}"), board, tile, legend)
}
