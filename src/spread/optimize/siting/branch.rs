//! Depth-first branch and bound. A node has some sites open and some closed, and its children
//! decide one more.
//!
//! A node is dropped once the [relaxation](super::relaxation) shows that it holds nothing better
//! than the best choice so far. Before that, the same bound fixes each site for which one of the
//! two states is hopeless. The relaxation's own choices, [filled up](super::greedy) to k sites, are
//! the ones that it tries.

use super::greedy;
use super::instance::Instance;
use super::relaxation::{LagrangianRelaxation, SiteState};
use crate::limits::{Abort, MeterScope};
use crate::util::{saturating_u128, to_u32};

/// The steps of the subgradient method between two checks of its progress.
const STEPS_PER_ROUND: usize = 25;
/// The weight of the latest choice in a site's frequency.
const FREQUENCY_RATE: f64 = 0.1;
/// A site that is chosen less often takes turns with others, and the greedy fill picks better.
const STEADY_FREQUENCY: f64 = 0.6;
/// Trying the relaxation's choices takes about one part in this many of the work.
const WORK_PER_TRY_WORK: u64 = 16;

/// How long the subgradient method goes on. After each round that closes less than `least_progress`
/// of the gap to the cutoff, the step shrinks, until it is below `least_step`.
struct StepSchedule {
    first_step: f64,
    least_step: f64,
    least_progress: f64,
}

impl StepSchedule {
    const SHRINK: f64 = 0.7;
    /// The root starts from nothing, and what it fixes holds for the whole tree.
    const ROOT: Self = Self { first_step: 2.0, least_step: 0.02, least_progress: 0.03 };
    /// Any other node starts from the last node's prices, and branches after its first slow round.
    const NODE: Self = Self { first_step: 1.0, least_step: 1.0, least_progress: 0.5 };
}

/// The second child of a node, which closes the site that the first one opens.
struct Pending {
    site: u32,
    /// How many sites were fixed at the parent.
    fixed: usize,
    bound: u128,
}

pub(super) struct BranchAndBound<'a> {
    instance: Instance<'a>,
    scope: &'a MeterScope<'a>,
    /// The best choice, of up to k sites. Only choices that cost less than the `cutoff` are still
    /// of interest.
    pub best: Option<Vec<u32>>,
    pub cutoff: u128,
    relaxation: LagrangianRelaxation<'a>,
    states: Vec<SiteState>,
    /// The sites that are not free, in the order in which they were fixed.
    fixed: Vec<u32>,
    pending: Vec<Pending>,
    /// The lower bound of the current node, which is at first the root.
    pub bound: u128,
    prices: Vec<f64>,
    /// How often the relaxation has chosen each site lately, from 0 to 1.
    frequencies: Vec<f64>,
    /// The meter's reading from which another choice may be tried.
    next_try: u64,
}

impl<'a> BranchAndBound<'a> {
    pub fn new(instance: Instance<'a>, cutoff: u128, scope: &'a MeterScope<'a>) -> Self {
        let sites = instance.table.site_count;
        Self {
            instance,
            scope,
            best: None,
            cutoff,
            relaxation: LagrangianRelaxation::new(instance),
            states: vec![SiteState::Free; sites],
            fixed: Vec::new(),
            pending: Vec::new(),
            bound: 0,
            prices: vec![0.0; instance.demand_count()],
            frequencies: vec![0.0; sites],
            next_try: 0,
        }
    }

    /// No choice costs less than this.
    pub fn lower_bound(&self) -> u128 {
        self.pending
            .iter()
            .map(|pending| pending.bound)
            .fold(self.bound.min(self.cutoff), u128::min)
    }

    pub fn run(&mut self) -> Result<(), Abort> {
        let mut schedule = &StepSchedule::ROOT;
        loop {
            if let Some(site) = self.bound_node(schedule)? {
                self.pending.push(Pending { site, fixed: self.fixed.len(), bound: self.bound });
                self.fix(site, SiteState::Open);
            } else if let Some(Pending { site, fixed, bound }) = self.pending.pop() {
                for site in self.fixed.drain(fixed..) {
                    self.states[site as usize] = SiteState::Free;
                }
                self.bound = bound;
                self.fix(site, SiteState::Closed);
            } else {
                self.bound = self.cutoff;
                return Ok(());
            }
            schedule = &StepSchedule::NODE;
        }
    }

    fn fix(&mut self, site: u32, state: SiteState) {
        self.states[site as usize] = state;
        self.fixed.push(site);
    }

    fn sites_that_are(&self, state: SiteState) -> impl Iterator<Item = u32> {
        (0..to_u32(self.states.len())).filter(move |&site| self.states[site as usize] == state)
    }

