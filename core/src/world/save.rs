//! Saves: a world's state with a version and a checksum, which opens on every target.
//! docs/rollback.md has the format.

use bytemuck::{bytes_of, try_pod_read_unaligned};
use xxhash_rust::xxh64::xxh64;

use super::World;
use super::snapshot::take;
use super::store::{SECTIONS, Store, View, section_named, used_counts};
use crate::geometry::Surface;
use crate::shape::Convex;
use crate::{Deformable, Error, RestoreError, features};

const MAGIC: [u8; 8] = *b"TSTPSAVE";
/// A change to any stored type raises it, and needs a migration from the versions before.
const VERSION: u32 = 1;
const LOG: usize = section_named("log");
const CHECKSUM: usize = size_of::<u64>();
/// The version, the features, and the lengths.
const WORDS: usize = 3 + SECTIONS.len();

const FEATURES: [(&str, bool); 11] = [
    ("forces", features::FORCES),
    ("joints", features::JOINTS),
    ("meshes", features::MESHES),
    ("shapes", features::SHAPES),
    ("terrain", features::TERRAIN),
    ("vehicles", features::VEHICLES),
    ("cloth", features::CLOTH),
    ("soft-bodies", features::SOFT_BODIES),
    ("fluids", features::FLUIDS),
    ("structures", features::STRUCTURES),
    ("fracture", features::FRACTURE),
];

impl<M: AsRef<[u64]> + AsMut<[u64]>, G: AsRef<[u8]>> World<M, G> {
    /// The bytes that a [`save`](Self::save) would take now.
    #[must_use]
    pub fn save_len(&self) -> usize {
        self.view().save_len()
    }

    /// Writes the world to the start of `buffer`, and returns how many bytes that took. They are the same
    /// on every target and at any capacity. Baked geometry is named by its hash, and not copied.
    ///
    /// ```
    /// use truestep::*;
    ///
    /// let small = Capacity::new().bodies(2);
    /// let mut chip = World::new(WorldDef::new(), small, vec![0; small.words()])?;
    /// let ball = chip.add_body(BodyDef::dynamic(Shape::sphere(real!(1))).user_data(7))?;
    /// let mut file = vec![0; chip.save_len()];
    /// chip.save(&mut file)?;
    ///
    /// let large = Capacity::new().bodies(1000);
    /// let mut desktop = World::new(WorldDef::new(), large, vec![0; large.words()])?;
    /// desktop.load(&file)?;
    /// assert_eq!((desktop.hash(), desktop.body(ball)?.user_data()), (chip.hash(), 7));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::BufferTooSmall`].
    pub fn save(&self, buffer: &mut [u8]) -> Result<usize, Error> {
        self.view().save(buffer)
    }

    /// Replaces the world, settings and all, with a saved one. Bytes after the save's end are ignored.
    ///
    /// The checksum finds damage, not forgery: bytes that were crafted to pass it can make a later step
    /// panic.
    ///
    /// # Errors
    /// [`Error::Restore`].
    pub fn load(&mut self, save: &[u8]) -> Result<(), Error> {
        Ok(self.store().load(save)?)
    }
}

