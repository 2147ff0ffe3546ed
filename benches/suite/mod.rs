//! The races: each block beside what a user would pick instead. `ratios.rs` runs them.

mod blocks;
mod choose;
mod connect;
mod costs;
mod finding;
mod garden;
mod graphillion;
mod one_run;
mod or_library;
mod pieces;
mod process;
mod queue_bfs;
mod redelmeier;
mod spread;
mod states;
mod sweeps;
mod symmetry;
mod terrain;
mod walks;

/// Does the work once, and gives its answer.
pub type Runner = Box<dyn FnMut() -> u128>;

pub struct Race {
    pub work: String,
    pub against: &'static str,
    /// The other side does one part in this many of the work.
    pub slices: u32,
    /// Makes gridcomb's runner and the other. Some take a while, so this waits until they are
    /// wanted.
    setup: Box<dyn Fn() -> [Runner; 2]>,
}

impl Race {
    fn new(
        work: impl Into<String>,
        against: &'static str,
        setup: impl Fn() -> [Runner; 2] + 'static,
    ) -> Self {
        Self { work: work.into(), against, slices: 1, setup: Box::new(setup) }
    }

    fn on_slice(self, slices: usize) -> Self {
        Self { slices: slices.try_into().unwrap(), ..self }
    }

    /// Both runners, which panic whenever an answer is not the other's.
    pub fn runners(&self) -> [impl FnMut() + use<>; 2] {
        let mut runners = (self.setup)();
        let expected = runners[0]();
        runners.map(|mut run| {
            let work = self.work.clone();
            move || assert_eq!(run(), expected, "the answers differ in: {work}")
        })
    }
}

pub fn races() -> Vec<Race> {
    [
        blocks::races(),
        pieces::races(),
        garden::races(),
        sweeps::races(),
        one_run::races(),
        spread::races(),
        costs::races(),
        states::races(),
        choose::races(),
        connect::races(),
        finding::races(),
        symmetry::races(),
        walks::races(),
        graphillion::races(),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// A runner whose work gets a pool of its own.
fn on_threads(threads: usize, work: impl Fn() -> u128 + Sync + 'static) -> Runner {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    Box::new(move || pool.install(&work))
}
