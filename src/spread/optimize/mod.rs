//! The best choice of sources, without trying all.
//!
//! [`search`] is a local search for any score, and proves nothing. [`siting`] knows three scores,
//! and proves its answer or says how far off it can be.

#[cfg(feature = "sweep")]
mod search;
#[cfg(feature = "siting")]
mod siting;

#[cfg(feature = "siting")]
pub use siting::{Sites, Siting};
