use std::sync::Arc;

use super::span::Span;

/// The conditions as the user gave them.
#[derive(Clone, Debug)]
pub(crate) struct Conditions {
    pub sizes: Span,
    /// The cells of each are sorted and distinct.
    pub quotas: Vec<(Arc<[u32]>, Span)>,
    pub rest_connected: bool,
}

impl Conditions {
    /// Groups of cells of which every set holds one: each cell that is required, and other quotas whole.
    pub fn terminals(&self) -> impl Iterator<Item = &[u32]> {
        let wanting =
            self.quotas.iter().filter(|(cells, wanted)| wanted.least > 0 && !cells.is_empty());
        wanting.flat_map(|(cells, wanted)| {
            cells.chunks(if wanted.least >= cells.len() { 1 } else { cells.len() })
        })
    }
}
