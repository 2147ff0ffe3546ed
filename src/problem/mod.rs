//! A question in the terms that both engines share: indices, and only the conditions that can fail.
//!
//! `sets` is the problem, made from the `conditions` with the help of `distances` and `components`.
//! `portions` splits it, and `abundance` can tell that its count will not fit. Partitions add `part_rules`
//! to it, and crossings their `banks`.

mod abundance;
mod banks;
mod components;
mod conditions;
mod distances;
mod part_rules;
mod portions;
mod sets;
mod span;

pub(crate) use banks::CrossingProblem;
pub(crate) use components::Components;
pub(crate) use conditions::{Complement, Conditions};
pub(crate) use distances::{MOST_SUBSETS, SteinerTable};
pub(crate) use part_rules::{Measure, PartConditions, PartRules};
pub(crate) use sets::{Quota, SetProblem};
pub(crate) use span::{Interval, ends_of};
