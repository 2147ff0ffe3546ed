//! Prints the table of ratios. Each argument after `--` picks the races whose work or rival holds that text.

mod suite;

use std::time::{Duration, Instant};

/// A sample repeats its work for at least this long.
const SAMPLE: Duration = Duration::from_millis(40);
const SAMPLES: usize = 15;
/// Slow races take fewer samples, down to three.
const PATIENCE: Duration = Duration::from_secs(3);

fn sample(run: &mut impl FnMut()) -> Duration {
    let start = Instant::now();
    let mut runs = 0;
    while start.elapsed() < SAMPLE {
        run();
        runs += 1;
    }
    start.elapsed() / runs
}

fn median(samples: impl Iterator<Item = Duration>) -> Duration {
    let mut samples: Vec<_> = samples.collect();
    samples.sort();
    samples[samples.len() / 2]
}

/// To two digits, as the noise allows no more.
fn rounded(figure: f64) -> f64 {
    format!("{figure:.1e}").parse().unwrap()
}

fn main() {
    let words: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    println!("| Work | Against | gridcomb | The other | Ratio |\n|---|---|--:|--:|--:|");
    let is_picked = |race: &&suite::Race| {
        words.is_empty()
            || words.iter().any(|word| race.work.contains(word) || race.against.contains(word))
    };
    for race in suite::races().iter().filter(is_picked) {
        let mut runners = race.runners();
        let start = Instant::now();
        let mut samples = Vec::new();
        // The two take turns, so that a noisy spell falls on both.
        while samples.len() < 3 || (samples.len() < SAMPLES && start.elapsed() < PATIENCE) {
            samples.push(runners.each_mut().map(sample));
        }
        let [ours, other] = [0, 1].map(|side| median(samples.iter().map(|pair| pair[side])));
        let other = other * race.slices;
        let ratio = rounded(other.as_secs_f64() / ours.as_secs_f64());
        let [ours, other] =
            [ours, other].map(|time| Duration::from_secs_f64(rounded(time.as_secs_f64())));
        println!("| {} | {} | {ours:?} | {other:?} | {ratio}x |", race.work, race.against);
    }
}
