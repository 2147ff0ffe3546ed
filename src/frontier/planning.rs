//! Choosing an order of the cells and a numbering, by what the whole count would cost with each.

use super::beam;
use super::burdens::Burdens;
use super::costing::{Cost, HashedCosting, RankedCosting};
use super::forecast::Forecast;
use super::greedy::{Greedy, from_the_edge, small_branches_first};
use super::order::{Scan, is_plain_rectangle, quota_by_quota};
use super::plan::{Indexing, Plan, Route};
use super::prices;
use super::schedule::Frontier;
use super::subject::Subject;
use super::transition::Shape;
use crate::grid::Pos;
use crate::limits::{Burden, Halt, MAX_WIDTH, Stage, float, float64, whole64};
use crate::space::narrow;

/// For the best plan so far, the one being tried, and what it takes to find its order.
const PLANNING_BYTES_PER_CELL: usize = 96;
/// Up to this many cells, every turn and mirror of every kind of order is tried.
const THOROUGH: usize = 30_000;
/// The partial orders that beam searches keep, each tried if the last was not good enough; and the most
/// steps for one round of them, so that a hopeless count is still refused in a second or so.
const BREADTHS: [usize; 3] = [8, 48, 256];
const MOST_SEARCH_STEPS: f64 = 3e8;
/// Further orders are tried only if that takes less than this share of the cheapest count so far.
const WORTH_TRYING: f64 = 0.25;

pub(crate) struct Planning<'a> {
    pub subject: &'a Subject<'a>,
    /// Where each cell lies, on a board.
    pub position: Option<&'a dyn Fn(usize) -> Pos>,
    /// The bytes for the tables, and for planning.
    pub memory: usize,
    pub room: usize,
    /// The steps of another way to count; there is no point in planning for longer.
    pub rival: f64,
    /// For tests: the only numbering to use, wherever it can be.
    pub indexing: Option<Indexing>,
    pub stage: &'a Stage<'a>,
}

