//! Pools in a fixed array: typed indices, a free list, and sets of indices.
//!
//! Slots are handed out from the bottom and reused last-freed first, so no index depends on the
//! size of the array.

use bytemuck::{Pod, Zeroable};

/// Declares an index type that can only be used on a slice of one item type.
macro_rules! index_type {
    ($(#[$doc:meta])* $name:ident for $item:ty) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(transparent)]
        pub(crate) struct $name(pub u32);

        impl $name {
            pub const NONE: Self = Self(u32::MAX);

            #[inline]
            #[allow(dead_code, reason = "not every kind of index ends a list")]
            pub fn some(self) -> Option<Self> {
                (self != Self::NONE).then_some(self)
            }
        }

        impl core::ops::Index<$name> for [$item] {
            type Output = $item;
            #[inline(always)]
            fn index(&self, index: $name) -> &$item {
                &self[index.0 as usize]
            }
        }

        impl core::ops::IndexMut<$name> for [$item] {
            #[inline(always)]
            fn index_mut(&mut self, index: $name) -> &mut $item {
                &mut self[index.0 as usize]
            }
        }
    };
}
pub(crate) use index_type;

/// An item that lends a word to the free list while its slot is empty.
pub(crate) trait Slot: Zeroable {
    fn free_link(&mut self) -> &mut u32;
}

/// Which slots of an array are in use. All zeros is an empty pool.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Slots {
    /// No slot from here up was ever used, and its bytes mean nothing.
    pub reached: u32,
    pub live: u32,
    first_free: u32,
}

impl Slots {
    /// A slot that holds zeros if it is new, and its last item if not.
    pub fn take<T: Slot>(&mut self, items: &mut [T]) -> Option<u32> {
        let index = if self.live < self.reached {
            let index = self.first_free;
            self.first_free = *items[index as usize].free_link();
            index
        } else {
            *items.get_mut(self.reached as usize)? = T::zeroed();
            self.reached += 1;
            self.reached - 1
        };
        self.live += 1;
        Some(index)
    }

    pub fn release<T: Slot>(&mut self, items: &mut [T], index: u32) {
        *items[index as usize].free_link() = self.first_free;
        self.first_free = index;
        self.live -= 1;
    }

    /// The slots that were ever used.
    pub fn used<T>(self, items: &[T]) -> &[T] {
        &items[..self.reached as usize]
    }
}

/// 32 members of a set of indices.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Bits(u32);

impl Bits {
    pub const fn words_for(members: u32) -> usize {
        members.div_ceil(32) as usize
    }

    /// What is in one of two sets but not in the other.
    pub fn differences<'a>(a: &'a [Self], b: &'a [Self]) -> impl Iterator<Item = u32> + 'a {
        let words = (0..).zip(a.iter().zip(b).map(|(a, b)| a.0 ^ b.0));
        words
            .filter(|&(_, bits)| bits != 0)
            .flat_map(|(word, bits)| {
                (0..32)
                    .filter(move |bit| bits >> bit & 1 != 0)
                    .map(move |bit| 32 * word + bit)
            })
    }
}

/// A set of indices. It is walked in rising order, which is the same on every target.
pub(crate) trait BitSet {
    fn insert(&mut self, index: u32);
    fn remove(&mut self, index: u32);
    fn has(&self, index: u32) -> bool;
}

impl BitSet for [Bits] {
    #[inline]
    fn insert(&mut self, index: u32) {
        self[index as usize / 32].0 |= 1 << (index % 32);
    }

    #[inline]
    fn remove(&mut self, index: u32) {
        self[index as usize / 32].0 &= !(1 << (index % 32));
    }

    #[inline]
    fn has(&self, index: u32) -> bool {
        self[index as usize / 32].0 & (1 << (index % 32)) != 0
    }
}

/// Walks a set without borrowing it, so that the loop may change it.
pub(crate) struct Cursor {
    next: u32,
    end: u32,
}

impl Cursor {
    #[inline]
    pub fn over(slots: Slots) -> Self {
        Self {
            next: 0,
            end: slots.reached,
        }
    }

    #[inline]
    pub fn next(&mut self, set: &[Bits]) -> Option<u32> {
        while self.next < self.end {
            let ahead = set[self.next as usize / 32].0 >> (self.next % 32);
            if ahead != 0 {
                self.next += ahead.trailing_zeros() + 1;
                return Some(self.next - 1);
            }
            self.next = (self.next | 31) + 1;
        }
        None
    }
}

/// Declares a public handle: an index and a generation.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        ///
        /// Once that is removed, the handle is refused, even if its slot is used again.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub struct $name {
            pub(crate) index: u32,
            pub(crate) generation: u32,
        }

        impl $name {
            /// Its slot, for use as an index into an array of your own. A new world hands out 0, 1, 2
            /// and so on.
            #[must_use]
            pub const fn index(self) -> u32 {
                self.index
            }

            /// The handle as a number, to store or send.
            #[must_use]
            pub const fn to_bits(self) -> u64 {
                (self.generation as u64) << 32 | self.index as u64
            }

            /// Undoes [`to_bits`](Self::to_bits). Zero is never a valid handle.
            #[must_use]
            pub const fn from_bits(bits: u64) -> Self {
                Self { index: bits as u32, generation: (bits >> 32) as u32 }
            }
        }
    };
}
pub(crate) use handle;
