//! Connected-component labelling by runs (He, Chao and Suzuki, "A run-based two-scan labeling
//! algorithm", 2008), with the runs kept as bits.
//!
//! A row is cut into words of 64 columns. A *run* is a stretch of one word whose cells are all
//! joined. Runs are numbered in reading order, so counting the starts up to a cell gives the number
//! of its run. Bit operations find the runs that touch, and a union-find joins them:
//!
//! ```text
//!   upper      0 0 0 . 1 1 . 2
//!   lower      . . 3 3 3 . . .
//!   contacts   . . x . x . . .     where one run starts above or below the other
//! ```
//!
//! A word that repeats the one above shares its runs, which makes rooms, corridors and upright
//! stripes nearly free.

use std::hint::select_unpredictable;
use std::ops::Range;

use crate::grid::{Grid, Neighborhood, Pos, Wrap};
use crate::space::{Board, Space, Token, cell_on_board};
use crate::util::{UnionFind, pop_lowest, set_bits};

/// In a table of labels, this marks a cell that is in no piece.
pub(super) const NO_LABEL: u32 = u32::MAX;
/// What one row adds to the key of a word.
const ROW: u64 = 1 << 32;

/// So many cells in a line, from some first cell on.
#[derive(Clone, Copy)]
pub(super) enum Stretch {
    Right(usize),
    Down(usize),
}

impl Stretch {
    /// In a space that is no board, the only stretch is the `first` cell alone.
    #[inline]
    pub fn cells<S: Space>(self, first: S::Cell) -> impl ExactSizeIterator<Item = S::Cell> {
        let (count, down, right) = match self {
            Self::Right(count) => (count, 0, 1),
            Self::Down(count) => (count, 1, 0),
        };
        (0..count).map(move |step| moved::<S>(first, step * down, step * right))
    }
}

/// The cell so far down and to the right on a board. In any other space it is `cell` itself.
#[inline]
pub(super) fn moved<S: Space>(cell: S::Cell, down: usize, right: usize) -> S::Cell {
    let moved = |pos: Pos| cell_on_board::<S>(Pos::new(pos.row + down, pos.col + right));
    S::as_pos(cell, Token).map_or(cell, moved)
}

/// The cells in 64 columns of a row, with the first in the lowest bit.
#[derive(Clone, Copy, Default)]
struct Word {
    /// The row in the high half, and the first column in the low one.
    key: u64,
    cells: u64,
    /// The first cell of each run.
    starts: u64,
    first_run: u32,
    /// The number of rows that share the runs. It is 0 in all but the last of them.
    height: u32,
}

#[inline]
fn key_of(pos: Pos) -> u64 {
    pos.row as u64 * ROW + (pos.col & !63) as u64
}

impl Word {
    fn new(key: u64, cells: u64) -> Self {
        Self { key, cells, starts: cells & !(cells << 1), first_run: 0, height: 1 }
    }

    #[inline]
    fn pos(&self, bit: usize) -> Pos {
        Pos::new((self.key / ROW) as usize, (self.key % ROW) as usize + bit)
    }

    #[inline]
    fn holds(&self, bit: usize) -> bool {
        self.cells >> bit & 1 == 1
    }

    /// The number of the last run that starts at `bit` or before it.
    #[inline]
    fn run_at(&self, bit: usize) -> u32 {
        self.first_run + (self.starts << (63 - bit)).count_ones() - 1
    }

    #[inline]
    fn bits_of_runs(&self) -> impl Iterator<Item = Range<usize>> {
        let lasts = self.cells & !((self.cells & !self.starts) >> 1);
        set_bits(self.starts).zip(set_bits(lasts)).map(|(first, last)| first..last + 1)
    }

    /// The bits and the label of each run, given the `labels` of all runs.
    #[inline]
    fn runs(&self, labels: &[u32]) -> impl Iterator<Item = (Range<usize>, u32)> {
        self.bits_of_runs().zip(labels[self.first_run as usize..].iter().copied())
    }

    /// Visits the cells from left to right. Short runs go cell by cell, since the end of a loop
    /// over each would be mispredicted.
    #[inline]
    fn for_each_stretch(&self, labels: &[u32], visit: &mut impl FnMut(u32, Pos, Stretch)) {
        if self.cells.count_ones() > 4 * self.starts.count_ones() {
            for (bits, label) in self.runs(labels) {
                visit(label, self.pos(bits.start), Stretch::Right(bits.len()));
            }
        } else {
            let mut runs = self.first_run as usize;
            for bit in set_bits(self.cells) {
                runs += usize::from(self.starts >> bit & 1 == 1);
                visit(labels[runs - 1], self.pos(bit), Stretch::Right(1));
            }
        }
    }

