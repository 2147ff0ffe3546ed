use std::collections::HashMap;
use std::hash::Hash;

const DRAWS_FOR_EACH: u32 = 40;

/// The total variation distance between the shares of the `samples` and a law, given as a weight for each item. It
/// panics at a sample that is not among them.
pub fn distance_from_law<T: Eq + Hash>(
    law: impl Iterator<Item = (T, f64)>,
    samples: impl Iterator<Item = T>,
) -> f64 {
    let mut items: HashMap<T, (f64, f64)> =
        law.map(|(item, weight)| (item, (weight, 0.0))).collect();
    for sample in samples {
        items.get_mut(&sample).expect("a sample is one of the items").1 += 1.0;
    }
    let (weights, hits) =
        items.values().fold((0.0, 0.0), |sums, item| (sums.0 + item.0, sums.1 + item.1));
    items.values().map(|item| (item.0 / weights - item.1 / hits).abs()).sum::<f64>() / 2.0
}

/// Pearson's chi-square test of `samples` against `all` being equally likely, at about five standard
/// deviations. It panics at a sample that is not among them.
pub fn looks_uniform<T: Eq + Hash>(
    all: impl Iterator<Item = T>,
    samples: impl Iterator<Item = T>,
) -> bool {
    let mut hits: HashMap<T, u32> = all.map(|item| (item, 0)).collect();
    for sample in samples.take(hits.len() * DRAWS_FOR_EACH as usize) {
        *hits.get_mut(&sample).expect("a sample is one of the items") += 1;
    }
    let (expected, freedom) =
        (f64::from(DRAWS_FOR_EACH), f64::from(u32::try_from(hits.len()).unwrap()) - 1.0);
    let chi_square: f64 =
        hits.values().map(|&hits| (f64::from(hits) - expected).powi(2) / expected).sum();
    hits.is_empty() || chi_square <= freedom + 5.0 * (2.0 * freedom).sqrt() + 10.0
}
