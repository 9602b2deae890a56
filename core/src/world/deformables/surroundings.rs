//! The rigid bodies around a web or a fluid: their contacts before a step, and the check of strays after it.

use crate::collide::{Aabb, Search};
use crate::dynamics::BodyIx;
use crate::math::{Fx, Length, Point};
use crate::query::{Bounds, Ray};
use crate::slots::BitSet;
use crate::soft::swarm::{Node, Obstacle, Obstacles, Survey, Swarm, Touch, Trail};
use crate::soft::web::{Face, Tie};
use crate::world::store::{Store, View};
use crate::{Body, Filter, QueryFilter, Real, Vec3};

struct Overlapping<'a>(Aabb, &'a mut dyn FnMut(u32));

impl Search for Overlapping<'_> {
    const NARROWS: bool = false;

    fn enters(&self, bounds: &Aabb) -> bool {
        self.0.overlaps(bounds)
    }

    fn visit(&mut self, item: u32) {
        self.1(item);
    }
}

/// A web or a fluid, as its contacts see it.
pub(super) struct Crowd<'a> {
    pub swarm: &'a mut Swarm,
    pub nodes: &'a mut [Node],
    pub trails: &'a mut [Trail],
    pub touches: &'a mut [Touch],
    pub ties: &'a [Tie],
}

impl Crowd<'_> {
    /// Whether an anchor keeps it from meeting a body.
    fn passes(ties: &[Tie], view: &View<'_>, body: BodyIx) -> bool {
        ties.iter().any(|tie| {
            tie.collides == 0 && view.anchored(tie).is_some_and(|(index, _)| index == body)
        })
    }
}

impl<'a> View<'a> {
    /// Visits the solid bodies that a filter meets and whose boxes overlap one, in no fixed order.
    pub(super) fn bodies_in(&self, bounds: &Bounds, filter: Filter, visit: &mut dyn FnMut(BodyIx)) {
        let visit = &mut |item: u32| {
            let body = &self.bodies[BodyIx(item)];
            if body.filter.meets(filter) && !body.is_sensor() {
                visit(BodyIx(item));
            }
        };
        let mut search = Overlapping(Aabb::new(bounds.low, bounds.high), visit);
        for moving in [false, true] {
            self.header.trees.walk(self.nodes, moving, &mut search);
        }
    }

    /// How far along a ray it first enters a body, and the normal there. One that it starts in does not count.
    pub(super) fn first_surface(
        &self,
        ray: &Ray,
        filter: &QueryFilter<'_>,
    ) -> Option<(Real, Vec3)> {
        let test = |body: &crate::query::Posed<'_>, limit| {
            body.cast_ray_within(ray, limit)
                .filter(|hit| hit.distance > 0)
        };
        let (_, hit) = self.first_hit(ray.beam(), filter, &test)?;
        Some((hit.distance, hit.normal))
    }

    /// See [`Survey::gather`]. `bounds` is from the swarm's origin.
    fn gather(
        &self,
        (swarm, ties): (&Swarm, &[Tie]),
        bounds: &Bounds,
        found: &mut Obstacles<'a>,
    ) -> bool {
        let (mut lowest, mut is_crowded) =
            (heapless::Vec::<BodyIx, { Obstacle::MOST }>::new(), false);
        let in_world = Bounds::new(bounds.low + swarm.origin, bounds.high + swarm.origin);
        self.bodies_in(&in_world, swarm.filter, &mut |index| {
            if !Crowd::passes(ties, self, index) {
                is_crowded |= lowest.is_full();
                let place = lowest.partition_point(|&other| other < index);
                if place < Obstacle::MOST {
                    lowest.truncate(Obstacle::MOST - 1);
                    _ = lowest.insert(place, index);
                }
            }
        });
        let wakes = swarm.is_restless(&self.header.timing);
        found.extend(lowest.into_iter().filter_map(|index| {
            let body = &self.bodies[index];
            let is_moving = self.awake.has(index.0) || (wakes && body.is_dynamic());
            Obstacle::new(
                (index, body),
                self.posed(body)?,
                is_moving,
                (swarm.origin, bounds),
            )
        }));
        is_crowded
    }
}