    /// The label of each column, given the `labels` of all runs.
    #[inline]
    fn column_labels(&self, labels: &[u32]) -> [u32; 64] {
        /// Most runs are this short, and a write of a fixed length needs no branch.
        const SHORT: usize = 16;
        // What is written beyond a run is overwritten by later runs, or masked below.
        let mut written = [0; 64 + 64];
        for (bits, label) in self.runs(labels) {
            written[bits.start..][..SHORT].fill(label);
            if bits.len() > SHORT {
                written[bits.start..][..64].fill(label);
            }
        }
        let mut columns = [0; 64];
        for half in [0, 32] {
            #[expect(clippy::cast_possible_truncation, reason = "32 bits can be vectorised")]
            let cells = (self.cells >> half) as u32;
            for bit in 0..32 {
                let closed = if cells & 1 << bit == 0 { NO_LABEL } else { 0 };
                columns[half + bit] = written[half + bit] | closed;
            }
        }
        columns
    }
}

/// The words of some cells of a board, in reading order.
#[derive(Clone)]
pub(super) struct Runs(Vec<Word>);

impl Runs {
    /// Whether a cell of `board` touches only those beside it and a stretch of the next rows.
    pub fn suit(board: &Board) -> bool {
        board.wrap() == Wrap::None && !matches!(board.neighborhood(), Neighborhood::Offsets(_))
    }

    /// Keeps the empty words too, so that a [`table`](Self::table) can be written from them.
    pub fn of_open_cells(board: &Board) -> Self {
        let mut words = Vec::with_capacity(board.rows() * board.cols().div_ceil(64));
        for row in board.rows_with_cells() {
            let keys = (key_of(Pos::new(row, 0))..).step_by(64);
            words.extend(board.row_words(row).zip(keys).map(|(cells, key)| Word::new(key, cells)));
        }
        Self(words)
    }

    /// Keeps only the words that are needed. The `cells` may come in any order, with repeats.
    #[inline]
    pub fn of_cells(cells: impl Iterator<Item = Pos>) -> Self {
        let mut keyed = Vec::new();
        let last = cells.fold((0, 0), |(key, bits), pos| {
            if key_of(pos) == key {
                return (key, bits | 1 << (pos.col % 64));
            }
            keyed.push((key, bits));
            (key_of(pos), 1 << (pos.col % 64))
        });
        keyed.push(last);
        Self::of_keyed_bits(keyed)
    }

    fn of_keyed_bits(mut keyed: Vec<(u64, u64)>) -> Self {
        keyed.sort_unstable_by_key(|&(key, _)| key);
        let union = |same: &[(u64, u64)]| same.iter().fold(0, |cells, (_, bits)| cells | bits);
        let words = keyed.chunk_by(|a, b| a.0 == b.0).map(|same| Word::new(same[0].0, union(same)));
        Self(words.collect())
    }

    /// Numbers the runs, and joins all that touch.
    pub fn join_all(&mut self, neighborhood: &Neighborhood) -> UnionFind {
        self.join::<false>(neighborhood, |_, _| true)
    }

