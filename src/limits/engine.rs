/// A way to count [`ConnectedSets`](crate::ConnectedSets) or [`Partitions`](crate::Partitions). A query picks
/// the cheaper by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Grows the sets one by one. Its time follows their number, and it works on any space.
    Listing,
    /// Sweeps a frontier across the space. Its time and memory grow exponentially with the frontier's
    /// width, however many sets there are.
    Frontier,
}