impl View<'_> {
    fn save_len(&self) -> usize {
        let state: usize = self.used_sections().iter().map(|bytes| bytes.len()).sum();
        MAGIC.len() + size_of::<[u32; WORDS]>() + size_of_val(self.header) + state + CHECKSUM
    }

    /// A bit for each of [`FEATURES`] without which the state would go on differently.
    fn needed_features(&self) -> u32 {
        let header = self.header;
        let [mut meshes, mut shapes, mut terrain] = [false; 3];
        for body in header
            .bodies
            .used(self.bodies)
            .iter()
            .filter(|body| body.is_alive())
        {
            match self.shapes().surface(body.collider) {
                None
                | Some(Surface::Plane | Surface::Convex(Convex::Sphere(_) | Convex::Box(_))) => {}
                Some(Surface::Convex(_)) => shapes |= !body.is_mounted_wheel(),
                Some(Surface::HeightField(_)) => terrain = true,
                Some(_) => meshes = true,
            }
        }
        let forces = bytes_of(&header.forces).iter().any(|&byte| byte != 0);
        let needed = [
            forces,
            header.joints.slots.live > 0,
            meshes,
            shapes,
            terrain,
            header.vehicles.live > 0,
            self.has_deformable(|thing| match thing {
                Deformable::Soft(soft) => soft.cell(0).is_none(),
                _ => matches!(thing, Deformable::Loop(_)),
            }),
            self.has_deformable(
                |thing| matches!(thing, Deformable::Soft(soft) if soft.cell(0).is_some()),
            ),
            self.has_deformable(|thing| matches!(thing, Deformable::Fluid(_))),
            self.has_deformable(|thing| matches!(thing, Deformable::Structure(_))),
            self.has_deformable(|thing| matches!(thing, Deformable::Breakable(_))),
        ];
        needed
            .iter()
            .rev()
            .fold(0, |bits, &is_needed| bits << 1 | u32::from(is_needed))
    }

    fn save(&self, buffer: &mut [u8]) -> Result<usize, Error> {
        let (needed, given) = (self.save_len(), buffer.len());
        let buffer = buffer
            .get_mut(..needed)
            .ok_or(Error::BufferTooSmall { needed, given })?;
        let (header, sections) = (bytes_of(self.header), self.used_sections());
        let mut words = [0; WORDS];
        words[..3].copy_from_slice(&[VERSION, self.needed_features(), header.len() as u32]);
        for (word, bytes) in words[3..].iter_mut().zip(sections) {
            *word = bytes.len() as u32;
        }
        let (content, checksum) = buffer.split_at_mut(needed - CHECKSUM);
        write_all(
            content,
            [&MAGIC, bytes_of(&words), header]
                .into_iter()
                .chain(sections),
        );
        checksum.copy_from_slice(&xxh64(content, 0).to_le_bytes());
        Ok(needed)
    }
}

/// Writes `parts` end to end. `buffer` has room.
fn write_all<'a>(mut buffer: &mut [u8], parts: impl IntoIterator<Item = &'a [u8]>) {
    for part in parts {
        let (own, rest) = buffer.split_at_mut(part.len());
        own.copy_from_slice(part);
        buffer = rest;
    }
}

fn take_word(rest: &mut &[u8]) -> Result<u32, RestoreError> {
    Ok(bytemuck::pod_read_unaligned(take(rest, size_of::<u32>())?))
}

impl Store<'_> {
    fn load(&mut self, save: &[u8]) -> Result<(), RestoreError> {
        let rest = &mut save.strip_prefix(&MAGIC).ok_or(RestoreError::WrongKind)?;
        let found = take_word(rest)?;
        if found != VERSION {
            return Err(RestoreError::UnknownVersion {
                found,
                newest: VERSION,
            });
        }
        let needed = take_word(rest)?;
        let lengths = &mut take(rest, size_of::<u32>() * (1 + SECTIONS.len()))?;
        let header = take(rest, take_word(lengths)? as usize)?;
        let mut sections = [&[][..]; SECTIONS.len()];
        for bytes in &mut sections {
            *bytes = take(rest, take_word(lengths)? as usize)?;
        }
        let checksum = xxh64(&save[..save.len() - rest.len()], 0);
        if take(rest, CHECKSUM)? != checksum.to_le_bytes() {
            return Err(RestoreError::Damaged);
        }
        for (bit, (name, is_on)) in FEATURES.into_iter().enumerate() {
            if needed >> bit & 1 == 1 && !is_on {
                return Err(RestoreError::FeatureOff(name));
            }
        }
        let header = try_pod_read_unaligned(header).or(Err(RestoreError::Damaged))?;
        let log = try_pod_read_unaligned(sections[LOG]).or(Err(RestoreError::Damaged))?;
        let mut counted = used_counts(&header, &log)
            .into_iter()
            .zip(&SECTIONS)
            .zip(sections);
        if counted
            .any(|((count, kind), bytes)| count.checked_mul(kind.item_size) != Some(bytes.len()))
        {
            return Err(RestoreError::Damaged);
        }
        self.replace_state(header, sections)
    }
}
