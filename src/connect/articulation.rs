//! Articulation points, by Hopcroft and Tarjan's depth-first search.
//!
//! Cells are numbered from 1 as the search meets them. A cell cuts off the subtree of a child if
//! that subtree touches no number lower than the cell's own.

use std::ops::RangeInclusive;

use crate::util::to_u32;

/// The number of a cell that the search has yet to meet.
pub(super) const UNMET: u32 = 0;
/// The number of a closed cell, which is too high to lower any link.
pub(super) const CLOSED: u32 = u32::MAX;

struct Visit {
    cell: u32,
    /// One less than the lowest number that this cell, or any below it, touches.
    low_link: u32,
    /// Where its neighbours start among those that are still to be tried.
    first_untried: usize,
}

/// The articulation points of `members`, some more than once. `numbers` is scratch space, by cell.
pub(super) fn cuts_among<N: IntoIterator<Item = usize>>(
    members: &[usize],
    numbers: &mut [u32],
    around: impl Fn(usize) -> N,
) -> Vec<usize> {
    for &cell in members {
        numbers[cell] = UNMET;
    }
    let mut cuts = Vec::new();
    let mut stacks = Stacks::default();
    for &root in members {
        // The root is an articulation point only if it has a subtree after the first.
        stacks.search(root, numbers, &around, |cell, subtree, _| {
            cuts.extend((*subtree.start() > 2).then_some(cell));
        });
    }
    cuts
}

/// The cells that cut `from` off from `to`, in that direction; `None` if the two are not joined.
pub(super) fn cuts_between<N: IntoIterator<Item = usize>>(
    [from, to]: [usize; 2],
    mut numbers: Vec<u32>,
    around: impl Fn(usize) -> N,
) -> Option<impl Iterator<Item = usize>> {
    let mut cuts = Vec::new();
    Stacks::default().search(to, &mut numbers, around, |cell, subtree, numbers| {
        cuts.extend((cell != to && subtree.contains(&numbers[from])).then_some(cell));
    });
    (numbers[from] != UNMET).then(|| cuts.into_iter())
}

#[derive(Default)]
struct Stacks {
    path: Vec<Visit>,
    untried: Vec<u32>,
}

impl Stacks {
    /// Searches the piece of `root`, and writes the `numbers` of its cells. It calls `cuts_off`
    /// with each cell that cuts off a subtree, the numbers in that subtree, and all numbers so far.
    /// A subtree comes before any that holds it. The root cuts off each of its subtrees, even if
    /// there is only one.
    #[inline]
    fn search<N: IntoIterator<Item = usize>>(
        &mut self,
        root: usize,
        numbers: &mut [u32],
        around: impl Fn(usize) -> N,
        mut cuts_off: impl FnMut(usize, RangeInclusive<u32>, &[u32]),
    ) {
        let Self { path, untried } = self;
        path.clear();
        untried.push(to_u32(root));
        let mut count = 0;
        while let Some(cell) = untried.pop() {
            if numbers[cell as usize] == UNMET {
                count += 1;
                numbers[cell as usize] = count;
                let mut visit = Visit { cell, low_link: count - 1, first_untried: untried.len() };
                for next in around(cell as usize) {
                    // The 0 of an unmet cell wraps round, and so lowers nothing.
                    visit.low_link = visit.low_link.min(numbers[next].wrapping_sub(1));
                    if numbers[next] == UNMET {
                        untried.push(to_u32(next));
                    }
                }
                path.push(visit);
            }
            while let [.., parent, child] = &mut path[..]
                && child.first_untried == untried.len()
            {
                parent.low_link = parent.low_link.min(child.low_link);
                if child.low_link + 1 >= numbers[parent.cell as usize] {
                    cuts_off(parent.cell as usize, numbers[child.cell as usize]..=count, numbers);
                }
                path.pop();
            }
        }
    }
}
