//! The way back from values to sets, over the layers that a pass has kept.
//!
//! A *cursor* starts at the accepted entry. At each step back it is offered, in a fixed order, the entries
//! that led to its own, and takes one: that which holds its rank, say. Moves are stored forward only, so
//! a step back looks through them all, for any number of cursors at once.

use std::sync::Arc;

use super::axes::Run;
use super::blocks::Blocks;
use super::numbering::{Links, Numbering};
use crate::limits::{Budget, OverBudget};
use crate::space::narrow;

/// The table before one step, and where it went.
struct Layer<W> {
    cell: usize,
    words: Box<[W]>,
    entry_len: usize,
    block_len: usize,
    runs: [Box<[Run]>; 2],
    links: Arc<dyn Links>,
    rows_after: usize,
}

/// With what its four allocations cost.
pub(super) const BYTES_PER_LAYER: usize = size_of::<Layer<u64>>() + 128;

pub(super) struct Trail<W> {
    layers: Vec<Layer<W>>,
    /// The row of the accepted state after the last step.
    pub end: usize,
    pub bytes: usize,
}

pub(super) struct Cursor<K> {
    key: K,
    row: usize,
    place: usize,
    /// The cells, from the last one decided.
    pub taken: Vec<u32>,
}

impl<W: Copy> Trail<W> {
    pub fn new(steps: usize, budget: &mut Budget) -> Result<Self, OverBudget> {
        let bytes = steps.saturating_mul(BYTES_PER_LAYER);
        budget.claim(bytes)?;
        Ok(Self { layers: Vec::with_capacity(steps), end: 0, bytes })
    }

    /// Keeps the step that led from `words` to so many rows. If it runs out of memory, it can be tried again.
    pub fn keep(
        &mut self,
        (words, entry_len): (&[W], usize),
        rows_after: usize,
        (numbering, blocks): (&impl Numbering, &Blocks<'_>),
        budget: &mut Budget,
    ) -> Result<(), OverBudget> {
        let own =
            size_of_val(words) + blocks.runs.iter().map(|runs| size_of_val(&**runs)).sum::<usize>();
        let left = budget.left();
        budget.claim(own)?;
        let links = numbering.links(budget).inspect_err(|_| budget.release(own))?;
        self.bytes += left - budget.left();
        self.layers.push(Layer {
            cell: blocks.cell,
            words: words.into(),
            entry_len,
            block_len: blocks.lens[0],
            runs: blocks.runs.each_ref().map(|runs| runs.as_slice().into()),
            links,
            rows_after,
        });
        Ok(())
    }

    /// Takes a cursor for each key all the way back. `accepts` sees the key, an entry, and the cell if the
    /// move from there took it; it must accept one of the entries that it is offered.
    pub fn follow<K>(
        &self,
        keys: Vec<K>,
        accepts: impl Fn(&mut K, &[W], Option<usize>) -> bool,
    ) -> Vec<Cursor<K>> {
        let at_the_end = |key| Cursor { key, row: self.end, place: 0, taken: Vec::new() };
        let mut cursors: Vec<_> = keys.into_iter().map(at_the_end).collect();
        let (mut is_wanted, mut links) = (Vec::new(), Vec::new());
        for layer in self.layers.iter().rev() {
            is_wanted.clear();
            is_wanted.resize(layer.rows_after, false);
            for cursor in &cursors {
                is_wanted[cursor.row] = true;
            }
            links.clear();
            layer.links.leading_to(&is_wanted, &mut links);
            links.sort_unstable();
            for cursor in &mut cursors {
                let Cursor { row, place, .. } = *cursor;
                let own = links[links.partition_point(|link| link.to < row)..].iter();
                let mut offers = own.take_while(|link| link.to == row).flat_map(|link| {
                    let runs = layer.runs[usize::from(link.take)].iter();
                    runs.filter_map(move |run| Some((link, run.source_of(place)?)))
                });
                let (link, place) = offers
                    .find(|&(link, place)| {
                        let entry = (link.from * layer.block_len + place) * layer.entry_len;
                        let entry = layer.words.get(entry..entry + layer.entry_len);
                        entry.is_some_and(|entry| {
                            accepts(&mut cursor.key, entry, link.take.then_some(layer.cell))
                        })
                    })
                    .expect("an entry is made of those that led to it");
                cursor.taken.extend(link.take.then_some(narrow(layer.cell)));
                (cursor.row, cursor.place) = (link.from, place);
            }
        }
        cursors
    }
}
