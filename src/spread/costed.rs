//! The search with costs: Dijkstra's method, a moment at a time.
//!
//! Cells keep no best time so far. Steps toward free cells are sent on their way, and the first to
//! arrive settle them, by the same rule as in a search without costs.

use std::ops::Range;

use super::agenda::{Agenda, Arrival};
use super::clock::Clock;
use super::costs::{CODES, Costs, Table};
use super::layout::Layout;
use super::post::{InParcels, Post, Queue, Singly};
use super::wave::Wave;
use crate::space::narrow;

/// The steps that are under way. Their memory is kept between runs.
#[derive(Clone, Debug)]
pub(super) struct Traffic {
    agenda: Agenda,
    queues: [Queue; CODES],
}

impl Traffic {
    pub fn new() -> Box<Self> {
        Box::new(Self { agenda: Agenda::new(), queues: std::array::from_fn(|_| Queue::default()) })
    }
}

pub(super) struct CostedSearch<'a, const COLORED: bool> {
    pub wave: Wave<'a>,
    pub clock: &'a mut Clock,
    pub layout: &'a Layout,
    pub costs: &'a Costs,
    pub until: u64,
    pub first_round: u32,
}

impl<const COLORED: bool> CostedSearch<'_, COLORED> {
    /// Returns how many cells were settled.
    pub fn run(self, sources: impl Iterator<Item = Arrival>, traffic: &mut Traffic) -> usize {
        let Traffic { agenda, queues } = traffic;
        agenda.restart(sources);
        match &self.costs.table {
            Table::Coded { codes, ticks } => {
                self.by_post(agenda, InParcels::new(queues, ticks), codes)
            }
            Table::Plain(ticks) => self.by_post(agenda, Singly, ticks),
        }
    }

    fn by_post<P: Post>(self, agenda: &mut Agenda, post: P, costs: &[P::Cost]) -> usize {
        match self.layout {
            &Layout::Padded(padded) => {
                let arcs = |slot| 4 * slot..4 * slot + 4;
                self.search(agenda, post, costs, move |slot| padded.around(slot), arcs)
            }
            Layout::Table(table) => {
                let arcs = |slot| table.arcs(slot);
                self.search(agenda, post, costs, |slot| table.indices_around(slot), arcs)
            }
        }
    }

    #[inline(never)]
    fn search<P: Post, N: IntoIterator<Item = usize>>(
        self,
        agenda: &mut Agenda,
        mut post: P,
        costs: &[P::Cost],
        around: impl Fn(usize) -> N,
        arcs: impl Fn(usize) -> Range<usize>,
    ) -> usize {
        let Self { mut wave, clock, until, first_round: mut round, .. } = self;
        let steps = |slot| around(slot).into_iter().zip(&costs[arcs(slot)]);
        while let Some(now) = agenda.advance(until, self.costs.has_free_steps, |cargo| {
            post.deliver(cargo, |letter| wave.receive::<COLORED>(letter, round));
        }) {
            if wave.head == wave.tail {
                continue;
            }
            clock.note(round, now);
            if self.costs.by_entry {
                // Above every round of this run, so that a claimed cell is still free.
                let claim = round + narrow(wave.queue.len());
                wave.claim::<COLORED, N>(claim, &around, |letter| {
                    post.send(now, costs[letter.0 as usize], letter, true, agenda);
                });
            } else {
                wave.send::<COLORED, _, _>(round, steps, |&cost, letter, wanted| {
                    post.send(now, cost, letter, wanted, agenda);
                });
            }
            post.flush(now, agenda);
            round += 1;
        }
        wave.tail
    }
}
