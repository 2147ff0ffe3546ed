//! A walker on whichever ground suits the space.

use super::harvest::Visits;
use super::list_ground::ListGround;
use super::mask_ground::MaskGround;
use super::shard::Shard;
use super::tree::Tree;
use super::walker::Walker;

/// The tips of a family: in a mask on small spaces, in a list on others.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tips {
    pub mask: u64,
    pub list: Vec<usize>,
}

#[derive(Clone, Debug)]
pub(crate) enum AnyWalker {
    Masks(Box<Walker<MaskGround>>),
    Lists(Box<Walker<ListGround>>),
}

/// Evaluates `$body` for whichever walker `$any` holds.
macro_rules! with_walker {
    ($any:expr, $walker:ident => $body:expr) => {
        match $any {
            $crate::grow::AnyWalker::Masks($walker) => $body,
            $crate::grow::AnyWalker::Lists($walker) => $body,
        }
    };
}

pub(super) use with_walker;

impl AnyWalker {
    /// The `cut` is the level at which a shard's nodes are dealt.
    pub(super) fn new(tree: &Tree, shard: Shard, cut: Option<usize>) -> Self {
        match &tree.masks {
            Some(masks) => {
                Self::Masks(Box::new(Walker::new(MaskGround::new(tree, masks), tree, shard, cut)))
            }
            None => Self::Lists(Box::new(Walker::new(ListGround::new(tree), tree, shard, cut))),
        }
    }

    /// The next family's set, and how long a prefix it shares with the last one's.
    pub fn next_family(&mut self, tree: &Tree, tips: &mut Tips) -> Option<(&[usize], usize)> {
        let found = match self {
            Self::Masks(walker) => walker.next_family(tree, &mut tips.mask),
            Self::Lists(walker) => walker.next_family(tree, &mut tips.list),
        };
        with_walker!(self, walker => {
            let shared = std::mem::replace(&mut walker.unchanged, walker.set.len());
            found.then_some((walker.set.as_slice(), shared))
        })
    }

    /// Visits all the sets after the current family. `cells` starts with that family's set.
    #[inline]
    pub fn visit_rest<C: Copy>(
        &mut self,
        tree: &Tree,
        mut cells: Vec<C>,
        cell_at: impl Fn(usize) -> C,
        visit: impl FnMut(&[C]),
    ) {
        let Some(last) = tree.ranks.len().checked_sub(1) else { return };
        match self {
            Self::Masks(walker) if tree.problem.is_plain() => {
                walker.visit_all(
                    tree,
                    &std::array::from_fn(|index| cell_at(index.min(last))),
                    visit,
                );
            }
            any => {
                cells.resize(tree.problem.sizes.most, cell_at(0));
                let mut visits = Visits { cells, cell_at, visit };
                with_walker!(any, walker => walker.gather_all(tree, &mut visits));
            }
        }
    }

    pub(super) fn nodes_down_to(tree: &Tree, level: usize, most: u64) -> u64 {
        with_walker!(&mut Self::new(tree, Shard::WHOLE, None), walker => walker.nodes_down_to(tree, level, most))
    }
}
