//! Finds a step's contacts between nodes and rigid bodies.
//!
//! Each is a plane that has a patch wholly behind it. A node that keeps to its planes, and goes no farther than
//! was searched, cannot have crossed anything. Any other is a *stray*, and its path is checked after the step.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::obstacle::Patch;
use super::{Node, Obstacle, Obstacles, Place, Swarm, Touch, ease_out, rise_out, span_of};
use crate::dynamics::{BodyIx, BodyState};
use crate::math::{Direction, Fx, Length, Point, Scaled, Unit, V3, fx, per_axis};
use crate::query::Bounds;
use crate::soft::tuning::SAME_PLANE;

/// The most contacts of one node: a corner of a room, and something in it.
const MOST_PLANES: usize = 4;
/// A patch that stands out from a plane by less than this, in metres, is behind it.
const FLUSH: Length = fx!(0.0002);
/// A triangle carries on the surface under a node if their normals agree to this cosine.
const SAME_SURFACE: Unit = fx!(0.7);
/// Of the neighbours that a wall stands in for, the share that a second wall at a right angle does not.
const BESIDE_A_WALL: Unit = fx!(0.87);

/// What a step remembers of a node.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Trail {
    pub start: Place,
    /// How far it may go without being a stray.
    pub leeway: Length,
    /// The nearest body within reach, and how far that is.
    pub(super) body: BodyIx,
    pub(super) distance: Length,
}

impl Trail {
    #[inline]
    fn of(node: &Node, leeway: Length) -> Self {
        Self {
            start: node.place,
            leeway,
            body: BodyIx::NONE,
            distance: Fx::MAX,
        }
    }
}

/// A plane that a point must stay in front of.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    pub normal: Direction,
    /// How far the point is from it.
    pub distance: Length,
}

#[derive(Clone, Copy)]
pub(super) struct Find<'p, 'a> {
    pub obstacle: &'p Obstacle<'a>,
    pub patch: Patch<'p, 'a>,
    pub part: u32,
    pub plane: Plane,
    /// How far the point will move over the body in the step, if nothing stops it.
    pub travel: Point,
}

type Finds<'p, 'a> = heapless::Vec<Find<'p, 'a>, MOST_PLANES>;

/// Lists the bodies in a box, by rising index, and returns whether there were more than it has room for.
pub(crate) type Gather<'s, 'a> = &'s dyn Fn(&Bounds, &mut Obstacles<'a>) -> bool;

type Work<'s, 'a, S> = &'s mut dyn FnMut(&mut S, Range<usize>, &[Obstacle<'a>]);

pub(crate) struct Survey<'s, 'a> {
    pub swarm: &'s Swarm,
    pub nodes: &'s [Node],
    pub trails: &'s mut [Trail],
    pub touches: &'s mut [Touch],
    pub bodies: &'a [BodyState],
    pub gather: Gather<'s, 'a>,
    /// Seconds in a step.
    pub step: Unit,
    /// How far beyond a node's radius contacts are made while nothing moves.
    pub margin: Length,
    /// How many touches it has made.
    pub count: usize,
    /// Whether some found no room.
    pub is_full: bool,
}

impl Find<'_, '_> {
    /// Whether `other` is wholly behind its plane. That drops the edges between the tiles of a floor.
    fn hides(&self, other: &Self, point: Point) -> bool {
        let (own, theirs) = (self.obstacle, other.obstacle);
        let Plane { normal, distance } = self.plane;
        let surface = point.dot(normal) + (FLUSH - distance).widen::<30>();
        (own.index == theirs.index || !(own.is_moving || theirs.is_moving))
            && distance <= other.plane.distance
            && !matches!(self.patch, Patch::Field(_))
            && other.patch.height(normal).is_some_and(|top| top <= surface)
    }

