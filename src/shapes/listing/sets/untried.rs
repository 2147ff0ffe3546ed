use super::prune::QuotaStack;
use super::tables::SearchTables;

/// Where a walk keeps its untried cells, with a way back to every node above.
pub(crate) trait UntriedSet {
    /// Cells that complete a set.
    type LastCells: Default;

    /// The most levels that [`count_below`](Self::count_below) takes at once.
    const LEVELS_COUNTED: usize;

    /// Starts from the empty set, with `root` alone untried.
    fn start_root(&mut self, tables: &SearchTables, root: usize);

    /// Takes an untried cell from the node. Whether or not a child uses it, later ones will not.
    fn take(&mut self) -> Option<usize>;

    fn untried(&self) -> usize;

    /// Goes to the child that holds the cell just taken.
    fn descend(&mut self, tables: &SearchTables, cell: usize);

    fn ascend(&mut self);

    /// The untried cells with which `set` meets the quotas and, if asked, leaves the rest as it should.
    fn last_cells(
        &mut self,
        tables: &SearchTables,
        set: &[usize],
        quotas: &QuotaStack,
        last_cells: &mut Self::LastCells,
    );

    /// The same, in the order in which they are listed.
    fn each_tip<'a>(
        &'a mut self,
        tables: &'a SearchTables,
        set: &'a [usize],
        quotas: &'a QuotaStack,
    ) -> impl Iterator<Item = usize>;

    /// In that order too, the untried cells that `fit`: the node's, or else those of its child that holds
    /// the cell just `taken`, without going there.
    fn tips_where<'a>(
        &'a mut self,
        tables: &'a SearchTables,
        taken: Option<usize>,
        fits: impl Fn(usize) -> bool,
    ) -> impl Iterator<Item = usize>;

    fn count_tips(&mut self, tables: &SearchTables, set: &[usize], quotas: &QuotaStack) -> u64;

    /// Adds the sets below the node's children to `totals`, whose first entry is for its grandchildren
    /// and whose last is for the largest size. Conditions are ignored. Returns the nodes passed.
    fn count_below(&mut self, tables: &SearchTables, totals: &mut [u64]) -> u64;

    /// The work since the last call that grows with the degree, or with the size of the space.
    #[inline]
    fn take_steps(&mut self) -> u64 {
        0
    }

    /// About what that will be for the child of `size` cells that holds the `cell` just taken, if the
    /// walk goes no deeper, or if it does.
    fn likely_steps(
        &self,
        _tree: &SearchTables,
        _cell: usize,
        _size: usize,
        _is_deepest: bool,
    ) -> f64 {
        0.0
    }
}

/// The ways to take two of the untried cells.
#[inline]
pub(super) fn pairs(untried: u64) -> u64 {
    untried * untried.saturating_sub(1) / 2
}
