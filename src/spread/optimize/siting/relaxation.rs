//! Lower bounds by Lagrangian relaxation (Narula, Ogbu and Samuelsson, 1977; Beasley, 1993).
//!
//! The rule that each demand is served once is dropped. In its place, each demand offers a *price*
//! to every site that serves it. A site's *gain* is what it earns from the demands whose price is
//! above its cost, and the best k sites are simply those of most gain. Whatever the prices are,
//!
//! ```text
//!   cost of any choice  ≥  Σ weight × price  −  the k greatest gains
//! ```
//!
//! The subgradient method then raises the price of a demand that no chosen site serves, and lowers
//! that of a demand that several serve.
//!
//! Bounds are exact, although they are worked out in floats: costs are rounded down, and the most
//! that the sums can have been rounded up is subtracted.

use super::instance::{Instance, WORK_PER_DEMAND};
use crate::util::{sort_indices_by, to_f64, to_u32};

/// The share of the last direction in the next. Without it, the prices would zigzag.
const MOMENTUM: f64 = 0.9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SiteState {
    Free,
    Open,
    Closed,
}

#[derive(Clone, Copy)]
struct FreeLink {
    site: u32,
    cost: f32,
}

/// A demand that a free site could serve better than the open ones.
struct Row {
    demand: usize,
    /// Where its links start, and how many there are.
    start: usize,
    len: usize,
    /// The number of its links that cost less than its price.
    cheap: usize,
    weight: f64,
    price: f64,
    /// A price above this is of no use, or would need links that were left out.
    most_price: f64,
}

/// The problem with some sites fixed.
pub(super) struct LagrangianRelaxation<'a> {
    instance: Instance<'a>,
    rows: Vec<Row>,
    links: Vec<FreeLink>,
    /// The cost of the open sites, and of the demands without a row.
    fixed_cost: f64,
    /// The free sites, with the chosen ones first.
    pub free: Vec<u32>,
    /// How many of them are chosen.
    pub chosen: usize,
    /// How many of them may be chosen.
    wanted: usize,
    /// The gain of each site, less the cost of opening it.
    gains: Vec<f64>,
    is_chosen: Vec<u8>,
    /// The direction in which the price of each demand last moved.
    directions: Vec<f64>,
    pub work: u64,
}

impl<'a> LagrangianRelaxation<'a> {
    pub fn new(instance: Instance<'a>) -> Self {
        Self {
            instance,
            rows: Vec::with_capacity(instance.demand_count()),
            links: Vec::with_capacity(instance.table.link_count()),
            fixed_cost: 0.0,
            free: Vec::new(),
            chosen: 0,
            wanted: 0,
            gains: vec![0.0; instance.table.site_count],
            is_chosen: vec![0; instance.table.site_count],
            directions: vec![0.0; instance.demand_count()],
            work: 0,
        }
    }

    /// Starts over with these `states`, of which fewer than k are open, and these `prices`. Returns
    /// false if some demand can no longer be reached.
    pub fn restrict(&mut self, states: &[SiteState], prices: &[f64]) -> bool {
        let instance = self.instance;
        let open = states.iter().filter(|&&state| state == SiteState::Open).count();
        self.wanted = instance.k - open;
        self.fixed_cost = to_f64(open) * f64::from(instance.opening_cost());
        self.free.clear();
        self.free.extend(
            (0..to_u32(states.len())).filter(|&site| states[site as usize] == SiteState::Free),
        );
        self.is_chosen.fill(0);
        self.rows.clear();
        self.links.clear();
        self.work += 3 * states.len() as u64;
        (0..instance.demand_count()).all(|demand| self.add_demand(demand, states, prices[demand]))
    }

    /// Adds the row of one demand. Prices change slowly, so it keeps only the links up to the
    /// `price`, and half as many again.
    fn add_demand(&mut self, demand: usize, states: &[SiteState], price: f64) -> bool {
        let options = self.instance.options(demand);
        let start = self.links.len();
        let mut most_price = options.fallback.map_or(f32::INFINITY, round_down);
        let mut spare = 4;
        let mut last_cost = 0.0;
        for &link in options.links {
            self.work += 2;
            let state = states[link.site as usize];
            if state == SiteState::Closed {
                continue;
            }
            let cost = round_down(self.instance.cost(link));
            if f64::from(cost) <= price {
                spare += 1;
            } else {
                spare -= 2;
            }
            if state == SiteState::Open || (spare < 0 && cost > last_cost) {
                most_price = cost;
                break;
            }
            self.links.push(FreeLink { site: link.site, cost });
            last_cost = cost;
        }
        let len = self.links[start..].partition_point(|link| link.cost < most_price);
        self.links.truncate(start + len);
        self.work += 2 * WORK_PER_DEMAND;
        let weight = f64::from(options.weight);
        let most_price = f64::from(most_price);
        if len == 0 {
            self.fixed_cost += weight * most_price;
        } else {
            let price = price.max(self.links[start].cost.into()).min(most_price);
            self.rows.push(Row { demand, start, cheap: 0, len, weight, price, most_price });
        }
        self.fixed_cost.is_finite()
    }