    /// The plane where the point's path meets the patch. The nearest would turn a near miss into a hit. `None` if the
    /// path misses it.
    pub fn ahead(&self, point: Point, radius: Length) -> Option<Plane> {
        let mut plane = self.plane;
        for _ in 0..2 {
            let (gap, closing) = (plane.distance - radius, -self.travel.along(plane.normal));
            if !gap.is_positive() || closing <= gap {
                break;
            }
            let way = self.travel.scaled::<30>(gap.ratio(closing));
            let reach = self.plane.distance + self.travel.taxicab();
            let (normal, distance) = self.patch.nearest(point + way, reach);
            if normal.along(plane.normal) >= SAME_PLANE {
                break;
            }
            let distance = distance - way.along(normal);
            if distance < radius {
                return None;
            }
            plane = Plane { normal, distance };
        }
        Some(plane)
    }

    /// A triangle's own plane, if it carries on the surface of `first`. Its edge would trip what slides in a bowl.
    fn as_face(&self, first: &Self, point: Point) -> Option<Plane> {
        let Patch::Triangle([a, b, c]) = self.patch else {
            return None;
        };
        let normal = (b - a).cross(c - a).direction()?;
        let normal = normal.negated_if((point - a).along(normal).is_negative());
        let distance = (point - a).along(normal);
        let is_smooth = normal.along(first.plane.normal) > SAME_SURFACE;
        (is_smooth && distance >= first.plane.distance - FLUSH)
            .then_some(Plane { normal, distance })
    }
}

/// Keeps the nearest, in order, and returns whether one was lost.
fn offer<'p, 'a>(finds: &mut Finds<'p, 'a>, new: Find<'p, 'a>, point: Point) -> bool {
    if finds.iter().any(|kept| kept.hides(&new, point)) {
        return false;
    }
    finds.retain(|kept| !new.hides(kept, point));
    let place = finds.partition_point(|kept| kept.plane.distance <= new.plane.distance);
    let is_full = finds.is_full();
    if place < MOST_PLANES {
        finds.truncate(MOST_PLANES - 1);
        _ = finds.insert(place, new);
    }
    is_full
}

/// A bound on how far something goes in a step, from how far it would go at its present velocity.
#[inline]
pub(super) fn stride(travel: Point) -> Length {
    (travel.largest() + travel.taxicab())
        .half()
        .scaled::<30>(fx!(1.15))
}

