//! Redelmeier's method as textbooks give it, on arrays: recursion, a flag for each cell that has been
//! offered, and a copy of the untried cells for each call.

use gridcomb::Pos;

const MOST_SIZE: usize = 14;
const MOST_UNTRIED: usize = 32;

struct Search<const SIDE: u8, F> {
    offered: [bool; 256],
    counts: [bool; 256],
    set: [u8; MOST_SIZE],
    size: usize,
    visit: F,
}

/// Calls `visit` for each connected set of `size` cells of a square board that holds `at_least` so many
/// `counted` ones. The side and the size are at most 14.
pub fn list<const SIDE: u8>(
    size: usize,
    (counted, at_least): (&[Pos], usize),
    visit: impl FnMut(&[u8]),
) {
    let slot = |row, col| (row + 1) * (usize::from(SIDE) + 1) + col;
    let cells = (0..SIDE.into()).flat_map(|row| (0..SIDE.into()).map(move |col| slot(row, col)));
    let mut search = Search::<SIDE, _> {
        offered: [true; 256],
        counts: [false; 256],
        set: [0; MOST_SIZE],
        size,
        visit,
    };
    cells.clone().for_each(|cell| search.offered[cell] = false);
    for pos in counted {
        search.counts[slot(pos.row, pos.col)] = true;
    }
    for root in cells {
        search.offered[root] = true;
        let untried = [u8::try_from(root).unwrap(); MOST_UNTRIED];
        if at_least == 0 {
            search.grow::<false>(untried, 1, 0, 0);
        } else {
            search.grow::<true>(untried, 1, 0, size - at_least);
        }
    }
}

impl<const SIDE: u8, F: FnMut(&[u8])> Search<SIDE, F> {
    /// With a quota, `spare` more cells may be ones that do not count.
    fn grow<const HAS_QUOTA: bool>(
        &mut self,
        untried: [u8; MOST_UNTRIED],
        len: usize,
        depth: usize,
        spare: usize,
    ) {
        for left in (0..len).rev() {
            let cell = untried[left];
            let Some(spare) =
                spare.checked_sub((HAS_QUOTA && !self.counts[usize::from(cell)]).into())
            else {
                continue;
            };
            self.set[depth] = cell;
            if depth + 1 == self.size {
                (self.visit)(&self.set[..self.size]);
                continue;
            }
            let mut next = untried;
            let mut next_len = left;
            for neighbor in [cell - (SIDE + 1), cell - 1, cell + 1, cell + (SIDE + 1)] {
                if !self.offered[usize::from(neighbor)] {
                    self.offered[usize::from(neighbor)] = true;
                    next[next_len] = neighbor;
                    next_len += 1;
                }
            }
            self.grow::<HAS_QUOTA>(next, next_len, depth + 1, spare);
            for &neighbor in &next[left..next_len] {
                self.offered[usize::from(neighbor)] = false;
            }
        }
    }
}
