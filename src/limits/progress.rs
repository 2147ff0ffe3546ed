use std::ops::ControlFlow;
use std::panic::RefUnwindSafe;
use std::sync::{Arc, Mutex, PoisonError};

/// How far a count has come. See [`ConnectedSets::on_progress`](crate::ConnectedSets::on_progress).
/// Needs the `shapes` or the `siting` feature.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    engine: Engine,
    fraction: f64,
}

impl Progress {
    /// The engine at work. If one turns out to be the wrong choice, the other starts its part over.
    #[must_use]
    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// An estimate of the share of the work that is done, from 0 to 1.
    #[must_use]
    pub fn fraction(&self) -> f64 {
        self.fraction
    }
}

type Callback = dyn Fn(Progress) -> ControlFlow<()> + Send + Sync + RefUnwindSafe;

/// The user's callback, if any. One thread calls it at a time.
#[derive(Clone, Default)]
pub(crate) struct Reporter(Option<Arc<Callback>>);

impl Reporter {
    /// The work between two reports.
    pub const INTERVAL: u64 = 1 << 17;

    pub fn new(callback: impl FnMut(Progress) -> ControlFlow<()> + Send + 'static) -> Self {
        let callback = Mutex::new(callback);
        Self(Some(Arc::new(move |progress| {
            callback.lock().unwrap_or_else(PoisonError::into_inner)(progress)
        })))
    }

    pub fn report(&self, engine: Engine, fraction: f64) -> ControlFlow<()> {
        let progress = Progress { engine, fraction: fraction.min(1.0) };
        self.0.as_ref().map_or(ControlFlow::Continue(()), |callback| callback(progress))
    }
}

/// A way to count [`ConnectedSets`](crate::ConnectedSets) or [`Partitions`](crate::Partitions). A
/// query picks the cheaper by itself. Needs the `shapes` or the `siting` feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Grows the sets one by one. Its time follows their number, and it works on any space.
    Listing,
    /// Moves a frontier across the space. Its time and memory grow exponentially with the
    /// frontier's width, however many sets there are.
    Frontier,
    /// Any work that does not count: a [`Siting`](crate::Siting), the search for the start of a
    /// walk, or the trials of an estimate. A count that is asked to use it picks its own engine.
    Other,
}
