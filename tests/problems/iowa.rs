//! Iowa's 99 counties in four districts, each within 1% of the mean population.

use gridcomb::{Connectivity, Graph, Partitions, TextReader};
use itertools::Itertools;

use crate::common::shared_file;

#[test]
#[ignore = "needs GRIDCOMB_FILES"]
fn a_walk_finds_many_plans() -> Result<(), Box<dyn std::error::Error>> {
    let text = shared_file("iowa.txt");
    let mut input = TextReader::new(text.as_bytes());
    let [counties, borders] = input.header()?;
    let people: Vec<u32> = input.values()?;
    let borders = input.tokens::<usize>((borders, 2))?;

    let iowa = Graph::new(counties, borders.iter_rows().map(|ends| (ends[0], ends[1])))?;
    let fair = 753_973..=769_204;
    let plans = Partitions::on(&iowa).parts(4).part_weights(|county| people[county], fair.clone());
    let mut check = Connectivity::on(&iowa);
    for seed in 0..10 {
        let found = plans.walk(seed)?.step_by(10).take(30).unique().collect_vec();
        assert!(found.len() > 25);
        for district in found.iter().flatten() {
            assert!(check.is_connected(district));
            assert!(fair.contains(&district.iter().map(|&county| u64::from(people[county])).sum()));
        }
    }
    Ok(())
}
