//! Trait impls that several types need alike. A derive of `Clone` or `Debug` for a type that
//! borrows a space would demand those traits of the space too.

/// `impl_clone!([generics] Type { every, field });`
macro_rules! impl_clone {
    ([$($generics:tt)*] $type:ty { $($field:ident),* $(,)? }) => {
        impl<$($generics)*> Clone for $type {
            fn clone(&self) -> Self {
                Self { $($field: Clone::clone(&self.$field)),* }
            }
        }
    };
}

/// `impl_debug!([generics] Type);` prints the name alone. Append `, |this| { label: value }` to
/// show more.
macro_rules! impl_debug {
    ([$($generics:tt)*] $name:ident $(<$($argument:tt),*>)? $(, |$this:ident| { $($label:ident: $value:expr),* $(,)? })?) => {
        impl<$($generics)*> std::fmt::Debug for $name $(<$($argument),*>)? {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                let mut fields = f.debug_struct(stringify!($name));
                $(
                    let $this = self;
                    $(fields.field(stringify!($label), &$value);)*
                )?
                fields.finish_non_exhaustive()
            }
        }
    };
}

pub(crate) use impl_clone;
pub(crate) use impl_debug;

/// Implements `IntoIterator` for a type and for a reference to it, by its method `iter`.
macro_rules! impl_into_iterator {
    ([$($generics:tt)*] $source:ty, $item:ty, $iter:ty) => {
        impl<$($generics)*> IntoIterator for $source {
            type Item = $item;
            type IntoIter = $iter;

            fn into_iter(self) -> $iter {
                self.iter()
            }
        }

        impl<$($generics)*> IntoIterator for &$source {
            type Item = $item;
            type IntoIter = $iter;

            fn into_iter(self) -> $iter {
                self.iter()
            }
        }
    };
}

pub(crate) use impl_into_iterator;
