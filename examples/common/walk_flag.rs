//! What the programs with `--walk` share.

use clap::Args;
use gridcomb::CountError;

use super::{Bar, Failure, RunFlags, amount_of_work, with_flag};

/// The parts of a walk after each of which the progress bar moves.
const STAGES: usize = 100;

#[derive(Args)]
pub struct WalkFlag {
    /// Count nothing, and print the result of a random walk of so many steps, on a map of any size
    #[arg(long, value_name = "STEPS", value_parser = amount_of_work)]
    walk: Option<u64>,
}

impl WalkFlag {
    pub fn is_given(&self) -> bool {
        self.walk.is_some()
    }

    /// Items of an endless `walk`, the steps apart: so many as are `shown`, or one if nothing is
    /// drawn.
    pub fn pick<I: Iterator>(
        &self,
        mut walk: I,
        shown: usize,
        run: &RunFlags,
    ) -> Result<Vec<I::Item>, Failure> {
        let steps = self
            .walk
            .filter(|&steps| steps <= run.max_work)
            .and_then(|steps| usize::try_from(steps).ok());
        let steps = steps.ok_or_else(|| {
            format!("too many steps: past the limit of {}; --max-work raises it", run.max_work)
        })?;
        let wanted = if run.draws() { shown } else { 1 };
        let bar = Bar::new();
        let mut picks = Vec::new();
        for done in 0..wanted {
            let mut item = walk.nth(steps % STAGES);
            for stage in (1..=STAGES).filter(|_| steps >= STAGES) {
                item = walk.nth(steps / STAGES - 1);
                bar.set_parts(done * STAGES + stage, wanted * STAGES);
            }
            picks.extend(item);
        }
        Ok(picks)
    }
}

/// The refusal of a count, with the way to a random item without one.
pub fn or_walk(refusal: CountError) -> Failure {
    format!("{}; --walk STEPS draws without counting", with_flag(refusal)).into()
}
