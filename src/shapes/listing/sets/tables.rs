//! What all walks of one query share: where sets are rooted.

use super::prune::{Anchors, QuotaDelta};
use crate::shapes::problem::SetProblem;
use crate::space::{NeighborMasks, to_u32};

/// The rank of a cell that roots no set, and so is never used up.
const NOT_A_ROOT: u32 = u32::MAX;
const AVOIDED: u32 = 0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Root {
    pub cell: u32,
    /// How many cells of its component a set can give up and still be large enough.
    pub spare: u32,
    /// The earlier roots in its component, which its sets give up.
    pub earlier: u32,
}

#[derive(Debug)]
pub(crate) struct SearchTables {
    pub problem: SetProblem,
    pub roots: Vec<Root>,
    /// A set is rooted at its cell of lowest rank, so it holds no cell ranked below its root.
    pub ranks: Vec<u32>,
    pub masks: Option<NeighborMasks>,
    /// For a condition on the rest, where there are no masks.
    pub anchors: Option<Anchors>,
    pub quota_deltas: Option<Vec<QuotaDelta>>,
    /// The work at any node, besides what its ground reports.
    pub node_steps: u64,
}

impl SearchTables {
    pub fn new(problem: SetProblem, allow_masks: bool) -> Self {
        let mut ranks: Vec<u32> =
            problem.allowed.iter().map(|&ok| if ok { NOT_A_ROOT } else { AVOIDED }).collect();
        let component_of = &problem.components.of_cell;
        let sizes = &problem.components.sizes;
        let mut roots_in = vec![0; sizes.len()];
        let mut roots = Vec::with_capacity(candidates(&problem).count());
        for cell in candidates(&problem) {
            ranks[cell] = to_u32(cell) + 1;
            let component = component_of[cell] as usize;
            let earlier = roots_in[component];
            if let Some(spare) =
                (sizes[component] as usize - earlier).checked_sub(problem.sizes.least)
            {
                roots.push(Root {
                    cell: to_u32(cell),
                    spare: to_u32(spare),
                    earlier: to_u32(earlier),
                });
            }
            roots_in[component] += 1;
        }
        let masks = (allow_masks && ranks.len() <= NeighborMasks::MAX_CELLS)
            .then(|| NeighborMasks::new(&problem.table));
        // On masks, checking the rest floods the whole space for each tip.
        let rest = if problem.rest.is_some() && masks.is_some() { 2 * ranks.len() } else { 0 };
        let node_steps = 2 + (rest + problem.quotas.len()) as u64;
        let anchors = problem
            .rest
            .as_ref()
            .filter(|_| masks.is_none())
            .map(|rest| Anchors::new(&problem, rest));
        Self {
            quota_deltas: QuotaDelta::of_cells(&problem),
            problem,
            roots,
            ranks,
            masks,
            anchors,
            node_steps,
        }
    }

    /// How far down a node is, such that nodes of one level have subtrees of like size. The larger the
    /// sets are against the space, the more a cell that is given up counts, up to as much as one held.
    #[inline]
    pub fn level(&self, held: usize, given_up: usize, earlier_roots: usize) -> usize {
        let inside = self.problem.sizes.most;
        let outside = self.problem.allowed_total - self.problem.sizes.most;
        held + if inside >= outside {
            given_up + earlier_roots
        } else {
            given_up * inside / outside
        }
    }
}

/// Cells of which every set holds one: all of them, or as few as some quota allows.
fn candidates(problem: &SetProblem) -> impl Iterator<Item = usize> {
    let required = problem.quotas.iter().filter(|quota| quota.wanted.least > 0);
    let fewest = required
        .map(|quota| (&quota.members, quota.total - quota.wanted.least + 1))
        .min_by_key(|&(_, count)| count);
    let (members, count) = fewest.unwrap_or((&problem.allowed, usize::MAX));
    (0..members.len()).filter(|&cell| members[cell]).take(if problem.sizes.is_empty() {
        0
    } else {
        count
    })
}
