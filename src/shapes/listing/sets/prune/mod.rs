mod complement;
mod packed_quotas;
mod quotas;
mod steiner_bound;

pub(crate) use complement::{Anchors, ComplementCheck};
pub(crate) use packed_quotas::{PackedQuotas, QuotaDelta};
pub(crate) use quotas::QuotaStack;
pub(crate) use steiner_bound::SteinerBound;
