//! Tells whether the neighbours of some cells are joined without them, by looking no further than
//! needed.
//!
//! A breadth-first search starts from each of those neighbours, and searches that meet are merged
//! into one *group*. It ends as soon as one group is left, or some group has nowhere to go.

use crate::space::Adjacency;
use crate::util::to_u32;

/// The group of all that have reached an anchor.
const ANCHORED: u32 = 0;
/// No search starts in that group, so its number is free to mark a cell that none has met.
const UNMET: u32 = ANCHORED;

#[derive(Clone, Copy)]
struct Group {
    /// The group that it was merged into, or itself.
    parent: u32,
    /// Its cells that are still to be searched from.
    queued: u32,
}

#[derive(Clone)]
pub(crate) struct LocalCheck {
    /// The group that first met each cell.
    met_by: Vec<u32>,
    queue: Vec<u32>,
    groups: Vec<Group>,
    /// The groups that are neither merged nor anchored.
    open: usize,
    has_anchor: bool,
    /// The cells that were met, over all checks.
    pub work: usize,
}

impl LocalCheck {
    pub fn new(cell_count: usize) -> Self {
        Self {
            met_by: vec![UNMET; cell_count],
            queue: Vec::new(),
            groups: Vec::new(),
            open: 0,
            has_anchor: false,
            work: 0,
        }
    }

    /// Whether the neighbours of `cells` that are `on_side` are joined within that side, as far as
    /// a search of `budget` cells can tell. It also holds if each is joined to an anchor. If one of
    /// the `cells` is an anchor, only that will do.
    #[inline]
    pub fn are_joined(
        &mut self,
        adjacency: &Adjacency,
        cells: &[u32],
        on_side: impl Fn(u32) -> bool,
        is_anchor: impl Fn(u32) -> bool,
        budget: usize,
    ) -> bool {
        self.groups.clear();
        self.groups.push(Group { parent: ANCHORED, queued: 0 });
        self.open = 0;
        self.has_anchor = cells.iter().any(|&cell| is_anchor(cell));
        for &neighbor in cells.iter().flat_map(|&cell| adjacency.around(cell as usize)) {
            if on_side(neighbor) && self.met_by[neighbor as usize] == UNMET {
                let group = to_u32(self.groups.len());
                self.groups.push(Group { parent: group, queued: 0 });
                self.open += 1;
                self.meet(neighbor, group, is_anchor(neighbor));
            }
        }
        let mut head = 0;
        while !self.is_done() && head < budget {
            let at = self.queue[head];
            head += 1;
            let first_group = self.met_by[at as usize];
            if self.find(first_group) == ANCHORED {
                continue;
            }
            for &next in adjacency.around(at as usize).iter().filter(|&&next| on_side(next)) {
                match self.met_by[next as usize] {
                    UNMET => self.meet(next, first_group, is_anchor(next)),
                    other => self.merge(first_group, other),
                }
            }
            let group = self.find(first_group);
            self.groups[group as usize].queued -= 1;
            if group != ANCHORED && self.groups[group as usize].queued == 0 {
                break;
            }
        }
        self.work += self.queue.len();
        for cell in self.queue.drain(..) {
            self.met_by[cell as usize] = UNMET;
        }
        self.is_done()
    }

    fn is_done(&self) -> bool {
        self.open + usize::from(self.has_anchor) <= 1
    }

    #[inline]
    fn meet(&mut self, cell: u32, group: u32, is_anchor: bool) {
        self.met_by[cell as usize] = group;
        self.queue.push(cell);
        let root = self.find(group);
        self.groups[root as usize].queued += 1;
        if is_anchor {
            self.has_anchor = true;
            self.merge(group, ANCHORED);
        }
    }

    #[inline]
    fn find(&mut self, group: u32) -> u32 {
        let mut root = group;
        while self.groups[root as usize].parent != root {
            root = self.groups[root as usize].parent;
        }
        self.groups[group as usize].parent = root;
        root
    }

    #[inline]
    fn merge(&mut self, a: u32, b: u32) {
        let a = self.find(a);
        let b = self.find(b);
        if a != b {
            self.groups[a.max(b) as usize].parent = a.min(b);
            self.groups[a.min(b) as usize].queued += self.groups[a.max(b) as usize].queued;
            self.open -= 1;
        }
    }
}
