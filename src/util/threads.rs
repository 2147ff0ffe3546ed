//! Sharing jobs among threads. This is the only place where an engine meets rayon.

use std::sync::{Mutex, PoisonError};

/// The threads that are at hand: those of rayon's pool, or else the caller's own.
pub(crate) fn available_threads() -> usize {
    #[cfg(feature = "rayon")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "rayon"))]
    1
}

/// Does `work` on each of the `jobs`, which so many `threads` take as they become free, and hands
/// the results to `merge` in any order. After an error, no further job is begun.
pub(crate) fn share_jobs<J, T, E: Send>(
    threads: usize,
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(J) -> Result<T, E> + Sync,
    merge: impl FnMut(T) + Send,
) -> Result<(), E> {
    let shared = Mutex::new((jobs.fuse(), merge, None));
    let next_job = |last: Option<Result<T, E>>| {
        let (jobs, merge, error) = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
        match last {
            Some(Ok(result)) => merge(result),
            Some(Err(first)) if error.is_none() => *error = Some(first),
            _ => {}
        }
        if error.is_some() { None } else { jobs.next() }
    };
    on_threads(threads, &|| {
        let mut last = None;
        while let Some(job) = next_job(last) {
            last = Some(work(job));
        }
    });
    let (.., error) = shared.into_inner().unwrap_or_else(PoisonError::into_inner);
    error.map_or(Ok(()), Err)
}

/// The `worker` is not generic, so that rayon's code is compiled only once.
#[cfg_attr(not(feature = "rayon"), expect(unused_variables, reason = "there is one thread"))]
fn on_threads(threads: usize, worker: &(dyn Fn() + Sync)) {
    #[cfg(feature = "rayon")]
    if threads > 1 {
        return rayon::scope(|scope| (0..threads).for_each(|_| scope.spawn(|_| worker())));
    }
    worker();
}
