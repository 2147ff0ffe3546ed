//! Every setting of a spread, as one random value.

use gridcomb::{Seed, Space, Spread, TieRule, strategy};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

#[derive(Clone, Debug)]
pub struct Rules<C> {
    pub tie: TieRule,
    pub until: Option<u64>,
    pub common: Vec<Seed<C>>,
    pub within: Option<Vec<C>>,
    /// These two repeat over the steps and the cells.
    pub costs: Option<Vec<Option<u32>>>,
    pub weights: Option<Vec<u32>>,
    /// Whether a cost depends only on the cell that is entered.
    pub by_entry: bool,
    /// Steps in place of the neighbours, each as the indices that it goes ahead, and its ticks. The lists repeat over
    /// the cells.
    pub steps: Option<Vec<Vec<(usize, u32)>>>,
}

impl<C: Copy> Rules<C> {
    pub fn spread<'s, S: Space<Cell = C>>(&self, space: &'s S) -> Spread<'s, S> {
        let plain = match self.steps {
            Some(_) => Spread::by_steps(space, |from| self.given_steps(space, from)),
            None => Spread::on(space),
        };
        let mut spread = plain.on_tie(self.tie).with_seeds(&self.common);
        if let Some(tick) = self.until {
            spread = spread.until(tick);
        }
        if let Some(cells) = &self.within {
            spread = spread.summarize_within(cells);
        }
        if self.costs.is_some() && self.by_entry && self.common.len() != 1 {
            spread = spread.with_terrain(|to| self.cost(space, to, to));
        } else if self.costs.is_some() {
            spread = spread.with_costs(|from, to| self.cost(space, from, to));
        }
        if self.weights.is_some() {
            spread = spread.with_weights(|cell| self.weight(space, cell));
        }
        spread
    }

    fn given_steps(&self, space: &impl Space<Cell = C>, from: C) -> Vec<(C, u32)> {
        let from = space.index_of(from).unwrap();
        let own = self.steps.iter().flat_map(|lists| &lists[from % lists.len()]);
        own.map(|&(ahead, ticks)| (space.cell_at((from + ahead) % space.cell_count()), ticks))
            .collect()
    }

    /// The steps into each cell that are allowed, as the index that they leave and their ticks.
    pub fn steps_into(&self, space: &impl Space<Cell = C>) -> Vec<Vec<(usize, u32)>> {
        let mut incoming = vec![Vec::new(); space.cell_count()];
        for (index, from) in space.cells().enumerate() {
            let steps = match self.steps {
                Some(_) => self.given_steps(space, from),
                None => space.neighbors(from).map(|to| (to, 1)).collect(),
            };
            for (to, ticks) in steps {
                let ticks =
                    if self.costs.is_some() { self.cost(space, from, to) } else { Some(ticks) };
                incoming[space.index_of(to).unwrap()].extend(ticks.map(|ticks| (index, ticks)));
            }
        }
        incoming
    }

    pub fn cost(&self, space: &impl Space<Cell = C>, from: C, to: C) -> Option<u32> {
        let (from, to) = (space.index_of(from).unwrap(), space.index_of(to).unwrap());
        let step = if self.by_entry { to } else { 131 * from + to };
        self.costs.as_ref().map_or(Some(1), |costs| costs[step % costs.len()])
    }

    pub fn weight(&self, space: &impl Space<Cell = C>, cell: C) -> u32 {
        let index = space.index_of(cell).unwrap();
        self.weights.as_ref().map_or(1, |weights| weights[index % weights.len()])
    }
}

/// They may repeat, or lead back to their own cell.
fn steps() -> impl Strategy<Value = Vec<Vec<(usize, u32)>>> {
    let lists = |ticks: &'static [u32]| vec(vec((0..12_usize, select(ticks)), 0..5), 1..9);
    prop_oneof![lists(&[1]), lists(&[1, 1, 1, 2]), lists(&[0, 1, 3, u32::MAX])]
}

/// Small costs tie often; the others pass the ring of buckets, and the table for many costs.
fn costs() -> impl Strategy<Value = Vec<Option<u32>>> {
    let few = |ticks: &'static [u32]| vec(option::weighted(0.9, select(ticks)), 1..40);
    prop_oneof![
        few(&[1, 2, 3]),
        few(&[0, 0, 1]),
        few(&[0, 1, 2, 126, 127, 255, 256, 4096]),
        few(&[0, 4, 8, 12]),
        few(&[0, 1, 4_000_000_000, u32::MAX - 1, u32::MAX]),
        vec(option::weighted(0.9, 0..3000_u32), 700),
    ]
}

pub fn rules<S: Space<Cell: 'static>>(space: &S, colors: usize) -> BoxedStrategy<Rules<S::Cell>> {
    let parts = (
        select(&[TieRule::Stop, TieRule::Share, TieRule::Priority][..]),
        option::weighted(0.3, prop_oneof![4 => 0..8_u64, 1 => 0..1_u64 << 34]),
        strategy::seeds(space, 0..=2, colors, 6),
        option::weighted(0.3, strategy::subsets(space, 0..=200)),
        option::weighted(0.5, costs()),
        option::weighted(0.4, vec(prop_oneof![3 => 0..4_u32, 1 => any::<u32>()], 1..12)),
        any::<bool>(),
        option::weighted(0.25, steps()),
    );
    let rules = |(tie, until, common, within, costs, weights, by_entry, steps)| Rules {
        tie,
        until,
        common,
        within,
        costs,
        weights,
        by_entry,
        steps,
    };
    parts.prop_map(rules).boxed()
}
