//! Reading grids from text as people save and paste it.
//!
//! The bytes are decoded into numbered lines, any title is skipped, each line is cut into cells, and the
//! rows are stacked into a grid. Text that could be read in two ways is refused. [`TextReader`] is the API.

mod emoji;
mod error;
mod expected;
mod fields;
mod labels;
mod lines;
mod reader;
mod rows;
mod scanner;
mod shape;
mod thousands;
mod title;

pub use error::{ParseError, ParseErrorKind};
pub use reader::TextReader;
