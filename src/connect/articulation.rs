//! Articulation points, by Hopcroft and Tarjan's depth-first search.
//!
//! Cells are numbered as the search meets them. A cell is a cut if nothing below one of its children
//! touches a lower number than its own; the root, if it has a second child.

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
    let mut trail = Vec::new();
    let mut count = 0;
    let mut intersect = |cell, numbers: &mut [u32]| {
        count += 1;
        numbers[cell] = count;
        Visit { cell, untried: around(cell), lowest: count, children: 0 }
    };
    for &root in members {
        if numbers[root] == UNMET {
            trail.push(intersect(root, numbers));
        }
        while let Some(visit) = trail.last_mut() {
            match visit.untried.next() {
                Some(next) if numbers[next] == UNMET => trail.push(intersect(next, numbers)),
                Some(next) => visit.lowest = visit.lowest.min(numbers[next]),
                None => {
                    let lowest = visit.lowest;
                    trail.pop();
                    let Some(parent) = trail.last_mut() else { break };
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