    /// Numbers the runs, and joins them. If it `ASKS`, two neighbours join only if `joins` holds
    /// for them. It is asked at most once about a pair, and not if they are in one set by then.
    #[inline]
    pub fn join<const ASKS: bool>(
        &mut self,
        neighborhood: &Neighborhood,
        mut joins: impl FnMut(Pos, Pos) -> bool,
    ) -> UnionFind {
        let mut sets = UnionFind::new(0);
        let mut postponed = [[0; 2]; 64];
        // This is the word above the current one, or else the first that would follow it.
        let mut above = 0;
        for at in 0..self.0.len() {
            let (earlier, [word, ..]) = self.0.split_at_mut(at) else { break };
            if word.cells == 0 {
                continue;
            }
            while earlier.get(above).is_some_and(|other| other.key + ROW < word.key) {
                above += 1;
            }
            let has_upper = earlier.get(above).is_some_and(|other| other.key + ROW == word.key);
            let upper = if has_upper { earlier[above] } else { Word::default() };
            let is_even = word.pos(0).row.is_multiple_of(2);
            let [up_left, up_right] = match neighborhood {
                Neighborhood::Eight => [true, true],
                Neighborhood::Hex => [is_even, !is_even],
                _ => [false, false],
            };

            // A word shares the runs above it if each of its own is the same, and joins that one.
            let mut joined = 0;
            if ASKS {
                word.starts |= cuts(word, &mut joins);
                joined = first_joins(&upper, word, &mut joins);
            }
            let repeats = (word.cells, word.starts) == (upper.cells, upper.starts);
            if repeats && (!ASKS || joined.count_ones() == word.starts.count_ones()) {
                word.first_run = upper.first_run;
                word.height += std::mem::take(&mut earlier[above].height);
            } else {
                word.first_run = sets.add(word.starts.count_ones());
                for bit in set_bits(joined) {
                    sets.set_parent(word.run_at(bit), sets.ancestor(upper.run_at(bit)));
                }
                if !ASKS {
                    join_touching(&mut sets, &upper, word, [up_left, up_right], &mut postponed);
                }
            }
            for (shift, touches) in [(0, true), (-1, up_left), (1, up_right)] {
                if ASKS && touches {
                    join_where(&mut sets, &upper, word, shift, &mut joins);
                }
            }

            // The cells at the ends of the word also touch the earlier words to either side.
            let mut join_across = |other: usize, key: u64, [other_bit, bit]: [usize; 2]| {
                if let Some(other) = earlier.get(other)
                    && (other.key == key) & other.holds(other_bit) & word.holds(bit)
                {
                    let runs = [other.run_at(other_bit), word.run_at(bit)];
                    sets.union_if(runs, || joins(other.pos(other_bit), word.pos(bit)));
                }
            };
            join_across(at.wrapping_sub(1), word.key.wrapping_sub(64), [63, 0]);
            if up_left {
                join_across(above.wrapping_sub(1), word.key.wrapping_sub(ROW + 64), [63, 0]);
            }
            if up_right {
                let after_upper = above + usize::from(has_upper);
                join_across(after_upper, word.key.wrapping_sub(ROW - 64), [0, 63]);
            }
        }
        sets
    }

    /// Visits the cells in stretches, each with its label and its first cell. Those of one label
    /// come in reading order.
    #[inline]
    pub fn for_each_stretch(&self, labels: &[u32], mut visit: impl FnMut(u32, Pos, Stretch)) {
        /// So many equal rows go label by label, so that the caller writes to one list at a time.
        const BAND: usize = 8;
        let mut rows = self.0.chunk_by(|a, b| a.key / ROW == b.key / ROW);
        while let Some(words) = rows.next() {
            let runs_of = |word: &Word| (word.cells, word.first_run);
            let is_equal = |row: &&[Word]| row.iter().map(runs_of).eq(words.iter().map(runs_of));
            let height = 1 + rows.clone().take_while(is_equal).count();
            if height < BAND {
                for word in words {
                    word.for_each_stretch(labels, &mut visit);
                }
                continue;
            }
            rows.nth(height - 2);
            let mut runs = Vec::new();
            for word in words {
                runs.extend(
                    word.runs(labels)
                        .map(|(bits, label)| (label, word.pos(bits.start), bits.len())),
                );
            }
            runs.sort_unstable();
            for of_label in runs.chunk_by(|a, b| a.0 == b.0) {
                if let [(label, first, 1)] = *of_label {
                    visit(label, first, Stretch::Down(height));
                    continue;
                }
                for down in 0..height {
                    for &(label, first, len) in of_label {
                        visit(label, Pos::new(first.row + down, first.col), Stretch::Right(len));
                    }
                }
            }
        }
    }

    /// The `value` of the label at each position, where these are all the open cells of `board`.
    #[inline]
    pub fn table<T>(
        &self,
        board: &Board,
        labels: &[u32],
        mut value: impl FnMut(u32) -> T,
    ) -> Grid<T> {
        let (rows, cols) = board.shape();
        let mut cells = Vec::with_capacity(rows * cols);
        for word in &self.0 {
            let labels = word.column_labels(labels);
            cells.extend(labels.iter().take(cols - word.pos(0).col).map(|&label| value(label)));
        }
        Grid { rows, cols, cells }
    }

    /// Adds the cells of each run to the size of its label.
    pub fn add_sizes(&self, labels: &[u32], sizes: &mut [usize]) {
        for word in self.0.iter().filter(|word| word.height > 0) {
            for (bits, label) in word.runs(labels) {
                sizes[label as usize] += bits.len() * word.height as usize;
            }
        }
    }
}

