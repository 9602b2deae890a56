//! The memory of a world's deformable things.
//!
//! From its start: a directory, an entry for each slot, and each thing's state, with no gaps. That much is hashed and
//! saved. Each thing's scratch follows, in the same order.

use bytemuck::{Pod, Zeroable};

use crate::carve::{take, take_mut, words_of};
use crate::slots::Slots;
use crate::soft::swarm::Swarm;
use crate::soft::{ENTRY_WORDS, Entry, Kind, Sizes};
use crate::{DeformableId, Error, Pool};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Directory {
    slots: Slots,
    scratch_words: u32,
}

const DIRECTORY_WORDS: usize = words_of::<Directory>(1);

fn range(start: u32, length: u32) -> core::ops::Range<usize> {
    start as usize..(start + length) as usize
}

/// The bytes that an arena needs, given those of its state.
pub(in crate::world) fn bytes_needed(state: &[u8]) -> usize {
    let directory = state
        .get(..size_of::<Directory>())
        .map(bytemuck::pod_read_unaligned);
    let scratch = directory.map_or(0, |directory: Directory| directory.scratch_words as usize);
    state
        .len()
        .saturating_add(scratch.saturating_mul(size_of::<u64>()))
}

/// The state, to read.
#[derive(Clone, Copy, Default)]
pub(super) struct Shelf<'a> {
    pub entries: &'a [Entry],
    pub things: &'a [u64],
}

impl<'a> Shelf<'a> {
    pub fn new(mut state: &'a [u64]) -> Self {
        if state.is_empty() {
            return Self::default();
        }
        let directory: Directory = take(&mut state, 1)[0];
        let entries = take(&mut state, directory.slots.reached as usize);
        Self {
            entries,
            things: state,
        }
    }

    pub fn find(&self, id: DeformableId) -> Result<&'a Entry, Error> {
        let entry = self.entries.get(id.index as usize);
        entry
            .filter(|entry| entry.kind != Kind::NONE && entry.generation == id.generation)
            .ok_or(Error::StaleHandle)
    }

    pub fn state(&self, entry: &Entry) -> &'a [u64] {
        &self.things[range(entry.starts.state, entry.sizes.state)]
    }

    /// The head of a web or a fluid.
    pub fn swarm(&self, entry: &Entry) -> Option<&'a Swarm> {
        entry
            .is_swarm()
            .then(|| &take(&mut self.state(entry), 1)[0])
    }
}

/// The whole arena, to change.
pub(super) struct Bench<'a> {
    pub entries: &'a [Entry],
    pub things: &'a mut [u64],
    scratch: &'a mut [u64],
}

impl<'a> Bench<'a> {
    /// `used` is the words of state, of which there are some.
    pub fn new(arena: &'a mut [u64], used: u32) -> Self {
        let (mut things, scratch) = arena.split_at_mut(used as usize);
        let directory: Directory = take_mut(&mut things, 1)[0];
        let entries = take_mut(&mut things, directory.slots.reached as usize);
        Self {
            entries,
            things,
            scratch,
        }
    }

    pub fn shelf(&self) -> Shelf<'_> {
        Shelf {
            entries: self.entries,
            things: self.things,
        }
    }

    /// A thing's state and scratch.
    pub fn words(&mut self, entry: &Entry) -> (&mut [u64], &mut [u64]) {
        let (things, scratch) = self.all_and_scratch(entry);
        (
            &mut things[range(entry.starts.state, entry.sizes.state)],
            scratch,
        )
    }

    /// The state of all things, and the scratch of one.
    pub fn all_and_scratch(&mut self, entry: &Entry) -> (&mut [u64], &mut [u64]) {
        (
            self.things,
            &mut self.scratch[range(entry.starts.scratch, entry.sizes.scratch)],
        )
    }

    pub fn swarm(&mut self, entry: &Entry) -> Option<&mut Swarm> {
        entry
            .is_swarm()
            .then(|| &mut take_mut(&mut self.words(entry).0, 1)[0])
    }
}

/// Lets `build` fill free words, of which it may use `most`, and keeps as many as it says. The free words are not state,
/// so if it fails nothing has changed.
pub(super) fn add(
    (arena, used): (&mut [u64], &mut u32),
    (kind, most, user_data): (Kind, Sizes, u64),
    build: &mut dyn FnMut(&mut [u64]) -> Result<Sizes, Error>,
) -> Result<DeformableId, Error> {
    let old = *used as usize;
    let mut directory = if old == 0 {
        Directory::zeroed()
    } else {
        take(&mut &*arena, 1)[0]
    };
    let Slots { reached, live, .. } = directory.slots;
    let head = old.min(DIRECTORY_WORDS + reached as usize * ENTRY_WORDS);
    let slots = reached.max(live + 1) as usize;
    let grown = DIRECTORY_WORDS + slots * ENTRY_WORDS - head;
    let (start, room) = (old + grown, most.state as usize + most.scratch as usize);
    let full = Error::Full(Pool::DeformableBytes);
    if start + room + directory.scratch_words as usize > arena.len() {
        return Err(full);
    }
    let sizes = build(&mut arena[start..][..room])?;
    arena.copy_within(head..old, head + grown);
    let entries: &mut [Entry] = take_mut(&mut &mut arena[DIRECTORY_WORDS..], slots);
    let index = directory.slots.take(entries).ok_or(full)?;
    let entry = &mut entries[index as usize];
    let generation = core::mem::replace(entry, Entry::zeroed())
        .generation
        .wrapping_add(1);
    (entry.kind, entry.user_data, entry.sizes, entry.generation) =
        (kind, user_data, sizes, generation);
    entry.starts = Sizes {
        state: (old - head) as u32,
        scratch: directory.scratch_words,
    };
    directory.scratch_words += sizes.scratch;
    take_mut(&mut &mut *arena, 1)[0] = directory;
    *used = start as u32 + sizes.state;
    Ok(DeformableId { index, generation })
}

/// Closes the arena over a thing that it has.
pub(super) fn remove((arena, used): (&mut [u64], &mut u32), index: u32) {
    let rest = &mut &mut arena[..*used as usize];
    let directory: &mut Directory = &mut take_mut(rest, 1)[0];
    let entries: &mut [Entry] = take_mut(rest, directory.slots.reached as usize);
    let Entry {
        starts,
        sizes,
        generation,
        ..
    } = core::mem::replace(&mut entries[index as usize], Entry::zeroed());
    entries[index as usize].generation = generation.wrapping_add(1);
    directory.slots.release(entries, index);
    rest.copy_within(
        (starts.state + sizes.state) as usize..,
        starts.state as usize,
    );
    for later in entries
        .iter_mut()
        .filter(|entry| entry.starts.state > starts.state)
    {
        later.starts.state -= sizes.state;
        later.starts.scratch -= sizes.scratch;
    }
    directory.scratch_words -= sizes.scratch;
    *used -= sizes.state;
}
