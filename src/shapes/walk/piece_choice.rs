//! Chooses the piece of the space that a walk over sets stays in, where an exact sample costs too
//! much. A piece's chance follows an estimate of its number of sets. Its number of cells would
//! mislead: a small room has far more sets than a long corridor.
//!
//! The estimate is by sequential Monte Carlo, as Hsu, Nadler and Grassberger count lattice animals
//! (2005). Clusters grow from random cells, and keep each cell that they meet with some chance. A
//! cluster that comes about with probability p stands for 1/p sets, which is its *weight*. Now and
//! then, copies of heavy clusters replace light ones.

use std::collections::VecDeque;

use itertools::Itertools;
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use rustc_hash::FxHashSet;

use super::set_chain::SetRules;
use crate::limits::{Abort, MeterScope};
use crate::util::{sort_indices_by, to_f64, to_u32};

/// The chances to keep a cell. Open land needs a low one, and a narrow piece a high one. An
/// unsuitable chance mostly gives too low an estimate, so the highest estimate counts.
const CHANCES: [f64; 5] = [0.45, 0.62, 0.75, 0.9, 1.0];
const MOST_CLUSTERS: usize = 128;
/// There are fewer clusters if they would grow by more cells than this, over all pieces.
const ENOUGH_CELLS: usize = 1 << 19;
const BYTES_PER_CELL: usize = 128;
const WORK_PER_CELL: u64 = 40;

/// One of the `pieces`, which each have room for a set. The estimates leave out the quotas, so
/// there is no choice unless those are often met in the piece that wins. It takes up to
/// `spare_bytes` beyond what one cluster needs.
pub(super) fn choose_piece<'a>(
    pieces: &'a [Vec<u32>],
    rules: &SetRules,
    spare_bytes: usize,
    random: &mut Xoshiro256PlusPlus,
    scope: &MeterScope<'_>,
) -> Result<Option<&'a [u32]>, Abort> {
    let cells: usize = pieces.iter().map(|piece| piece.len().min(rules.sizes.most)).sum();
    let clusters = (ENOUGH_CELLS.min(spare_bytes / BYTES_PER_CELL) / cells).clamp(1, MOST_CLUSTERS);
    let mut best = ((0, 0), None);
    for piece in pieces {
        // With this bonus, a piece of half as many sets wins about half as often.
        let bonus = u64::from(random.random::<u64>().trailing_zeros());
        let tie_break: u32 = random.random();
        // A set that nearly fills the piece can leave out only so many of its cells. Resampling
        // would favour the clusters that do so too early, and later run out of cells.
        let share = to_f64(rules.sizes.least) / to_f64(piece.len());
        let filling = [share.max(0.55), share.midpoint(1.0)].map(|chance| (chance, false));
        for growth in CHANCES.map(|chance| (chance, true)).into_iter().chain(filling) {
            let (log, meets_quotas) = log_of_sets(piece, rules, growth, clusters, random, scope)?;
            if (log + bonus, tie_break) > best.0 {
                best = ((log + bonus, tie_break), meets_quotas.then_some(&piece[..]));
            }
        }
    }
    Ok(best.1)
}

/// The binary logarithm of the estimate for the size that has most sets, plus a constant, and
/// whether a good share of those meet the quotas.
fn log_of_sets(
    piece: &[u32],
    rules: &SetRules,
    (chance, resamples): (f64, bool),
    count: usize,
    random: &mut Xoshiro256PlusPlus,
    scope: &MeterScope<'_>,
) -> Result<(u64, bool), Abort> {
    /// The weights would overflow, so they are divided by 2³² whenever their sum passes it.
    const SCALE: f64 = 4_294_967_296.0;
    let largest = piece.len().min(rules.sizes.most);
    let roots = (0..count).map(|_| piece[random.random_range(..piece.len())]);
    let mut clusters = roots.map(|root| Cluster::new(root, rules)).collect_vec();
    let (mut best, mut halvings, mut work) = ((0, false), 0, 0);
    for size in 1..=largest {
        for cluster in &mut clusters {
            cluster.grow(rules, chance, random);
        }
        let sum: f64 = clusters.iter().map(|cluster| cluster.weight).sum();
        if sum == 0.0 {
            break;
        } else if size >= rules.sizes.least {
            // A set grows from each of its cells. The exponent of a float is its logarithm.
            let sets = sum * to_f64(piece.len()) / to_f64(size);
            let meeting = clusters.iter().filter(|cluster| cluster.meets_quotas(rules));
            let is_common = 8.0 * meeting.map(|cluster| cluster.weight).sum::<f64>() >= sum;
            best = best.max((halvings + (sets.to_bits() >> 52), is_common));
        }
        if sum > SCALE {
            for cluster in &mut clusters {
                cluster.weight /= SCALE;
            }
            halvings += 32;
        }
        if resamples && size.is_multiple_of(2 + size / 64) {
            resample(&mut clusters, random);
        }
        work += WORK_PER_CELL * count as u64;
        scope.spend_if_due(&mut work)?;
    }
    scope.spend(work).map(|()| best)
}

/// Pairs the lightest clusters with the heaviest. In each uneven pair, one that is drawn by weight
/// replaces the other, and both get the mean weight. That leaves the expected sum as it was.
fn resample(clusters: &mut [Cluster], random: &mut Xoshiro256PlusPlus) {
    let mut order = (0..to_u32(clusters.len())).collect_vec();
    // Floats that are not negative sort as their bits do.
    sort_indices_by(&mut order, |index| clusters[index as usize].weight.to_bits().into());
    for (&first, &last) in order.iter().zip(order.iter().rev()).take(order.len() / 2) {
        let pair = [first as usize, last as usize];
        let [light, heavy] = pair.map(|index| clusters[index].weight);
        if 4.0 * light < heavy {
            let kept = usize::from(!random.random_bool(light / (light + heavy)));
            clusters[pair[kept]].weight = light.midpoint(heavy);
            clusters[pair[1 - kept]] = clusters[pair[kept]].clone();
        }
    }
}

#[derive(Clone)]
struct Cluster {
    met: FxHashSet<u32>,
    /// The cells that were met, and are not yet kept or left out.
    undecided: VecDeque<u32>,
    /// The kept cells that each quota counts.
    held: Vec<usize>,
    weight: f64,
}

impl Cluster {
    fn new(root: u32, rules: &SetRules) -> Self {
        let held = vec![0; rules.quotas.len()];
        Self { met: [root].into_iter().collect(), undecided: [root].into(), held, weight: 1.0 }
    }

    fn meets_quotas(&self, rules: &SetRules) -> bool {
        self.held.iter().zip(&rules.quotas).all(|(&held, (_, wanted))| wanted.contains(held))
    }

    /// Decides cells until it keeps one. It must keep the last, and weighs nothing if there is
    /// none.
    fn grow(&mut self, rules: &SetRules, chance: f64, random: &mut Xoshiro256PlusPlus) {
        while self.undecided.len() > 1 && !random.random_bool(chance) {
            self.undecided.pop_front();
            self.weight /= 1.0 - chance;
        }
        let Some(cell) = self.undecided.pop_front() else {
            self.weight = 0.0;
            return;
        };
        rules.quotas_of_cell.indices_around(cell as usize).for_each(|quota| self.held[quota] += 1);
        self.weight /= if self.undecided.is_empty() { 1.0 } else { chance };
        let around = rules.adjacency.around(cell as usize).iter();
        self.undecided.extend(
            around.filter(|&&next| rules.is_allowed[next as usize] && self.met.insert(next)),
        );
    }
}