/// Joins the runs of `lower`, each of which is still alone in its set, to those of `upper` that
/// they touch. The runs of a word must have gaps between them.
#[inline]
fn join_touching(
    sets: &mut UnionFind,
    upper: &Word,
    lower: &Word,
    [up_left, up_right]: [bool; 2],
    postponed: &mut [[u32; 2]; 64],
) {
    // Runs that touch at a corner overlap once the left one is a cell longer.
    let upper_cells = upper.cells | upper.cells << u8::from(up_left);
    let lower_cells = lower.cells | lower.cells << u8::from(up_right);
    let [upper_counts, lower_counts] = [prefix_counts(upper.starts), prefix_counts(lower.starts)];
    let mut count = 0;
    let (mut last_run, mut parent) = (u32::MAX, 0);
    for bit in set_bits(upper.starts & lower_cells | lower.starts & upper_cells) {
        // A run's first contact becomes its parent, with no search for a root. Any later contact
        // is written down, and kept if it may be in another set. A branch would be mispredicted.
        let run = lower.first_run + u32::from(lower_counts.as_flattened()[bit]) - 1;
        let above = upper.first_run + u32::from(upper_counts.as_flattened()[bit]) - 1;
        let contact = sets.ancestor(above);
        parent = select_unpredictable(run == last_run, parent, contact);
        sets.set_parent(run, parent);
        last_run = run;
        postponed[count % 64] = [contact, parent];
        count += usize::from(contact != parent);
    }
    for &pair in &postponed[..count] {
        sets.union(pair);
    }
}

/// For each bit, the number of ones up to and including it. Without an instruction that counts
/// ones, this is cheaper than a count for each contact.
#[inline]
fn prefix_counts(bits: u64) -> [[u8; 8]; 8] {
    const ONES: u64 = 0x0101_0101_0101_0101;
    let mut before = 0;
    bits.to_le_bytes().map(|byte| {
        // Byte i of `spread` keeps bit i, and adding 127 carries it to the top of that byte. The
        // last product adds each byte to all that follow it.
        let spread = (u64::from(byte) * ONES) & 0x8040_2010_0804_0201;
        let counts = (((spread + 127 * ONES) >> 7 & ONES) + before).wrapping_mul(ONES);
        before = counts >> 56;
        counts.to_le_bytes()
    })
}

/// The cells of `word` that do not join the one to their left, in the same run.
#[inline]
fn cuts(word: &Word, joins: &mut impl FnMut(Pos, Pos) -> bool) -> u64 {
    let mut cuts = 0;
    for bits in word.bits_of_runs() {
        let Pos { row, col: first } = word.pos(bits.start);
        // Going from right to left, each answer is shifted in at the low end.
        let cols = (first..first + bits.len() - 1).rev();
        let cut = |col| u64::from(!joins(Pos::new(row, col), Pos::new(row, col + 1)));
        cuts |= cols.map(cut).fold(0, |cuts, cut| 2 * cuts + cut) << bits.start << 1;
    }
    cuts
}

/// Asks whether each run of `lower` joins the run above its first cell, and gives a bit for each
/// that does. The runs of `lower` are still alone in their sets, so no answer is known beforehand.
#[inline]
fn first_joins(upper: &Word, lower: &Word, joins: &mut impl FnMut(Pos, Pos) -> bool) -> u64 {
    let within_both = upper.cells & lower.cells & !(upper.starts | lower.starts);
    let firsts = upper.cells & lower.starts;
    let answer = |bit| u64::from(joins(upper.pos(bit), lower.pos(bit))) << bit;
    let mut joined: u64 = set_bits(firsts).map(answer).sum();
    // Adding a bit to a mask clears the ones from that bit up to the next zero.
    let mut untried = within_both & !within_both.wrapping_add((firsts & !joined) << 1);
    while untried != 0 {
        let bit = pop_lowest(&mut untried);
        if joins(upper.pos(bit), lower.pos(bit)) {
            joined |= 1 << bit;
            untried &= untried.wrapping_add(2 << bit);
        }
    }
    joined
}

/// Joins the runs in which `joins` holds for a cell of `lower` and the cell of `upper` that is
/// `shift` columns to its right. It leaves out the pairs of runs that [`first_joins`] has tried.
#[inline]
fn join_where(
    sets: &mut UnionFind,
    upper: &Word,
    lower: &Word,
    shift: isize,
    joins: &mut impl FnMut(Pos, Pos) -> bool,
) {
    let aligned = |bits: u64| if shift < 0 { bits << 1 } else { bits >> shift };
    let above = |bit: usize| bit.wrapping_add_signed(shift);
    let both = aligned(upper.cells) & lower.cells;
    let starts = both & (aligned(upper.starts) | lower.starts);
    let within_both = both & !starts;
    for first in set_bits(if shift == 0 { starts & !lower.starts } else { starts }) {
        let len = 1 + (within_both >> first >> 1).trailing_ones() as usize;
        let [a, b] = [upper.pos(above(first)), lower.pos(first)];
        let mut joins = |step| joins(Pos::new(a.row, a.col + step), Pos::new(b.row, b.col + step));
        sets.union_if([upper.run_at(above(first)), lower.run_at(first)], || {
            (0..len).any(&mut joins)
        });
    }
}
