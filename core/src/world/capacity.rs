//! How much a world can hold, and the memory for it.

use super::store;
use crate::limits::{
    self, DEFORMABLE_BYTES, FORCE_FIELD_POOL, GEOMETRY_BYTES, GEOMETRY_POOL, JOINT_POOL, POOL,
    VEHICLE_POOL,
};
use crate::{Error, features};

/// The sizes of a world's pools.
///
/// Spare capacity never changes a result. [`StepReport`](crate::StepReport) tells how much is in use.
/// Each setter says what one item takes. A body also brings room for contacts, pairs and events, unless
/// those are set.
///
/// ```
/// use truestep::Capacity;
///
/// const DICE: Capacity = Capacity::new().bodies(6).contacts(16).pairs(20).events(0);
/// assert_eq!(DICE.max_bodies(), 6);
/// assert!(DICE.bytes() < Capacity::new().bodies(100).bytes());
/// assert_eq!(DICE.contacts(17).bytes_on_a_chip() - DICE.contacts(15).bytes_on_a_chip(), 2 * 688);
/// assert_eq!(Capacity::new().bytes_on_a_chip() / 1024, 61);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Capacity {
    bodies: u32,
    pairs: Option<u32>,
    contacts: Option<u32>,
    vehicles: u32,
    joints: u32,
    force_fields: u32,
    geometries: u32,
    geometry_bytes: u32,
    deformable_bytes: u32,
    events: Option<u32>,
}

/// Room for `each` per item of another pool.
const fn in_proportion(other: u32, each: u32) -> u32 {
    if other > *POOL.end() / each {
        *POOL.end()
    } else {
        other * each
    }
}

impl Capacity {
    /// Room for 16 bodies, and for no vehicle, joint, force field, geometry or deformable thing.
    ///
    /// That is 61 KiB on a chip, and 127 KiB on x86-64, whose vector lanes add up to 66 KiB to any capacity.
    #[must_use]
    pub const fn new() -> Self {
        Self {
            bodies: 16,
            pairs: None,
            contacts: None,
            vehicles: 0,
            joints: 0,
            force_fields: 0,
            geometries: 0,
            geometry_bytes: 0,
            deformable_bytes: 0,
            events: None,
        }
    }

    /// Sets the room for bodies: about 660 bytes each, static or not. A vehicle takes one for its chassis
    /// and one for each wheel.
    #[must_use]
    pub const fn bodies(mut self, count: u32) -> Self {
        self.bodies = count;
        self
    }

    /// Sets the room for pairs of bodies that are near each other: 48 bytes each. Default: two for each contact.
    #[must_use]
    pub const fn pairs(mut self, count: u32) -> Self {
        self.pairs = Some(count);
        self
    }

    /// Sets the room for contacts: 688 bytes each. A pair that touches, or is near enough to touch within
    /// the step, has one, or up to four on a height field. Default: four for each body, which holds most piles.
    #[must_use]
    pub const fn contacts(mut self, count: u32) -> Self {
        self.contacts = Some(count);
        self
    }

    /// Sets the room for vehicles: 2.7 KiB each, besides their bodies.
    #[must_use]
    pub const fn vehicles(mut self, count: u32) -> Self {
        self.vehicles = count;
        self
    }

    /// Sets the room for joints: 3.5 KiB each. A vehicle takes none.
    #[must_use]
    pub const fn joints(mut self, count: u32) -> Self {
        self.joints = count;
        self
    }

    /// Sets the room for force fields: 152 bytes each.
    #[must_use]
    pub const fn force_fields(mut self, count: u32) -> Self {
        self.force_fields = count;
        self
    }

    /// Sets the room for hulls, meshes, compounds, height fields and distance fields: 80 bytes each,
    /// besides their data.
    #[must_use]
    pub const fn geometries(mut self, count: u32) -> Self {
        self.geometries = count;
        self
    }

    /// Sets the room for the bytes of those that are built at run time. Baked ones take none.
    #[must_use]
    pub const fn geometry_bytes(mut self, count: u32) -> Self {
        self.geometry_bytes = count;
        self
    }

    /// Sets the room for things that bend, flow and break: the sum of their
    /// [`bytes_needed`](crate::DeformableDef::bytes_needed). A build with none of their features ignores it.
    #[must_use]
    pub const fn deformable_bytes(mut self, count: u32) -> Self {
        self.deformable_bytes = count;
        self
    }

    /// Sets the room for the events of one step: 96 bytes each. Default: one for each body.
    #[must_use]
    pub const fn events(mut self, count: u32) -> Self {
        self.events = Some(count);
        self
    }

    /// The room for bodies.
    #[must_use]
    pub const fn max_bodies(&self) -> u32 {
        self.bodies
    }

    /// The room for pairs.
    #[must_use]
    pub const fn max_pairs(&self) -> u32 {
        match self.pairs {
            Some(count) => count,
            None => in_proportion(self.max_contacts(), 2),
        }
    }

    /// The room for contacts.
    #[must_use]
    pub const fn max_contacts(&self) -> u32 {
        match self.contacts {
            Some(count) => count,
            None => in_proportion(self.bodies, 4),
        }
    }

