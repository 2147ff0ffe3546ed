use std::fmt;

use crate::space::{Token, for_each_cell_form};

/// What a run of a [`Spread`](crate::Spread) starts from: a source or an extra wall.
///
/// Most callers need not name it, since a bare cell and `(cell, color)` [convert](IntoSeed).
///
/// ```
/// use gridcomb::{Board, Fate, Seed, Spread};
///
/// let row = Board::new(1, 5);
/// let mut spread = Spread::on(&row);
/// let outcome = spread.run([Seed::source((0, 0), 7), Seed::wall((0, 3))]);
/// assert_eq!(outcome.fate((0, 2)), Fate::Color(7));
/// assert_eq!(outcome.fate((0, 4)), Fate::Unreached);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Seed<C> {
    pub(crate) cell: C,
    pub(crate) kind: SeedKind,
}

/// Sorts walls first, then sources by their start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum SeedKind {
    Wall,
    Source { start: u32, color: usize },
}

impl<C> Seed<C> {
    /// A source of `color` that starts at tick 0.
    #[inline]
    pub const fn source(cell: C, color: usize) -> Self {
        Self::source_at(cell, color, 0)
    }

    /// A source that arrives at tick `start`. It has no effect on a wall or on a cell reached
    /// earlier. Starts have 32 bits and ticks have 64, so time cannot wrap.
    ///
    /// ```
    /// use gridcomb::{Board, Fate, Seed, Spread};
    ///
    /// let row = Board::new(1, 4);
    /// let mut spread = Spread::on(&row);
    /// let outcome = spread.run([Seed::source((0, 0), 0), Seed::source_at((0, 3), 1, 1)]);
    /// assert_eq!((outcome.time((0, 2)), outcome.fate((0, 2))), (Some(2), Fate::Tied));
    /// ```
    #[inline]
    pub const fn source_at(cell: C, color: usize, start: u32) -> Self {
        Self { cell, kind: SeedKind::Source { start, color } }
    }

    /// A cell that is closed for this run.
    #[inline]
    pub const fn wall(cell: C) -> Self {
        Self { cell, kind: SeedKind::Wall }
    }

    /// The seed's cell.
    ///
    /// ```
    /// let seed = gridcomb::Seed::source_at('a', 2, 9);
    /// assert_eq!((seed.cell(), seed.color(), seed.start()), (&'a', Some(2), Some(9)));
    /// ```
    pub const fn cell(&self) -> &C {
        &self.cell
    }

    /// A source's colour; `None` for a wall.
    pub const fn color(&self) -> Option<usize> {
        match self.kind {
            SeedKind::Source { color, .. } => Some(color),
            SeedKind::Wall => None,
        }
    }

    /// A source's first tick; `None` for a wall.
    pub const fn start(&self) -> Option<u32> {
        match self.kind {
            SeedKind::Source { start, .. } => Some(start),
            SeedKind::Wall => None,
        }
    }

    #[inline]
    pub(crate) fn with_cell<D>(&self, cell: D) -> Seed<D> {
        Seed { cell, kind: self.kind }
    }
}

/// What can stand for a [`Seed`] on a cell of type `C`: a seed, a bare cell (a source of colour 0)
/// or `(cell, color)`, by value or by reference. A [`Pos`](crate::Pos) may be written `(row, col)`.
/// The trait is sealed.
///
/// ```
/// let row = gridcomb::Board::new(1, 3);
/// let mut spread = gridcomb::Spread::on(&row);
/// assert_eq!(spread.run([(0, 0), (0, 2)]).ties(), 0);
/// assert_eq!(spread.run([((0, 0), 0), ((0, 2), 1)]).ties(), 1);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot stand for a seed on a cell of type `{C}`",
    label = "expected items that are a cell, `(cell, color)` or a `Seed`",
    note = "a color is a `usize`",
    note = "a `Pos` may be written `(row, col)`, where both are `usize`"
)]
pub trait IntoSeed<C>: sealed::Convert<C> {
    /// The seed.
    fn into_seed(self) -> Seed<C>;
}

#[diagnostic::do_not_recommend]
impl<C, T: sealed::Convert<C>> IntoSeed<C> for T {
    #[inline]
    fn into_seed(self) -> Seed<C> {
        self.convert(Token)
    }
}

mod sealed {
    pub trait Convert<C> {
        fn convert(self, _: super::Token) -> super::Seed<C>;
    }
}

/// Implements the conversions for one way to write a cell.
macro_rules! seed_forms {
    (<$($param:ident)?> $cell:ty, $written:ty, |$value:ident| $convert:expr) => {
        seed_forms!(@one <$($param)?> $cell, $written, |$value| Seed::source($convert, 0));
        seed_forms!(@both <$($param)?> $cell, ($written, usize), |pair| {
            let ($value, color) = pair;
            Seed::source($convert, color)
        });
        seed_forms!(@both <$($param)?> $cell, Seed<$written>, |seed| {
            let $value = seed.cell;
            seed.with_cell($convert)
        });
    };
    (@both <$($param:ident)?> $cell:ty, $form:ty, |$value:ident| $seed:expr) => {
        seed_forms!(@one <$($param)?> $cell, $form, |$value| $seed);
        seed_forms!(@one <$($param)?> $cell, &$form, |reference| {
            let $value = *reference;
            $seed
        });
    };
    (@one <$($param:ident)?> $cell:ty, $form:ty, |$value:ident| $seed:expr) => {
        impl<$($param: Copy)?> sealed::Convert<$cell> for $form {
            #[inline]
            fn convert(self, _: Token) -> Seed<$cell> {
                let $value = self;
                $seed
            }
        }
    };
}

for_each_cell_form!(seed_forms);

/// A seed lies on a cell that is closed or outside the space.
///
/// ```
/// let board = gridcomb::Board::new(2, 2);
/// let error = gridcomb::Spread::on(&board).try_run([(0, 2)]).unwrap_err();
/// assert_eq!(error.to_string(), "the seed at (0, 2) is not on an open cell of the space");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SeedError<C> {
    pub(crate) cell: C,
}

impl<C> SeedError<C> {
    /// The seed's cell.
    pub const fn cell(&self) -> &C {
        &self.cell
    }
}

impl<C: fmt::Debug> fmt::Display for SeedError<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the seed at {:?} is not on an open cell of the space", self.cell)
    }
}

impl<C: fmt::Debug> std::error::Error for SeedError<C> {}

#[cold]
#[track_caller]
pub(super) fn outside<C: fmt::Debug>(cell: C) -> ! {
    panic!("{}", SeedError { cell })
}