impl<'a> Survey<'_, 'a> {
    /// How far from a node anything that stays still can matter.
    #[inline]
    pub(super) fn reach_of(&self, node: &Node) -> Length {
        self.swarm.radius + self.margin + stride(node.velocity.scaled(self.step))
    }

    #[inline]
    pub(super) fn box_of(&self, node: &Node) -> [Point; 2] {
        let (point, reach) = (node.place.convert(), V3::splat(self.reach_of(node)));
        [point - reach, point + reach]
    }

    /// Hands `work` runs of items, each with the bodies around it. A run is halved until those are few enough.
    pub(super) fn in_runs(
        &mut self,
        count: usize,
        box_of: &dyn Fn(&Self, usize) -> [Point; 2],
        work: Work<'_, 'a, Self>,
    ) {
        let (mut start, mut length, mut obstacles) = (0, count, Obstacles::new());
        while start < count {
            let run = start..count.min(start + length);
            let boxes = run.clone().map(|item| box_of(self, item));
            let [low, high] = boxes.reduce(union).unwrap_or([V3::ZERO; 2]);
            obstacles.clear();
            let is_crowded =
                (self.gather)(&Bounds::new(low.to_vec3(), high.to_vec3()), &mut obstacles);
            if is_crowded && run.len() > 1 {
                length = run.len() / 2;
                continue;
            }
            self.is_full |= is_crowded;
            (start, length) = (run.end, run.len() + run.len().div_ceil(4));
            work(self, run, &obstacles);
        }
    }

    /// Whether no body is near any node, which one box can tell. If so, it starts their trails.
    fn is_in_the_open(&mut self) -> bool {
        let swarm = self.swarm;
        let reach = self.reach_of(&Node::new(V3::ZERO, V3::splat(swarm.fastest)));
        let [low, high]: [Point; 2] = swarm.bounds.map(|corner| corner.convert());
        let bounds = Bounds::new(
            (low - V3::splat(reach)).to_vec3(),
            (high + V3::splat(reach)).to_vec3(),
        );
        let mut obstacles = Obstacles::new();
        if (self.gather)(&bounds, &mut obstacles) || !obstacles.is_empty() {
            return false;
        }
        for (trail, node) in self.trails.iter_mut().zip(self.nodes) {
            *trail = Trail::of(node, reach - swarm.radius.half());
        }
        true
    }

    /// Returns whether any body is near.
    pub fn find_at_nodes(&mut self) -> bool {
        if self.is_in_the_open() {
            return false;
        }
        let mut is_any_near = false;
        let box_of = |survey: &Self, node: usize| survey.box_of(&survey.nodes[node]);
        self.in_runs(self.nodes.len(), &box_of, &mut |survey, run, obstacles| {
            is_any_near |= !obstacles.is_empty();
            run.for_each(|node| survey.find_at(node, obstacles));
        });
        is_any_near
    }

    fn find_at(&mut self, index: usize, obstacles: &[Obstacle<'a>]) {
        let (node, radius) = (&self.nodes[index], self.swarm.radius);
        let (point, still_reach) = (node.place.convert(), self.reach_of(node));
        self.trails[index] = Trail::of(node, still_reach - radius.half());
        let around = |reach| [point - V3::splat(reach), point + V3::splat(reach)];
        let (mut finds, mut is_unsure) = (Finds::new(), false);
        for obstacle in obstacles {
            if !obstacle.overlaps(&around(still_reach)) {
                continue;
            }
            let travel = (node.velocity - obstacle.velocity_at(point)).scaled(self.step);
            let reach = radius + self.margin + stride(travel);
            obstacle.patches(around(reach), &mut |patch, part| {
                let mut probe = |way: Point| {
                    let (normal, distance) = patch.nearest(point + way, reach);
                    let distance = distance - way.along(normal);
                    if distance < reach && (way == V3::ZERO || distance > radius.half()) {
                        let (patch, plane) = (*patch, Plane { normal, distance });
                        let find = Find {
                            obstacle,
                            patch,
                            part,
                            plane,
                            travel,
                        };
                        is_unsure |= offer(&mut finds, find, point);
                    }
                };
                probe(V3::ZERO);
                // A field may rise to meet the node.
                if matches!(patch, Patch::Field(_)) && travel.largest() > radius.half() {
                    probe(travel);
                }
            });
        }
        if let Some(first) = finds.first() {
            let trail = &mut self.trails[index];
            (trail.body, trail.distance) = (first.obstacle.index, first.plane.distance);
            is_unsure |= self.keep(index, &finds);
        }
        if is_unsure {
            self.trails[index].leeway = Fx::ZERO;
        }
    }

    /// Makes a node's touches, and returns whether they may let it through something.
    fn keep(&mut self, node: usize, finds: &[Find<'_, 'a>]) -> bool {
        let (point, radius) = (self.nodes[node].place.convert(), self.swarm.radius);
        let (mut kept, mut is_unsure) = (heapless::Vec::<_, MOST_PLANES>::new(), false);
        for (number, find) in finds.iter().enumerate() {
            let face = (number > 0)
                .then(|| find.as_face(&finds[0], point))
                .flatten();
            let plane = match find.patch {
                Patch::Field(_) => Some(find.plane),
                _ => face.or_else(|| find.ahead(point, radius)),
            };
            is_unsure |=
                face.is_none() && plane.is_none_or(|plane| plane.normal != find.plane.normal);
            let Some(plane) = plane else {
                continue;
            };
            let (mut cover, mut is_repeat) = (Unit::ONE, false);
            for &(body, normal) in &kept {
                let agreement = plane.normal.along(normal).clamp(Fx::ZERO, Unit::ONE);
                cover = cover.scaled(Unit::ONE - agreement).scaled(BESIDE_A_WALL);
                is_repeat |= agreement >= SAME_PLANE && body == find.obstacle.index;
            }
            if is_repeat {
                is_unsure |= find.travel.largest() > radius.times(4);
                continue;
            }
            _ = kept.push((find.obstacle.index, plane.normal));
            let shares = [Unit::ONE, Fx::ZERO, Fx::ZERO];
            is_unsure |= !self.add([node as u16; 3], shares, (find, plane), cover);
        }
        is_unsure
    }

    /// Returns whether there was room.
    pub(super) fn add(
        &mut self,
        nodes: [u16; 3],
        shares: [Unit; 3],
        (find, plane): (&Find<'_, 'a>, Plane),
        cover: Unit,
    ) -> bool {
        let Some(touch) = self.touches.get_mut(self.count) else {
            self.is_full = true;
            return false;
        };
        let (swarm, corners) = (self.swarm, nodes.map(|node| &self.nodes[usize::from(node)]));
        let point: Point = super::blend(corners.map(|node| node.place), shares).convert();
        let (gap, is_single) = (
            span_of(plane.distance - swarm.radius),
            shares[0] == Unit::ONE,
        );
        // The point on a face is found afresh in each step, and a jolt for each small error would keep it awake.
        let (gap, rise) = match is_single {
            true => ease_out(gap, &swarm.pace),
            false => rise_out(gap, Fx::ZERO, &swarm.pace),
        };
        *touch = Touch {
            nodes,
            is_single: is_single.into(),
            shares,
            normal: plane.normal,
            rise,
            grip: (find.obstacle).grip_at(point - plane.normal.reach(plane.distance)),
            slip_share: Unit::ONE,
            cover,
            ..Touch::zeroed()
        };
        touch.base = touch.height(self.nodes).saturating_sub(gap);
        if swarm.friction != Fx::ZERO {
            touch.friction = (swarm.friction * find.obstacle.friction(find.part, point)).root();
        }
        let weights = corners.map(|node| node.weight);
        self.count += usize::from(share_out(touch, weights, swarm, self.bodies));
        true
    }
}

