//! What all walks of one query share: where sets are rooted.

use std::sync::OnceLock;

use super::shard::Cut;
use crate::problem::Problem;
use crate::space::Masks;
use crate::space::narrow;

/// The rank of a cell that roots no set, and so is never used up.
const NOT_A_ROOT: u32 = u32::MAX;
const AVOIDED: u32 = 0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Root {
    pub cell: u32,
    /// How many cells of its component a set can give up and still be large enough.
    pub spare: u32,
    /// The earlier roots in its component, which its sets give up.
    pub earlier: u32,
}

#[derive(Debug)]
pub(crate) struct Tree {
    pub problem: Problem,
    pub(super) roots: Vec<Root>,
    /// A set is rooted at its cell of lowest rank, so it holds no cell ranked below its root.
    pub(super) ranks: Vec<u32>,
    pub(super) masks: Option<Masks>,
    /// One for each grain.
    pub(super) cuts: [OnceLock<Cut>; 2],
    pub(super) steps: OnceLock<f64>,
}

impl Tree {
    pub fn new(problem: Problem, allow_masks: bool) -> Self {
        let mut ranks: Vec<u32> =
            problem.allowed.iter().map(|&ok| if ok { NOT_A_ROOT } else { AVOIDED }).collect();
        let (component_of, sizes) = components(&problem);
        let mut roots_in = vec![0; sizes.len()];
        let mut roots = Vec::new();
        for cell in candidates(&problem) {
            ranks[cell] = narrow(cell) + 1;
            let component = component_of[cell] as usize;
            let earlier = roots_in[component];
            if let Some(spare) = (sizes[component] - earlier).checked_sub(problem.sizes.least) {
                roots.push(Root {
                    cell: narrow(cell),
                    spare: narrow(spare),
                    earlier: narrow(earlier),
                });
            }
            roots_in[component] += 1;
        }
        let masks =
            (allow_masks && ranks.len() <= Masks::MOST_CELLS).then(|| Masks::new(&problem.table));
        Self { problem, roots, ranks, masks, cuts: Default::default(), steps: OnceLock::new() }
    }
}

/// Cells of which every set holds one: all of them, or as few as some quota allows.
fn candidates(problem: &Problem) -> impl Iterator<Item = usize> {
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

/// Each allowed cell's component, and each component's size.
fn components(problem: &Problem) -> (Vec<u32>, Vec<usize>) {
    let cells = problem.allowed.len();
    let (mut component_of, mut sizes) = (vec![0; cells], Vec::new());
    let (mut visited, mut members) = (vec![false; cells], Vec::new());
    for start in problem.allowed_cells() {
        if !visited[start] {
            members.clear();
            problem.explore(start, &mut visited, &mut members);
            for &cell in &members {
                component_of[cell] = narrow(sizes.len());
            }
            sizes.push(members.len());
        }
    }
    (component_of, sizes)
}
