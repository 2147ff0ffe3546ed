//! Articulation points, by Hopcroft and Tarjan's depth-first search.
//!
//! Cells are numbered as the search meets them. A cell is an articulation point if some child's subtree touches
//! no number lower than the cell's own. The root is one if it has a second child.

const UNMET: u32 = 0;

struct Visit<N> {
    cell: usize,
    untried: N,
    /// The lowest number that this cell, or any below it, touches.
    lowest: u32,
    children: usize,
}

/// The cuts among `members`, some more than once. `numbers` is scratch space, by cell.
pub(super) fn find<N: Iterator<Item = usize>>(
    members: &[usize],
    numbers: &mut [u32],
    around: impl Fn(usize) -> N,
) -> Vec<usize> {
    for &cell in members {
        numbers[cell] = UNMET;
    }
    let mut cuts = Vec::new();
    let mut stack = Vec::new();
    let mut count = 0;
    let mut intersect = |cell, numbers: &mut [u32]| {
        count += 1;
        numbers[cell] = count;
        Visit { cell, untried: around(cell), lowest: count, children: 0 }
    };
    for &root in members {
        if numbers[root] == UNMET {
            stack.push(intersect(root, numbers));
        }
        while let Some(visit) = stack.last_mut() {
            match visit.untried.next() {
                Some(next) if numbers[next] == UNMET => stack.push(intersect(next, numbers)),
                Some(next) => visit.lowest = visit.lowest.min(numbers[next]),
                None => {
                    let lowest = visit.lowest;
                    stack.pop();
                    let Some(parent) = stack.last_mut() else { break };
                    parent.lowest = parent.lowest.min(lowest);
                    parent.children += 1;
                    if lowest >= numbers[parent.cell]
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
