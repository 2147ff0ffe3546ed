//! Reading grids from text as people save and paste it.
//!
//! The bytes are decoded into numbered lines, any title is skipped, each line is cut into cells,
//! and the rows are stacked into a grid. Text that could be read in two ways is refused.
//! [`TextReader`] is the API.

mod error;
mod fields;
mod lines;
mod reader;
mod rows;
mod scanner;
mod shape;
mod title;

pub use error::{ParseError, ParseErrorKind};
pub use reader::TextReader;
