//! Choosing an order of the cells and a numbering, by what the whole count would cost with each.

use super::blowup::BlowupFactors;
use super::costing::{Cost, HashedCosting, RankedCosting};
use super::greedy_order::{Greedy, from_the_edge, small_branches_first};
use super::scan_order::{Scan, is_plain_rectangle, quota_by_quota};
use super::spec::Spec;
use super::state_estimate::StateEstimate;
use super::{IndexKind, IndexedSchedule, Plan, beam_order};
use crate::grid::Pos;
use crate::limits::{Abort, Burden, MAX_WIDTH, MeterScope};
use crate::shapes::frontier::prices;
use crate::shapes::frontier::schedule::Frontier;
use crate::shapes::frontier::transition::Step;
use crate::space::to_u32;
use crate::util::{saturating_u64, to_f64, u64_to_f64};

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

pub(crate) struct Planner<'a> {
    pub spec: &'a Spec<'a>,
    /// Where each cell lies, on a board.
    pub position: Option<&'a dyn Fn(usize) -> Pos>,
    /// The bytes for the tables, and for planning.
    pub memory: usize,
    pub room: usize,
    /// The steps of another way to count; there is no point in planning for longer.
    pub rival: f64,
    /// For tests: the only numbering to use, wherever it can be.
    pub index_kind: Option<IndexKind>,
    pub scope: &'a MeterScope<'a>,
}

