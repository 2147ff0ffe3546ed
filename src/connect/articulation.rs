//! Articulation points, by Hopcroft and Tarjan's depth-first search.
//!
//! Cells are numbered as the search meets them. A cell is an articulation point if some child's subtree touches
//! no number lower than the cell's own. The root is one if it has a second child.

const UNMET: u32 = 0;

struct Visit<N> {
    cell: usize,
    untried: N,
    /// The lowest number that this cell, or any below it, touches.
    low_link: u32,
    children: usize,
}

/// The cuts among `members`, some more than once. `preorder` is scratch space, by cell.
pub(super) fn find<N: Iterator<Item = usize>>(
    members: &[usize],
    preorder: &mut [u32],
    around: impl Fn(usize) -> N,
) -> Vec<usize> {
    for &cell in members {
        preorder[cell] = UNMET;
    }
    let mut cuts = Vec::new();
    let mut stack = Vec::new();
    let mut count = 0;
    let mut discover = |cell, preorder: &mut [u32]| {
        count += 1;
        preorder[cell] = count;
        Visit { cell, untried: around(cell), low_link: count, children: 0 }
    };
    for &root in members {
        if preorder[root] == UNMET {
            stack.push(discover(root, preorder));
        }
        while let Some(visit) = stack.last_mut() {
            match visit.untried.next() {
                Some(next) if preorder[next] == UNMET => stack.push(discover(next, preorder)),
                Some(next) => visit.low_link = visit.low_link.min(preorder[next]),
                None => {
                    let low_link = visit.low_link;
                    stack.pop();
                    let Some(parent) = stack.last_mut() else { break };
                    parent.low_link = parent.low_link.min(low_link);
                    parent.children += 1;
                    if low_link >= preorder[parent.cell]
                        && (parent.cell != root || parent.children > 1)
                    {
                        cuts.push(parent.cell);
                    }
                }
            }
        }
    }
    cuts
}
