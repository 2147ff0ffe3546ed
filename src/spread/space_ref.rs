//! A space that a spread borrows or owns.

use std::any::Any;
use std::ops::Deref;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

type Erased = dyn Any + Send + Sync;

pub(crate) enum SpaceRef<'s, S> {
    Borrowed(&'s S),
    /// An `Arc<S>` would make even a spread that borrows its space need `S: Send` to be shared. So
    /// the type is erased, and a function gives it back.
    Owned(Arc<AssertUnwindSafe<Box<Erased>>>, fn(&Erased) -> &S),
}

impl<S: Send + Sync + 'static> SpaceRef<'static, S> {
    pub fn owning(space: S) -> Self {
        let erased: Box<Erased> = Box::new(space);
        Self::Owned(Arc::new(AssertUnwindSafe(erased)), |space| {
            space.downcast_ref().expect("it was made from this type")
        })
    }
}

impl<S> Deref for SpaceRef<'_, S> {
    type Target = S;

    #[inline]
    fn deref(&self) -> &S {
        match self {
            Self::Borrowed(space) => space,
            Self::Owned(space, restore) => restore(&*space.0),
        }
    }
}

impl<S> Clone for SpaceRef<'_, S> {
    fn clone(&self) -> Self {
        match self {
            Self::Borrowed(space) => Self::Borrowed(space),
            Self::Owned(space, restore) => Self::Owned(Arc::clone(space), *restore),
        }
    }
}
