//! The read-only tables that all searches of one query share.

use super::complement::ComplementRule;
use crate::shapes::problem::{MOST_SUBSETS, SetProblem};
use crate::util::{VEC_GROWTH, to_u32};

/// In `root_order`, these mark a cell that is no root, and a cell that no set may hold.
const NOT_A_ROOT: u32 = u32::MAX;
pub(super) const AVOIDED: u32 = 0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Root {
    pub cell: u32,
    /// How many cells of its component a set can exclude and still be large enough.
    pub exclusions_left: u32,
    /// The earlier roots in its component, which its sets exclude.
    pub earlier: u32,
}

#[derive(Debug)]
pub(crate) struct SearchTables {
    pub problem: SetProblem,
    pub roots: Vec<Root>,
    /// Each cell's place in the order of the roots. A set may hold only cells that come later in
    /// this order than its root.
    pub root_order: Vec<u32>,
    pub complement: Option<ComplementRule>,
    pub max_degree: usize,
    pub mean_degree: usize,
    /// The work of any node, beside its looks at neighbours and last cells.
    pub node_work: u64,
}

impl SearchTables {
    pub fn new(problem: SetProblem) -> Self {
        let mut root_order: Vec<u32> =
            problem.allowed.iter().map(|&ok| if ok { NOT_A_ROOT } else { AVOIDED }).collect();
        let component_of = &problem.components.of_cell;
        let sizes = &problem.components.sizes;
        let mut roots_in = vec![0; sizes.len()];
        let mut roots = Vec::with_capacity(candidates(&problem).count());
        for cell in candidates(&problem) {
            root_order[cell] = to_u32(cell) + 1;
            let component = component_of[cell] as usize;
            let earlier = roots_in[component];
            if let Some(exclusions_left) =
                (sizes[component] as usize - earlier).checked_sub(problem.sizes.least)
            {
                roots.push(Root {
                    cell: to_u32(cell),
                    exclusions_left: to_u32(exclusions_left),
                    earlier: to_u32(earlier),
                });
            }
            roots_in[component] += 1;
        }
        let degrees = problem.allowed_cells().map(|cell| problem.adjacency.arcs(cell).len());
        Self {
            max_degree: degrees.max().unwrap_or(0),
            mean_degree: problem.adjacency.arc_count().div_ceil(root_order.len().max(1)),
            node_work: 2 + problem.quotas.len() as u64,
            complement: problem.complement.as_ref().map(|rule| ComplementRule::new(&problem, rule)),
            problem,
            roots,
            root_order,
        }
    }

    /// What a search takes for each cell of its set.
    pub fn bytes_per_level(&self) -> usize {
        /// Every search keeps the cell, the node above it, and the weight so far.
        const PLAIN: usize = 44;
        const PER_QUOTA: usize = 16;
        let steiner = if self.problem.steiner.is_some() { 8 + 4 * MOST_SUBSETS } else { 0 };
        VEC_GROWTH * (PLAIN + PER_QUOTA * self.problem.quotas.len() + steiner)
    }

    /// A measure of a node's depth, such that nodes of one level have subtrees of similar size.
    /// Where sets are small for their space, only held cells shrink a subtree. Where they fill half
    /// of it or more, a cell that is excluded shrinks it just as much.
    #[inline]
    pub fn level(&self, held: usize, excluded: usize, earlier_roots: usize) -> usize {
        let inside = self.problem.sizes.most;
        let outside = self.problem.allowed_count - inside;
        if inside < outside {
            held + excluded * inside / outside
        } else {
            held + excluded + earlier_roots
        }
    }
}

/// The possible roots: cells such that every set holds at least one. A quota of at least k out of n
/// cells needs only n - k + 1 of them. Without one, all allowed cells are roots.
fn candidates(problem: &SetProblem) -> impl Iterator<Item = usize> {
    let required = problem.quotas.iter().filter(|quota| quota.wanted.least > 0);
    let fewest = required
        .map(|quota| (&quota.members, quota.total - quota.wanted.least + 1))
        .min_by_key(|&(_, count)| count);
    let (members, count) = fewest.unwrap_or((&problem.allowed, usize::MAX));
    let count = if problem.sizes.is_empty() { 0 } else { count };
    (0..members.len()).filter(|&cell| members[cell]).take(count)
}
