//! Tries orders of the cells, from the cheapest to find, and keeps the one whose pass would cost
//! least.

use rustc_hash::FxHashSet;

use super::costing::{Cost, CountLength, HashedCosting, RankedCosting};
use super::scan_order::{Scan, is_plain_rectangle};
use super::search_order::{bfs_from_peripheral_cell, small_branches_first};
use super::spec::{Goal, Spec};
use super::state_estimate::StateEstimate;
use super::{Blowup, BlowupFactors, IndexKind, IndexedSchedule, Plan, beam_order};
use crate::grid::Pos;
use crate::limits::{Abort, Burden, Engine, MAX_WIDTH, Meter, MeterScope};
use crate::shapes::frontier::prices;
use crate::shapes::frontier::step::{Frontier, Step};
use crate::shapes::problem::{Conditions, SetProblem};
use crate::space::Adjacency;
use crate::util::{saturating_u64, to_f64, to_u32, u64_to_f64};

/// Finding an order takes this much memory.
const ORDER_BYTES_PER_CELL: usize = 60;
/// The best plan so far and the one being tried take this much, without their phases.
const PLAN_BYTES_PER_STEP: usize = 36;
/// From this many cells on, a small part of the space is tried first. No wide beam is affordable
/// for so many.
const MANY_CELLS: usize = 1 << 16;
/// Up to this many cells, every turn and mirror of every kind of order is tried.
const THOROUGH: usize = 30_000;
/// The widths of the beams after the greedy one. Each is tried only if the best plan so far is
/// still costly.
const BEAM_WIDTHS: [usize; 3] = [8, 48, 256];
/// The most work for the searches of one width, so that a hopeless count is still refused quickly.
const MAX_BEAM_WORK: f64 = 3e8;
/// Further orders are tried only if that takes less than this share of the cheapest count so far.
const WORTH_TRYING: f64 = 0.25;

pub(crate) struct OrderPlanner<'a> {
    pub spec: &'a Spec<'a>,
    /// Where each cell lies, on a board.
    pub position: Option<&'a dyn Fn(usize) -> Pos>,
    /// The bytes that the pass may take.
    pub memory: usize,
    /// The work of the other engine, which bounds how long it is worth planning.
    pub listing_work: f64,
    /// The index to use wherever that is possible. Only tests set it.
    pub index_kind: Option<IndexKind>,
    pub scope: &'a MeterScope<'a>,
}

/// The plan with the lower penalty wins. The fields are in order of importance.
#[derive(PartialEq, PartialOrd)]
struct Penalty {
    is_unwanted_index: bool,
    is_over_memory: bool,
    work: f64,
}

