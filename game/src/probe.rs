//! Questions that a level asks of its world after every step. The answers feed the game's hash.

use truestep::query::{Hit, Separation};
use truestep::{BodyId, Pose, Real, Shape, Vec3};

use crate::wire::{Sink, Wire, wire_enum, wire_fields};

/// A question, and where it is asked from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Probe {
    /// What it asks.
    pub query: Query,
    /// Where it is: in the world, or in the frame of its carrier. Its directions turn with it.
    pub pose: Pose,
    /// The slot of the body that it moves with, which it never finds.
    pub carrier: Option<u32>,
    /// It finds the bodies that are in one of these groups. Default: all.
    pub mask: u32,
    /// Whether it finds static, kinematic and dynamic bodies. Default: all three.
    pub kinds: [bool; 3],
    /// Whether it finds sensors. Default: false.
    pub sensors: bool,
}

/// What a [`Probe`] asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Query {
    /// What a ray hits on its way: a direction times a length.
    Ray(Vec3, Hits),
    /// What a shape hits on its way.
    Sweep(Shape, Vec3, Hits),
    /// The bodies that a shape overlaps.
    Overlap(Shape),
    /// The bodies whose bounds reach into a box of this size, along the world's axes.
    Region(Vec3),
    /// The bodies that contain the probe's position.
    Point,
    /// The nearest body within a range.
    Nearest(Real),
    /// How far apart the bodies in two slots are, or how deep in each other.
    Gap([u32; 2]),
    /// When the bodies in two slots would meet if they kept their motion, within so many seconds.
    Impact([u32; 2], Real),
    /// The contacts of the body in a slot.
    Contacts(u32),
    /// What a joint, by its index, carries.
    Load(u32),
}

/// Which of the bodies on its way a ray or a sweep reports.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hits {
    /// The nearest.
    #[default]
    Nearest,
    /// Only whether there is one.
    Any,
    /// The nearest, and how many there are.
    All,
}

/// The answer to a [`Query`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Reading {
    /// Nothing was found, or the probe's body or joint is gone.
    Nothing,
    /// Something is in the way.
    Blocked,
    /// A body was hit.
    #[non_exhaustive]
    Hit {
        /// The nearest.
        body: BodyId,
        /// Where.
        hit: Hit,
        /// How many were: 1, unless [`Hits::All`] are asked for.
        count: u32,
    },
    /// Bodies are there.
    #[non_exhaustive]
    Bodies {
        /// That with the lowest slot.
        first: BodyId,
        /// How many.
        count: u32,
    },
    /// How two bodies lie.
    Gap(Separation),
    /// Two bodies will meet.
    #[non_exhaustive]
    Impact {
        /// Seconds until then.
        time: Real,
        /// How they will lie.
        separation: Separation,
    },
    /// A body's contacts.
    #[non_exhaustive]
    Contacts {
        /// How many push.
        count: u32,
        /// What they gave in the last step, in newton seconds.
        impulse: Real,
    },
    /// What a joint carries.
    #[non_exhaustive]
    Load {
        /// In newtons.
        force: Vec3,
        /// In newton metres.
        torque: Vec3,
    },
}

wire_fields!(Probe, from Probe::new(Query::Point), {
    1 => query, 2 => pose.position, 3 => pose.rotation, 4 => carrier, 5 => mask, 6 => kinds,
    7 => sensors,
});
wire_enum!(Hits { 0 => Nearest, 1 => Any, 2 => All });
wire_enum!(Query {
    0 => Ray(way, hits),
    1 => Sweep(shape, way, hits),
    2 => Overlap(shape),
    3 => Region(size),
    4 => Point,
    5 => Nearest(range),
    6 => Gap(slots),
    7 => Impact(slots, seconds),
    8 => Contacts(slot),
    9 => Load(joint),
});

impl Probe {
    /// One at the origin, which finds all but sensors.
    pub const fn new(query: Query) -> Self {
        Self {
            query,
            pose: Pose::IDENTITY,
            carrier: None,
            mask: u32::MAX,
            kinds: [true; 3],
            sensors: false,
        }
    }
}

impl Reading {
    /// Writes all of it, for a hash.
    pub(crate) fn digest(&self, sink: &mut Sink) {
        let (zero, none) = (Real::ZERO, Vec3::ZERO);
        let apart = |code, gap: &Separation, time| {
            let ([a, b], [on_a, on_b]) = (gap.parts, gap.points);
            (
                [code, a, b, 0],
                [gap.distance, time],
                [gap.normal, on_a, on_b],
            )
        };
        let (counts, numbers, vectors) = match *self {
            Self::Nothing => return sink(&[0]),
            Self::Blocked => return sink(&[1]),
            Self::Hit { body, hit, count } => (
                [2, body.index(), hit.part, count],
                [hit.distance, zero],
                [hit.point, hit.normal, none],
            ),
            Self::Bodies { first, count } => ([3, first.index(), count, 0], [zero; 2], [none; 3]),
            Self::Gap(gap) => apart(4, &gap, zero),
            Self::Impact { time, separation } => apart(5, &separation, time),
            Self::Contacts { count, impulse } => ([6, count, 0, 0], [impulse, zero], [none; 3]),
            Self::Load { force, torque } => ([7, 0, 0, 0], [zero; 2], [force, torque, none]),
        };
        counts.write(sink);
        numbers.write(sink);
        vectors.write(sink);
    }
}
