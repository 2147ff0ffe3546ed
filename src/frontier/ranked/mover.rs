//! Moving the rows by their patches.

use std::sync::Arc;

use super::lineup::Window;
use super::patches::{BYTES_PER_HALF, Patch, Patches};
use super::spelling::Spelling;
use crate::frontier::numbering::{Links, Numbering};
use crate::frontier::prices;
use crate::frontier::schedule::Schedule;
use crate::frontier::value::{Carrier, Value};
use crate::limits::{Budget, Halt, OverBudget, Stage, float, whole, whole64};

/// A task is at least this many words: few enough to stay in the cache, and enough to be worth a thread.
const TASK_WORDS: usize = 1 << 14;

pub(in crate::frontier) struct Ranked<'a> {
    schedule: &'a Schedule<Window>,
    /// By phase, until its last step.
    patches: rustc_hash::FxHashMap<u32, Arc<Patches>>,
    phase: u32,
    /// The phases from this one on were never made.
    made: u32,
    parallel: bool,
}

/// Whole blocks of the target, from the row `first` on, and the patches that lead there.
struct Task<'a, W> {
    first: usize,
    rows: &'a mut [W],
    patches: &'a [Patch],
}

impl<'a> Ranked<'a> {
    pub fn new(schedule: &'a Schedule<Window>, parallel: bool) -> Self {
        Self { schedule, patches: rustc_hash::FxHashMap::default(), phase: 0, made: 0, parallel }
    }

    fn forget(&mut self, phase: u32, budget: &mut Budget) {
        // Those that a trail holds too are not freed.
        budget.release(
            self.patches
                .remove(&phase)
                .and_then(Arc::into_inner)
                .map_or(0, |patches| patches.bytes()),
        );
    }
}

impl Numbering for Ranked<'_> {
    const FIRST_ROWS: usize = 2;

    fn begin(&mut self, step: usize, budget: &mut Budget) {
        if (self.schedule.last_steps[self.phase as usize] as usize) < step {
            self.forget(self.phase, budget);
        }
        self.phase = self.schedule.steps[step];
    }

    fn explore(
        &mut self,
        _: impl Fn(usize) -> bool,
        budget: &mut Budget,
        stage: &Stage<'_>,
    ) -> Result<usize, Halt> {
        if !self.patches.contains_key(&self.phase) {
            // Phases are numbered as they first come, so a second thread can make the next one meanwhile.
            let next = Some(self.phase + 1).filter(|&next| {
                self.parallel && (next as usize) < self.schedule.phases.len() && self.made <= next
            });
            let windows =
                [Some(self.phase), next].map(|phase| Some(self.schedule.phases[phase? as usize]));
            let halves = windows
                .iter()
                .flatten()
                .map(|window| Spelling::halves(Spelling::count(window.before)));
            let scratch = usize::try_from(whole(halves.sum::<f64>() * float(BYTES_PER_HALF)))
                .unwrap_or(usize::MAX);
            self.made = self.made.max(next.unwrap_or(self.phase) + 1);
            budget.claim(scratch)?;
            let made = make(windows);
            budget.release(scratch);
            for (phase, patches) in (self.phase..).zip(made.into_iter().flatten()) {
                budget.claim(patches.bytes())?;
                stage.spend(whole64(prices::NEW_HALF * float(patches.halves)))?;
                self.patches.insert(phase, Arc::new(patches));
            }
        }
        Ok(self.patches[&self.phase].rows)
    }

    fn carry<V: Value>(
        &self,
        value: Carrier<'_, V>,
        source: &[V::Word],
        target: &mut [V::Word],
        stage: &Stage<'_>,
    ) -> Result<bool, Halt> {
        let (Patches { list: patches, moves, .. }, [from_len, to_len]) =
            (&*self.patches[&self.phase], value.row_lens());
        let run = |Task { first, rows, patches }: Task<'_, V::Word>| {
            rows.fill(V::NOTHING);
            let mut overflowed = false;
            for patch in patches {
                let moves =
                    moves[patch.moves].iter().map(|&(from, to)| (from as usize, to as usize));
                let (source, target) =
                    (&source[patch.from * from_len..], &mut rows[(patch.to - first) * to_len..]);
                overflowed |= value.carry(patch.take, source, target, moves);
            }
            stage.spend(whole64(
                float(rows.len()) * (prices::WORD + prices::RANKED_ROW / float(to_len)),
            ))?;
            Ok::<_, Halt>(overflowed)
        };
        let tasks = tasks(patches, target, to_len);
        #[cfg(feature = "rayon")]
        if self.parallel && source.len() > 4 * TASK_WORDS {
            use rayon::prelude::*;
            return tasks
                .collect::<Vec<_>>()
                .into_par_iter()
                .map(run)
                .try_reduce(|| false, |a, b| Ok(a || b));
        }
        tasks.map(run).try_fold(false, |any, overflowed| Ok(overflowed? || any))
    }

    fn accepted(&self) -> Option<usize> {
        Some(self.patches.get(&self.phase)?.rows - 1)
    }

    fn links(&self, _: &mut Budget) -> Result<Arc<dyn Links>, OverBudget> {
        Ok(self.patches[&self.phase].clone())
    }

    fn make_room(&mut self, budget: &mut Budget) -> bool {
        let unshared = self.patches.iter().filter(|(_, patches)| Arc::strong_count(patches) == 1);
        let idle = unshared.map(|(&phase, _)| phase).filter(|&phase| phase != self.phase).max();
        idle.inspect(|&phase| self.forget(phase, budget)).is_some()
    }
}

fn make(windows: [Option<Window>; 2]) -> [Option<Patches>; 2] {
    #[cfg(feature = "rayon")]
    if let [Some(first), Some(second)] = windows {
        return <[_; 2]>::from(rayon::join(|| Patches::new(first), || Patches::new(second)))
            .map(Some);
    }
    windows.map(|window| window.map(Patches::new))
}

fn tasks<'a, W>(
    mut patches: &'a [Patch],
    mut target: &'a mut [W],
    row_len: usize,
) -> impl Iterator<Item = Task<'a, W>> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let (first, enough) =
            (next, (next + TASK_WORDS.div_ceil(row_len)).max(patches.first()?.to + 1));
        let own = patches.split_off(..patches.partition_point(|patch| patch.to < enough))?;
        next = patches.first().map_or(first + target.len() / row_len, |patch| patch.to);
        Some(Task { first, rows: target.split_off_mut(..(next - first) * row_len)?, patches: own })
    })
}
