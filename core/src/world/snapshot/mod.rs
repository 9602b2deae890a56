//! Snapshots: the used part of a world's state, for rolling back.

mod kin;

use bytemuck::{bytes_of, pod_read_unaligned};

use super::events::EventLog;
use super::pairs::NarrowPair;
use super::store::{Header, SECTIONS, Store, View, section_named, used_counts};
use super::{World, deformables};
use crate::features::DEFORMABLES;
use crate::geometry::GeometryEntry;
use crate::{Error, Pool, RestoreError};
use kin::{OwnBody, OwnContact, Shortened};

/// Where the table of geometry is among the sections.
pub(super) const GEOMETRIES: usize = section_named("geometries");

/// The pool that each section is. The others are sized by one of these.
const POOLS: [Option<Pool>; SECTIONS.len()] = {
    let (mut pools, mut index) = ([None; SECTIONS.len()], 0);
    while index < pools.len() {
        pools[index] = match SECTIONS[index].name.as_bytes() {
            b"bodies" => Some(Pool::Bodies),
            b"pairs" => Some(Pool::Pairs),
            b"contacts" => Some(Pool::Contacts),
            b"vehicles" => Some(Pool::Vehicles),
            b"joints" => Some(Pool::Joints),
            b"force_fields" => Some(Pool::ForceFields),
            b"deformables" => Some(Pool::DeformableBytes),
            b"geometries" => Some(Pool::Geometries),
            b"arena" => Some(Pool::GeometryBytes),
            b"events" => Some(Pool::Events),
            _ => None,
        };
        index += 1;
    }
    pools
};

/// The first sections are the bodies, the pairs and the contacts, which a snapshot shortens.
const SHORTENED: usize = 3;

const MAGIC: [u8; 8] = *b"TSTPSNAP";
const PREAMBLE: usize = MAGIC.len() + size_of::<Header>() + size_of::<EventLog>();

impl<M: AsRef<[u64]> + AsMut<[u64]>, G: AsRef<[u8]>> World<M, G> {
    /// The bytes that a [`snapshot`](Self::snapshot) would take now. It is never more than
    /// [`Capacity::bytes`](crate::Capacity::bytes).
    #[must_use]
    pub fn snapshot_len(&self) -> usize {
        self.view().snapshot_len()
    }

    /// Copies the state that is in use to the start of `buffer`, and returns how many bytes that took.
    /// It is quickest with a buffer of [`Capacity::bytes`](crate::Capacity::bytes), which needs no count first.
    ///
    /// A snapshot is for this build alone, and has no checksum. To store or send a world, use
    /// [`save`](Self::save).
    ///
    /// ```
    /// use truestep::*;
    ///
    /// const CAPACITY: Capacity = Capacity::new();
    /// let mut memory = Memory::<{ CAPACITY.bytes() }>::new();
    /// let mut world = World::new(WorldDef::new(), CAPACITY, &mut memory)?;
    /// world.add_body(BodyDef::dynamic(Shape::sphere(real!(1))))?;
    ///
    /// let mut buffer = [0; CAPACITY.bytes()];
    /// let length = world.snapshot(&mut buffer)?;
    /// world.step();
    /// let first_time = world.hash();
    ///
    /// world.restore(&buffer[..length])?;
    /// world.step();
    /// assert_eq!(world.hash(), first_time);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::BufferTooSmall`].
    pub fn snapshot(&self, buffer: &mut [u8]) -> Result<usize, Error> {
        self.view().snapshot(buffer)
    }

    /// Goes back to a snapshot, of this world or of another with the same baked geometry. Later steps,
    /// handles and events are then the same as if it had never left. The capacities need not agree, and
    /// bytes after the snapshot's end are ignored.
    ///
    /// Its content is taken on trust: bytes that were damaged or crafted can make a later step panic.
    ///
    /// # Errors
    /// [`Error::Restore`].
    pub fn restore(&mut self, snapshot: &[u8]) -> Result<(), Error> {
        Ok(self.store().restore(snapshot)?)
    }
}

/// A section that is no pool outgrows its room only if the state contradicts itself.
fn no_room(section: usize, needed: usize) -> RestoreError {
    let needed = needed as u32;
    POOLS[section].map_or(RestoreError::Damaged, |pool| RestoreError::NoRoom {
        pool,
        needed,
    })
}

/// Takes the next `length` bytes.
pub(super) fn take<'a>(rest: &mut &'a [u8], length: usize) -> Result<&'a [u8], RestoreError> {
    rest.split_off(..length).ok_or(RestoreError::Damaged)
}

impl<'a> View<'a> {
    pub(super) fn used_sections(&self) -> [&'a [u8]; SECTIONS.len()] {
        let (mut sections, counts) = (self.sections(), used_counts(self.header, &self.log[0]));
        for ((bytes, count), section) in sections.iter_mut().zip(counts).zip(&SECTIONS) {
            *bytes = &bytes[..count * section.item_size];
        }
        sections
    }

    fn snapshot_len(&self) -> usize {
        self.write_snapshot(&mut [])
    }

    fn snapshot(&self, buffer: &mut [u8]) -> Result<usize, Error> {
        let plain: usize = self.used_sections().iter().map(|bytes| bytes.len()).sum();
        let tags = self.header.bodies.reached + self.header.contacts.reached;
        let given = buffer.len();
        // Counting takes a pass of its own. It leaves a buffer that is too short as it was.
        if given < PREAMBLE + plain + tags as usize {
            let needed = self.snapshot_len();
            if given < needed {
                return Err(Error::BufferTooSmall { needed, given });
            }
        }
        Ok(self.write_snapshot(buffer))
    }

