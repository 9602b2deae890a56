//! How one deformable thing lies in its world's memory: a head and arrays of state, and arrays for a step's work.

use bytemuck::{Pod, Zeroable};

use crate::carve::words_of;
use crate::features::{FLUIDS, WEBS};
use crate::slots::Slot;

/// What an [`Entry`]'s words are.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Kind(u32);

impl Kind {
    pub const NONE: Self = Self(0);
    pub const WEB: Self = Self(1);
    pub const FLUID: Self = Self(2);
    pub const STRUCTURE: Self = Self(3);
    pub const BREAKABLE: Self = Self(4);
    pub const LOOP: Self = Self(5);
}

/// Words of state and of scratch, or where those start.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Sizes {
    pub state: u32,
    pub scratch: u32,
}

/// A free one is all zeros, but for its generation and its link.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Entry {
    pub user_data: u64,
    pub starts: Sizes,
    pub sizes: Sizes,
    /// Odd while the slot holds a thing.
    pub generation: u32,
    next_free: u32,
    pub kind: Kind,
    unused: u32,
}

pub(crate) const ENTRY_WORDS: usize = words_of::<Entry>(1);

impl Entry {
    /// Whether its head starts with a [`Swarm`](super::swarm::Swarm).
    pub fn is_swarm(&self) -> bool {
        (WEBS && self.kind == Kind::WEB) || (FLUIDS && self.kind == Kind::FLUID)
    }
}

impl Slot for Entry {
    fn free_link(&mut self) -> &mut u32 {
        &mut self.next_free
    }
}

impl Sizes {
    /// With its entry, and as much again for the head of the list of entries.
    pub const fn bytes(self) -> u32 {
        let words = self.state.saturating_add(self.scratch);
        (words.saturating_add(2 * ENTRY_WORDS as u32)).saturating_mul(size_of::<u64>() as u32)
    }
}

/// A length that no valid list has, in place of any greater. Sizes are summed before lists are checked.
pub(crate) const fn counted(length: usize) -> u32 {
    const TOO_MANY: usize = 1 << 19;
    (if length < TOO_MANY { length } else { TOO_MANY }) as u32
}

/// Lists a thing's arrays once. Its head has a field `counts`, from which their lengths follow.
macro_rules! layout {
    (
        $read:ident, $write:ident, $work:ident: $head:ty, |$counts:ident: $counts_type:ty|
        state { $($(#[$doc:meta])* $name:ident: $item:ty [$count:expr],)* }
        scratch { $($(#[$other_doc:meta])* $other:ident: $other_item:ty [$other_count:expr],)* }
    ) => {
        impl $counts_type {
            pub const fn sizes(&self) -> $crate::soft::Sizes {
                use $crate::carve::words_of;
                let $counts = self;
                $crate::soft::Sizes {
                    state: (words_of::<$head>(1) $(+ words_of::<$item>($count as usize))*) as u32,
                    scratch: (0 $(+ words_of::<$other_item>($other_count as usize))*) as u32,
                }
            }
        }

        #[derive(Clone, Copy)]
        #[allow(dead_code, reason = "readers need only some of the arrays")]
        pub(crate) struct $read<'a> {
            pub head: &'a $head,
            $($(#[$doc])* pub $name: &'a [$item],)*
        }

        impl<'a> $read<'a> {
            pub fn new(mut state: &'a [u64]) -> Self {
                use $crate::carve::take;
                let head: &$head = &take(&mut state, 1)[0];
                let $counts = &head.counts;
                Self { head, $($name: take(&mut state, $count as usize),)* }
            }
        }

        /// What these hold means nothing between steps.
        pub(crate) struct $work<'a> {
            $($(#[$other_doc])* pub $other: &'a mut [$other_item],)*
        }

        impl<'a> $work<'a> {
            pub fn new(mut scratch: &'a mut [u64], $counts: &$counts_type) -> Self {
                Self { $($other: $crate::carve::take_mut(&mut scratch, $other_count as usize),)* }
            }
        }

        pub(crate) struct $write<'a> {
            pub head: &'a mut $head,
            $($(#[$doc])* pub $name: &'a mut [$item],)*
            pub work: $work<'a>,
        }

        impl<'a> $write<'a> {
            pub fn new((mut state, scratch): (&'a mut [u64], &'a mut [u64])) -> Self {
                use $crate::carve::take_mut;
                let head: &mut $head = &mut take_mut(&mut state, 1)[0];
                let $counts = &{ head.counts };
                let work = $work::new(scratch, $counts);
                Self { head, $($name: take_mut(&mut state, $count as usize),)* work }
            }

            /// One that is all zeros after its head, at the start of `room`.
            pub fn blank(room: &'a mut [u64], head: &$head) -> Self {
                let (state, scratch) = room.split_at_mut(head.counts.sizes().state as usize);
                state.fill(0);
                $crate::carve::take_mut(&mut &mut *state, 1)[0] = *head;
                Self::new((state, scratch))
            }
        }
    };
}
pub(crate) use layout;
