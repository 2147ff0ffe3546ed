use std::fmt::{self, Debug};

use itertools::iproduct;
use proptest::strategy::ValueTree;

use crate::grid::Grid;

type BoxedTree<T> = Box<dyn ValueTree<Value = T>>;

pub(super) struct CellTree<T> {
    pub plain: BoxedTree<T>,
    pub special: Option<Special<T>>,
}

pub(super) struct Special<T> {
    /// Which call of `scatter` placed it.
    pub kind: usize,
    pub value: BoxedTree<T>,
}

/// One way to shrink, by places in the grid as it was first made.
#[derive(Clone, Copy, Debug)]
enum Move {
    DropLine { axis: usize, line: usize },
    MakePlain(usize),
    Simplify(usize),
}

/// How a grid from [`grids`](super::grids) shrinks. It tries every move in turn, and goes round again
/// while any helps, since one cut can make another possible.
pub struct GridTree<T> {
    cells: Vec<CellTree<T>>,
    /// Which rows and which columns are left.
    kept: [Vec<bool>; 2],
    made_plain: Vec<bool>,
    least_sides: [usize; 2],
    least_counts: Vec<usize>,
    moves: Vec<Move>,
    next_move: usize,
    /// The move that `complicate` would undo.
    last_move: Option<Move>,
    round_helped: bool,
}

impl<T: Debug> GridTree<T> {
    pub(super) fn new(
        cells: Vec<CellTree<T>>,
        sides: [usize; 2],
        least_sides: [usize; 2],
        least_counts: Vec<usize>,
    ) -> Self {
        let lines =
            (0..2).flat_map(|axis| (0..sides[axis]).map(move |line| Move::DropLine { axis, line }));
        let places = 0..cells.len();
        Self {
            moves: lines
                .chain(places.clone().map(Move::MakePlain))
                .chain(places.map(Move::Simplify))
                .collect(),
            kept: sides.map(|side| vec![true; side]),
            made_plain: vec![false; cells.len()],
            cells,
            least_sides,
            least_counts,
            next_move: 0,
            last_move: None,
            round_helped: false,
        }
    }

    fn lines(&self, axis: usize) -> impl Iterator<Item = usize> + Clone {
        (0..self.kept[axis].len()).filter(move |&line| self.kept[axis][line])
    }

    fn places(&self) -> impl Iterator<Item = usize> {
        iproduct!(self.lines(0), self.lines(1)).map(|(row, col)| row * self.kept[1].len() + col)
    }

    fn is_kept(&self, place: usize) -> bool {
        self.kept[0][place / self.kept[1].len()] && self.kept[1][place % self.kept[1].len()]
    }

    fn special(&self, place: usize) -> Option<&Special<T>> {
        self.cells[place].special.as_ref().filter(|_| !self.made_plain[place])
    }

    fn value_mut(&mut self, place: usize) -> &mut BoxedTree<T> {
        match &mut self.cells[place] {
            CellTree { special: Some(special), .. } if !self.made_plain[place] => {
                &mut special.value
            }
            CellTree { plain, .. } => plain,
        }
    }

    fn is_valid(&self) -> bool {
        let count = |kind| {
            self.places()
                .filter_map(|place| self.special(place))
                .filter(|special| special.kind == kind)
                .count()
        };
        (0..2).all(|axis| self.lines(axis).count() >= self.least_sides[axis])
            && self.least_counts.iter().enumerate().all(|(kind, &least)| count(kind) >= least)
    }

    /// Makes the move, if it changes the grid and keeps it within its bounds.
    fn attempt(&mut self, candidate: Move) -> bool {
        match candidate {
            Move::Simplify(place) => {
                return self.is_kept(place) && self.value_mut(place).simplify();
            }
            Move::DropLine { axis, line } if self.kept[axis][line] => self.kept[axis][line] = false,
            Move::MakePlain(place) if self.is_kept(place) && self.special(place).is_some() => {
                self.made_plain[place] = true;
            }
            _ => return false,
        }
        let valid = self.is_valid();
        if !valid {
            self.undo(candidate);
        }
        valid
    }

    fn undo(&mut self, made: Move) -> bool {
        match made {
            Move::DropLine { axis, line } => self.kept[axis][line] = true,
            Move::MakePlain(place) => self.made_plain[place] = false,
            Move::Simplify(place) => return self.value_mut(place).complicate(),
        }
        true
    }
}

impl<T: Debug> ValueTree for GridTree<T> {
    type Value = Grid<T>;

    fn current(&self) -> Grid<T> {
        let value = |place| {
            self.special(place).map_or(&self.cells[place].plain, |special| &special.value).current()
        };
        Grid::from_vec(
            self.lines(0).count(),
            self.lines(1).count(),
            self.places().map(value).collect(),
        )
        .expect("the kept lines form a rectangle")
    }

    fn simplify(&mut self) -> bool {
        self.round_helped |= self.last_move.is_some();
        loop {
            if self.next_move == self.moves.len() {
                if !std::mem::take(&mut self.round_helped) {
                    return false;
                }
                self.next_move = 0;
            }
            let candidate = self.moves[self.next_move];
            let made = self.attempt(candidate);
            // After a cell was simplified, try the same cell again, since it may get simpler still.
            self.next_move += usize::from(!made || !matches!(candidate, Move::Simplify(_)));
            if made {
                self.last_move = Some(candidate);
                return true;
            }
        }
    }

    fn complicate(&mut self) -> bool {
        let Some(made) = self.last_move else { return false };
        let undone = self.undo(made);
        if !undone || !matches!(made, Move::Simplify(_)) {
            self.last_move = None;
        }
        undone
    }
}

impl<T: Debug> Debug for GridTree<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("GridTree").field(&self.current()).finish()
    }
}