impl OrderPlanner<'_> {
    /// The cheapest plan, or `None` if the space is too wide.
    pub fn best(&self) -> Result<Option<Plan>, Abort> {
        let is_large = self.spec.problem.allowed_count >= MANY_CELLS;
        if is_large && self.has_wide_ball() {
            return Ok(None);
        }
        match self.try_orders() {
            // Higher limits would not help then, so the refusal must not advise them.
            Err(Abort::Work(_) | Abort::Memory(_)) if !is_large && self.has_wide_ball() => Ok(None),
            result => result,
        }
    }

    /// The memory of planning, apart from phases and beams.
    fn fixed_bytes(&self) -> usize {
        let orders = ORDER_BYTES_PER_CELL.saturating_mul(self.spec.problem.allowed.len());
        orders.saturating_add(PLAN_BYTES_PER_STEP.saturating_mul(self.spec.most_steps()))
    }

    fn try_orders(&self) -> Result<Option<Plan>, Abort> {
        let problem = self.spec.problem;
        let cells = self.spec.problem.allowed_count;
        let mut best = None;
        let spare_memory = self.scope.memory_beyond(self.fixed_bytes())?;
        let is_plain = self.position.is_some_and(|position| is_plain_rectangle(problem, position));
        let variants = if is_plain || self.position.is_none() { 2 } else { 8 };
        for scan in Scan::all(false).take(variants) {
            self.consider(self.scan_order(scan), Some(scan), &mut best)?;
        }

        let variants = if cells <= THOROUGH { variants } else { 1 };
        if best.is_none()
            || self.is_worth(4.0 * prices::PLANNED_CELL * to_f64(variants * cells), best.as_ref())
        {
            for (scan, diagonal) in Scan::all(false).zip(Scan::all(true)).take(variants) {
                self.try_search_orders(&self.scan_order(scan), &mut best)?;
                if let Some(position) = self.position {
                    let order = diagonal.order(problem, position);
                    self.consider(order, Some(diagonal), &mut best)?;
                }
            }
        }

        for beam_width in BEAM_WIDTHS.into_iter().filter(|_| !is_plain) {
            let work = to_f64(variants * beam_width) * to_f64(beam_order::work_for_each(problem));
            let affordable = MAX_BEAM_WORK.min(u64_to_f64(self.scope.left()) / 2.0);
            if work > affordable
                || beam_order::bytes(problem, beam_width) > spare_memory / 2
                || !self.is_worth(work, best.as_ref())
            {
                break;
            }
            for scan in Scan::all(false).take(variants) {
                let bfs_order = bfs_from_peripheral_cell(problem, &self.scan_order(scan));
                if let Some(order) =
                    beam_order::search(problem, &bfs_order, beam_width, self.scope)?
                {
                    self.consider(order, None, &mut best)?;
                }
            }
        }
        Ok(best)
    }

    /// A space that is no board has no rows or columns. Its two scans take the cells by rising
    /// index, and by falling index.
    fn scan_order(&self, scan: Scan) -> Vec<u32> {
        let Some(position) = self.position else {
            let mut order: Vec<u32> = self.spec.problem.allowed_cells().map(to_u32).collect();
            if scan.is_transposed {
                order.reverse();
            }
            return order;
        };
        scan.order(self.spec.problem, position)
    }

    fn try_search_orders(&self, ties: &[u32], best: &mut Option<Plan>) -> Result<(), Abort> {
        let problem = self.spec.problem;
        self.scope.spend((problem.allowed.len() + 2 * problem.adjacency.arc_count()) as u64)?;
        let bfs_order = bfs_from_peripheral_cell(problem, ties);
        self.consider(small_branches_first(problem, &bfs_order), None, best)?;
        if let Some(order) = beam_order::search(problem, &bfs_order, 1, self.scope)? {
            self.consider(order, None, best)?;
        }
        Ok(())
    }

    /// Whether this much more `work` on planning is small beside that of the count.
    fn is_worth(&self, work: f64, best: Option<&Plan>) -> bool {
        let fitting = best.filter(|plan| self.fits(plan.bytes));
        work < WORTH_TRYING
            * fitting.map_or(self.listing_work, |plan| plan.work.min(self.listing_work))
    }

    fn fits(&self, bytes: f64) -> bool {
        bytes <= to_f64(self.memory)
    }

    fn penalty(&self, index_kind: IndexKind, work: f64, bytes: f64) -> Penalty {
        let is_unwanted_index = self.index_kind.is_some_and(|wanted| wanted != index_kind);
        Penalty { is_unwanted_index, is_over_memory: !self.fits(bytes), work }
    }

    /// Costs `order` under both indexes, and gives up as soon as neither can beat the `best`.
    fn consider(
        &self,
        order: Vec<u32>,
        scan: Option<Scan>,
        best: &mut Option<Plan>,
    ) -> Result<(), Abort> {
        let Spec { problem, ref transition, ref model, goal, .. } = *self.spec;
        let steps = self.spec.most_steps();
        let best_phases = best.as_ref().map_or(0, |plan| plan.schedule.phase_bytes());
        let other_bytes = self.fixed_bytes() + best_phases;
        let to_beat =
            best.as_ref().map(|plan| self.penalty(plan.index_kind(), plan.work, plan.bytes));
        let can_win = |index_kind, cost: Cost| {
            to_beat
                .as_ref()
                .is_none_or(|best| self.penalty(index_kind, cost.work, cost.bytes()) < *best)
        };
        let mut frontier = Frontier::default();
        let mut estimate = StateEstimate::new(problem);
        let mut axes = self.spec.axes();
        let mut cell_flags = transition.cell_flags();
        let mut blowup = BlowupFactors::default();
        let nothing = Cost { kept_bytes: goal.keeps_tables.then_some(0.0), ..Cost::default() };
        let mut hashed = HashedCosting::new(nothing, steps);
        let mut count_length = CountLength::new(self.spec);
        let mut items = Vec::with_capacity(steps);
        let mut planar_costing = scan
            .zip(self.position)
            .map(|across| (RankedCosting::new(nothing, problem.allowed_count), across));
        self.scope.spend(8 * problem.allowed_count as u64)?;
        for cell in order {
            let cell = cell as usize;
            let Some(step) = frontier.decide(problem, cell) else { return Ok(()) };
            axes.decide(cell);
            let words = to_f64(axes.row_entries()) * to_f64(count_length.limbs_after(cell));
            planar_costing.take_if(|(costing, (scan, position))| {
                !costing.push(step, scan.position(position(cell)).across, words)
            });
            let step = Step { flags: cell_flags(cell), ..step };
            let frontier_stats = estimate.decide(cell, step, planar_costing.is_some());
            let mut own_blowup = model.blowup(frontier_stats);
            let factor = own_blowup.map_or(1.0, |blowup| blowup.factor);
            // The accepting state is one more.
            let states = (model.states(frontier_stats) * factor).max(1.0) + 1.0;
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
            if let Some(Blowup { cause: Burden::RestConnected | Burden::WithoutHoles, factor }) =
                &mut own_blowup
                && planar_costing.is_some()
            {
                // Without this condition the states could be ranked, so the cost of hashing is its
                // fault too.
                *factor *= hashed.overhead(words);
            }
            blowup.see(step.width, states * words, own_blowup, &axes);
            let degree = problem.adjacency.arcs(cell).len();
            self.scope.spend(saturating_u64(prices::PLANNED_CELL) + degree as u64)?;
            let planar_phases =
                planar_costing.as_ref().map_or(0, |(costing, _)| costing.scheduler.phase_bytes());
            self.scope
                .memory_beyond(other_bytes + hashed.scheduler.phase_bytes() + planar_phases)?;
            let ranked = planar_costing.as_ref().filter(|_| model.can_be_ranked());
            if !can_win(IndexKind::Hashed, hashed.cost)
                && ranked.is_none_or(|(ranked, _)| !can_win(IndexKind::Ranked, ranked.cost))
            {
                return Ok(());
            }
        }
        let penalty = |index_kind, cost: Cost| self.penalty(index_kind, cost.work, cost.bytes());
        let ranked = planar_costing.filter(|(ranked, _)| {
            model.can_be_ranked()
                && penalty(IndexKind::Ranked, ranked.cost) < penalty(IndexKind::Hashed, hashed.cost)
        });
        let (schedule, forecast, cost) = match ranked {
            Some((ranked, _)) => {
                (IndexedSchedule::Ranked(ranked.scheduler.schedule), Vec::new(), ranked.cost)
            }
            None => {
                (IndexedSchedule::Hashed(hashed.scheduler.schedule), hashed.forecast, hashed.cost)
            }
        };
        let work = cost.work;
        let bytes = cost.bytes();
        blowup.kept_tables = bytes / cost.peak_bytes;
        *best = Some(Plan { order: items, schedule, forecast, blowup, work, bytes });
        Ok(())
    }

    /// Whether the cells around the middle one are too wide for every order but a wide beam's.
    /// This is quick, and takes little memory.
    ///
    /// A part of a graph is never wider than the whole. So if no order is found for a small ball of
    /// cells, there is no point in looking for one for the whole space.
    fn has_wide_ball(&self) -> bool {
        let problem = self.spec.problem;
        let bytes = BYTES_PER_BALL_CELL * BALL_CELLS.min(problem.allowed_count);
        let center = problem.allowed_cells().nth(problem.allowed_count / 2);
        let Some(center) = center.filter(|_| bytes <= self.scope.memory()) else { return false };
        let cells = ball_around(problem, center);
        let arcs = cells.iter().map(|&cell| problem.adjacency.arcs(cell as usize).len()).sum();
        let ball_bytes = bytes + Adjacency::bytes(cells.len(), arcs);
        let Ok(spare) = self.scope.memory_beyond(ball_bytes) else { return false };
        let mut adjacency = Adjacency::with_capacity(cells.len(), arcs);
        for &cell in &cells {
            let around = problem.adjacency.around(cell as usize).iter();
            adjacency
                .push_row(around.filter_map(|other| cells.binary_search(other).ok()).map(to_u32));
        }
        let ball = SetProblem::new(adjacency, &Conditions::NONE);
        let position =
            self.position.map(|position| move |cell: usize| position(cells[cell] as usize));
        let meter = Meter::unlimited();
        let planner = OrderPlanner {
            spec: &Spec::connected_sets(&ball, Goal::TOTAL),
            position: position.as_ref().map(|position| position as _),
            // No further planning is worth its work, so the first order that is found ends the
            // search.
            listing_work: 0.0,
            scope: &meter.estimating(Engine::Frontier).with_memory(spare),
            ..*self
        };
        matches!(planner.try_orders(), Ok(None))
    }
}

/// On an open board, a ball of this many cells is several times too wide.
const BALL_CELLS: usize = 1 << 13;
/// This covers the list and the hash table of a ball's cells, and its components.
const BYTES_PER_BALL_CELL: usize = 128;

/// The cells nearest to `center`, in ascending order.
fn ball_around(problem: &SetProblem, center: usize) -> Vec<u32> {
    let mut met = FxHashSet::default();
    let mut cells = Vec::new();
    let enter = |cell: usize| problem.allowed[cell] && met.len() < BALL_CELLS && met.insert(cell);
    problem.adjacency.flood(center, &mut cells, enter, |_| ());
    cells.sort_unstable();
    cells
}
