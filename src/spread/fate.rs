/// What became of one cell in a run. See [`Outcome::fate`](crate::Outcome::fate) for an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Fate {
    /// This colour holds it.
    Color(usize),
    /// Several colours reached it at once, or a shared tie did.
    Tied,
    /// Nothing reached it in time.
    Unreached,
    /// It is a wall seed, closed, or outside the space.
    Wall,
}
