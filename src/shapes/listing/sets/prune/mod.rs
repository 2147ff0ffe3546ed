//! The conditions on a set, in forms that cut the search short or reject a last cell cheaply.

mod complement;
mod packed_quotas;
mod quotas;
mod steiner_bound;

pub(crate) use complement::{Anchors, ComplementCheck};
pub(crate) use packed_quotas::{MAX_PACKED_CELLS, MAX_PACKED_QUOTAS, PackedQuotas, QuotaDelta};
pub(crate) use quotas::QuotaStack;
pub(crate) use steiner_bound::SteinerBound;
