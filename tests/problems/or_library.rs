//! The p-median problems of J. E. Beasley's OR-Library, against their published optima. The
//! benchmarks run all 40.

use gridcomb::{Graph, Siting, Spread, TextReader};
use itertools::Itertools;

use crate::common::shared_file;

#[test]
#[ignore = "needs GRIDCOMB_FILES"]
fn the_first_twenty_are_proven() -> Result<(), Box<dyn std::error::Error>> {
    let optima = shared_file("pmed/optima.txt");
    let problems = optima.split_whitespace().tuples().skip(1).take(20).collect_vec();
    assert_eq!(problems.len(), 20);
    for (name, median, center) in problems {
        let text = shared_file(&format!("pmed/{name}"));
        let mut input = TextReader::new(text.as_bytes());
        let [vertices, edges, p] = input.header()?;
        let edges = input.tokens::<usize>((edges, 3))?;
        let ends = |a: usize, b: usize| (a.min(b), a.max(b));
        let costs: std::collections::HashMap<_, _> =
            edges.iter_rows().map(|edge| (ends(edge[0] - 1, edge[1] - 1), edge[2])).collect();

        let graph = Graph::new(vertices, costs.keys().copied())?;
        let spread = Spread::on(&graph).with_costs(|a, b| costs[&ends(a, b)].try_into().ok());
        let siting = Siting::on(&spread, 0..vertices, p);
        for (sites, published) in
            [(siting.least_total_time()?, median), (siting.least_last_tick()?, center)]
        {
            let found = sites.map(|sites| [sites.value(), sites.bound()]);
            assert_eq!(found, Some([published.parse()?; 2]), "{name}");
        }
    }
    Ok(())
}
