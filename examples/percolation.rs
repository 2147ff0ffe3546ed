//! Print the chance for each cell at which a path from top to bottom is as likely as not.

mod common;

use std::str::FromStr;

use clap::Parser;
use common::{BoardFlags, Chart, CountFlags, Curve, Failure, RunFlags};
use gridcomb::{Board, CountError, CrossingCurve, Crossings, Grid};
use itertools::Itertools;

fn downward(board: &Board) -> Crossings<'_, Board> {
    let row = |row| board.cells().filter(move |pos| pos.row == row);
    Crossings::on(board, row(0), row(board.rows().saturating_sub(1)))
}

/// The chance at which `likelihood` passes a half, as it rises from 0 to 1.
fn threshold(likelihood: impl Fn(f64) -> Result<f64, CountError>) -> Result<f64, CountError> {
    // The log of the odds is nearly a straight line, so secants close in within a few steps.
    let log_odds = |chance| likelihood(chance).map(|likely| (likely / (1.0 - likely)).ln());
    let mut bracket = [0.0_f64, 1.0];
    let mut last = (0.5, log_odds(0.5)?);
    let mut chance = 0.6_f64;
    bracket[usize::from(last.1 > 0.0)] = last.0;
    let mut reach = 1.0;
    while (chance - last.0).abs() > 1e-14 {
        let odds = log_odds(chance)?;
        bracket = if odds > 0.0 {
            [bracket[0], chance.min(bracket[1])]
        } else {
            [chance.max(bracket[0]), bracket[1]]
        };
        let secant = chance - odds * (chance - last.0) / (odds - last.1);
        let is_sound = last.1.is_finite() && (bracket[0]..=bracket[1]).contains(&secant);
        let next = if is_sound && (secant - chance).abs() < reach {
            secant
        } else {
            bracket[0].midpoint(bracket[1])
        };
        reach = (chance - last.0).abs().max((next - chance).abs()) / 2.0;
        last = (chance, odds);
        chance = next;
    }
    Ok(chance)
}

const CLOSED: char = '#';
const CURVE_STEPS: u16 = 50;
/// The curves of large boards are steep, and an estimate gives any number of points cheaply.
const ESTIMATE_STEPS: u16 = 500;
const NO_CROSSING: &str =
    "no crossing at any chance: closed cells cut the top row off from the bottom one";

/// Prints the chance for each cell at which a path from the top row to the bottom one is as likely
/// as not.
///
/// The input is a map of . for a cell that is there by chance, and # for one that never is.
#[derive(Parser)]
#[command(name = "percolation", version)]
struct Flags {
    /// Open boards in place of a map, such as 8 or 4,8,6x12; each gets a line
    #[arg(long, value_name = "N|ROWSxCOLS", value_delimiter = ',', conflicts_with = "file")]
    size: Vec<Size>,
    /// Estimate from so many random trials, on a board of any width; the standard error follows
    /// each answer
    #[arg(long, value_name = "TRIALS", value_parser = common::amount_of_work)]
    estimate: Option<u64>,
    /// Picks the trials
    #[arg(long, default_value_t = 0, value_name = "N", requires = "estimate")]
    seed: u64,
    #[command(flatten)]
    count: CountFlags,
    #[command(flatten)]
    board: BoardFlags,
    #[command(flatten)]
    run: RunFlags,
}

#[derive(Clone, Copy)]
struct Size(usize, usize);

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (rows, cols) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        match [rows, cols].map(|side| side.trim().parse()) {
            [Ok(rows @ 1..), Ok(cols @ 1..)] => Ok(Self(rows, cols)),
            _ => Err("expected a side such as 8, or rows and columns such as 6x12, each from 1"),
        }
    }
}

fn main() -> std::process::ExitCode {
    common::main(|flags: Flags| {
        if flags.board.wraps_rows() {
            return Err("--wrap rows and --wrap both make the top row touch the bottom one, so there is nothing to cross; only --wrap cols applies here".into());
        }
        flags.run.start_threads()?;
        let solve = |map: Grid<char>| solve(&flags.board.board(&map, |&c| c != CLOSED)?, &flags);
        let answers: Vec<(String, Curve)> = if flags.size.is_empty() {
            vec![solve(
                flags.run.read(|reader| reader.chars(None, &String::from_iter(['.', CLOSED])))?,
            )?]
        } else {
            flags
                .size
                .iter()
                .map(|&Size(rows, cols)| solve(flags.run.filled(rows, cols, '.')?))
                .try_collect()?
        };
        let (lines, curves): (Vec<_>, _) = answers.into_iter().unzip();
        for line in lines {
            common::print(line)?;
        }
        flags.run.draw(|| Chart {
            caption: "Crossings from top to bottom",
            across: "chance of each cell",
            upward: "chance of a crossing",
            curves,
        })
    })
}

/// Returns the line to print, and the curve. The curve has no points but the marked one, unless it
/// is to be drawn.
fn solve(board: &Board, flags: &Flags) -> Result<(String, Curve), Failure> {
    let crossings =
        downward(board).work_limit(flags.run.max_work).memory_limit(flags.count.bytes()).parallel();
    let with_bar = || crossings.clone().on_progress(common::progress_bar());
    let estimate = flags.estimate.map(|trials| with_bar().estimate(trials, flags.seed)).transpose();
    let estimate = estimate.map_err(common::with_flag)?;
    let likelihood = |chance| match &estimate {
        Some(curve) => Ok(curve.probability(chance)),
        None => with_bar().probability(|_| chance),
    };
    if likelihood(1.0).map_err(common::with_flag)? == 0.0 {
        return Err(NO_CROSSING.into());
    }
    let even = threshold(likelihood).map_err(common::with_flag)?;

    let steps = if estimate.is_some() { ESTIMATE_STEPS } else { CURVE_STEPS };
    let chances =
        (0..=steps).map(|step| f64::from(step) / f64::from(steps)).filter(|_| flags.run.draws());
    let points = chances.clone().map(|chance| Ok((chance, likelihood(chance)?)));
    let mut curve = Curve {
        name: format!("{}x{}: even at {even:.4}", board.rows(), board.cols()),
        points: points.try_collect().map_err(common::with_flag)?,
        errors: Vec::new(),
        marked: (even, 0.5),
    };
    let Some(estimate) = estimate else { return Ok((format!("{even:.12}"), curve)) };
    let error = error_across(&estimate, even);
    curve.name = format!("{} ± {error:.4}", curve.name);
    curve.errors = chances.map(|chance| 2.0 * estimate.standard_error(chance)).collect();
    Ok((format!("{even:.6} ± {error:.6}"), curve))
}

/// The standard error of the `chance` at which the curve has some height: that of the height, over
/// the slope.
fn error_across(curve: &CrossingCurve, chance: f64) -> f64 {
    let step = 1e-6 * chance.min(1.0 - chance);
    let slope =
        (curve.probability(chance + step) - curve.probability(chance - step)) / (2.0 * step);
    curve.standard_error(chance) / slope
}
