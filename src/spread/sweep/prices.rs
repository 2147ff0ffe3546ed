//! Every constant that the planner goes by.
//!
//! Work is counted, never timed, so that a sweep does the same on every run. Prices are in rough
//! nanoseconds; only their ratios matter.

/// A single run.
pub(super) mod single {
    pub const RUN: f64 = 60.0;
    pub const SEED: f64 = 10.0;
    /// For each step out of a settled cell.
    pub const STEP: f64 = 1.3;
    pub const STEP_WITH_COST: f64 = 4.0;
    /// For each settled cell, where there are colours to tell apart, and again for weights.
    pub const TALLY: f64 = 3.0;
    /// Below this price, one run in so many is booked.
    pub const SHORT_RUN: f64 = 500.0;
    pub const SHORT_RUNS: u8 = 8;
}

pub(super) mod lanes {
    pub const PASS: f64 = 1500.0;
    pub const LIST: f64 = 15.0;
    pub const SEED: f64 = 4.0;
    /// For each distinct seed of a batch.
    pub const EVENT: f64 = 60.0;
    /// For each step into a cell that is looked at, and the same for each limb of each colour.
    pub const STEP: f64 = 2.0;
    pub const LIMB: f64 = 0.16;
    /// The touches of a cell for each site that is first there in some list.
    pub const TOUCHES: f64 = 2.5;
    /// Words past this size leave the cache, and take so many times as long.
    pub const CACHE_BYTES: f64 = 8e6;
    pub const UNCACHED: f64 = 2.5;
    /// For each cell of the space: in every pass, and to set up.
    pub const SCAN: f64 = 0.05;
    pub const SETUP: f64 = 12.0;
}

pub(super) mod maps {
    pub const LIST: f64 = 15.0;
    pub const SEED: f64 = 3.0;
    pub const GROUP: f64 = 60.0;
    /// For each block of 64 slots: of one bit set, and of one map.
    pub const WORD: f64 = 0.4;
    pub const BLOCK: f64 = 8.0;
    /// For each two sites whose territories are cut apart.
    pub const BAND: f64 = 30.0;
    /// For each look at two sites in a block with contested cells, and for each class in each list.
    pub const CLASS: f64 = 3.0;
    /// For the bit sets of two sites, and for each block of them.
    pub const PAIR: f64 = 1200.0;
    pub const PAIR_BLOCK: f64 = 30.0;
    pub const SETUP: f64 = 3000.0;
    /// For each colour in a simulation of the contested cells.
    pub const CONTEST: f64 = 400.0;
    /// For each slot of a new map, besides its run.
    pub const COPY: f64 = 2.0;
    /// For each step into a contested cell that is simulated.
    pub const CONTESTED: f64 = 14.0;
}

/// For each byte of memory that is written for the first time.
pub(super) const FRESH_BYTE: f64 = 0.5;

/// An engine must beat single runs by this factor to be worth its memory.
pub(super) const MARGIN: f64 = 1.3;
/// The share of its rival's work that an engine may use up before it has shown a gain.
pub(super) const STAKE: f64 = 0.08;
/// How many batches of another engine it may fall behind, within that share of single runs.
pub(super) const LEEWAY: f64 = 4.0;
/// What an engine measured stands in for its estimate until this many times its work is done.
pub(super) const MEMORY: f64 = 16.0;

/// For a plan, for each list at hand and for each seed that its survey reads.
pub(super) const PLAN: f64 = 1000.0;
pub(super) const READ_AHEAD: f64 = 60.0;
pub(super) const SURVEYED_SEED: f64 = 12.0;
/// A survey reads seeds for the first share of the price of running its batch singly; or up to
/// `SURVEY_SEEDS` of them, within the second.
pub(super) const SURVEY_SHARES: [f64; 2] = [0.002, 0.04];
pub(super) const SURVEY_SEEDS: f64 = 1024.0;
/// A plan is kept for the first multiple of what it cost to make. Each time that it is confirmed, the
/// multiple doubles, up to the second.
pub(super) const PATIENCE: [f64; 2] = [16.0, 256.0];
/// Setting up is spread over the lists that an iterator promises, up to this many times those seen.
pub(super) const TRUST: f64 = 16.0;
/// The weight of the last single run in their running mean.
pub(super) const RECENCY: f64 = 0.25;

/// Up to this many lists, a plan costs more than it can save.
pub(super) const FEW_LISTS: usize = 2;
/// While it runs singly, a family makes this many lists at a time.
pub(super) const SINGLE_BATCH: usize = 32;

/// Shares of the memory limit: for the seeds of a batch, which a vector's spare room can double; for the
/// working memory of maps; and for the maps and bit sets that are kept.
pub(super) fn memory_shares(limit: usize) -> [usize; 3] {
    [(limit / 16).min(48 << 20), limit / 4, limit / 8 * 5]
}

#[expect(clippy::cast_precision_loss, reason = "prices are rough")]
#[inline]
pub(super) fn price_f64(count: usize) -> f64 {
    // By way of a signed number, which takes one instruction instead of five.
    count.cast_signed() as f64
}
