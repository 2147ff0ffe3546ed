//! A walker on whichever ground suits the space.

use super::bit_untried::BitUntried;
use super::dfs::Dfs;
use super::shard::Shard;
use super::tables::SearchTables;
use super::tail::Visits;
use super::vec_untried::VecUntried;

/// The tips of a family: in a mask on small spaces, in a list on others.
#[derive(Clone, Debug, Default)]
pub(crate) struct LastCells {
    pub mask: u64,
    pub list: Vec<usize>,
}

#[derive(Clone, Debug)]
pub(crate) enum AnyDfs {
    NeighborMasks(Box<Dfs<BitUntried>>),
    Lists(Box<Dfs<VecUntried>>),
}

/// Evaluates `$body` for whichever walker `$any` holds.
macro_rules! with_dfs {
    ($any:expr, $dfs:ident => $body:expr) => {
        match $any {
            $crate::shapes::listing::sets::any_dfs::AnyDfs::NeighborMasks($dfs) => $body,
            $crate::shapes::listing::sets::any_dfs::AnyDfs::Lists($dfs) => $body,
        }
    };
}

pub(super) use with_dfs;

impl AnyDfs {
    /// The `split_depth` is the level at which a shard's nodes are dealt.
    pub fn new(tables: &SearchTables, shard: Shard, split_depth: Option<usize>) -> Self {
        match &tables.masks {
            Some(masks) => Self::NeighborMasks(Box::new(Dfs::new(
                BitUntried::new(tables, masks),
                tables,
                shard,
                split_depth,
            ))),
            None => {
                Self::Lists(Box::new(Dfs::new(VecUntried::new(tables), tables, shard, split_depth)))
            }
        }
    }

    /// The next family's set, and how long a prefix it shares with the last one's.
    pub fn next_leaf_batch(
        &mut self,
        tables: &SearchTables,
        last_cells: &mut LastCells,
    ) -> Option<(&[usize], usize)> {
        let found = match self {
            Self::NeighborMasks(dfs) => dfs.next_leaf_batch(tables, &mut last_cells.mask),
            Self::Lists(dfs) => dfs.next_leaf_batch(tables, &mut last_cells.list),
        };
        with_dfs!(self, dfs => {
            let shared = std::mem::replace(&mut dfs.unchanged, dfs.set.len());
            found.then_some((dfs.set.as_slice(), shared))
        })
    }

    /// Visits all the sets after the current family. `cells` starts with that family's set.
    #[inline]
    pub fn visit_rest<C: Copy>(
        &mut self,
        tables: &SearchTables,
        mut cells: Vec<C>,
        cell_at: impl Fn(usize) -> C,
        visit: impl FnMut(&[C]),
    ) {
        let Some(last) = tables.ranks.len().checked_sub(1) else { return };
        match self {
            Self::NeighborMasks(dfs) if tables.problem.is_plain() => {
                dfs.visit_all(
                    tables,
                    &std::array::from_fn(|index| cell_at(index.min(last))),
                    visit,
                );
            }
            any => {
                cells.resize(tables.problem.sizes.most, cell_at(0));
                let mut visits = Visits { cells, cell_at, visit };
                with_dfs!(any, dfs => dfs.gather_all(tables, &mut visits));
            }
        }
    }

    pub fn nodes_down_to(tables: &SearchTables, level: usize, most: u64) -> u64 {
        with_dfs!(&mut Self::new(tables, Shard::WHOLE, None), dfs => dfs.nodes_down_to(tables, level, most))
    }
}
