use std::sync::Arc;

use itertools::Itertools;

use super::index::to_u32;
use super::into_cell::IntoCell;
use super::space_trait::Space;

/// Sorted and distinct. Cells outside the space are left out.
pub(crate) fn indices_of<S: Space>(
    space: &S,
    cells: impl IntoIterator<Item: IntoCell<S::Cell>>,
) -> Arc<[u32]> {
    let indices = cells.into_iter().filter_map(|cell| space.index_of(cell.into_cell()));
    indices.map(to_u32).sorted_unstable().dedup().collect()
}
