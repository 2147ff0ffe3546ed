use std::fmt;

use smallvec::SmallVec;

/// Each colour that holds a cell, in order, with its count.
pub(super) type CellsByColor = SmallVec<[(usize, usize); 4]>;
/// The weights of those colours, without trailing zeros.
pub(super) type WeightsByColor = SmallVec<[u64; 2]>;

/// `cells` gives the count for an index in the `palette`. Up to four colours take no branch on their counts.
#[expect(clippy::inline_always, reason = "a summary is then made in its place, and not copied")]
#[inline(always)]
pub(super) fn cells_by_color(palette: &[usize], cells: impl Fn(usize) -> usize) -> CellsByColor {
    let mut few = [(0, 0); 4];
    let mut len = 0;
    if palette.len() > few.len() {
        return CellsByColor::from_vec(many_colors(palette, cells));
    }
    for (id, &color) in palette.iter().enumerate() {
        let cells = cells(id);
        few[len % 4] = (color, cells);
        len += usize::from(cells > 0);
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

/// Takes the weight of each colour that holds a cell. Trailing zeros are dropped, so that a summary with weights of 0
/// equals one without weights.
#[inline]
pub(super) fn weights_by_color(all: impl Iterator<Item = u64>) -> WeightsByColor {
    let mut weights = WeightsByColor::new();
    all.for_each(|weight| weights.push(weight));
    while weights.last() == Some(&0) {
        weights.pop();
    }
    weights
}

/// The totals of one run, over the whole space or [a part](crate::Spread::summarize_within) of it.
///
/// ```
/// let row = gridcomb::Board::new(1, 5);
/// let summary = gridcomb::Spread::on(&row).run([((0, 0), 0), ((0, 2), 1)]).summary();
/// assert_eq!((summary.cells(0), summary.ties(), summary.cells(1)), (1, 1, 3));
/// assert_eq!((summary.unreached(), summary.last_tick()), (0, Some(2)));
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Summary {
    pub(crate) cells_by_color: CellsByColor,
    pub(crate) weights: WeightsByColor,
    pub(crate) weighted_time: u128,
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

    /// The [weight](crate::Spread::with_weights) of the cells that `color` holds.
    ///
    /// ```
    /// let row = gridcomb::Board::new(1, 4);
    /// let mut towns = gridcomb::Spread::on(&row).with_weights(|pos| [10, 20, 30, 40][pos.col]);
    /// let summary = towns.run([((0, 0), 0), ((0, 3), 1)]).summary();
    /// assert_eq!((summary.weight(0), summary.weight(1)), (30, 70));
    /// ```
    #[must_use]
    pub fn weight(&self, color: usize) -> u64 {
        self.index_of(color).and_then(|index| self.weights.get(index)).copied().unwrap_or(0)
    }

    /// [Weight](crate::Spread::with_weights) × tick, summed over the settled cells, ties included.
    ///
    /// **It is 0 without weights.** For the plain sum of ticks, use `with_weights(|_| 1)`. An unreached cell adds
    /// nothing, so compare [`unreached`](Self::unreached) first when looking for the best choice.
    ///
    /// ```
    /// let row = gridcomb::Board::new(1, 3);
    /// let mut towns = gridcomb::Spread::on(&row).with_weights(|pos| [10, 20, 30][pos.col]);
    /// assert_eq!(towns.run([(0, 0)]).summary().weighted_time(), 20 + 2 * 30);
    /// ```
    #[inline]
    #[must_use]
    pub fn weighted_time(&self) -> u128 {
        self.weighted_time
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
}

impl fmt::Debug for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Summary");
        fields
            .field("cells_by_color", &self.cells_by_color)
            .field("ties", &self.ties)
            .field("unreached", &self.unreached)
            .field("last_tick", &self.last_tick);
        if !self.weights.is_empty() || self.weighted_time > 0 {
            fields.field("weights", &self.weights).field("weighted_time", &self.weighted_time);
        }
        fields.finish()
    }
}
