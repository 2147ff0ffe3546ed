//! Recombination against `GerryChain`, and the estimate of crossings against a loop by hand. The
//! answers are random, so each side only checks its own.

use gridcomb::{Board, Crossings, Partitions};
use itertools::Itertools;

use super::terrain::Random;
use super::{Race, Runner, process};

const CHANGES: usize = 100;
const TRIALS: u32 = 200;

pub fn races() -> Vec<Race> {
    let estimate = |side: usize| {
        Race::new(
            format!("`estimate`, {TRIALS} trials on {side}x{side}"),
            "Newman-Ziff by hand",
            move || {
                [
                    Box::new(move || by_estimate(side).into()) as Runner,
                    Box::new(move || by_hand(side).into()),
                ]
            },
        )
    };
    let mut races = vec![estimate(16), estimate(128), estimate(512)];
    if process::python_has("gerrychain") {
        races.push(Race::new(
            format!("{CHANGES} changes of eight districts of 40x40, within 2%"),
            "GerryChain `recom`, by cut edges",
            || {
                let rival = process::python(include_str!("rivals/gerrychain.py"));
                [recombination(), process::served(rival, &[CHANGES], &[])]
            },
        ));
    }
    races
}

/// Both sides go on from where they are, so neither pays for a start.
fn recombination() -> Runner {
    let board = Box::leak(Box::new(Board::new(40, 40)));
    let mut changes = Partitions::on(board).parts(8).part_sizes(196..=204).walk(0).unwrap().dedup();
    Box::new(move || changes.by_ref().take(CHANGES).count() as u128)
}

fn by_estimate(side: usize) -> bool {
    let row = |row| (0..side).map(move |col| (row, col));
    let curve = Crossings::on(&Board::new(side, side), row(0), row(side - 1))
        .estimate(TRIALS.into(), 0)
        .unwrap();
    (0.4..0.6).contains(&curve.probability(0.5927))
}

/// Union by size with path halving, on a flat array with a frame. A root holds minus its size. The
/// rows of the frame above and below are a cluster each.
fn by_hand(side: usize) -> bool {
    const EMPTY: i32 = i32::MIN;
    fn find(parents: &mut [i32], mut cell: usize) -> usize {
        while let Ok(parent) = usize::try_from(parents[cell]) {
            let Ok(next) = usize::try_from(parents[parent]) else { return parent };
            parents[cell] = parents[parent];
            cell = next;
        }
        cell
    }
    let stride = side + 1;
    let bottom = (side + 1) * stride;
    let number = |cell: usize| i32::try_from(cell).unwrap();
    let mut order =
        (1..=side).flat_map(|row| (0..side).map(move |col| row * stride + col)).collect_vec();
    let mut parents = vec![EMPTY; bottom + stride];
    let mut random = Random(1);
    let mut sum = 0;
    for _ in 0..TRIALS {
        parents.fill(EMPTY);
        for first in [0, bottom] {
            parents[first..first + side].fill(number(first));
            parents[first] = -number(side * side);
        }
        for added in 0..order.len() {
            let pick = added + random.below(order.len() - added);
            order.swap(added, pick);
            let cell = order[added];
            let mut root = cell;
            parents[cell] = -1;
            for next in [cell - stride, cell - 1, cell + 1, cell + stride] {
                if parents[next] != EMPTY {
                    let other = find(&mut parents, next);
                    if other != root {
                        let (larger, smaller) = if parents[root] < parents[other] {
                            (root, other)
                        } else {
                            (other, root)
                        };
                        parents[larger] += parents[smaller];
                        parents[smaller] = number(larger);
                        root = larger;
                    }
                }
            }
            if parents[0] >= 0 || parents[bottom] >= 0 {
                sum += added + 1;
                break;
            }
        }
    }
    (57..62).contains(&(100 * sum / (TRIALS as usize * order.len())))
}
