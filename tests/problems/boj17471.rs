//! Gerrymandering: split a graph into two connected parts with populations as close as can be.

use gridcomb::{ConnectedSets, Graph};

use crate::{Answer, Input, check, or_minus_one};

pub fn solve(input: &mut Input<'_>) -> Answer {
    let [districts] = input.header()?;
    let people = input.values::<u32>()?;
    let mut edges = Vec::new();
    for district in 0..districts {
        edges.extend(input.values::<usize>()?[1..].iter().map(|other| (district, other - 1)));
    }

    let city = Graph::new(districts, edges)?;
    let everyone: u32 = people.iter().sum();
    let parts = ConnectedSets::on(&city).rest_connected();
    let populations =
        parts.iter().map(|part| part.iter().map(|&district| people[district]).sum::<u32>());
    Ok(or_minus_one(populations.map(|inside| inside.abs_diff(everyone - inside)).min()))
}

#[test]
fn splits() {
    let cases =
        [("3\n1 2 1\n1 2\n2 1 3\n1 2", "2"), ("2\n3 8\n0\n0", "5"), ("3\n1 1 1\n0\n0\n0", "-1")];
    check(solve, &cases);
}
