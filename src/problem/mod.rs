//! A question in the terms that both engines share: indices, and only the conditions that can fail.
//!
//! `sets` is the problem, made from the `conditions` with the help of `distances` and `components`.
//! `parts` splits it, and `abundance` can tell that its count will not fit.

mod abundance;
mod components;
mod conditions;
mod distances;
mod parts;
mod sets;
mod span;

pub(crate) use components::Components;
pub(crate) use conditions::{Conditions, Rest};
pub(crate) use distances::{Joins, MOST_SUBSETS};
pub(crate) use sets::{Problem, Quota};
pub(crate) use span::Span;
