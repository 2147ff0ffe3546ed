//! Reading grids from text as people save and paste it.
//!
//! `lines` turns bytes into numbered lines, `fields` cuts a line apart, `rows` reads its cells,
//! `title` tells prose from data, `scanner` holds the data to its shape, and `reader` is the API.

mod error;
mod fields;
mod lines;
mod reader;
mod rows;
mod scanner;
mod title;

pub use error::{ParseError, ParseErrorKind};
pub use reader::TextReader;