impl Planner<'_> {
    /// The cheapest plan; `None` if the space is too wide.
    pub fn best(&self) -> Result<Option<Plan>, Abort> {
        let problem = self.spec.problem;
        let cells = self.spec.problem.allowed_total;
        let mut best = None;
        let bytes = PLANNING_BYTES_PER_CELL.saturating_mul(cells);
        if bytes > self.room {
            return Err(Abort::Memory(bytes));
        }
        let is_plain = self.position.is_some_and(|position| is_plain_rectangle(problem, position));
        let variants = if is_plain || self.position.is_none() { 2 } else { 8 };
        for scan in Scan::all(false).take(variants) {
            self.consider(self.straight(scan).into_iter(), Some(scan), &mut best)?;
        }

        let variants = if cells <= THOROUGH { variants } else { 1 };
        if best.is_none()
            || self.is_worth(4.0 * prices::PLANNED_CELL * to_f64(variants * cells), best.as_ref())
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
            let steps = to_f64(variants * breadth) * to_f64(beam_order::steps_for_each(problem));
            let affordable = MOST_SEARCH_STEPS.min(u64_to_f64(self.scope.left()) / 2.0);
            if steps > affordable
                || beam_order::bytes(problem, breadth) > self.room
                || !self.is_worth(steps, best.as_ref())
            {
                break;
            }
            for scan in Scan::all(false).take(variants) {
                let outward = from_the_edge(problem, &self.straight(scan));
                if let Some(order) = beam_order::search(problem, &outward, breadth, self.scope)? {
                    self.consider(order.into_iter(), None, &mut best)?;
                }
            }
        }
        Ok(best)
    }

    /// Without a board, the cells go by index: forward, or in place of columns, backward.
    fn straight(&self, scan: Scan) -> Vec<u32> {
        let Some(position) = self.position else {
            let mut order: Vec<u32> = self.spec.problem.allowed_cells().map(to_u32).collect();
            if scan.is_transposed {
                order.reverse();
            }
            return order;
        };
        scan.order(self.spec.problem, position)
    }

    fn try_winding_orders(&self, ties: &[u32], best: &mut Option<Plan>) -> Result<(), Abort> {
        let problem = self.spec.problem;
        self.scope.spend((problem.allowed.len() + 2 * problem.table.arc_count()) as u64)?;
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
        bytes <= to_f64(self.memory)
    }

    /// Lower is better: first whether it is the numbering that was asked for and fits, and then the steps.
    fn merit(&self, index_kind: IndexKind, steps: f64, bytes: f64) -> (bool, bool, f64) {
        (self.index_kind.is_some_and(|wanted| wanted != index_kind), !self.fits(bytes), steps)
    }

    /// Costs `order` under both numberings, and gives up as soon as neither can beat the `best`.
    fn consider(
        &self,
        order: impl Iterator<Item = u32>,
        scan: Option<Scan>,
        best: &mut Option<Plan>,
    ) -> Result<(), Abort> {
        let Spec { problem, ref transition, goal } = *self.spec;
        let to_beat =
            best.as_ref().map(|plan| self.merit(plan.index_kind(), plan.steps, plan.bytes));
        let can_win = |index_kind, cost: Cost| {
            to_beat.is_none_or(|best| self.merit(index_kind, cost.steps, cost.bytes()) < best)
        };
        let mut frontier = Frontier::default();
        let mut estimate = StateEstimate::new(self.spec);
        let mut axes = self.spec.axes();
        let mut cell_flags = transition.cell_flags();
        let mut blowup = BlowupFactors::default();
        let nothing = Cost { kept_bytes: goal.keeps_layers.then_some(0.0), ..Cost::default() };
        let mut hashed = HashedCosting::new(nothing);
        let mut items = Vec::new();
        let mut lined_up =
            scan.zip(self.position).map(|across| (RankedCosting::new(nothing), across));
        self.scope.spend(8 * problem.allowed_total as u64)?;
        for (cell, decided) in order.zip(1..) {
            let cell = cell as usize;
            let Some(step) = frontier.decide(problem, cell) else { return Ok(()) };
            axes.decide(cell);
            let words = to_f64(axes.row_entries()) * to_f64(self.likely_limbs(decided));
            lined_up.take_if(|(costing, (scan, position))| {
                costing.push(step, scan.place(position(cell)).1, words).is_none()
            });
            let step = Step { flags: cell_flags(cell), ..step };
            let (states, mut burden) = estimate.decide(cell, step, lined_up.is_some());
            hashed.begin(step, transition.state_len(step.width));
            if transition.decides_edges() {
                for (arc, edge_step) in frontier.edge_steps(step) {
                    if edge_step.width > MAX_WIDTH {
                        return Ok(());
                    }
                    items.push(to_u32(arc));
                    hashed.push(edge_step, states, words, self.memory);
                }
            } else {
                items.push(to_u32(cell));
                hashed.push(step, states, words, self.memory);
            }
            if let Some((Burden::RestConnected | Burden::WithoutHoles, factor)) = &mut burden
                && lined_up.is_some()
            {
                // Without it, the states could be ranked.
                *factor *= hashed.overhead(words);
            }
            blowup.see(step.width, states * words, burden, &axes);
            self.scope.spend(
                saturating_u64(prices::PLANNED_CELL) + problem.table.arcs(cell).len() as u64,
            )?;
            let ranked = lined_up.as_ref().filter(|_| transition.can_be_ranked());
            if !can_win(IndexKind::Hashed, hashed.cost)
                && ranked.is_none_or(|(ranked, _)| !can_win(IndexKind::Ranked, ranked.cost))
            {
                return Ok(());
            }
        }
        let merit = |index_kind, cost: Cost| self.merit(index_kind, cost.steps, cost.bytes());
        let ranked = lined_up.filter(|(ranked, _)| {
            transition.can_be_ranked()
                && merit(IndexKind::Ranked, ranked.cost) < merit(IndexKind::Hashed, hashed.cost)
        });
        let (schedule, forecast, cost) = match ranked {
            Some((ranked, _)) => {
                (IndexedSchedule::Ranked(ranked.scheduler.schedule), Vec::new(), ranked.cost)
            }
            None => {
                (IndexedSchedule::Hashed(hashed.scheduler.schedule), hashed.forecast, hashed.cost)
            }
        };
        let steps = cost.steps;
        let bytes = cost.bytes();
        blowup.kept_layers = bytes / cost.peak_bytes;
        *best = Some(Plan { order: items, schedule, forecast, blowup, steps, bytes });
        Ok(())
    }

    /// A count has nearly a bit for each decided cell, or an index's bits for each cell held or skipped.
    fn likely_limbs(&self, decided: usize) -> usize {
        let sizes = self.spec.problem.sizes;
        let index_bits = decided.ilog2() as usize + 1;
        let fewer = sizes.most.min(self.spec.problem.allowed_total - sizes.least);
        ((decided - decided / 8).min(fewer.saturating_mul(index_bits)) / 64 + 1)
            .min(self.spec.goal.most_words)
    }
}