    /// Chooses the sites of most gain, and returns the lower bound that the prices give.
    pub fn solve(&mut self) -> f64 {
        let opening_cost = f64::from(self.instance.opening_cost());
        let gains = self.gains.as_mut_slice();
        for &site in &self.free {
            gains[site as usize] = -opening_cost;
            self.is_chosen[site as usize] = 0;
        }
        let mut offered = self.fixed_cost;
        for row in &mut self.rows {
            let Row { weight, price, .. } = *row;
            let mut cheap = 0;
            for link in self.links[row.start..][..row.len]
                .iter()
                .take_while(|link| f64::from(link.cost) < price)
            {
                gains[link.site as usize] += weight * (price - f64::from(link.cost));
                cheap += 1;
            }
            row.cheap = cheap;
            offered += weight * price;
            self.work += 2 * WORK_PER_DEMAND + 3 * cheap as u64 / 2;
        }
        let gain = |site: &u32| gains[*site as usize];
        let by_gain = |a: &u32, b: &u32| gain(b).total_cmp(&gain(a)).then(a.cmp(b));
        let wanted = self.wanted.min(self.free.len());
        if wanted < self.free.len() {
            self.free.select_nth_unstable_by(wanted, by_gain);
        }
        // This order fixes that of the sum below, and so its rounding. Sites without a gain go
        // last.
        sort_indices_by(&mut self.free[..wanted], |site| {
            (!gain(&site).max(0.0).abs().to_bits()).into()
        });
        self.chosen = self.free[..wanted].partition_point(|site| gain(site) > 0.0);
        let chosen = &self.free[..self.chosen];
        for &site in chosen {
            self.is_chosen[site as usize] = 1;
        }
        self.work += 12 * (self.free.len() + 2 * wanted) as u64;

        // Each of the sums has at most this many terms, and is at most `offered` with the cost of
        // opening.
        let terms = to_f64(self.instance.demand_count() + self.instance.k + 8);
        let rounding = to_f64(wanted + 4) * terms * f64::EPSILON * (offered + opening_cost);
        offered - chosen.iter().map(gain).sum::<f64>() - rounding
    }

    /// For each free site, by how much the bound rises if the site is forced into the other state;
    /// and that state.
    pub fn penalties(&self) -> impl Iterator<Item = (u32, f64, SiteState)> {
        let gain = |site: u32| self.gains[site as usize];
        let (chosen, others) = self.free.split_at(self.chosen);
        let is_full = self.chosen == self.wanted;
        let weakest = chosen.last().filter(|_| is_full).map_or(0.0, |&site| gain(site));
        let next_best = others.first().filter(|_| is_full).map_or(0.0, |&site| gain(site).max(0.0));
        let of_closing =
            chosen.iter().map(move |&site| (site, gain(site) - next_best, SiteState::Closed));
        of_closing
            .chain(others.iter().map(move |&site| (site, weakest - gain(site), SiteState::Open)))
    }

    /// Moves the prices so far that, if the bound were linear, it would `rise` by this much:
    /// Polyak's step.
    pub fn step(&mut self, rise: f64) {
        let mut norm = 0.0;
        for row in &self.rows {
            let links = &self.links[row.start..][..row.cheap];
            let served: u32 =
                links.iter().map(|link| u32::from(self.is_chosen[link.site as usize])).sum();
            let slope = if served == 0 && row.price >= row.most_price {
                0.0
            } else {
                1.0 - f64::from(served)
            };
            let direction = &mut self.directions[row.demand];
            *direction = MOMENTUM * *direction + slope;
            norm += row.weight * *direction * *direction;
        }
        if norm > 1e-9 {
            let length = rise / norm;
            for row in &mut self.rows {
                let least_price = f64::from(self.links[row.start].cost);
                row.price = (row.price + length * self.directions[row.demand])
                    .max(least_price)
                    .min(row.most_price);
            }
        }
    }

    pub fn store_prices(&self, prices: &mut [f64]) {
        for row in &self.rows {
            prices[row.demand] = row.price;
        }
    }
}

#[inline]
#[expect(clippy::cast_precision_loss, reason = "the bits that would be rounded are cleared")]
fn round_down(cost: u64) -> f32 {
    let excess_bits = (u64::BITS - cost.leading_zeros()).saturating_sub(f32::MANTISSA_DIGITS);
    (cost >> excess_bits << excess_bits) as f32
}