/// Divides a touch's corrections between its nodes and its body, and returns whether any of them can move.
fn share_out(touch: &mut Touch, weights: [Unit; 3], swarm: &Swarm, bodies: &[BodyState]) -> bool {
    if touch.is_single != 0 && touch.grip.slot == 0 {
        touch.gains[0] = Fx::ONE;
        return weights[0].is_positive();
    }
    let parts = per_axis!(i => weights[i].scaled(touch.shares[i]));
    // Beside a pin, the lever of a free node would have no bound.
    let least = (0..3)
        .filter(|&i| parts[i].is_positive())
        .map(|i| weights[i].over(4));
    let own =
        Scaled::from(V3(parts).dot(V3(touch.shares))).max(least.max().unwrap_or(Fx::ZERO).into());
    let body = touch.grip.weight(bodies, swarm.unit_mass, &swarm.pace);
    let total = own + body * touch.grip.ease(bodies, Some(touch.normal));
    if !total.is_positive() {
        return false;
    }
    let inverse = Scaled::ONE / total;
    touch.gains = inverse.times(V3(parts)).0;
    if body.is_positive() {
        touch.body_gain = (body * inverse / swarm.pace.ticks).narrow();
        touch.slip_share = (total / (own + body * touch.grip.ease(bodies, None))).narrow();
    }
    true
}

#[inline]
pub(super) fn union(a: [Point; 2], b: [Point; 2]) -> [Point; 2] {
    [
        V3(per_axis!(i => a[0][i].min(b[0][i]))),
        V3(per_axis!(i => a[1][i].max(b[1][i]))),
    ]
}
