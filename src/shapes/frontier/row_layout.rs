//! The entries of a row, as an array with one *axis* for each quota and one for the size. An axis
//! runs over the *tally*: how many of its cells were taken so far.
//!
//! An axis keeps only the tallies that can still end within its bounds, and merges those that are
//! sure to. Size is the innermost axis, so that a step moves long runs of entries.

use crate::limits::{Budget, OverBudget};
use crate::shapes::interval::Interval;
use crate::shapes::problem::{Quota, SetProblem};

/// `len` consecutive entries that move together from one row to the next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment {
    pub from: usize,
    pub to: usize,
    pub len: usize,
}

impl Segment {
    /// The entry that this segment moves to `entry`, if there is one.
    #[inline]
    pub fn source_of(&self, entry: usize) -> Option<usize> {
        entry
            .checked_sub(self.to)
            .filter(|&offset| offset < self.len)
            .map(|offset| self.from + offset)
    }
}

#[derive(Clone, Copy, Debug)]
struct Axis<'a> {
    members: &'a [bool],
    wanted: Interval,
    decided: usize,
    undecided: usize,
    /// Whether the caller wants the tallies apart even when all of them would do.
    keep_apart: bool,
}

impl<'a> Axis<'a> {
    fn new(members: &'a [bool], wanted: Interval, total: usize) -> Self {
        Self { members, wanted, decided: 0, undecided: total, keep_apart: false }
    }

    fn counts(&self, cell: usize) -> bool {
        self.members.get(cell) == Some(&true)
    }

    fn lowest(&self) -> usize {
        self.wanted.least.saturating_sub(self.undecided)
    }

    /// The tally that also stands for all the valid ones above it.
    fn highest(&self) -> usize {
        let saturates_at_least =
            !self.keep_apart && (self.undecided == 0 || self.wanted.most == usize::MAX);
        self.decided.min(if saturates_at_least { self.wanted.least } else { self.wanted.most })
    }

    fn len(&self) -> usize {
        self.highest() - self.lowest() + 1
    }

    /// Where this axis's tallies go in `next`, when they grow by `gain`.
    fn segments(&self, next: &Self, gain: usize) -> impl Iterator<Item = Segment> + Clone + use<> {
        let offset = self.lowest() + gain;
        let next_offset = next.lowest();
        let top = next.highest();
        let first = offset.max(next_offset);
        let last = (self.highest() + gain).min(self.wanted.most);
        let segment = move |tally: usize, len| Segment {
            from: tally - offset,
            to: tally.min(top) - next_offset,
            len,
        };
        let shifted = (first <= last.min(top)).then(|| segment(first, last.min(top) - first + 1));
        shifted.into_iter().chain((first.max(top + 1)..=last).map(move |tally| segment(tally, 1)))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct TallyAxes<'a>(Vec<Axis<'a>>);

impl<'a> TallyAxes<'a> {
    /// The axes of a `problem` whose transition accepts no shape below the `least_size`.
    pub fn new(problem: &'a SetProblem, by_size: bool, least_size: usize) -> Self {
        let quotas = problem.quotas.iter();
        let quotas = quotas.map(|quota| Axis::new(&quota.members, quota.wanted, quota.total));
        // Drop size bounds that are implied already: the transition never accepts the empty set,
        // and each quota bounds the size. This keeps the size axis short.
        let implied = problem.quotas.iter().filter(|_| !by_size).fold(
            Interval { least: 1, most: problem.allowed_count },
            |implied, Quota { total, wanted, .. }| {
                let most = wanted.most.min(*total) + problem.allowed_count - total;
                implied.intersect(Interval { most, ..*wanted })
            },
        );
        let Interval { least, most } = problem.sizes;
        // Where sizes are kept apart anyway, a higher bound only makes the axis shorter.
        let least = if by_size { least.max(least_size) } else { least };
        let sizes = Interval {
            least: if least <= implied.least { 0 } else { least },
            most: if most >= implied.most { usize::MAX } else { most },
        };
        let sizes = Axis::new(&problem.allowed, sizes, problem.allowed_count);
        Self(quotas.chain([Axis { keep_apart: by_size, ..sizes }]).collect())
    }

    /// The axes of rows that have one entry.
    pub fn none() -> Self {
        Self(vec![Axis::new(&[], Interval::ANY, 0)])
    }

    pub fn decide(&mut self, cell: usize) {
        for axis in self.0.iter_mut().filter(|axis| axis.counts(cell)) {
            axis.decided += 1;
            axis.undecided -= 1;
        }
    }

