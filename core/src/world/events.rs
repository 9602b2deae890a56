//! What happened in a step, to be read after it.

use bytemuck::{Pod, Zeroable};

use super::store::Store;
use super::{Flags, StepReport, World};
use crate::dynamics::BodyIx;
use crate::math::{Direction, Speed};
use crate::{BodyId, JointId, Real, Vec3};

/// Something that happened in the last step, or through a call before it.
///
/// Contacts are reported if either body has [`report_contacts`](crate::BodyDef::report_contacts). Each
/// `Begin` has one `End`, and each `Enter` one `Leave`, even if a body is removed. Sleep ends nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Event {
    /// Two bodies began to touch.
    Begin(Impact),
    /// Two bodies met at [`WorldDef::hit_speed`](crate::WorldDef::hit_speed) or faster, whether or not
    /// they already touched elsewhere.
    Hit(Impact),
    /// Two bodies ceased to touch.
    #[non_exhaustive]
    End {
        /// The two.
        parties: [Party; 2],
    },
    /// A body began to overlap a sensor. One that passes through within a step enters and leaves in it.
    #[non_exhaustive]
    Enter {
        /// The sensor.
        sensor: Party,
        /// The body that is not.
        visitor: Party,
    },
    /// A body ceased to overlap a sensor.
    #[non_exhaustive]
    Leave {
        /// The sensor.
        sensor: Party,
        /// The body that is not.
        visitor: Party,
    },
    /// A joint broke. It holds nothing from now on, and stays until it is removed.
    #[non_exhaustive]
    JointBroken {
        /// Its handle.
        joint: JointId,
        /// Its user data.
        user_data: u64,
        /// Its bodies. `None` is the world.
        bodies: [Option<BodyId>; 2],
    },
    /// Pieces of a breakable body came loose, and are now a body of their own.
    #[non_exhaustive]
    Fragment {
        /// The body that they were part of. It has the pieces that are left.
        parent: Party,
        /// The new body.
        fragment: Party,
    },
}

/// A body in an event. It may have been removed since, so its user data comes along.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Party {
    /// Its handle.
    pub body: BodyId,
    /// Its user data.
    pub user_data: u64,
}

/// Where and how hard two bodies met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Impact {
    /// The two bodies.
    pub parties: [Party; 2],
    /// See [`Contact::parts`](crate::Contact::parts).
    pub parts: [u32; 2],
    /// In the world.
    pub point: Vec3,
    /// From the first body to the second.
    pub normal: Vec3,
    /// How fast they were closing when the step began, in metres a second.
    pub speed: Real,
    /// What they gave each other along their normals in the whole step, in newton seconds.
    pub impulse: Real,
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Begin,
    Hit,
    End,
    Enter,
    Leave,
    JointBroken,
    Fragment,
}

/// An [`Event`] as it is stored. A joint keeps its user data and its handle in `user_data`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct EventRecord {
    bodies: [u64; 2],
    user_data: [u64; 2],
    pub point: Vec3,
    pub impulse: Real,
    pub parts: [u32; 2],
    pub normal: Direction,
    pub speed: Speed,
    kind: u64,
}

/// How the array of events is used. It is not hashed, so that its capacity changes nothing.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct EventLog {
    pub count: u32,
    /// Those of the last step come first. The rest wait for the next.
    delivered: u32,
    lost: u32,
}

impl EventRecord {
    fn event(&self) -> Event {
        let parties = [0, 1].map(|side| Party {
            body: BodyId::from_bits(self.bodies[side]),
            user_data: self.user_data[side],
        });
        let [sensor, visitor] = parties;
        let impact = Impact {
            parties,
            parts: self.parts,
            point: self.point,
            normal: self.normal.to_vec3(),
            speed: self.speed.to_real(),
            impulse: self.impulse,
        };
        match self.kind {
            kind if kind == Kind::Begin as u64 => Event::Begin(impact),
            kind if kind == Kind::Hit as u64 => Event::Hit(impact),
            kind if kind == Kind::End as u64 => Event::End { parties },
            kind if kind == Kind::Enter as u64 => Event::Enter { sensor, visitor },
            kind if kind == Kind::Leave as u64 => Event::Leave { sensor, visitor },
            kind if kind == Kind::Fragment as u64 => Event::Fragment {
                parent: parties[0],
                fragment: parties[1],
            },
            _ => Event::JointBroken {
                joint: JointId::from_bits(self.user_data[1]),
                user_data: self.user_data[0],
                bodies: self
                    .bodies
                    .map(|bits| (bits != 0).then_some(BodyId::from_bits(bits))),
            },
        }
    }
}

