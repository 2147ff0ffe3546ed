//! Flood fill within a subset of a large space, at a cost that depends on the subset alone.

#[derive(Clone, Debug)]
pub(crate) struct Marks {
    /// Whether a slot is in the subset and not yet reached.
    waiting: Vec<bool>,
    members: Vec<usize>,
    queue: Vec<usize>,
}

impl Marks {
    pub fn new(slots: usize) -> Self {
        Self { waiting: vec![false; slots], members: Vec::new(), queue: Vec::new() }
    }

    /// Replaces the subset by `slots`. If `is_worthwhile` rejects them, the subset becomes empty
    /// instead. It sees them before any is used as an index, with repeats.
    #[inline]
    pub fn set_if(
        &mut self,
        slots: impl Iterator<Item = usize>,
        is_worthwhile: impl FnOnce(&[usize]) -> bool,
    ) {
        let waiting = self.waiting.as_mut_slice();
        self.members.drain(..).for_each(|slot| waiting[slot] = false);
        self.members.extend(slots);
        if !is_worthwhile(&self.members) {
            self.members.clear();
        }
        // Repeats are rare, so only note whether there are any, and remove them in a second pass.
        let mut repeats = false;
        for &slot in &self.members {
            repeats |= std::mem::replace(&mut waiting[slot], true);
        }
        if repeats {
            self.members.retain(|&slot| std::mem::take(&mut waiting[slot]));
            self.members.iter().for_each(|&slot| waiting[slot] = true);
        }
    }

    /// Whether `slot` is in the subset, and no flood has taken it out.
    #[inline]
    pub fn holds(&self, slot: usize) -> bool {
        self.waiting[slot]
    }

    pub fn members(&self) -> &[usize] {
        &self.members
    }

    /// Whether the subset is one piece. The flood takes the slots that it reaches out of the
    /// subset.
    #[inline]
    pub fn is_connected<N: IntoIterator<Item = usize>>(
        &mut self,
        around: impl Fn(usize) -> N,
    ) -> bool {
        let Some(&start) = self.members.first() else { return false };
        if self.queue.len() <= self.members.len() {
            self.queue.resize(self.members.len() + 1, 0);
        }
        let waiting = self.waiting.as_mut_slice();
        let queue = self.queue.as_mut_slice();
        queue[0] = start;
        let mut head = 0;
        let mut tail = usize::from(std::mem::take(&mut waiting[start]));
        while head < tail {
            // Write every neighbour, and advance the tail only for a new one. A branch would be
            // mispredicted.
            for neighbor in around(queue[head]) {
                queue[tail] = neighbor;
                tail += usize::from(std::mem::take(&mut waiting[neighbor]));
            }
            head += 1;
        }
        tail == self.members.len()
    }
}
