//! A question in the terms that both engines share: indices, and only the conditions that can fail.
//!
//! `sets` is the problem, made from the `conditions` with the help of `distances` and `components`.
//! `portions` splits it, and `abundance` can tell that its count will not fit. Partitions add `part_rules`
//! to it, and crossings their `banks`.

mod components;
mod conditions;
mod crossings;
mod overflow_bound;
mod part_rules;
mod partitions;
mod sets;
mod split;
mod steiner;

pub(crate) use components::Components;
pub(crate) use conditions::{Complement, Conditions};
pub(crate) use crossings::CrossingProblem;
pub(crate) use part_rules::{Measure, PartConditions, PartRules};
pub(crate) use partitions::{FREE, PartitionProblem};
pub(crate) use sets::{Quota, SetProblem};
pub(crate) use steiner::{MOST_SUBSETS, SteinerTable};
