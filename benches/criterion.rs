//! Every race under criterion, which keeps a history to compare changes against.

mod suite;

use std::cell::LazyCell;
use std::time::Duration;

use criterion::{Criterion, SamplingMode};

fn main() {
    let quick = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(200));
    let mut criterion = quick.measurement_time(Duration::from_secs(1)).configure_from_args();
    for race in suite::races() {
        let runners = LazyCell::new(|| std::cell::RefCell::new(race.runners()));
        let mut group = criterion.benchmark_group(format!("{} vs {}", race.work, race.against));
        group.sampling_mode(SamplingMode::Flat);
        for (side, name) in
            ["gridcomb".to_owned(), format!("other, 1 in {}", race.slices)].into_iter().enumerate()
        {
            group.bench_function(name, |bencher| bencher.iter(&mut runners.borrow_mut()[side]));
        }
        group.finish();
    }
    criterion.final_summary();
}
