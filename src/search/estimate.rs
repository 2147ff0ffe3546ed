//! The estimate that turns a search into A*, and the check that it is consistent.

/// What guides a run: the closure of [`run_toward`](crate::StateSearch::run_toward), or
/// [`NoEstimate`].
pub trait Estimate<S> {
    #[doc(hidden)]
    const IS_GIVEN: bool;

    #[doc(hidden)]
    fn at(&self, state: S) -> u64;
}

/// Marks a run that heads for no goal.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct NoEstimate;

impl<S> Estimate<S> for NoEstimate {
    const IS_GIVEN: bool = false;

    fn at(&self, _: S) -> u64 {
        0
    }
}

impl<S, F: Fn(S) -> u64> Estimate<S> for F {
    const IS_GIVEN: bool = true;

    #[inline]
    fn at(&self, state: S) -> u64 {
        // A cap keeps an estimate consistent, and lets `u64::MAX` stand for a dead end.
        self(state).min(1 << 63)
    }
}

/// The place in the queue of a state that is reached at `tick`, by a step from the key `least`.
#[inline]
pub(super) fn key_of(tick: u64, estimate: u64, least: u64) -> u64 {
    match tick.checked_add(estimate) {
        Some(key) if key >= least => key,
        _ => refuse_estimate(estimate, tick, least),
    }
}

#[cold]
fn refuse_estimate(estimate: u64, tick: u64, least: u64) -> ! {
    let Some(key) = tick.checked_add(estimate) else {
        panic!("the estimate of {estimate} at tick {tick} passes the end of time, u64::MAX")
    };
    panic!(
        "the estimate is not consistent, which would give wrong times: along a step that arrives at \
         tick {tick} it falls to {estimate}, and the step's cost allows no less than {}",
        estimate + (least - key)
    )
}
