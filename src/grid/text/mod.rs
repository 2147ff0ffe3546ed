//! Reading grids from text as people save and paste it.
//!
//! `lines` turns bytes into numbered lines, `fields` cuts a line apart, `emoji` knows the marks that
//! are no cells, `rows` reads a line's cells, `shape` stacks rows into a grid, `title` tells prose from
//! data, `scanner` finds the data among the lines, and `reader` is the API.

mod emoji;
mod error;
mod expected;
mod fields;
mod lines;
mod reader;
mod rows;
mod scanner;
mod shape;
mod thousands;
mod title;

pub use error::{ParseError, ParseErrorKind};
pub use reader::TextReader;
