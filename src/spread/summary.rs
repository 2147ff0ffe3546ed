use std::fmt;
use std::hash::{Hash, Hasher};

use smallvec::SmallVec;

/// Each colour that holds a cell, in order, with its count.
pub(super) type CellsByColor = SmallVec<[(usize, usize); 4]>;
/// The weight of each of those colours.
pub(super) type WeightsByColor = SmallVec<[u64; 2]>;

/// Lists the colours that hold a cell, where `cells` gives the count for an index in the `palette`.
#[expect(clippy::inline_always, reason = "a summary is then made in its place, and not copied")]
#[inline(always)]
pub(super) fn cells_by_color(palette: &[usize], cells: impl Fn(usize) -> usize) -> CellsByColor {
    let mut few = [(0, 0); 4];
    let mut len = 0;
    if palette.len() > few.len() {
        return CellsByColor::from_vec(many_colors(palette, cells));
    }
    // Fixed indices keep the array in registers. Copying it just after a store would stall.
    for id in (0..4).rev() {
        if let Some(&color) = palette.get(id) {
            let held = (color, cells(id));
            few = if held.1 > 0 { [held, few[0], few[1], few[2]] } else { few };
            len += usize::from(held.1 > 0);
        }
    }
    CellsByColor::from_buf_and_len(few, len)
}

#[inline(never)]
fn many_colors(palette: &[usize], cells: impl Fn(usize) -> usize) -> Vec<(usize, usize)> {
    let all = palette.iter().enumerate().map(|(id, &color)| (color, cells(id)));
    let mut many = Vec::with_capacity(palette.len());
    many.extend(all.filter(|&(_, cells)| cells > 0));
    many
}

/// The totals that depend on what the cells weigh.
#[derive(Clone)]
pub(super) enum Weighing {
    /// The spread has weights.
    Given { weights: WeightsByColor, weighted_time: u128 },
    /// Each cell weighs 1, and this is the sum of the ticks.
    Unit(u128),
    /// Each cell weighs 1, and the ticks were not summed, because that would slow every sweep.
    Unsummed,
}

/// The totals of one run, over the whole space or [a part](crate::Spread::summarize_within) of it.
///
/// ```
/// let row = gridcomb::Board::new(1, 5);
/// let summary = gridcomb::Spread::on(&row).run([((0, 0), 0), ((0, 2), 1)]).summary();
/// assert_eq!((summary.cells(0), summary.ties(), summary.cells(1)), (1, 1, 3));
/// assert_eq!((summary.unreached(), summary.last_tick()), (0, Some(2)));
/// ```
///
/// Without [weights](crate::Spread::with_weights), `==` leaves out the
/// [`weighted_time`](Self::weighted_time), so that a sweep's summary equals that of the same run.
#[derive(Clone)]
pub struct Summary {
    pub(crate) cells_by_color: CellsByColor,
    pub(super) weighing: Weighing,
    pub(crate) ties: usize,
    pub(crate) unreached: usize,
    pub(crate) last_tick: Option<u64>,
}

impl Summary {
    /// The cells that `color` holds, its sources included and ties not.
    #[must_use]
    pub fn cells(&self, color: usize) -> usize {
        self.index_of(color).map_or(0, |index| self.cells_by_color[index].1)
    }

    /// The [weight](crate::Spread::with_weights) of the cells that `color` holds. Without weights,
    /// each cell weighs 1.
    ///
    /// ```
    /// let row = gridcomb::Board::new(1, 4);
    /// let mut towns = gridcomb::Spread::on(&row).with_weights(|pos| [10, 20, 30, 40][pos.col]);
    /// let summary = towns.run([((0, 0), 0), ((0, 3), 1)]).summary();
    /// assert_eq!((summary.weight(0), summary.weight(1)), (30, 70));
    /// ```
    #[must_use]
    pub fn weight(&self, color: usize) -> u64 {
        self.index_of(color).map_or(0, |index| match self.given() {
            Some((weights, _)) => weights[index],
            None => self.cells_by_color[index].1 as u64,
        })
    }

    /// [Weight](crate::Spread::with_weights) × tick, summed over the settled cells, ties included.
    ///
    /// Without weights, each cell weighs 1. An unreached cell adds nothing, so compare
    /// [`unreached`](Self::unreached) first when looking for the best choice.
    ///
    /// ```
    /// let row = gridcomb::Board::new(1, 3);
    /// let mut towns = gridcomb::Spread::on(&row).with_weights(|pos| [10, 20, 30][pos.col]);
    /// assert_eq!(towns.run([(0, 0)]).summary().weighted_time(), 20 + 2 * 30);
    /// assert_eq!(gridcomb::Spread::on(&row).run([(0, 0)]).summary().weighted_time(), 1 + 2);
    /// ```
    ///
    /// # Panics
    /// If the spread has no weights, and the summary comes from a sweep or is being scored by a
    /// search. Those are faster for not summing the ticks; `with_weights(|_| 1)` makes them do it.
    #[track_caller]
    #[inline]
    #[must_use]
    pub fn weighted_time(&self) -> u128 {
        match self.weighing {
            Weighing::Given { weighted_time, .. } | Weighing::Unit(weighted_time) => weighted_time,
            Weighing::Unsummed => panic!(
                "a sweep or a search sums the ticks only if its spread has weights; \
                 for `weighted_time`, call `with_weights(|_| 1)` on the spread"
            ),
        }
    }

    /// `(color, cells)` for each colour that holds a cell, by colour.
    ///
    /// ```
    /// let row = gridcomb::Board::new(1, 4);
    /// let summary = gridcomb::Spread::on(&row).run([((0, 0), 9), ((0, 1), 5)]).summary();
    /// assert_eq!(summary.cells_by_color(), [(5, 3), (9, 1)]);
    /// ```
    #[must_use]
    pub fn cells_by_color(&self) -> &[(usize, usize)] {
        &self.cells_by_color
    }

    /// The tied cells.
    #[inline]
    #[must_use]
    pub fn ties(&self) -> usize {
        self.ties
    }

    /// The cells that nothing reached. Walls are not among them.
    #[inline]
    #[must_use]
    pub fn unreached(&self) -> usize {
        self.unreached
    }

    /// The last tick at which a cell was settled; `None` if none was.
    #[inline]
    #[must_use]
    pub fn last_tick(&self) -> Option<u64> {
        self.last_tick
    }

    fn index_of(&self, color: usize) -> Option<usize> {
        self.cells_by_color.binary_search_by_key(&color, |&(held_by, _)| held_by).ok()
    }

    /// The weights and the weighted time, if the spread has weights.
    fn given(&self) -> Option<(&[u64], u128)> {
        match &self.weighing {
            Weighing::Given { weights, weighted_time } => Some((weights, *weighted_time)),
            Weighing::Unit(_) | Weighing::Unsummed => None,
        }
    }

    /// The totals that do not depend on whether a run or a sweep made the summary.
    fn key(&self) -> impl Eq + Hash {
        (self.cells_by_color(), self.given(), self.ties, self.unreached, self.last_tick)
    }
}

impl PartialEq for Summary {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Summary {}

impl Hash for Summary {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl fmt::Debug for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Summary");
        fields
            .field("cells_by_color", &self.cells_by_color)
            .field("ties", &self.ties)
            .field("unreached", &self.unreached)
            .field("last_tick", &self.last_tick);
        if let Weighing::Given { weights, weighted_time } = &self.weighing {
            fields.field("weights", weights).field("weighted_time", weighted_time);
        }
        fields.finish()
    }
}
