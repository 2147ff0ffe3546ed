//! [proptest] strategies, for testing your code against this crate's. Needs the `proptest` feature.
//!
//! This garden solver is wrong: it compares two distance maps, and so lets a colour pass through a
//! flower. Proptest finds a garden where that matters, and shrinks it to a few cells.
//!
//! ```
//! use gridcomb::{Board, Grid, Placements, Pos, Spread, strategy};
//! use proptest::prelude::*;
//! use proptest::test_runner::{TestError, TestRunner};
//!
//! /// The most flowers from one green and one red source: `(right, wrong)`.
//! fn both_answers(soil: &Grid<u8>) -> (Option<usize>, Option<usize>) {
//!     let board = Board::from_grid(soil, |&s| s != 0);
//!     let placements = Placements::new(soil.positions(|&s| s == 2), [1, 1]);
//!     let (mut green, mut red) = (Spread::on(&board), Spread::on(&board));
//!     let right = placements.iter().map(|p| green.run(&p).ties()).max();
//!     let wrong = placements.iter().map(|p| {
//!         let (green, red) = (green.run(p.group(0)), red.run(p.group(1)));
//!         let is_tied = |&c: &Pos| green.time(c).is_some() && green.time(c) == red.time(c);
//!         board.cells().filter(is_tied).count()
//!     });
//!     (right, wrong.max())
//! }
//!
//! let gardens = strategy::grids(0..2_u8, 1..=8, 1..=8).scatter(Just(2), 2..=4);
//! let verdict = TestRunner::deterministic().run(&gardens, |soil| {
//!     let (right, wrong) = both_answers(&soil);
//!     prop_assert_eq!(right, wrong);
//!     Ok(())
//! });
//!
//! let Err(TestError::Fail(_, soil)) = verdict else { panic!("the fault went unseen") };
//! let for_the_judge = format!("{} {} 1 1\n{soil:#}", soil.rows(), soil.cols());
//! assert_eq!(for_the_judge, "\
//! 2 3 1 1
//! 0 2 0
//! 1 1 2");
//! ```

mod grids;
mod on_spaces;

pub use grids::{GridTree, Grids, grids};
#[cfg(feature = "shapes")]
pub use on_spaces::partitions;
pub use on_spaces::{
    boards, connected_subsets, costs, directions, neighborhoods, polyhexes, polyominoes, seeds,
    subsets,
};
