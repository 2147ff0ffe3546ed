//! The two inputs: a map of people, or a network from OR-Library.

use std::collections::HashMap;
use std::str::FromStr;

use clap::ValueEnum;
use gridcomb::{Graph, Grid};

use crate::common::{Failure, LabelsFlag, Population, RunFlags};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    /// Rows of people
    Map,
    /// `vertices edges p`, and then `from to cost` for each edge
    Orlib,
}

pub enum Input {
    Map(Grid<Place>),
    Network(Network),
}

#[derive(Clone, Copy)]
pub struct Place {
    pub population: Population,
    is_marked: bool,
}

impl Place {
    pub fn is_candidate(&self) -> bool {
        self.is_marked
    }

    fn as_number(self) -> Option<u32> {
        self.population.as_number().filter(|_| !self.is_marked)
    }
}

impl FromStr for Place {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let unmarked =
            text.strip_suffix('*').filter(|number| number.ends_with(|c: char| c.is_ascii_digit()));
        Ok(Self { population: unmarked.unwrap_or(text).parse()?, is_marked: unmarked.is_some() })
    }
}

pub struct Network {
    pub graph: Graph,
    pub depots: u32,
    /// The cost of each edge, by its lower and its higher vertex.
    costs: HashMap<(usize, usize), u32>,
}

impl Network {
    pub fn cost(&self, a: usize, b: usize) -> Option<u32> {
        self.costs.get(&(a.min(b), a.max(b))).copied()
    }

    fn new(&[vertices, edge_count, depots]: &[u32; 3], edges: &[[u32; 3]]) -> Result<Self, String> {
        if edges.len() != edge_count as usize {
            return Err(format!(
                "the first line promises {edge_count} edges, found {}",
                edges.len()
            ));
        } else if vertices == 0 || vertices - 1 > edge_count {
            return Err(format!("{edge_count} edges cannot join {vertices} vertices"));
        }
        let mut costs = HashMap::new();
        for (number, &[a, b, cost]) in (1..).zip(edges) {
            if let Some(stray) = [a, b].into_iter().find(|vertex| !(1..=vertices).contains(vertex))
            {
                return Err(format!(
                    "edge {number}: expected vertices from 1 to {vertices}, found {stray}"
                ));
            }
            costs.insert((a.min(b) as usize - 1, a.max(b) as usize - 1), cost);
        }
        let graph = Graph::new(vertices as usize, costs.keys().copied())
            .map_err(|error| error.to_string())?;
        Ok(Self { graph, depots, costs })
    }
}

/// A network that lost a line, or has a typo, must not pass for a map. So it is enough that one of
/// two things fits: the number of edges, or the vertices of all of them.
fn looks_like_network(&[vertices, edge_count, _]: &[u32; 3], edges: &[[u32; 3]]) -> bool {
    let is_edge = |&[a, b, _]: &[u32; 3]| a != b && a.min(b) >= 1 && a.max(b) <= vertices;
    let is_joined = vertices >= 2 && edge_count >= vertices - 1 && !edges.is_empty();
    is_joined && (edges.len() == edge_count as usize || edges.iter().all(is_edge))
}

pub fn read(
    flags: &RunFlags,
    format: Option<Format>,
    labels: &LabelsFlag,
) -> Result<Input, Failure> {
    let grid = flags.read(|reader| reader.tokens::<Place>(None))?;
    let numbers: Option<Vec<u32>> = grid.iter().map(|place| place.as_number()).collect();
    let triples =
        numbers.as_deref().filter(|_| grid.cols() == 3).map(|numbers| numbers.as_chunks().0);
    match (format, triples) {
        (Some(Format::Orlib), Some([header, edges @ ..])) => {
            Ok(Input::Network(Network::new(header, edges)?))
        }
        (Some(Format::Orlib), _) => {
            Err("not an OR-Library file: expected three whole numbers on each line".into())
        }
        (None, Some([header, edges @ ..])) if looks_like_network(header, edges) => {
            let network = Network::new(header, edges).map_err(|cause| {
                format!("as an OR-Library file, {cause}; if it is a map, add --format map")
            })?;
            Ok(Input::Network(network))
        }
        _ => {
            labels.check(&grid, Place::as_number)?;
            Ok(Input::Map(grid))
        }
    }
}
