//! Every condition of a query, as one random value.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use gridcomb::{ConnectedSets, Connectivity, Space, strategy};
use proptest::collection::vec;
use proptest::prelude::*;

#[derive(Clone, Debug)]
pub struct Conditions<C> {
    pub sizes: RangeInclusive<usize>,
    pub quotas: Vec<(Vec<C>, RangeInclusive<usize>)>,
    pub rest_connected: bool,
    pub outside: Option<Vec<C>>,
}

impl<C: Copy + Eq> Conditions<C> {
    pub fn query<'s, S: Space<Cell = C>>(&self, space: &'s S) -> ConnectedSets<'s, S> {
        let sized = ConnectedSets::on(space).sizes(self.sizes.clone());
        let query = self
            .quotas
            .iter()
            .fold(sized, |query, (cells, wanted)| query.quota(cells, wanted.clone()));
        let query = self.outside.iter().fold(query, ConnectedSets::without_holes);
        if self.rest_connected { query.rest_connected() } else { query }
    }

    pub fn accept<S: Space<Cell = C>>(
        &self,
        space: &S,
        check: &mut Connectivity<'_, S>,
        set: &[C],
    ) -> bool {
        let held = |cells: &[C]| set.iter().filter(|cell| cells.contains(cell)).count();
        let rest = || space.cells().filter(|cell| !set.contains(cell));
        self.sizes.contains(&set.len())
            && check.is_connected(set)
            && self.quotas.iter().all(|(cells, wanted)| wanted.contains(&held(cells)))
            && (!self.rest_connected || check.is_connected(rest()))
            && self.outside.as_ref().is_none_or(|outside| {
                check
                    .components(rest())
                    .iter()
                    .all(|piece| piece.iter().any(|cell| outside.contains(cell)))
            })
    }
}

/// An outside with a cell in every piece of the space, so that the query takes it as it stands.
pub fn outsides<S: Space<Cell: 'static>>(
    space: &S,
    most: usize,
) -> impl Strategy<Value = Vec<S::Cell>> + use<S> {
    let pieces = Connectivity::on(space).components(space.cells());
    strategy::subsets(space, 0..=space.cell_count().min(most)).prop_map(move |mut outside| {
        for piece in &pieces {
            if !piece.iter().any(|cell| outside.contains(cell)) {
                outside.push(piece[piece.len() / 2]);
            }
        }
        outside
    })
}

/// Exact, open-ended, bounded and empty ranges that start at `most` or below.
fn ranges(most: usize) -> impl Strategy<Value = RangeInclusive<usize>> {
    prop_oneof![
        3 => (0..=most).prop_map(|n| n..=n),
        3 => (0..=most).prop_map(|n| n..=usize::MAX),
        3 => (0..=most, 0..=most).prop_map(|(a, b)| a.min(b)..=a.max(b)),
        1 => (0..=most, 0..=most).prop_map(|(a, b)| a..=b),
    ]
}

/// Spaces with conditions on sets of at most `largest` cells.
pub fn with_conditions<S: Space<Cell: 'static> + Clone + Debug>(
    spaces: impl Strategy<Value = S>,
    largest: usize,
) -> impl Strategy<Value = (S, Conditions<S::Cell>)> {
    spaces.prop_flat_map(move |space| {
        let cells = space.cell_count();
        let quota = strategy::subsets(&space, 0..=cells).prop_flat_map(move |cells| {
            let most = (cells.len() / 2 + 1).min(largest / 2);
            (Just(cells), ranges(most))
        });
        let outside = proptest::option::weighted(0.2, outsides(&space, cells));
        let rest = (proptest::bool::weighted(0.15), outside);
        let parts = (ranges(largest.min(cells + 1)), vec(quota, 0..=3), rest);
        let conditions =
            parts.prop_map(move |(sizes, quotas, (rest_connected, outside))| Conditions {
                sizes: *sizes.start()..=largest.min(*sizes.end()),
                quotas,
                rest_connected,
                outside,
            });
        (Just(space), conditions)
    })
}

/// The same, where the conditions are loose enough that there mostly are sets, and one is on the
/// rest.
pub fn with_a_rest<S: Space<Cell: 'static> + Clone + Debug>(
    spaces: impl Strategy<Value = S>,
    largest: usize,
) -> impl Strategy<Value = (S, Conditions<S::Cell>)> {
    spaces.prop_flat_map(move |space| {
        let some = strategy::subsets(&space, 0..=space.cell_count().min(3));
        let parts =
            (proptest::option::weighted(0.7, outsides(&space, 3)), some, any::<[bool; 2]>());
        let conditions = parts.prop_map(move |(outside, barred, [both, bars])| Conditions {
            sizes: 1..=largest,
            quotas: if bars { vec![(barred, 0..=0)] } else { Vec::new() },
            rest_connected: both || outside.is_none(),
            outside,
        });
        (Just(space), conditions)
    })
}
