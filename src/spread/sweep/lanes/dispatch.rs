//! The kernel's instance for a pass: its words, its kind of links and its number of colours.

use super::arena::Arena;
use super::kernel::{Kernel, Pass, Totals};
use super::links::{Around, Links};
use super::odds::Odds;
use crate::spread::sweep::backend::{Backend, Job, WIDEST};
use crate::spread::sweep::words::{Lanes, Portable};

pub(super) fn run_pass(
    backend: Backend,
    links: &Links,
    pass: &Pass<'_>,
    arena: &mut Arena,
    totals: &mut Totals,
    odds: &mut Odds,
) -> Option<()> {
    let job = PassJob { links, pass, arena, totals, odds };
    match backend {
        Backend::Narrow => job.on_words::<_, 1>(Portable),
        _ => backend.instructions()?.run(job),
    }
}

struct PassJob<'a> {
    links: &'a Links,
    pass: &'a Pass<'a>,
    arena: &'a mut Arena,
    totals: &'a mut Totals,
    odds: &'a mut Odds,
}

impl Job for PassJob<'_> {
    type Output = Option<()>;

    fn run<B: Lanes<WIDEST>>(self, lanes: B) -> Option<()> {
        self.on_words(lanes)
    }
}

impl PassJob<'_> {
    fn on_words<B: Lanes<L>, const L: usize>(self, lanes: B) -> Option<()> {
        match self.links {
            Links::Quads(quads) => self.on_links(lanes, quads.as_slice()),
            Links::Table(table) => self.on_links(lanes, &**table),
        }
    }

    fn on_links<B: Lanes<L>, const L: usize>(self, lanes: B, links: impl Around) -> Option<()> {
        match self.pass.planes {
            1 => self.on_planes::<B, L, 1>(lanes, links),
            2 => self.on_planes::<B, L, 2>(lanes, links),
            4 => self.on_planes::<B, L, 4>(lanes, links),
            _ => self.on_planes::<B, L, 8>(lanes, links),
        }
    }

    #[inline(never)]
    fn on_planes<B: Lanes<L>, const L: usize, const C: usize>(
        self,
        lanes: B,
        links: impl Around,
    ) -> Option<()> {
        lanes.enter(
            #[inline(always)]
            || {
                Kernel::<B, _, L, C>::new(lanes, links, self.pass, self.arena)
                    .run(self.totals, self.odds)
            },
        )
    }
}
