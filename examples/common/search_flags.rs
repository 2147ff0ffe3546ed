//! What the programs with `--method search` share.

use clap::Args;
use gridcomb::{Board, Family, IntoSeed, Pos, RankError, Spread, Summary};

use super::run_flags::amount_of_work;
use super::{Bar, Failure, RunFlags};

#[derive(Args)]
pub struct SearchFlags {
    /// How many choices a search tries
    #[arg(long, default_value = "1e5", value_name = "N", value_parser = amount_of_work)]
    tries: u64,
    /// Picks the choices that a search tries
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
}

impl SearchFlags {
    /// The best of the `family` that a search finds, with a note unless it tried all `total` items.
    pub fn best<F: Family<Choice: IntoIterator<Item: IntoSeed<Pos>> + Clone>, K: Ord>(
        &self,
        run: &RunFlags,
        spread: &Spread<'_, Board>,
        family: &F,
        total: Result<u128, RankError>,
        score: impl Fn(&Summary) -> K,
    ) -> Result<Option<(F::Choice, Summary)>, Failure> {
        let tries = self.tries.min(run.max_work);
        if tries == 0 {
            return Err("a search needs at least one try: raise --tries and --max-work".into());
        }
        let bar = Bar::new();
        let mut done = 0_usize;
        let found = spread.search(family, tries, self.seed, |summary| {
            done += 1;
            if done.is_multiple_of(256) {
                bar.set_parts(done, usize::try_from(tries).unwrap_or(usize::MAX));
            }
            score(summary)
        });
        drop(bar);
        if !total.is_ok_and(|total| total <= tries.into()) {
            super::note(format_args!(
                "not proven: this is the best of {tries} tries, and there may be a better one"
            ));
        }
        Ok(found)
    }
}

/// A refusal to try all choices, with the way round it.
#[expect(clippy::needless_pass_by_value, reason = "it is passed to `map_err`")]
pub fn or_search(refusal: Failure) -> Failure {
    format!("{refusal}, or --method search tries only some").into()
}
