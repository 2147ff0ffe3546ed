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
}

impl<C: Copy> Rules<C> {
    pub fn spread<'s, S: Space<Cell = C>>(&self, space: &'s S) -> Spread<'s, S> {
        let mut spread = Spread::on(space).on_tie(self.tie).with_seeds(&self.common);
        if let Some(tick) = self.until {
            spread = spread.until(tick);
        }
        if let Some(cells) = &self.within {
            spread = spread.summarize_within(cells);
        }
        if self.costs.is_some() {
            spread = spread.with_costs(|from, to| self.cost(space, from, to));
        }
        if self.weights.is_some() {
            spread = spread.with_weights(|cell| self.weight(space, cell));
        }
        spread
    }

    pub fn cost(&self, space: &impl Space<Cell = C>, from: C, to: C) -> Option<u32> {
        let (from, to) = (space.index_of(from).unwrap(), space.index_of(to).unwrap());
        let step = if self.by_entry { to } else { 131 * from + to };
        self.costs.as_ref().map_or(Some(1), |costs| costs[step % costs.len()])
    }

    pub fn weight(&self, space: &impl Space<Cell = C>, cell: C) -> u32 {
        let index = space.index_of(cell).unwrap();
        self.weights.as_ref().map_or(0, |weights| weights[index % weights.len()])
    }
}

/// Small costs tie often; the others fill every wheel of the agenda, and the table for many costs.
fn costs() -> impl Strategy<Value = Vec<Option<u32>>> {
    let few = |ticks: &'static [u32]| vec(option::weighted(0.9, select(ticks)), 1..40);
    prop_oneof![
        few(&[1, 2, 3]),
        few(&[0, 0, 1]),
        few(&[0, 1, 2, 63, 64, 65, 4096]),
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
    );
    let rules = |(tie, until, common, within, costs, weights, by_entry)| Rules {
        tie,
        until,
        common,
        within,
        costs,
        weights,
        by_entry,
    };
    parts.prop_map(rules).boxed()
}
