//! Random answers for spaces that are too large to count: two Markov chains and one Monte Carlo
//! estimate.
//!
//! [`recombination`] walks over partitions and [`set_chain`] over connected sets. Each has a module
//! that finds its start, or checks the user's. [`invasion`] estimates how likely a crossing is.

mod invasion;
mod partition_start;
mod piece_choice;
mod recombination;
mod set_chain;
mod set_start;
mod spanning_tree;

pub(super) use invasion::Invasion;
pub(super) use recombination::Recombination;
pub(super) use set_chain::SetChain;

use super::options::CountOptions;
use crate::limits::{Abort, Burden, CountError, Engine, MeterScope, ProgressRange};
use crate::space::{IntoCell, Space};
use crate::util::{to_u32, u64_to_f64};

/// Runs a `search` for a start, which returns false if it sees that there is none.
///
/// Whether there is one is NP-hard, so the search must give up long before the default work limit.
/// It gets a thousandth of the limit, and about a second besides, or more for very many `arcs`.
fn find_start(
    options: &CountOptions,
    arcs: usize,
    search: impl FnOnce(&MeterScope<'_>) -> Result<bool, Abort>,
) -> Result<(), CountError> {
    let limit = options.limits.work;
    let work = limit.min(limit / 1000 + 1_000_000_000 + 2000 * arcs as u64);
    let meter = options.limits.meter();
    match search(&meter.counting(Engine::Other, work, ProgressRange::all_of(u64_to_f64(work)))) {
        Ok(true) => Ok(()),
        Ok(false) => Err(CountError::NoStart),
        Err(Abort::Canceled) => Err(CountError::Canceled),
        Err(_) => Err(CountError::work_limit(2 * u128::from(limit), limit, Some(Burden::Start))),
    }
}

/// The indices of the cells of a user's start, or of one `part` of it, sorted and distinct.
pub(super) fn start_indices<S: Space>(
    space: &S,
    cells: impl IntoIterator<Item: IntoCell<S::Cell>>,
    part: Option<usize>,
) -> Result<Vec<u32>, CountError> {
    let index_of = |cell| {
        let outside = || CountError::BadStart {
            part,
            cause: format!("holds {cell:?}, which is not in the space"),
        };
        space.index_of(cell).map(to_u32).ok_or_else(outside)
    };
    let mut indices =
        cells.into_iter().map(|cell| index_of(cell.into_cell())).collect::<Result<Vec<_>, _>>()?;
    indices.sort_unstable();
    indices.dedup();
    Ok(indices)
}

/// Says that a `value` is not from `least` to `most`, if so.
fn out_of_range(value: u64, least: u64, most: u64) -> Option<String> {
    (value < least)
        .then(|| format!("at least {least}"))
        .or_else(|| (value > most).then(|| format!("at most {most}")))
}
