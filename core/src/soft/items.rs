//! Lists that may lie in flash, at any alignment.

use core::iter::Map;
use core::marker::PhantomData;
use core::slice::ChunksExact;

use bytemuck::{Pod, pod_read_unaligned};

/// A list that is read in place: from a slice, or from little-endian bytes that need no alignment.
///
/// ```
/// use truestep::Items;
///
/// let stored = [0, 7, 0, 0, 0, 9, 0, 0, 0];
/// assert_eq!(Items::<u32>::from_bytes(&stored[1..]), Items::new(&[7, 9]));
/// assert!(Items::<u32>::from_bytes(&stored[1..]).into_iter().eq([7, 9]));
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Items<'a, T> {
    bytes: &'a [u8],
    item: PhantomData<T>,
}

impl<'a, T: Pod> Items<'a, T> {
    /// No items.
    pub const NONE: Self = Self::from_bytes(&[]);

    /// The items of a slice.
    #[must_use]
    pub const fn new(items: &'a [T]) -> Self {
        Self::from_bytes(bytemuck::must_cast_slice(items))
    }

    /// Undoes [`as_bytes`](Self::as_bytes). A part of an item at the end is ignored.
    #[must_use]
    pub const fn from_bytes(bytes: &'a [u8]) -> Self {
        let (bytes, _) = bytes.split_at(bytes.len() - bytes.len() % size_of::<T>());
        Self {
            bytes,
            item: PhantomData,
        }
    }

    /// Its bytes, to store.
    #[must_use]
    pub const fn as_bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// How many items it has.
    #[must_use]
    pub const fn len(&self) -> usize {
        self.bytes.len() / size_of::<T>()
    }

    /// Whether it has none.
    #[must_use]
    pub const fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    /// One of them.
    #[must_use]
    #[inline]
    pub fn get(&self, index: usize) -> Option<T> {
        (index < self.len()).then(|| self.at(index))
    }

    /// All of them, in order.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = T> + Clone + use<'a, T> {
        (self.bytes.chunks_exact(size_of::<T>())).map(pod_read_unaligned)
    }

    /// One whose index was checked.
    #[inline]
    pub(crate) fn at(&self, index: usize) -> T {
        pod_read_unaligned(&self.bytes[index * size_of::<T>()..][..size_of::<T>()])
    }

    /// Takes `count` items off the front of bytes that have as many.
    #[inline]
    pub(crate) fn take(rest: &mut &'a [u8], count: usize) -> Self {
        let (own, after) = rest.split_at(count * size_of::<T>());
        *rest = after;
        Self::from_bytes(own)
    }
}

impl<'a, T: Pod> From<&'a [T]> for Items<'a, T> {
    fn from(items: &'a [T]) -> Self {
        Self::new(items)
    }
}

impl<'a, T: Pod> IntoIterator for Items<'a, T> {
    type Item = T;
    type IntoIter = Map<ChunksExact<'a, u8>, fn(&[u8]) -> T>;

    fn into_iter(self) -> Self::IntoIter {
        (self.bytes.chunks_exact(size_of::<T>())).map(pod_read_unaligned)
    }
}

impl<T: Pod> Default for Items<'_, T> {
    fn default() -> Self {
        Self::NONE
    }
}

impl<T: Pod + core::fmt::Debug> core::fmt::Debug for Items<'_, T> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
