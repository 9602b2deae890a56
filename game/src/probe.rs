//! Questions that a level asks of its world after every step. The answers feed the game's hash.

use truestep::query::{Bounds, Hit, Moving, Ray, Separation, Sweep};
use truestep::{BodyId, BodyKind, Error, Pose, QueryFilter, Real, Shape, Vec3};

use crate::game::Game;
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

    fn filter(&self) -> QueryFilter<'static> {
        let all = [BodyKind::Static, BodyKind::Kinematic, BodyKind::Dynamic];
        let wanted = all.into_iter().zip(self.kinds).filter(|&(_, is)| is);
        let kinds: heapless::Vec<_, 3> = wanted.map(|(kind, _)| kind).collect();
        let filter = QueryFilter::new().mask(self.mask).kinds(&kinds);
        filter.sensors(self.sensors)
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

    fn of_hits(mut hits: impl Iterator<Item = (BodyId, Hit)>) -> Self {
        let first = hits.next();
        first.map_or(Self::Nothing, |(body, hit)| Self::Hit {
            body,
            hit,
            count: 1 + hits.count() as u32,
        })
    }

    fn of_bodies(mut bodies: impl Iterator<Item = BodyId>) -> Self {
        let first = bodies.next();
        first.map_or(Self::Nothing, |first| Self::Bodies {
            first,
            count: 1 + bodies.count() as u32,
        })
    }

    fn of_obstacle(is_blocked: bool) -> Self {
        if is_blocked {
            Self::Blocked
        } else {
            Self::Nothing
        }
    }
}

impl<M: AsRef<[u64]> + AsMut<[u64]>, B: AsRef<[u8]>> Game<M, B> {
    /// Where a probe is in the world, unless its carrier is gone.
    pub fn probe_pose(&self, probe: &Probe) -> Option<Pose> {
        let Pose { position, rotation } = probe.pose;
        let Some(slot) = probe.carrier else {
            return Some(Pose::new(position + self.site.offset, rotation));
        };
        let carrier = self.world.body(self.site.body(slot)).ok()?.pose();
        Some(Pose::new(
            carrier.transform(position),
            carrier.rotation * rotation,
        ))
    }

    /// Asks a probe's question now. It need not be one of [`Level::probes`](crate::Level::probes).
    ///
    /// # Errors
    ///
    /// If the engine refuses the question.
    pub fn read(&self, probe: &Probe) -> Result<Reading, Error> {
        let Some(pose) = self.probe_pose(probe) else {
            return Ok(Reading::Nothing);
        };
        let mut filter = probe.filter();
        if let Some(slot) = probe.carrier {
            filter = filter.exclude(self.site.body(slot));
        }
        match self.ask(probe.query, pose, filter) {
            Err(Error::StaleHandle) => Ok(Reading::Nothing),
            answer => answer,
        }
    }

    #[inline(never)]
    fn ask(&self, query: Query, pose: Pose, filter: QueryFilter<'_>) -> Result<Reading, Error> {
        let (world, site) = (&self.world, &self.site);
        let posed = |shape| world.posed_shape(site.shape(shape), pose);
        let nearest = |hit: Option<_>| Reading::of_hits(hit.into_iter());
        Ok(match query {
            Query::Ray(way, hits) => {
                let ray = Ray::new(pose.position, pose.rotation.rotate(way), way.length())?;
                match hits {
                    Hits::Nearest => nearest(world.cast_ray(&ray, filter)),
                    Hits::Any => Reading::of_obstacle(world.ray_is_blocked(&ray, filter)),
                    Hits::All => Reading::of_hits(world.ray_hits(&ray, filter)),
                }
            }
            Query::Sweep(shape, way, hits) => {
                let sweep = Sweep::new(posed(shape)?, pose.rotation.rotate(way))?;
                match hits {
                    Hits::Nearest => nearest(world.sweep(&sweep, filter)),
                    Hits::Any => Reading::of_obstacle(world.sweep(&sweep, filter).is_some()),
                    Hits::All => Reading::of_hits(world.sweep_hits(&sweep, filter)),
                }
            }
            Query::Overlap(shape) => Reading::of_bodies(world.overlaps(&posed(shape)?, filter)),
            Query::Region(size) => {
                let half = Vec3::from(size.to_array().map(|edge| edge / 2));
                let bounds = Bounds::at(pose.position).widened(half);
                Reading::of_bodies(world.bodies_in(bounds, filter)?)
            }
            Query::Point => Reading::of_bodies(world.bodies_at(pose.position, filter)?),
            Query::Nearest(range) => nearest(world.nearest(pose.position, range, filter)?),
            Query::Gap([a, b]) => {
                let gap = world
                    .posed(site.body(a))?
                    .separation(&world.posed(site.body(b))?);
                gap.map_or(Reading::Nothing, Reading::Gap)
            }
            Query::Impact([a, b], seconds) => {
                let impact = self.moving(a)?.impact(&self.moving(b)?, seconds)?;
                let impact = impact.filter(|impact| impact.is_touching);
                impact.map_or(Reading::Nothing, |at| Reading::Impact {
                    time: at.time,
                    separation: at.separation,
                })
            }
            Query::Contacts(slot) => {
                let impulses = world
                    .contacts_of(site.body(slot))?
                    .map(|contact| contact.impulse());
                let (count, impulse) = (impulses.filter(|&impulse| impulse > 0))
                    .fold((0, Real::ZERO), |(count, sum), one| {
                        (count + 1, sum.saturating_add(one))
                    });
                Reading::Contacts { count, impulse }
            }
            Query::Load(index) => match world.joint(site.joint(index))? {
                joint if joint.is_broken() => Reading::Nothing,
                joint => Reading::Load {
                    force: joint.force(),
                    torque: joint.torque(),
                },
            },
        })
    }

    fn moving(&self, slot: u32) -> Result<Moving<'_>, Error> {
        let body = self.world.body(self.site.body(slot))?;
        let velocity = body.velocity_at(body.position());
        Moving::new(self.world.posed(body.id())?, velocity, body.spin())
    }
}
