//! All the partitions of a quarry: what listing them takes, and their numbers from 0.

use std::sync::Arc;

use super::carver::Carver;
use super::quarry::Quarry;
use crate::limits::{Halt, Stage, float, float64, scramble, whole64};

/// The searches that go down side by side for an estimate, and the most steps that they may take.
const SCOUTS: usize = 128;
const MOST_SCOUTING_STEPS: u64 = 1 << 26;
/// Past any figure that a refusal can state.
const HOPELESS: f64 = 1e39;
/// What a search holds for each cell, and what all bookmarks or scouts may.
const BYTES_PER_CELL: usize = 96;
const MOST_BYTES: usize = 1 << 24;

pub(crate) struct Carvings {
    pub total: u64,
    /// Each is `spacing` partitions after the last.
    bookmarks: Vec<Carver>,
    spacing: u64,
}

/// How many copies of a search there is room for.
fn room_for(quarry: &Quarry) -> usize {
    (MOST_BYTES / BYTES_PER_CELL / (quarry.order.len() + 4)).max(2)
}

impl Carvings {
    /// An estimate of the steps of [`new`](Self::new). Scouts go down the tree
    /// level by level, and each stands for those that were dropped at random to keep them few (Rubinstein's
    /// stochastic enumeration). `None` if the tree is too deep for that, unless its top alone passes the `limit`.
    pub fn steps(quarry: &Arc<Quarry>, limit: f64, stage: &Stage<'_>) -> Result<Option<f64>, Halt> {
        let (mut scouts, most) =
            (vec![Carver::new(Arc::clone(quarry))], SCOUTS.min(room_for(quarry)));
        let (mut steps, mut each_for, mut draws, start) = (0.0, 1.0, 0.., stage.spent());
        while !scouts.is_empty() && steps < HOPELESS {
            let (before, mut copied) = (stage.spent(), 0);
            for mut scout in std::mem::take(&mut scouts) {
                let has_choice = scout.next_choice(stage)?.is_continue();
                stage.spend(std::mem::take(&mut scout.steps))?;
                if has_choice {
                    let mut other = scout.clone();
                    let is_viable = other.bar();
                    stage.spend(std::mem::take(&mut other.steps))?;
                    scout.take();
                    scouts.extend([scout].into_iter().chain(is_viable.then_some(other)));
                    copied += 100 + quarry.order.len();
                }
            }
            steps += each_for * float64(stage.spent() - before);
            stage.spend(whole64(float(copied)))?;
            if stage.spent() - start > MOST_SCOUTING_STEPS {
                return Ok((steps > limit).then_some(steps));
            }
            each_for *= float(scouts.len().max(most)) / float(most);
            for (len, draw) in (most..scouts.len()).rev().zip(&mut draws) {
                scouts.swap_remove(usize::try_from(scramble(draw) % (len as u64 + 1)).unwrap_or(0));
            }
        }
        Ok(Some(steps))
    }

    /// Lists them all.
    pub fn new(quarry: &Arc<Quarry>, stage: &Stage<'_>) -> Result<Self, Halt> {
        stage.spend(1)?;
        let (mut carver, most) = (Carver::new(Arc::clone(quarry)), room_for(quarry) & !1);
        let mut all = Self { total: 0, bookmarks: Vec::new(), spacing: 64 };
        loop {
            if all.total.is_multiple_of(all.spacing) {
                if all.bookmarks.len() == most {
                    all.bookmarks = all.bookmarks.into_iter().step_by(2).collect();
                    all.spacing *= 2;
                }
                all.bookmarks.push(carver.bookmark());
            }
            if carver.next(stage)?.is_none() {
                return Ok(all);
            }
            all.total += 1;
        }
    }

    /// As [`Carver::next`] gives it. `rank` is below the total.
    pub fn unrank(&self, rank: u64) -> Vec<u32> {
        let bookmark = usize::try_from(rank / self.spacing).expect("a rank is below the total");
        let mut carver = self.bookmarks[bookmark].clone();
        (0..rank % self.spacing).for_each(|_| _ = carver.next_unmetered());
        carver.next_unmetered().expect("a rank is below the total").to_vec()
    }
}
