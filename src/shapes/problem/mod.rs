//! A query in the terms that both engines share: cells as indices, and only the conditions that can
//! fail.
//!
//! [`SetProblem`] is the graph with the conditions on a connected set. Building it rules out the
//! cells that no set can hold. [`PartitionProblem`] and [`CrossingProblem`] hold one that has no
//! conditions, as their graph.

mod components;
mod conditions;
mod crossings;
mod local_check;
mod part_rules;
mod partitions;
mod sets;
mod steiner;

pub(crate) use components::Components;
pub(crate) use conditions::{Complement, Conditions};
pub(crate) use crossings::CrossingProblem;
pub(crate) use local_check::LocalCheck;
pub(crate) use part_rules::{Measure, PartBounds, PartConditions, PartRules};
pub(crate) use partitions::PartitionProblem;
pub(crate) use sets::{Component, Quota, SetProblem, WeightedSet};
pub(crate) use steiner::{MOST_SUBSETS, SteinerBound};
