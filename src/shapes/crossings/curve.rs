//! The estimate of how likely a crossing is, at any chance.

use super::query::Crossings;
use crate::limits::{Burden, CountError, Engine, ProgressRange};
use crate::shapes::walk::Invasion;
use crate::space::{FAR, Space};
use crate::util::{add_counts, impl_debug, saturating_usize, share_jobs, to_f64, u64_to_f64};

/// Making the tables for the trials takes about as long as this many of them.
const SETUP_IN_TRIALS: u128 = 6;

impl<S: Space> Crossings<'_, S> {
    /// **Estimates** how likely a crossing is from random `trials`, on a space of any width. One
    /// set of trials serves every chance, which must be the same for all cells. A `seed` gives the
    /// same curve on every machine and any number of threads, with the same version.
    ///
    /// ```
    /// use gridcomb::{Board, Crossings};
    ///
    /// let board = Board::new(40, 40);
    /// let side = |row| (0..40).map(move |col| (row, col));
    /// let curve = Crossings::on(&board, side(0), side(39)).estimate(1000, 7)?;
    /// assert!((curve.probability(0.5927) - 0.5).abs() < 3.0 * curve.standard_error(0.5927));
    /// # Ok::<(), gridcomb::CountError>(())
    /// ```
    ///
    /// # Errors
    /// If there are fewer than two trials, or they are past the limits or canceled.
    ///
    /// # Complexity
    /// About O(cells + edges) for each trial, by invasion percolation. A cell takes somewhat longer
    /// once the space outgrows the processor's cache, and up to three times as long if it is
    /// irregular. Four times the trials halve the error.
    #[doc(alias = "monte carlo", alias = "monte_carlo", alias = "newman-ziff")]
    pub fn estimate(&self, trials: u64, seed: u64) -> Result<CrossingCurve, CountError> {
        if trials < 2 {
            return Err(CountError::TooFewTrials);
        }
        let options = &self.options;
        let [from, to] = self.terminals.clone()?;
        let (adjacency, spare_bytes) =
            Invasion::FOOTPRINT.admit(self.space, options.limits.memory)?;
        let work = (u128::from(trials) + SETUP_IN_TRIALS)
            * u128::from(Invasion::work_per_trial(&adjacency));
        let Some(work) = u64::try_from(work).ok().filter(|&work| work <= options.limits.work)
        else {
            return Err(CountError::work_limit(work, options.limits.work, Some(Burden::Trials)));
        };
        let cells = adjacency.cell_count();
        let shortest = {
            let steps = adjacency.distances_from(&from, &vec![true; cells], cells);
            let nearest = to.iter().map(|&cell| steps[cell as usize]).min();
            nearest.filter(|&steps| steps != FAR).map(|steps| steps as usize + 1)
        };
        let method = Invasion::new(&adjacency, &from, &to, seed);
        let meter = options.limits.meter();
        let scope = meter.counting(Engine::Other, work, ProgressRange::all_of(u64_to_f64(work)));
        let thread_bytes = Invasion::BYTES_PER_CELL * (cells + 1);
        let threads = scope.threads().min(1 + spare_bytes / thread_bytes);
        let bound =
            |share: usize| trials.min(trials.div_ceil(threads as u64).saturating_mul(share as u64));
        let run = |share| method.run(bound(share)..bound(share + 1), &scope);
        let mut first_crossings = Vec::new();
        share_jobs(threads, 0..threads, run, |more| add_counts(&mut first_crossings, more))
            .map_err(|_| CountError::Canceled)?;
        Ok(CrossingCurve { first_crossings, trials, shortest })
    }
}

/// An estimate of how likely a crossing is, for each chance of a cell. Made by
/// [`Crossings::estimate`]. Needs the `shapes` feature.
///
/// ```
/// // Both ends of a row of two must be there.
/// let pair = gridcomb::Board::new(1, 2);
/// let curve = gridcomb::Crossings::on(&pair, [(0, 0)], [(0, 1)]).estimate(10, 0)?;
/// assert_eq!((curve.probability(0.5), curve.standard_error(0.5)), (0.25, 0.0));
/// # Ok::<(), gridcomb::CountError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct CrossingCurve {
    /// For each number of cells from 0, the trials that first crossed with so many.
    first_crossings: Vec<u64>,
    trials: u64,
    /// The number of cells in a shortest crossing, if there is one.
    shortest: Option<usize>,
}

impl CrossingCurve {
    /// About how likely a crossing is, where each cell is there with this `chance`. It never falls
    /// as the chance rises. It takes O(cells) time.
    ///
    /// # Panics
    /// If the chance is not from 0 to 1, which [`Crossings::probability`] refuses too.
    #[must_use]
    pub fn probability(&self, chance: f64) -> f64 {
        self.mean(&self.chances_of_at_least(chance), |likelihood| likelihood)
    }

    /// The standard error of the [`probability`](Self::probability): the truth is within twice this
    /// at least 9 times in 10, at any chance and with any number of trials. It allows for outcomes
    /// that no trial has shown. So where a crossing is very rare or almost sure, it is up to
    /// `1.5 / trials`, and the true error may be far less.
    ///
    /// # Panics
    /// If the chance is not from 0 to 1.
    #[must_use]
    pub fn standard_error(&self, chance: f64) -> f64 {
        let likelihoods = self.chances_of_at_least(chance);
        let Some(shortest) = self.shortest else { return 0.0 };
        let mean = self.mean(&likelihoods, |likelihood| likelihood);
        let variance =
            self.mean(&likelihoods, |likelihood| (likelihood - mean) * (likelihood - mean));
        // Outcomes with a share of up to 3 in `trials` may well have been missed (the rule of
        // three). At worst they are crossings by a shortest path, or by all cells. Twice the error
        // must cover how far they would move the mean.
        let farthest =
            (likelihoods[shortest] - mean).max(mean - likelihoods[likelihoods.len() - 1]);
        let unseen = 1.5 * farthest / u64_to_f64(self.trials);
        (variance / u64_to_f64(self.trials - 1) + unseen * unseen).sqrt()
    }

    /// The mean of a `value` over the trials. If there is any path at all, every trial crosses in
    /// the end; otherwise all count as 0.
    fn mean(&self, likelihoods: &[f64], value: impl Fn(f64) -> f64) -> f64 {
        let terms = self.first_crossings.iter().zip(likelihoods);
        terms.fold(0.0, |sum, (&trials, &likelihood)| sum + u64_to_f64(trials) * value(likelihood))
            / u64_to_f64(self.trials)
    }

    /// For each number of cells from 0, how likely it is that at least so many are there.
    fn chances_of_at_least(&self, chance: f64) -> Vec<f64> {
        let cells = self.first_crossings.len() - 1;
        assert!((0.0..=1.0).contains(&chance), "the chance {chance} is not a number from 0 to 1");
        // The binomial terms are worked out from the greatest outwards, so that none overflows.
        let mode = saturating_usize(to_f64(cells + 1) * chance).min(cells);
        let mut terms = vec![0.0; cells + 1];
        terms[mode] = 1.0;
        for size in mode..cells {
            terms[size + 1] =
                terms[size] * to_f64(cells - size) / to_f64(size + 1) * chance / (1.0 - chance);
        }
        for size in (0..mode).rev() {
            terms[size] =
                terms[size + 1] * to_f64(size + 1) / to_f64(cells - size) * (1.0 - chance) / chance;
        }
        for size in (0..cells).rev() {
            terms[size] += terms[size + 1];
        }
        let all = terms[0];
        terms.into_iter().map(|tail| tail / all).collect()
    }
}

impl_debug!([] CrossingCurve, |this| { trials: this.trials });
