//! Every setting of a spread, as one random value.

use gridcomb::{Seed, Space, Spread, TieRule, strategy};
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

#[derive(Clone, Debug)]
pub struct Rules<C> {
    pub tie: TieRule,
    pub until: Option<u64>,
    pub common: Vec<Seed<C>>,
    pub within: Option<Vec<C>>,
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
        spread
    }
}

pub fn rules<S: Space<Cell: 'static>>(space: &S, colors: usize) -> BoxedStrategy<Rules<S::Cell>> {
    let parts = (
        select(&[TieRule::Stop, TieRule::Share, TieRule::Priority][..]),
        option::weighted(0.3, 0..8_u64),
        strategy::seeds(space, 0..=2, colors, 6),
        option::weighted(0.3, strategy::subsets(space, 0..=200)),
    );
    parts.prop_map(|(tie, until, common, within)| Rules { tie, until, common, within }).boxed()
}