impl Store<'_> {
    /// Makes a thing's touches, and returns whether there was room for all.
    pub(super) fn survey(
        &mut self,
        crowd: Crowd<'_>,
        margin: Length,
        (faces, is_closed): (&[Face], bool),
    ) -> bool {
        let (view, swarm) = (self.view(), &*crowd.swarm);
        let mut survey = Survey {
            swarm,
            nodes: &crowd.nodes[..swarm.count as usize],
            trails: crowd.trails,
            touches: crowd.touches,
            bodies: view.bodies,
            gather: &|bounds, found| view.gather((swarm, crowd.ties), bounds, found),
            step: view.header.timing.step,
            margin,
            count: 0,
            is_full: false,
        };
        if survey.find_at_nodes() {
            survey.find_at_faces(faces, is_closed);
        }
        let (count, is_full) = (survey.count, survey.is_full);
        if swarm.is_restless(&self.header.timing) {
            for index in crowd.touches[..count]
                .iter()
                .filter_map(|touch| touch.grip.body())
            {
                if self.bodies[index].is_dynamic() {
                    self.disturb(index);
                }
            }
        }
        crowd.swarm.touches = count as u32;
        !is_full
    }

    /// Counts the step toward sleep, and stops each stray where its path meets a body that stood still.
    pub(super) fn review_paths(&self, crowd: Crowd<'_>) {
        let (may_sleep, timing) = (self.header.may_sleep != 0, &self.header.timing);
        crowd
            .swarm
            .count_step(crowd.nodes, crowd.trails, may_sleep, timing);
        let (view, swarm) = (self.view(), &*crowd.swarm);
        for touch in &crowd.touches[..swarm.touches as usize] {
            let depth = || touch.base.saturating_sub(touch.height(crowd.nodes));
            if touch.grip.slot == 0
                && touch.is_single != 0
                && depth() > swarm.radius.half().convert()
            {
                crowd.trails[usize::from(touch.nodes[0])].leeway = Fx::ZERO;
            }
        }
        let nodes = crowd.nodes[..swarm.count as usize]
            .iter_mut()
            .zip(&*crowd.trails);
        let is_stray = |node: &Node, trail: &Trail| {
            let way: Point = (node.place - trail.start).convert();
            node.weight.is_positive() && way.square() > trail.leeway * trail.leeway
        };
        let is_solid = |body: Body<'_>| {
            let index = BodyIx(body.id().index());
            !view.stepped.has(index.0) && !Crowd::passes(crowd.ties, &view, index)
        };
        let filter = QueryFilter::new()
            .colliding_with(swarm.filter)
            .only(&is_solid);
        for (node, trail) in nodes.filter(|(node, trail)| is_stray(node, trail)) {
            let (way, start) = (node.place - trail.start, swarm.position_of(trail.start));
            let mut is_near = false;
            let path = Bounds::new(start, swarm.position_of(node.place));
            view.bodies_in(&path, swarm.filter, &mut |index| {
                is_near |= !view.stepped.has(index.0)
            });
            let Some(direction) = way.direction().filter(|_| is_near) else {
                continue;
            };
            let ray = Ray::along(start, direction, way.length().to_real());
            if let Some((distance, normal)) = view.first_surface(&ray, &filter) {
                node.stop_at(
                    trail.start,
                    (direction, Fx::from_real(distance)),
                    swarm.radius,
                    against(normal, way.to_vec3()),
                );
            }
        }
    }
}

/// A normal, turned to face what comes along `way`.
fn against(normal: Vec3, way: Vec3) -> crate::math::Direction {
    crate::math::Direction::from_vec3(normal).negated_if(normal.dot(way) > 0)
}
