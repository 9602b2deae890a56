//! Answering a [`Probe`].

use truestep::query::{Bounds, Hit, Moving, Ray, Sweep};
use truestep::{BodyId, BodyKind, Error, Pose, QueryFilter, Real, Vec3};

use super::Game;
use crate::probe::{Hits, Probe, Query, Reading};

impl Probe {
    fn filter(&self) -> QueryFilter<'static> {
        let all = [BodyKind::Static, BodyKind::Kinematic, BodyKind::Dynamic];
        let wanted = all.into_iter().zip(self.kinds).filter(|&(_, is)| is);
        let kinds: heapless::Vec<_, 3> = wanted.map(|(kind, _)| kind).collect();
        let filter = QueryFilter::new().mask(self.mask).kinds(&kinds);
        filter.sensors(self.sensors)
    }
}

impl Reading {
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
