//! The partitions of a query, counted by either engine, and numbered from 0.

use std::sync::Arc;

use itertools::Itertools;

use crate::connect::allowance::{Allowance, LAST_RESORT_STEPS, TRIAL_STEPS};
use crate::frontier::{Diagram, Goal, Subject};
use crate::grow::{Carver, Quarry};
use crate::limits::{CountError, Engine, Halt, Share};
use crate::natural::Natural;
use crate::space::{Board, narrow};

pub(super) struct Register {
    pub total: Natural,
    quarry: Arc<Quarry>,
    /// Where the frontier has kept its layers. Otherwise ranks are looked up by listing.
    diagram: Option<Diagram>,
}

impl Register {
    /// Nothing tells how long listing takes, so it gets a moment before the frontier, and a longer one after.
    pub fn new(
        quarry: Arc<Quarry>,
        board: Option<&Board>,
        goal: Goal,
        allowance: &Allowance<'_>,
    ) -> Result<Self, CountError> {
        let [trial, last_resort] = match allowance.options.engine {
            Some(Engine::Frontier) if quarry.rules.total.size() > 0 => [0, 0],
            Some(_) => [u64::MAX, 0],
            None => [TRIAL_STEPS, LAST_RESORT_STEPS],
        };
        let listed = |most| match list(&quarry, most, allowance) {
            Err(Halt::Work(_)) => Ok(None),
            Err(halt) => Err(allowance.error(halt, None)),
            Ok(total) => Ok(Some((Natural::new(&[total]), None))),
        };
        let swept = || {
            let subject = Subject::partitions(&quarry.problem, &quarry.rules, goal);
            allowance.plan_and_sweep(&subject, board, |pass| {
                let diagram = pass.diagram()?;
                Ok((diagram.total.clone(), goal.keeps_layers.then_some(diagram)))
            })
        };
        let (total, diagram) = match listed(trial)?.map_or_else(swept, Ok) {
            Err(refusal) if !matches!(refusal, CountError::Canceled | CountError::Overflow) => {
                listed(last_resort)?.ok_or(refusal)?
            }
            answer => answer?,
        };
        Ok(Self { total, quarry, diagram })
    }

    /// For each of `ranks`, which are below the total: a number for each cell that its part alone has.
    pub fn unrank(&self, ranks: Vec<Natural>) -> Vec<Vec<u32>> {
        if let Some(diagram) = &self.diagram {
            return diagram.unrank(ranks).iter().map(|arcs| self.owners(arcs)).collect();
        }
        let (mut carver, mut passed) = (Carver::new(Arc::clone(&self.quarry)), 0);
        let mut found = vec![Vec::new(); ranks.len()];
        let mut wanted = ranks.iter().map(Natural::low).zip(0_usize..).sorted_unstable().peekable();
        while wanted.peek().is_some() {
            let owners = carver.next_unmetered().expect("a rank is below the total");
            while let Some((_, place)) = wanted.next_if(|&(rank, _)| rank == passed) {
                found[place] = owners.to_vec();
            }
            passed += 1;
        }
        found
    }

    /// The first cell of each cell's part, where `arcs` join the parts up.
    fn owners(&self, arcs: &[u32]) -> Vec<u32> {
        let table = &self.quarry.problem.table;
        // Each cell points to an earlier one of its part, or to itself.
        let mut owners = (0..narrow(table.cell_count())).collect_vec();
        for &arc in arcs {
            let [a, b] = table.ends_of(arc as usize).map(|mut cell| {
                while owners[cell as usize] != cell {
                    owners[cell as usize] = owners[owners[cell as usize] as usize];
                    cell = owners[cell as usize];
                }
                cell
            });
            owners[a.max(b) as usize] = a.min(b);
        }
        for cell in 0..owners.len() {
            owners[cell] = owners[owners[cell] as usize];
        }
        owners
    }
}

/// Counts by listing, within the `most` steps.
fn list(quarry: &Arc<Quarry>, most: u64, allowance: &Allowance<'_>) -> Result<u64, Halt> {
    let stage = &allowance.meter.counting(Engine::Listing, most, Share::NONE);
    stage.spend(1)?;
    let (mut carver, mut total) = (Carver::new(Arc::clone(quarry)), 0);
    while carver.next(stage)?.is_some() {
        total += 1;
    }
    Ok(total)
}
