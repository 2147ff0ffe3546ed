//! How the set so far stands against each quota.

use super::allowance::Allowance;
use super::tree::Tree;
use crate::problem::Quota;

/// Which last cells would meet one quota.
pub(crate) struct Verdict {
    pub member: bool,
    pub other: bool,
}

#[derive(Clone, Copy, Debug)]
struct Standing {
    held: usize,
    /// The members that are held, or not yet given up.
    within_reach: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Quotas {
    /// One standing for each quota at each node on the way here.
    stack: Vec<Standing>,
    count: usize,
}

impl Quotas {
    pub fn new(tree: &Tree) -> Self {
        Self { stack: Vec::new(), count: tree.problem.quotas.len() }
    }

    pub fn plant(&mut self, tree: &Tree) {
        self.stack.clear();
        self.stack.extend(
            tree.problem.quotas.iter().map(|quota| Standing { held: 0, within_reach: quota.total }),
        );
    }

    /// Whether too many members of some quota have been given up.
    #[inline]
    pub fn are_out_of_reach(&self, tree: &Tree) -> bool {
        self.count > 0
            && self
                .standings(tree)
                .any(|(quota, standing)| standing.within_reach < quota.wanted.least)
    }

    /// Whether a set with `cell`, and then up to `room` more cells, could meet every quota.
    #[inline]
    pub fn admit(&self, tree: &Tree, cell: usize, room: usize) -> bool {
        self.count == 0
            || self.standings(tree).all(|(quota, standing)| {
                let held = standing.held + usize::from(quota.members[cell]);
                held <= quota.wanted.most && held + room >= quota.wanted.least
            })
    }

    /// Whether the set meets every quota with `cell` as its last.
    #[inline]
    pub fn accept(&self, tree: &Tree, cell: usize) -> bool {
        self.admit(tree, cell, 0)
    }

    /// [`accept`](Self::accept) for all cells at once.
    #[inline]
    pub fn verdicts<'a>(&'a self, tree: &'a Tree) -> impl Iterator<Item = Verdict> {
        self.standings(tree).map(|(quota, standing)| Verdict {
            member: quota.wanted.contains(standing.held + 1),
            other: quota.wanted.contains(standing.held),
        })
    }

    /// That of the set's last `room` cells, if they are few.
    #[inline]
    pub fn allowance(&self, tree: &Tree, room: usize) -> Option<Allowance> {
        Allowance::new(self.standings(tree).map(|(quota, standing)| (quota, standing.held)), room)
    }

    #[inline]
    pub fn descend(&mut self, tree: &Tree, cell: usize) {
        for quota in &tree.problem.quotas {
            let above = self.stack[self.stack.len() - self.count];
            self.stack
                .push(Standing { held: above.held + usize::from(quota.members[cell]), ..above });
        }
    }

    #[inline]
    pub fn ascend(&mut self) {
        self.stack.truncate(self.stack.len() - self.count);
    }

    #[inline]
    pub fn give_up(&mut self, tree: &Tree, cell: usize) {
        if self.count == 0 {
            return;
        }
        let top = self.stack.len() - self.count;
        for (quota, standing) in tree.problem.quotas.iter().zip(&mut self.stack[top..]) {
            standing.within_reach -= usize::from(quota.members[cell]);
        }
    }

    #[inline]
    fn standings<'a>(
        &'a self,
        tree: &'a Tree,
    ) -> impl DoubleEndedIterator<Item = (&'a Quota, &'a Standing)> {
        tree.problem.quotas.iter().zip(&self.stack[self.stack.len() - self.count..])
    }
}