    /// Raises the node's bound for as long as that pays. Returns the site to branch on, unless the
    /// node is done.
    fn bound_node(&mut self, schedule: &StepSchedule) -> Result<Option<u32>, Abort> {
        let mut step = schedule.first_step;
        let mut reached = f64::NEG_INFINITY;
        while self.bound < self.cutoff {
            let open: Vec<_> = self.sites_that_are(SiteState::Open).collect();
            let free = self.states.len() - self.fixed.len();
            if open.len() >= self.instance.k || open.len() + free <= self.instance.k {
                self.offer_only_choice(open)?;
                break;
            } else if step < schedule.least_step {
                let distance_from_half =
                    |&site: &u32| (self.frequencies[site as usize] - 0.5).abs();
                return Ok(self
                    .sites_that_are(SiteState::Free)
                    .min_by(|a, b| distance_from_half(a).total_cmp(&distance_from_half(b))));
            } else if !self.relaxation.restrict(&self.states, &self.prices) {
                break;
            }
            let before = reached;
            reached = self.improve_prices(step, reached)?;
            self.bound = self.bound.max(saturating_u128(reached.ceil()));
            if self.bound < self.cutoff && self.scope.spent() >= self.next_try {
                self.try_choice(open)?;
            }
            if reached - before < schedule.least_progress * (round_up(self.cutoff) - reached) {
                step *= StepSchedule::SHRINK;
            }
        }
        self.scope.spend(std::mem::take(&mut self.relaxation.work))?;
        Ok(None)
    }

    /// One round of the subgradient method. It keeps the prices that beat the bound `reached`, and
    /// returns the new one.
    fn improve_prices(&mut self, step: f64, mut reached: f64) -> Result<f64, Abort> {
        let target = round_up(self.cutoff);
        // Costs are whole numbers, so a bound above this leaves nothing of interest.
        let prune_above = round_up(self.cutoff - 1);
        for _ in 0..STEPS_PER_ROUND {
            let bound = self.relaxation.solve();
            self.scope.spend(std::mem::take(&mut self.relaxation.work))?;
            if bound > reached {
                reached = bound;
                self.relaxation.store_prices(&mut self.prices);
            }
            if bound > prune_above {
                break;
            }
            for (site, penalty, forced) in self.relaxation.penalties() {
                let is_chosen = forced == SiteState::Closed;
                let frequency = &mut self.frequencies[site as usize];
                *frequency += FREQUENCY_RATE * (f64::from(is_chosen) - *frequency);
                if bound + penalty > prune_above && self.states[site as usize] == SiteState::Free {
                    self.states[site as usize] =
                        if is_chosen { SiteState::Open } else { SiteState::Closed };
                    self.fixed.push(site);
                }
            }
            self.relaxation.step(step * (target - bound));
        }
        Ok(reached)
    }

    /// Ends a node that has k `open` sites or more, or so few free ones that all can be opened.
    fn offer_only_choice(&mut self, mut open: Vec<u32>) -> Result<(), Abort> {
        if open.len() < self.instance.k {
            open.extend(self.sites_that_are(SiteState::Free));
        }
        if open.len() <= self.instance.k { self.offer(open) } else { Ok(()) }
    }

    /// Offers the `open` sites with the relaxation's steady choices. The next try then waits, so
    /// that it takes a small share of the work.
    fn try_choice(&mut self, mut open: Vec<u32>) -> Result<(), Abort> {
        let start = self.scope.spent();
        let chosen = self.relaxation.free[..self.relaxation.chosen].iter();
        open.extend(chosen.filter(|&&site| self.frequencies[site as usize] >= STEADY_FREQUENCY));
        let open = greedy::complete(self.instance, open, self.scope);
        self.next_try = start + WORK_PER_TRY_WORK * (self.scope.spent() - start);
        self.offer(open)
    }

    /// Keeps `sites` if they are the best so far. A cover costs nothing to serve, so the first one
    /// ends the search.
    fn offer(&mut self, sites: Vec<u32>) -> Result<(), Abort> {
        let mut work = 0;
        if let Some(cost) =
            self.instance.serving_cost(&sites, &mut work).filter(|&cost| cost < self.cutoff)
        {
            self.cutoff = cost;
            self.best = Some(sites);
        }
        self.scope.spend(work)
    }
}

#[expect(clippy::cast_precision_loss, reason = "it is rounded up on purpose")]
fn round_up(cost: u128) -> f64 {
    if cost >> f64::MANTISSA_DIGITS == 0 { cost as f64 } else { (cost as f64).next_up() }
}
