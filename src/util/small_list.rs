//! What the slice-like items share: a private `SmallVec`, and the traits of an owned slice.

use smallvec::SmallVec;

/// The elements that an item holds without the heap.
pub(crate) const INLINE: usize = 8;

/// Clones a slice. Where `T` owns nothing, filling the whole inline buffer in straight-line code is
/// several times faster than a loop of unknown length; the last element pads it, and is never
/// dropped.
#[inline]
pub(crate) fn clone_small<T: Clone, const N: usize>(items: &[T]) -> SmallVec<[T; N]> {
    match items.last() {
        Some(last) if items.len() <= N && !std::mem::needs_drop::<T>() => {
            let padded = std::array::from_fn(|index| items.get(index).unwrap_or(last).clone());
            SmallVec::from_buf_and_len(padded, items.len())
        }
        _ => clone_long(items),
    }
}

#[inline(never)]
fn clone_long<T: Clone, const N: usize>(items: &[T]) -> SmallVec<[T; N]> {
    // Unlike a `SmallVec`, a `Vec` clones plain data by one copy.
    if items.len() > N { SmallVec::from_vec(items.to_vec()) } else { SmallVec::from(items) }
}

/// Implements the traits for `struct $list<T>(SmallVec<[T; INLINE]>)`, and declares its iterator.
macro_rules! small_list {
    ($list:ident, $into_iter:ident) => {
        impl<T: Clone> Clone for $list<T> {
            #[inline]
            fn clone(&self) -> Self {
                Self($crate::util::clone_small(self))
            }
        }

        impl<T> std::ops::Deref for $list<T> {
            type Target = [T];

            #[inline]
            fn deref(&self) -> &[T] {
                &self.0
            }
        }

        impl<T> AsRef<[T]> for $list<T> {
            fn as_ref(&self) -> &[T] {
                self
            }
        }

        impl<T> std::borrow::Borrow<[T]> for $list<T> {
            fn borrow(&self) -> &[T] {
                self
            }
        }

        impl<T> From<$list<T>> for Vec<T> {
            fn from(list: $list<T>) -> Self {
                list.0.into_vec()
            }
        }

        impl<T: std::fmt::Debug> std::fmt::Debug for $list<T> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }

        impl<'a, T> IntoIterator for &'a $list<T> {
            type Item = &'a T;
            type IntoIter = std::slice::Iter<'a, T>;

            #[inline]
            fn into_iter(self) -> Self::IntoIter {
                self.0.iter()
            }
        }

        impl<T> IntoIterator for $list<T> {
            type Item = T;
            type IntoIter = $into_iter<T>;

            #[inline]
            fn into_iter(self) -> Self::IntoIter {
                $into_iter(self.0.into_iter())
            }
        }

        #[doc = concat!("The elements of one [`", stringify!($list), "`], by value.")]
        #[derive(Clone, Debug)]
        #[must_use = "iterators are lazy"]
        pub struct $into_iter<T>(smallvec::IntoIter<[T; $crate::util::INLINE]>);

        impl<T> Iterator for $into_iter<T> {
            type Item = T;

            #[inline]
            fn next(&mut self) -> Option<T> {
                self.0.next()
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                self.0.size_hint()
            }
        }

        impl<T> DoubleEndedIterator for $into_iter<T> {
            fn next_back(&mut self) -> Option<T> {
                self.0.next_back()
            }
        }

        impl<T> ExactSizeIterator for $into_iter<T> {}
        impl<T> std::iter::FusedIterator for $into_iter<T> {}
    };
}

pub(crate) use small_list;
