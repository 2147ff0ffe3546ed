//! Breadth-first and depth-first orders, which follow the shape of the space. Each breaks ties only
//! by a given order of the cells, so that a turned or mirrored board gets the turned or mirrored
//! order.

use itertools::Itertools;

use crate::shapes::problem::SetProblem;
use crate::util::{sort_indices_by, to_u32};

const UNMET: u32 = u32::MAX;

pub(super) fn indices_in(order: &[u32], cells: usize) -> Vec<u32> {
    let mut indices = vec![UNMET; cells];
    order.iter().zip(0..).for_each(|(&cell, index)| indices[cell as usize] = index);
    indices
}

/// Orders each component breadth first from a pseudo-peripheral cell, which is the last that a
/// first search reaches.
pub(super) fn bfs_from_peripheral_cell(problem: &SetProblem, ties: &[u32]) -> Vec<u32> {
    let tie_order = indices_in(ties, problem.allowed.len());
    let explore = |start: u32, met: &mut [bool], order: &mut Vec<u32>| {
        let enter = |cell: usize| problem.allowed[cell] && !std::mem::replace(&mut met[cell], true);
        problem.adjacency.flood(start as usize, order, enter, |ring| {
            sort_indices_by(ring, |cell| tie_order[cell as usize].into());
        });
    };
    let mut met_in_first_search = vec![false; tie_order.len()];
    let mut met = vec![false; tie_order.len()];
    let mut component = Vec::new();
    let mut order = Vec::new();
    for &start in ties {
        component.clear();
        explore(start, &mut met_in_first_search, &mut component);
        if let Some(&farthest) = component.last() {
            explore(farthest, &mut met, &mut order);
        }
    }
    order
}

/// Goes depth first through a spanning forest, with the largest branch last. Only the cells on the
/// way to a smaller branch stay in the frontier, so on a tree it is logarithmic.
pub(super) fn small_branches_first(problem: &SetProblem, bfs_order: &[u32]) -> Vec<u32> {
    let indices = indices_in(bfs_order, problem.allowed.len());
    let mut parents = vec![UNMET; indices.len()];
    let mut weights = vec![1_u32; indices.len()];
    for cell in bfs_order.iter().rev().map(|&cell| cell as usize) {
        let first = problem.allowed_around(cell).min_by_key(|&other| indices[other]);
        if let Some(parent) = first.filter(|&other| indices[other] < indices[cell]) {
            parents[cell] = to_u32(parent);
            weights[parent] += weights[cell];
        }
    }
    let mut stack =
        bfs_order.iter().copied().filter(|&cell| parents[cell as usize] == UNMET).collect_vec();
    let mut order = Vec::with_capacity(bfs_order.len());
    while let Some(cell) = stack.pop() {
        order.push(cell);
        let children = stack.len();
        stack.extend(
            problem
                .allowed_around(cell as usize)
                .filter(|&other| parents[other] == cell)
                .map(to_u32),
        );
        sort_indices_by(&mut stack[children..], |child| {
            u128::from(weights[child as usize]) << 32 | u128::from(indices[child as usize])
        });
        stack[children..].reverse();
    }
    order
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shapes::problem::Conditions;
    use crate::space::{Adjacency, Board};

    /// Only the cheapest order is run, so a count seldom shows a cell that one of them drops.
    #[test]
    fn every_order_holds_each_cell_once() {
        for open in 0..1_u32 << 9 {
            let board =
                Board::from_fn(3, 3, |pos| open >> (3 * pos.row + pos.col) & 1 == 1).unwrap();
            let problem = SetProblem::new(Adjacency::of_space(&board), &Conditions::NONE);
            let cells = (0..board.cell_count()).map(to_u32).collect_vec();
            let bfs_order = bfs_from_peripheral_cell(&problem, &cells);
            for order in [small_branches_first(&problem, &bfs_order), bfs_order] {
                assert_eq!(order.into_iter().sorted().collect_vec(), cells, "{board:?}");
            }
        }
    }
}
