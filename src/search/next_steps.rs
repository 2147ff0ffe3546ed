//! What the closure of a run gives its steps to. This code is inlined into the closure, so all that
//! is rare is kept out of line.
#![expect(clippy::inline_always, reason = "the compiler would not inline it at several calls")]

use std::hash::Hash;

use super::estimate::{Estimate, NoEstimate, key_of};
use super::marks::Pages;
use super::numbering::{Dense, Interner, Numbering};
use super::records::{Step, reach};
use crate::util::{BucketQueue, impl_debug, to_u32};

/// Takes the steps out of the state that a [`StateSearch`](crate::StateSearch) has just settled. A
/// step to a state that is reached sooner in another way has no effect, so there is no need to test
/// for that.
pub struct NextSteps<'a, S, N = Dense, E = NoEstimate> {
    // The parts of the search are borrowed one by one, so that the compiler can keep them at hand.
    pub(super) numbering: N,
    pub(super) flat_marks: &'a mut [u32],
    pub(super) paged_marks: &'a mut Pages,
    pub(super) interner: &'a mut Interner<S>,
    pub(super) queue: &'a mut BucketQueue<Step>,
    pub(super) estimate: &'a E,
    /// The time, the key and the number of the state that the steps leave.
    pub(super) now: u64,
    pub(super) key: u64,
    pub(super) from: u32,
}

impl<S: Copy + Eq + Hash, N: Numbering<S>, E: Estimate<S>> NextSteps<'_, S, N, E> {
    /// The time of the state whose steps these are.
    #[inline]
    #[must_use]
    pub fn now(&self) -> u64 {
        self.now
    }

    /// A step that arrives at `state` so many `ticks` later, which may be 0. Time ends at
    /// `u64::MAX`, and a step that would end after that never arrives.
    #[inline(always)]
    pub fn step(&mut self, state: S, ticks: u32) {
        self.relax(state, ticks.into());
    }

    /// A step that arrives at `state` at the given `tick`, or now if that has passed. That can say
    /// a wait for a gate, or a path whose time is its highest cell:
    ///
    /// ```
    /// use gridcomb::{Grid, Pos, StateSearch};
    ///
    /// let height = Grid::from_rows([
    ///     [0, 9, 2],
    ///     [3, 4, 1],
    /// ])?;
    /// let mut search = StateSearch::over(&height);
    /// let mut flood = search.run([Pos::new(0, 0)], |pos, next| {
    ///     height.neighbors(pos).for_each(|to| next.arrive(to, height[to]));
    /// });
    /// assert_eq!(flood.find(|&(pos, _)| pos == Pos::new(0, 2)).map(|(_, level)| level), Some(4));
    /// # Ok::<(), gridcomb::ShapeError>(())
    /// ```
    ///
    /// Each state is settled once, at its earliest time. So if to come later can be better, as
    /// where one cannot wait, the time or its phase must be a part of the state.
    #[inline(always)]
    pub fn arrive(&mut self, state: S, tick: u64) {
        self.relax(state, tick.saturating_sub(self.now));
    }

    #[inline(always)]
    fn relax(&mut self, state: S, ticks: u64) {
        let Some(place) = self.numbering.place(state) else { return };
        let tick = self.now.saturating_add(ticks);
        // The key comes first, so that a panic leaves no mark that the next run would not clear.
        let key = if E::IS_GIVEN { key_of(tick, self.estimate.at(state), self.key) } else { tick };
        let reached = if !N::IS_DENSE {
            reach_in_pages(self.paged_marks, self.interner.intern(state), tick)
        } else if let Some(mark) = self.flat_marks.get_mut(place) {
            reach(mark, tick).then_some(place)
        } else {
            let interner = self.numbering.hashes().then_some(&mut *self.interner);
            reach_out_of_line(self.paged_marks, interner, state, place, tick)
        };
        if let Some(number) = reached.filter(|_| self.now.checked_add(ticks).is_some()) {
            let ahead = if E::IS_GIVEN { key - self.key } else { ticks };
            self.queue.push(ahead, key, Step { number: to_u32(number), parent: self.from });
        }
    }
}

/// The `number`, if this may be the quickest way to it.
#[inline]
fn reach_in_pages(pages: &mut Pages, number: usize, tick: u64) -> Option<usize> {
    reach(pages.get_mut(number), tick).then_some(number)
}

/// The same for a dense search that has no flat array yet. It has an `interner` if it never will.
#[cold]
#[inline(never)]
fn reach_out_of_line<S: Copy + Eq + Hash>(
    pages: &mut Pages,
    interner: Option<&mut Interner<S>>,
    state: S,
    place: usize,
    tick: u64,
) -> Option<usize> {
    reach_in_pages(pages, interner.map_or(place, |interner| interner.intern(state)), tick)
}

impl_debug!([S, N, E] NextSteps<'_, S, N, E>, |this| { now: this.now });

/// What the closure of a run may return: nothing. The bound is there for its error message.
#[diagnostic::on_unimplemented(
    message = "the closure must give its steps to `next`, and not return them",
    label = "this closure returns `{Self}`",
    note = "call `next.step(state, ticks)` for each step, as in `for to in map.neighbors(pos) {{ next.step(to, 1); }}`"
)]
pub trait Unit {}

#[diagnostic::do_not_recommend]
impl Unit for () {}

/// A closure that only panics returns `!`, and stable Rust can name that type only in this way.
#[diagnostic::do_not_recommend]
impl Unit for <fn() -> ! as Returns>::Output {}

pub trait Returns {
    type Output;
}

impl<T> Returns for fn() -> T {
    type Output = T;
}
