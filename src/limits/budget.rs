//! The memory limit. Every table asks here before it grows.

/// A refused allocation, with the bytes that would have been in use after it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OverBudget(pub usize);

#[derive(Debug)]
pub(crate) struct Budget {
    used: usize,
    limit: usize,
}

impl Budget {
    pub fn new(limit: usize) -> Self {
        Self { used: 0, limit }
    }

    pub fn claim(&mut self, bytes: usize) -> Result<(), OverBudget> {
        let used = self.used.saturating_add(bytes);
        if used > self.limit.min(isize::MAX.unsigned_abs()) {
            return Err(OverBudget(used));
        }
        self.used = used;
        Ok(())
    }

    pub fn left(&self) -> usize {
        self.limit.saturating_sub(self.used)
    }

    pub fn release(&mut self, bytes: usize) {
        self.used -= bytes;
    }

    /// Makes room for `capacity` items. The old and the new buffer may both exist for a moment.
    pub fn reserve<T>(&mut self, items: &mut Vec<T>, capacity: usize) -> Result<(), OverBudget> {
        if capacity > items.capacity() {
            if items.is_empty() {
                self.release(bytes_of(&std::mem::take(items)));
            }
            let old = bytes_of(items);
            self.claim(capacity.saturating_mul(size_of::<T>()))?;
            items.try_reserve_exact(capacity - items.len()).map_err(|_| OverBudget(self.used))?;
            self.release(old);
        }
        Ok(())
    }
}

pub(crate) fn bytes_of<T>(items: &Vec<T>) -> usize {
    items.capacity() * size_of::<T>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_needs_room_for_both_buffers_while_it_grows() {
        let mut budget = Budget::new(100);
        let mut table = Vec::new();
        budget.reserve(&mut table, 10).unwrap();
        table.push(0_u32);
        assert_eq!(budget.left(), 60);
        assert!(matches!(budget.reserve(&mut table, 16), Err(OverBudget(104))));
        budget.reserve(&mut table, 15).unwrap();
        assert_eq!(budget.left(), 40);
    }
}
