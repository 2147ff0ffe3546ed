//! Finding an order of the cells that keeps the frontier narrow.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::schedule::Schedule;
use crate::grid::Pos;
use crate::limits::MAX_WIDTH;
use crate::problem::Problem;
use crate::space::{Board, Space};

/// No better order is worth looking for.
const NARROW_ENOUGH: usize = 2;

/// The narrowest of a few orders. Among equals the earlier wins, since a board's rows and columns
/// repeat and their tables can be shared.
pub(super) fn narrowest(problem: &Problem, board: Option<&Board>) -> Option<Schedule> {
    let mut best = Schedule::new(problem, problem.allowed_cells(), MAX_WIDTH);
    let room = |best: &Option<Schedule>| match best {
        Some(best) => (best.width > NARROW_ENOUGH).then(|| best.width - 1),
        None => Some(MAX_WIDTH),
    };
    if let (Some(board), Some(widest)) = (board, room(&best)) {
        best = Schedule::new(
            problem,
            column_by_column(board).filter(|&cell| problem.allowed[cell]),
            widest,
        )
        .or(best);
    }
    if let Some(widest) = room(&best) {
        let outward = from_the_edge(problem);
        best = Schedule::new(problem, Greedy::new(problem, &outward), widest).or(best);
        if let Some(widest) = room(&best) {
            best = Schedule::new(problem, small_branches_first(problem, &outward), widest).or(best);
        }
    }
    best
}

fn column_by_column(board: &Board) -> impl Iterator<Item = usize> {
    (0..board.cols()).flat_map(move |col| {
        (0..board.rows()).filter_map(move |row| board.index_of(Pos { row, col }))
    })
}

/// Each component breadth first, from a cell that is as far out as one search can tell.
fn from_the_edge(problem: &Problem) -> Vec<usize> {
    let cells = problem.allowed.len();
    let (mut scouted, mut visited) = (vec![false; cells], vec![false; cells]);
    let (mut component, mut order) = (Vec::new(), Vec::new());
    for start in problem.allowed_cells() {
        component.clear();
        problem.explore(start, &mut scouted, &mut component);
        if let Some(&farthest) = component.last() {
            problem.explore(farthest, &mut visited, &mut order);
        }
    }
    order
}

/// Depth first through a spanning forest, with the largest branch last. Only the cells on the way
/// to a smaller branch stay in the frontier, so on a tree it is logarithmic.
fn small_branches_first(problem: &Problem, outward: &[usize]) -> impl Iterator<Item = usize> {
    let cells = problem.allowed.len();
    let mut place = vec![0; cells];
    outward.iter().enumerate().for_each(|(at, &cell)| place[cell] = at);
    let (mut parent, mut weight) = (vec![None; cells], vec![1_usize; cells]);
    for &cell in outward.iter().rev() {
        parent[cell] = problem.allowed_around(cell).find(|&other| place[other] < place[cell]);
        if let Some(parent) = parent[cell] {
            weight[parent] += weight[cell];
        }
    }
    let mut stack: Vec<usize> =
        outward.iter().copied().filter(|&cell| parent[cell].is_none()).collect();
    std::iter::from_fn(move || {
        let cell = stack.pop()?;
        let children = stack.len();
        stack.extend(problem.allowed_around(cell).filter(|&other| parent[other] == Some(cell)));
        stack[children..].sort_by_key(|&child| Reverse(weight[child]));
        Some(cell)
    })
}

/// Always the cell next to the frontier that widens it least, and among those the one met first.
struct Greedy<'a> {
    problem: &'a Problem,
    starts: std::slice::Iter<'a, usize>,
    cells: Vec<Candidate>,
    /// `(growth, when met, cell)`. A cell's growth only falls, so its stale entries come too late.
    queue: BinaryHeap<Reverse<(isize, usize, usize)>>,
    met: usize,
}

#[derive(Clone, Copy, Default)]
struct Candidate {
    decided: bool,
    undecided_neighbors: usize,
    /// The frontier cells that wait for this cell alone.
    releases: isize,
    met: Option<usize>,
}

impl<'a> Greedy<'a> {
    fn new(problem: &'a Problem, starts: &'a [usize]) -> Self {
        let candidate = |cell| Candidate {
            undecided_neighbors: problem.allowed_around(cell).count(),
            ..Candidate::default()
        };
        let cells = (0..problem.allowed.len()).map(candidate).collect();
        Self { problem, starts: starts.iter(), cells, queue: BinaryHeap::new(), met: 0 }
    }

    fn offer(&mut self, cell: usize) {
        self.met += 1;
        let candidate = &mut self.cells[cell];
        let growth = isize::from(candidate.undecided_neighbors > 0) - candidate.releases;
        self.queue.push(Reverse((growth, *candidate.met.get_or_insert(self.met), cell)));
    }

    /// If a decided cell waits for one neighbour alone, that neighbour becomes more attractive.
    fn note_waiting(&mut self, cell: usize) {
        if self.cells[cell].undecided_neighbors == 1
            && let Some(last) =
                self.problem.allowed_around(cell).find(|&other| !self.cells[other].decided)
        {
            self.cells[last].releases += 1;
            self.offer(last);
        }
    }
}

impl Iterator for Greedy<'_> {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        let queued = std::iter::from_fn(|| self.queue.pop().map(|Reverse((_, _, cell))| cell));
        let cell =
            queued.chain(self.starts.by_ref().copied()).find(|&cell| !self.cells[cell].decided)?;
        self.cells[cell].decided = true;
        for neighbor in self.problem.allowed_around(cell) {
            self.cells[neighbor].undecided_neighbors -= 1;
            if self.cells[neighbor].decided {
                self.note_waiting(neighbor);
            } else {
                self.offer(neighbor);
            }
        }
        self.note_waiting(cell);
        Some(cell)
    }
}
