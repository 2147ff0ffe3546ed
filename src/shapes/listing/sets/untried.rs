//! The interface to the untried cells of Redelmeier's method.

use super::prune::QuotaStack;
use super::tables::SearchTables;

/// The untried cells of a node and of all its ancestors. The caller holds the `Node` values, so that a recursion
/// can keep them in registers.
pub(crate) trait UntriedSet {
    type Node: Copy + Default;

    /// The node of the empty set, with `root` alone untried. Every child must have been undone.
    fn root(&mut self, tables: &SearchTables, root: usize) -> Self::Node;

    /// Removes an untried cell from `node`.
    fn pop_untried(&self, node: &mut Self::Node) -> Option<usize>;

    /// The child that holds `cell`, which was just taken from `node`.
    fn child(&mut self, tables: &SearchTables, node: Self::Node, cell: usize) -> Self::Node;

    /// Returns from `child` to `parent`.
    fn undo(&mut self, parent: Self::Node, child: Self::Node);

    /// A cheaper [`child`](Self::child) that needs no undo. Its cells can be read, but it can have no children.
    fn peek(&mut self, tables: &SearchTables, node: Self::Node, cell: usize) -> Self::Node;

    /// The untried cells, in the order in which a leaf batch lists them.
    fn cells(&self, node: Self::Node) -> impl Iterator<Item = usize>;

    /// Those of the [`cells`](Self::cells) that `fit`.
    fn cells_where(
        &mut self,
        tables: &SearchTables,
        node: Self::Node,
        fits: impl Fn(usize) -> bool,
    ) -> impl Iterator<Item = usize>;

    /// Those of the [`cells`](Self::cells) with which `set` meets the quotas and the condition on its complement.
    fn last_cells<'a>(
        &'a mut self,
        tables: &'a SearchTables,
        node: Self::Node,
        set: &'a [usize],
        quotas: &'a QuotaStack,
    ) -> impl Iterator<Item = usize>;

    /// The work since the last call, beyond the fixed work of each node.
    #[inline]
    fn take_work(&mut self) -> u64 {
        0
    }

    /// An estimate of that work for a child of `size` cells, whose newest is `cell`. `untried` cells are left in
    /// its parent, and `is_deepest` says that a count goes no further down.
    fn likely_work(
        _: &SearchTables,
        _cell: usize,
        _untried: usize,
        _size: usize,
        _is_deepest: bool,
    ) -> f64 {
        0.0
    }
}