impl<M: AsRef<[u64]> + AsMut<[u64]>, G: AsRef<[u8]>> World<M, G> {
    /// The events of the last step, in the same order on every target. They stay until the next.
    ///
    /// The iterator borrows the world. To change it on an event, such as to remove a coin, go through them
    /// with [`event`](Self::event).
    ///
    /// ```
    /// use truestep::*;
    ///
    /// let mut memory = Memory::<{ Capacity::new().bytes() }>::new();
    /// let mut world = World::new(WorldDef::new(), Capacity::new(), &mut memory)?;
    /// world.add_body(BodyDef::fixed(Shape::plane()))?;
    /// let hoop = BodyDef::fixed(Shape::cuboid(vec3!(1, 0.1, 1))).at(vec3!(0, 3, 0));
    /// world.add_body(hoop.sensor(true))?;
    /// let ball = BodyDef::dynamic(Shape::sphere(real!(0.1))).at(vec3!(0, 5, 0));
    /// world.add_body(ball.mass(real!(1)).report_contacts(true))?;
    ///
    /// let (mut baskets, mut thud) = (0, Real::ZERO);
    /// for _ in 0..120 {
    ///     world.step();
    ///     for event in world.events() {
    ///         match event {
    ///             Event::Leave { .. } => baskets += 1,
    ///             Event::Hit(impact) => thud = impact.impulse,
    ///             _ => {}
    ///         }
    ///     }
    /// }
    /// assert!(baskets == 1 && thud.dist(real!(9.8)) < real!(0.2));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn events(&self) -> impl ExactSizeIterator<Item = Event> + Clone {
        let view = self.view();
        view.events[..view.log[0].delivered as usize]
            .iter()
            .map(EventRecord::event)
    }

    /// One of the [`events`](Self::events), or `None` past the last.
    ///
    /// Adding or removing a body leaves that list as it is. The `End` or `Leave` that a removal causes
    /// comes with the events of the next step.
    ///
    /// ```
    /// use truestep::*;
    ///
    /// let mut memory = Memory::<{ Capacity::new().bytes() }>::new();
    /// let mut world = World::new(WorldDef::new(), Capacity::new(), &mut memory)?;
    /// let coin = BodyDef::fixed(Shape::sphere(real!(0.2))).sensor(true);
    /// world.add_body(coin.at(vec3!(0, -1, 0)))?;
    /// world.add_body(coin.at(vec3!(0, -3, 0)))?;
    /// world.add_body(BodyDef::dynamic(Shape::sphere(real!(0.1))))?;
    ///
    /// let mut score = 0;
    /// for _ in 0..60 {
    ///     world.step();
    ///     for index in 0.. {
    ///         match world.event(index) {
    ///             // Two bodies may enter one coin in the same step.
    ///             Some(Event::Enter { sensor, .. }) if world.remove_body(sensor.body).is_ok() => score += 1,
    ///             Some(_) => {}
    ///             None => break,
    ///         }
    ///     }
    /// }
    /// assert_eq!((score, world.bodies().count()), (2, 1));
    /// # Ok::<(), Error>(())
    /// ```
    #[must_use]
    pub fn event(&self, index: usize) -> Option<Event> {
        let view = self.view();
        view.events[..view.log[0].delivered as usize]
            .get(index)
            .map(EventRecord::event)
    }
}

impl Store<'_> {
    /// Adds an event about two bodies, and returns it to be filled in if there was room.
    pub(super) fn emit(
        &mut self,
        kind: Kind,
        both: [Option<BodyIx>; 2],
    ) -> Option<&mut EventRecord> {
        let log = &mut self.log[0];
        let Some(record) = self.events.get_mut(log.count as usize) else {
            log.lost = log.lost.saturating_add(1);
            return None;
        };
        log.count += 1;
        *record = EventRecord {
            kind: kind as u64,
            ..EventRecord::zeroed()
        };
        for (side, index) in both.into_iter().enumerate() {
            if let Some(index) = index {
                let body = &self.bodies[index];
                record.bodies[side] = BodyId {
                    index: index.0,
                    generation: body.generation,
                }
                .to_bits();
                record.user_data[side] = body.user_data;
            }
        }
        Some(record)
    }

    pub(super) fn emit_joint_broken(
        &mut self,
        id: JointId,
        both: [Option<BodyIx>; 2],
        user_data: u64,
    ) {
        if let Some(record) = self.emit(Kind::JointBroken, both) {
            record.user_data = [user_data, id.to_bits()];
        }
    }

    /// Drops the last step's events, and keeps those that calls have made since.
    pub(super) fn forget_events(&mut self) {
        let log = &mut self.log[0];
        for (to, from) in (log.delivered as usize..log.count as usize).enumerate() {
            self.events[to] = self.events[from];
        }
        log.count -= core::mem::take(&mut log.delivered);
    }

    pub(super) fn deliver_events(&mut self, report: &mut StepReport) {
        let log = &mut self.log[0];
        let lost = core::mem::take(&mut log.lost);
        log.delivered = log.count;
        report.events = log.count.saturating_add(lost);
        report.flags |= Flags::EVENTS_FULL.when(lost > 0);
    }
}
