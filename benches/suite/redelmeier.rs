//! Redelmeier's method as textbooks give it, on arrays: recursion, a flag for each cell that has been
//! offered, and a copy of the untried cells for each call.

const SIDE: usize = 8;
const STRIDE: usize = SIDE + 1;
const MOST_UNTRIED: usize = 32;

struct Search<F> {
    offered: [bool; 256],
    set: [u8; SIDE * SIDE],
    size: usize,
    visit: F,
}

/// Calls `visit` for each connected set of `size` cells of an 8x8 board; `size` is at most 14.
pub fn list(size: usize, visit: impl FnMut(&[u8])) {
    let cells = (1..=SIDE).flat_map(|row| (0..SIDE).map(move |col| row * STRIDE + col));
    let mut search = Search { offered: [true; 256], set: [0; SIDE * SIDE], size, visit };
    cells.clone().for_each(|cell| search.offered[cell] = false);
    for root in cells {
        search.offered[root] = true;
        search.grow([u8::try_from(root).unwrap(); MOST_UNTRIED], 1, 0);
    }
}

impl<F: FnMut(&[u8])> Search<F> {
    fn grow(&mut self, untried: [u8; MOST_UNTRIED], len: usize, depth: usize) {
        const DOWN: u8 = 9;
        for left in (0..len).rev() {
            let cell = untried[left];
            self.set[depth] = cell;
            if depth + 1 == self.size {
                (self.visit)(&self.set[..self.size]);
                continue;
            }
            let (mut next, mut next_len) = (untried, left);
            for neighbor in [cell - DOWN, cell - 1, cell + 1, cell + DOWN] {
                if !self.offered[usize::from(neighbor)] {
                    self.offered[usize::from(neighbor)] = true;
                    next[next_len] = neighbor;
                    next_len += 1;
                }
            }
            self.grow(next, next_len, depth + 1);
            for &neighbor in &next[left..next_len] {
                self.offered[usize::from(neighbor)] = false;
            }
        }
    }
}