    /// The entries in a row, up to `usize::MAX`.
    pub fn row_entries(&self) -> usize {
        self.0.iter().map(Axis::len).fold(1, usize::saturating_mul)
    }

    /// The length of the size axis.
    pub fn sizes_len(&self) -> usize {
        self.0.last().map_or(1, Axis::len)
    }

    /// An upper bound on the segments of a step. All sizes move as one segment, except those that
    /// merge.
    fn most_segments(&self) -> usize {
        let (sizes, quotas) = self.0.split_last().expect("there is an axis of sizes");
        let merging = if sizes.undecided <= 1 { sizes.len() } else { 2 };
        quotas.iter().map(Axis::len).fold(merging, usize::saturating_mul)
    }

    /// Whether the tallies of `entry` meet all the conditions, if no more cells are taken.
    pub fn is_wanted(&self, mut entry: usize) -> bool {
        self.0.iter().rev().all(|axis| {
            let tally = axis.lowest() + entry % axis.len();
            entry /= axis.len();
            axis.wanted.contains(tally)
        })
    }

    /// The size that the first entry of a row stands for.
    pub fn least_size(&self) -> usize {
        self.0.last().map_or(0, Axis::lowest)
    }
}

/// Appends the `segments` by which the entries at `from` move to those at `to`, where the tally of
/// each of the `axes` grows by its `gain`.
fn collect_segments(
    axes: &[Axis<'_>],
    next: &[Axis<'_>],
    gain: &impl Fn(&Axis<'_>) -> usize,
    mut from: usize,
    mut to: usize,
    segments: &mut Vec<Segment>,
) {
    for (depth, (axis, after)) in axes.iter().zip(next).enumerate() {
        from *= axis.len();
        to *= after.len();
        let moves = axis.segments(after, gain(axis));
        let inner = &axes[depth + 1..];
        let inner_next = &next[depth + 1..];
        if inner.is_empty() {
            for own in moves {
                push_joined(segments, Segment { from: from + own.from, to: to + own.to, ..own });
            }
            return;
        }
        let mut tallies = moves.flat_map(|segment| {
            (0..segment.len).map(move |step| (segment.from + step, segment.to + step))
        });
        // Recurse for all tallies but the last, which continues this loop. Otherwise many quotas
        // would overflow the stack.
        let Some(mut last) = tallies.next() else { return };
        for tally in tallies {
            collect_segments(inner, inner_next, gain, from + last.0, to + last.1, segments);
            last = tally;
        }
        from += last.0;
        to += last.1;
    }
}

fn push_joined(segments: &mut Vec<Segment>, segment: Segment) {
    match segments.last_mut() {
        Some(last) if (last.from + last.len, last.to + last.len) == (segment.from, segment.to) => {
            last.len += segment.len;
        }
        _ => segments.push(segment),
    }
}

/// Where each entry of a row goes in one step, whatever the entries hold.
pub(crate) struct RowLayout<'a> {
    before: TallyAxes<'a>,
    pub after: TallyAxes<'a>,
    /// The cell that the step decides.
    pub cell: usize,
    pub entries_before: usize,
    pub entries_after: usize,
    /// The segments for skipping the cell, and those for taking it.
    pub segments: [Vec<Segment>; 2],
}

impl<'a> RowLayout<'a> {
    pub fn new(axes: TallyAxes<'a>) -> Self {
        Self {
            before: axes.clone(),
            after: axes,
            cell: 0,
            entries_before: 1,
            entries_after: 1,
            segments: Default::default(),
        }
    }

    /// Turns to the step that decides `cell`.
    pub fn begin(&mut self, cell: usize) {
        self.before.clone_from(&self.after);
        self.after.decide(cell);
        self.cell = cell;
        self.entries_before = std::mem::replace(&mut self.entries_after, self.after.row_entries());
    }

    /// Works out the segments of the step. If it runs out of memory, it can be tried again.
    pub fn find_segments(&mut self, budget: &mut Budget) -> Result<(), OverBudget> {
        let capacity =
            self.before.most_segments().checked_next_power_of_two().unwrap_or(usize::MAX);
        for (segments, take) in self.segments.iter_mut().zip([false, true]) {
            segments.clear();
            budget.reserve(segments, capacity)?;
            let gain = |axis: &Axis<'_>| usize::from(take && axis.counts(self.cell));
            collect_segments(&self.before.0, &self.after.0, &gain, 0, 0, segments);
        }
        Ok(())
    }
}
