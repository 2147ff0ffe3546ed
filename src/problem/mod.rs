//! A question in the terms that both engines share: indices, and only the conditions that can fail.

mod sets;
mod span;

pub(crate) use sets::{Conditions, Problem, Quota};
pub(crate) use span::Span;