    /// Returns the whole length, even if that did not fit.
    fn write_snapshot(&self, buffer: &mut [u8]) -> usize {
        let (header, tape) = (self.header, &mut Tape { buffer, length: 0 });
        for part in [&MAGIC, bytes_of(header), bytes_of(&self.log[0])] {
            tape.put(part);
        }
        kin::write::<OwnBody>(header.bodies.used(self.bodies), tape);
        let pairs = header.pairs.used(self.pairs);
        if NarrowPair::suits(header) {
            let start = tape.skip(pairs.len() * size_of::<NarrowPair>());
            let room = tape.buffer.get_mut(start..).unwrap_or_default();
            for (bytes, pair) in room.chunks_exact_mut(size_of::<NarrowPair>()).zip(pairs) {
                bytes.copy_from_slice(bytes_of(&NarrowPair::of(pair)));
            }
        } else {
            tape.put(bytemuck::must_cast_slice(pairs));
        }
        kin::write::<OwnContact>(header.contacts.used(self.contacts), tape);
        for bytes in &self.used_sections()[SHORTENED..] {
            tape.put(bytes);
        }
        tape.length
    }
}

/// Writes what fits, and counts all.
struct Tape<'a> {
    buffer: &'a mut [u8],
    length: usize,
}

impl Tape<'_> {
    /// Leaves room, and returns where that starts.
    #[inline(always)]
    fn skip(&mut self, length: usize) -> usize {
        self.length += length;
        self.length - length
    }

    #[inline(always)]
    fn put_at(&mut self, start: usize, bytes: &[u8]) {
        if let Some(room) = self.buffer.get_mut(start..start + bytes.len()) {
            room.copy_from_slice(bytes);
        }
    }

    #[inline(always)]
    fn put(&mut self, bytes: &[u8]) {
        let start = self.skip(bytes.len());
        self.put_at(start, bytes);
    }
}

impl Store<'_> {
    fn restore(&mut self, snapshot: &[u8]) -> Result<(), RestoreError> {
        let rest = &mut snapshot
            .strip_prefix(&MAGIC)
            .ok_or(RestoreError::WrongKind)?;
        let header: Header = pod_read_unaligned(take(rest, size_of::<Header>())?);
        let log: EventLog = pod_read_unaligned(take(rest, size_of::<EventLog>())?);
        let counts = used_counts(&header, &log);
        let is_narrow = NarrowPair::suits(&header);
        let pair_size = if is_narrow {
            size_of::<NarrowPair>()
        } else {
            SECTIONS[1].item_size
        };

        let bodies = Shortened::take::<OwnBody>(rest, counts[0])?;
        let pairs = take(rest, counts[1].saturating_mul(pair_size))?;
        let contacts = Shortened::take::<OwnContact>(rest, counts[2])?;
        let mut sections = [&[][..]; SECTIONS.len()];
        for index in SHORTENED..SECTIONS.len() {
            sections[index] = take(
                rest,
                counts[index].saturating_mul(SECTIONS[index].item_size),
            )?;
        }
        let rooms = [self.bodies.len(), self.pairs.len(), self.contacts.len()];
        if let Some(index) = (0..SHORTENED).find(|&index| counts[index] > rooms[index]) {
            return Err(no_room(index, counts[index]));
        }

        self.replace_state(header, sections)?;

        bodies.read::<OwnBody>(self.bodies);
        contacts.read::<OwnContact>(self.contacts);
        if is_narrow {
            for (pair, bytes) in self
                .pairs
                .iter_mut()
                .zip(pairs.chunks_exact(size_of::<NarrowPair>()))
            {
                *pair = pod_read_unaligned::<NarrowPair>(bytes).widened();
            }
        } else {
            bytemuck::must_cast_slice_mut(self.pairs)[..pairs.len()].copy_from_slice(pairs);
        }

        Ok(())
    }

    /// Takes the used part of each section, if all of them fit.
    pub(super) fn replace_state(
        &mut self,
        header: Header,
        sections: [&[u8]; SECTIONS.len()],
    ) -> Result<(), RestoreError> {
        for (index, (bytes, room)) in sections.iter().zip(self.view().sections()).enumerate() {
            let (length, each) = match POOLS[index] {
                Some(Pool::DeformableBytes) if DEFORMABLES => (deformables::bytes_needed(bytes), 1),
                Some(Pool::DeformableBytes) => (bytes.len(), 1),
                _ => (bytes.len(), SECTIONS[index].item_size),
            };
            if length > room.len() {
                return Err(no_room(index, length / each));
            }
        }
        self.check_geometry(sections[GEOMETRIES])?;
        *self.header = header;
        self.clear();
        for (room, bytes) in self.sections().into_iter().zip(sections) {
            room[..bytes.len()].copy_from_slice(bytes);
        }
        Ok(())
    }

    /// Hashing baked geometry is slow, so an entry that the world already has is taken on trust.
    fn check_geometry(&self, table: &[u8]) -> Result<(), RestoreError> {
        let size = size_of::<GeometryEntry>();
        let mut own = self.view().used_sections()[GEOMETRIES].chunks_exact(size);
        for entry in table.chunks_exact(size) {
            if own.next() != Some(entry)
                && !pod_read_unaligned::<GeometryEntry>(entry).is_in(self.baked)
            {
                return Err(RestoreError::OtherGeometry);
            }
        }
        Ok(())
    }
}