    /// The room for vehicles.
    #[must_use]
    pub const fn max_vehicles(&self) -> u32 {
        self.vehicles
    }

    /// The room for joints.
    #[must_use]
    pub const fn max_joints(&self) -> u32 {
        self.joints
    }

    /// The room for force fields.
    #[must_use]
    pub const fn max_force_fields(&self) -> u32 {
        self.force_fields
    }

    /// The room for geometries.
    #[must_use]
    pub const fn max_geometries(&self) -> u32 {
        self.geometries
    }

    /// The room for bytes of geometry.
    #[must_use]
    pub const fn max_geometry_bytes(&self) -> u32 {
        self.geometry_bytes
    }

    /// The room for bytes of deformable things.
    #[must_use]
    pub const fn max_deformable_bytes(&self) -> u32 {
        self.deformable_bytes
    }

    pub(super) const fn deformable_words(&self) -> u32 {
        self.deformable_bytes.div_ceil(8) * features::DEFORMABLES as u32
    }

    /// The room for events.
    #[must_use]
    pub const fn max_events(&self) -> u32 {
        match self.events {
            Some(count) => count,
            None => self.bodies,
        }
    }

    /// The bytes of memory that a world needs on this target. Zero if [`validate`](Self::validate) fails.
    #[must_use]
    pub const fn bytes(&self) -> usize {
        self.words() * size_of::<u64>()
    }

    /// What [`bytes`](Self::bytes) gives on a target with no vector lanes, such as any microcontroller.
    #[must_use]
    pub const fn bytes_on_a_chip(&self) -> usize {
        match self.words() {
            0 => 0,
            words => (words - store::words_for_lanes(self)) * size_of::<u64>(),
        }
    }

    /// [`bytes`](Self::bytes) in `u64`s, for `vec![0; capacity.words()]`.
    #[must_use]
    pub const fn words(&self) -> usize {
        if self.first_too_large().is_some() {
            0
        } else {
            store::words(self)
        }
    }

    /// Checks the pools against [`POOL`], [`JOINT_POOL`], [`VEHICLE_POOL`], [`FORCE_FIELD_POOL`],
    /// [`GEOMETRY_POOL`], [`GEOMETRY_BYTES`] and [`DEFORMABLE_BYTES`].
    ///
    /// # Errors
    /// [`Error::OutOfRange`].
    pub fn validate(&self) -> Result<(), Error> {
        self.first_too_large()
            .map_or(Ok(()), |(pool, count, most)| {
                limits::check_count(pool, count as usize, 0..=most)
            })
    }

    /// The limits keep the largest world within a 32-bit address space.
    const fn first_too_large(&self) -> Option<(&'static str, u32, u32)> {
        let most = *POOL.end();
        let pools = [
            ("bodies", self.bodies, most),
            ("contacts", self.max_contacts(), most),
            ("pairs", self.max_pairs(), most),
            ("vehicles", self.vehicles, *VEHICLE_POOL.end()),
            ("joints", self.joints, *JOINT_POOL.end()),
            ("force_fields", self.force_fields, *FORCE_FIELD_POOL.end()),
            ("geometries", self.geometries, *GEOMETRY_POOL.end()),
            ("geometry_bytes", self.geometry_bytes, *GEOMETRY_BYTES.end()),
            ("events", self.max_events(), most),
        ];
        if features::DEFORMABLES && self.deformable_bytes > *DEFORMABLE_BYTES.end() {
            return Some((
                "deformable_bytes",
                self.deformable_bytes,
                *DEFORMABLE_BYTES.end(),
            ));
        }
        let mut i = 0;
        while i < pools.len() {
            if pools[i].1 > pools[i].2 {
                return Some(pools[i]);
            }
            i += 1;
        }
        None
    }
}

impl Default for Capacity {
    fn default() -> Self {
        Self::new()
    }
}

/// A block of memory for a world, to keep in a `static` or on the stack.
///
/// `BYTES` comes from [`Capacity::bytes`]. Any other `u64`s will do as well, such as a `Vec<u64>`.
#[derive(Clone)]
#[repr(C, align(8))]
pub struct Memory<const BYTES: usize>([u8; BYTES]);

impl<const BYTES: usize> Memory<BYTES> {
    /// A block of zeros, so that a `static` one takes no flash.
    #[must_use]
    pub const fn new() -> Self {
        Self([0; BYTES])
    }
}

impl<const BYTES: usize> Default for Memory<BYTES> {
    fn default() -> Self {
        Self::new()
    }
}

impl<const BYTES: usize> AsRef<[u64]> for Memory<BYTES> {
    fn as_ref(&self) -> &[u64] {
        bytemuck::pod_align_to(&self.0).1
    }
}

impl<const BYTES: usize> AsMut<[u64]> for Memory<BYTES> {
    fn as_mut(&mut self) -> &mut [u64] {
        bytemuck::pod_align_to_mut(&mut self.0).1
    }
}

impl<const BYTES: usize> core::fmt::Debug for Memory<BYTES> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "Memory<{BYTES}>")
    }
}