impl Planning<'_> {
    /// The cheapest plan; `None` if the space is too wide.
    pub fn best(&self) -> Result<Option<Plan>, Halt> {
        let (problem, cells, mut best) =
            (self.subject.problem, self.subject.problem.allowed_total, None);
        let bytes = PLANNING_BYTES_PER_CELL.saturating_mul(cells);
        if bytes > self.room {
            return Err(Halt::Memory(bytes));
        }
        let is_plain = self.position.is_some_and(|position| is_plain_rectangle(problem, position));
        let variants = if is_plain || self.position.is_none() { 2 } else { 8 };
        for scan in Scan::all(false).take(variants) {
            self.consider(self.straight(scan).into_iter(), Some(scan), &mut best)?;
        }

        let variants = if cells <= THOROUGH { variants } else { 1 };
        if best.is_none()
            || self.is_worth(4.0 * prices::PLANNED_CELL * float(variants * cells), best.as_ref())
        {
            for (scan, diagonal) in Scan::all(false).zip(Scan::all(true)).take(variants) {
                self.try_winding_orders(&self.straight(scan), &mut best)?;
                if let Some(position) = self.position {
                    self.consider(
                        diagonal.order(problem, position).into_iter(),
                        Some(diagonal),
                        &mut best,
                    )?;
                }
            }
        }

        for breadth in BREADTHS.into_iter().filter(|_| !is_plain) {
            let steps = float(variants * breadth) * float(beam::steps_for_each(problem));
            let affordable = MOST_SEARCH_STEPS.min(float64(self.stage.left()) / 2.0);
            if steps > affordable
                || beam::bytes(problem, breadth) > self.room
                || !self.is_worth(steps, best.as_ref())
            {
                break;
            }
            for scan in Scan::all(false).take(variants) {
                let outward = from_the_edge(problem, &self.straight(scan));
                if let Some(order) = beam::search(problem, &outward, breadth, self.stage)? {
                    self.consider(order.into_iter(), None, &mut best)?;
                }
            }
        }
        Ok(best)
    }

    /// Without a board, the cells go by index: forward, or in place of columns, backward.
    fn straight(&self, scan: Scan) -> Vec<u32> {
        let Some(position) = self.position else {
            let mut order: Vec<u32> = self.subject.problem.allowed_cells().map(narrow).collect();
            if scan.is_transposed {
                order.reverse();
            }
            return order;
        };
        scan.order(self.subject.problem, position)
    }

    fn try_winding_orders(&self, ties: &[u32], best: &mut Option<Plan>) -> Result<(), Halt> {
        let problem = self.subject.problem;
        self.stage.spend((problem.allowed.len() + 2 * problem.table.arc_count()) as u64)?;
        let outward = from_the_edge(problem, ties);
        self.consider(small_branches_first(problem, &outward).into_iter(), None, best)?;
        self.consider(Greedy::new(problem, &outward), None, best)?;
        if problem.quotas.len() > 1 {
            self.consider(quota_by_quota(problem, ties).into_iter(), None, best)?;
        }
        Ok(())
    }

    /// Whether looking further for so many `steps` is cheap beside the count.
    fn is_worth(&self, steps: f64, best: Option<&Plan>) -> bool {
        let fitting = best.filter(|plan| self.fits(plan.bytes));
        steps < WORTH_TRYING * fitting.map_or(self.rival, |plan| plan.steps.min(self.rival))
    }

    fn fits(&self, bytes: f64) -> bool {
        bytes <= float(self.memory)
    }

    /// Lower is better: first whether it is the numbering that was asked for and fits, and then the steps.
    fn merit(&self, indexing: Indexing, steps: f64, bytes: f64) -> (bool, bool, f64) {
        (self.indexing.is_some_and(|wanted| wanted != indexing), !self.fits(bytes), steps)
    }

    /// Costs `order` under both numberings, and gives up as soon as neither can beat the `best`.
    fn consider(
        &self,
        order: impl Iterator<Item = u32>,
        scan: Option<Scan>,
        best: &mut Option<Plan>,
    ) -> Result<(), Halt> {
        let Subject { problem, ref transition, goal } = *self.subject;
        let to_beat = best.as_ref().map(|plan| self.merit(plan.indexing(), plan.steps, plan.bytes));
        let can_win = |indexing, cost: Cost| {
            to_beat.is_none_or(|best| self.merit(indexing, cost.steps, cost.bytes()) < best)
        };
        let (mut frontier, mut forecast) = (Frontier::default(), Forecast::new(self.subject));
        let (mut axes, mut marker, mut burdens) =
            (self.subject.axes(), transition.marker(), Burdens::default());
        let nothing = Cost { kept_bytes: goal.keeps_layers.then_some(0.0), ..Cost::default() };
        let (mut hashed, mut items) = (HashedCosting::new(nothing), Vec::new());
        let mut lined_up =
            scan.zip(self.position).map(|across| (RankedCosting::new(nothing), across));
        self.stage.spend(8 * problem.allowed_total as u64)?;
        for (cell, decided) in order.zip(1..) {
            let cell = cell as usize;
            let Some(shape) = frontier.decide(problem, cell) else { return Ok(()) };
            axes.decide(cell);
            let words = float(axes.block_len()) * float(self.likely_limbs(decided));
            lined_up.take_if(|(costing, (scan, position))| {
                costing.push(shape, scan.place(position(cell)).1, words).is_none()
            });
            let shape = Shape { mark: marker(cell), ..shape };
            let (states, mut burden) = forecast.decide(cell, shape, lined_up.is_some());
            hashed.begin(shape, transition.state_len(shape.width));
            if transition.decides_edges() {
                for (arc, step) in frontier.edge_steps(shape) {
                    if step.width > MAX_WIDTH {
                        return Ok(());
                    }
                    items.push(narrow(arc));
                    hashed.push(step, states, words, self.memory);
                }
            } else {
                items.push(narrow(cell));
                hashed.push(shape, states, words, self.memory);
            }
            if let Some((Burden::RestConnected | Burden::WithoutHoles, factor)) = &mut burden
                && lined_up.is_some()
            {
                // Without it, the states could be ranked.
                *factor *= hashed.overhead(words);
            }
            burdens.see(shape.width, states * words, burden, &axes);
            self.stage
                .spend(whole64(prices::PLANNED_CELL) + problem.table.arcs(cell).len() as u64)?;
            let ranked = lined_up.as_ref().filter(|_| transition.can_be_ranked());
            if !can_win(Indexing::Hashed, hashed.cost)
                && ranked.is_none_or(|(ranked, _)| !can_win(Indexing::Ranked, ranked.cost))
            {
                return Ok(());
            }
        }
        let merit = |indexing, cost: Cost| self.merit(indexing, cost.steps, cost.bytes());
        let ranked = lined_up.filter(|(ranked, _)| {
            transition.can_be_ranked()
                && merit(Indexing::Ranked, ranked.cost) < merit(Indexing::Hashed, hashed.cost)
        });
        let (route, outlook, cost) = match ranked {
            Some((ranked, _)) => {
                (Route::Ranked(ranked.scheduler.schedule), Vec::new(), ranked.cost)
            }
            None => (Route::Hashed(hashed.scheduler.schedule), hashed.outlook, hashed.cost),
        };
        let (steps, bytes) = (cost.steps, cost.bytes());
        burdens.kept_layers = bytes / cost.peak_bytes;
        *best = Some(Plan { order: items, route, outlook, burdens, steps, bytes });
        Ok(())
    }

    /// A count has nearly a bit for each decided cell, or an index's bits for each cell held or skipped.
    fn likely_limbs(&self, decided: usize) -> usize {
        let (sizes, index_bits) = (self.subject.problem.sizes, decided.ilog2() as usize + 1);
        let fewer = sizes.most.min(self.subject.problem.allowed_total - sizes.least);
        ((decided - decided / 8).min(fewer.saturating_mul(index_bits)) / 64 + 1)
            .min(self.subject.goal.most_words)
    }
}
