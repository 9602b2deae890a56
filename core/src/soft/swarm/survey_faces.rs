//! Finds where a body reaches between nodes: a small ball on a coarse sheet, or a rope over a thin rail.

use bytemuck::{Pod, Zeroable};

use super::obstacle::Patch;
use super::survey::{Find, Plane, stride, union};
use super::{Obstacle, Survey, blend, nearest_shares};
use crate::math::{Fx, Length, Point, Unit, V3};
use crate::shape::{Convex, Placed};

/// The search for a face's deepest point stops after this many moves.
const DESCENTS: i32 = 4;

/// A triangle of a thing's surface, or a segment of a rope, which has its second node twice.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Face {
    pub nodes: [u16; 3],
    /// Its area at rest, in 65,535ths of the largest. Zero once it is torn.
    pub area: u16,
}

impl Face {
    #[inline]
    pub fn is_torn(&self) -> bool {
        self.area == 0
    }

    #[inline]
    pub fn is_segment(&self) -> bool {
        self.nodes[1] == self.nodes[2]
    }
}

/// A face, as it is when the step begins.
struct Facet {
    nodes: [u16; 3],
    corners: [Point; 3],
    velocities: [V3<20>; 3],
    /// The shares of its middle.
    middle: [Unit; 3],
    /// No corner is farther than this from there.
    radius: Length,
}

impl<'a> Survey<'_, 'a> {
    /// Comes after [`find_at_nodes`](Self::find_at_nodes). The faces of what `is_closed` have one side.
    pub fn find_at_faces(&mut self, faces: &[Face], is_closed: bool) {
        let box_of = |survey: &Self, face: usize| {
            let [a, b, c] = faces[face].nodes.map(|node| {
                let trail = &survey.trails[usize::from(node)];
                let reach = match trail.leeway {
                    Fx::ZERO => survey.reach_of(&survey.nodes[usize::from(node)]),
                    leeway => leeway + survey.swarm.radius,
                };
                let point = trail.start.convert();
                [point - V3::splat(reach), point + V3::splat(reach)]
            });
            union(union(a, b), c)
        };
        self.in_runs(faces.len(), &box_of, &mut |survey, run, obstacles| {
            if !obstacles.iter().any(Obstacle::can_poke) {
                return;
            }
            for face in run.filter(|&face| !faces[face].is_torn()) {
                let bounds = box_of(survey, face);
                for obstacle in obstacles {
                    if obstacle.can_poke() && obstacle.overlaps(&bounds) {
                        survey.meet(&survey.facet(&faces[face]), obstacle, is_closed);
                    }
                }
            }
        });
    }

    fn facet(&self, face: &Face) -> Facet {
        let nodes = face.nodes.map(|node| &self.nodes[usize::from(node)]);
        let (half, third) = (Unit::ONE.half(), Unit::ONE.over(3));
        let middle = match face.is_segment() {
            true => [half, half, Fx::ZERO],
            false => [Unit::ONE - third.times(2), third, third],
        };
        let corners = nodes.map(|node| node.place.convert());
        let centre = blend(corners, middle);
        Facet {
            nodes: face.nodes,
            corners,
            velocities: nodes.map(|node| node.velocity),
            middle,
            radius: V3(corners.map(|corner| stride(corner - centre))).largest(),
        }
    }

    fn meet(&mut self, facet: &Facet, obstacle: &Obstacle<'a>, is_closed: bool) {
        let (centre, step) = (blend(facet.corners, facet.middle), self.step);
        let travel_at = |shares: [Unit; 3]| {
            let body = obstacle.velocity_at(blend(facet.corners, shares));
            (blend(facet.velocities, shares) - body).scaled(step)
        };
        let reach = self.swarm.radius + self.margin + stride(travel_at(facet.middle));
        let around = V3::splat(reach + facet.radius);
        // Of a mesh's many triangles, only the nearest counts.
        let mut nearest: Option<([Unit; 3], Find<'_, 'a>)> = None;
        obstacle.patches([centre - around, centre + around], &mut |patch, part| {
            let Some((shares, plane)) = self.deepest(facet, (obstacle, patch), reach) else {
                return;
            };
            let (patch, travel) = (*patch, travel_at(shares));
            let find = Find {
                obstacle,
                patch,
                part,
                plane,
                travel,
            };
            if let Patch::Solid(solid, _) = patch {
                self.add_corners(facet, (&find, &solid), reach, is_closed);
                self.add_ahead(facet, shares, &find);
            } else if nearest.is_none_or(|(_, best)| plane.distance < best.plane.distance) {
                nearest = Some((shares, find));
            }
        });
        if let Some((shares, find)) = nearest {
            self.add_ahead(facet, shares, &find);
        }
    }

    /// A face rests nearer than a node, and nearer than it takes to be found. Otherwise its contact would come and
    /// go, and it would shiver.
    fn add_ahead(&mut self, facet: &Facet, shares: [Unit; 3], find: &Find<'_, 'a>) {
        let nearer = self.swarm.radius.half();
        if let Some(mut plane) = find.ahead(blend(facet.corners, shares), nearer) {
            plane.distance += nearer;
            self.add(facet.nodes, shares, (find, plane), Fx::ZERO);
        }
    }

    /// The point of a face that is nearest to a patch, if it is clearly nearer than the corners. It is found by
    /// projected descent (Macklin and others, "Local Optimization for Robust Signed Distance Field Collision", 2020).
    fn deepest(
        &self,
        facet: &Facet,
        (obstacle, patch): (&Obstacle<'a>, &Patch<'_, 'a>),
        reach: Length,
    ) -> Option<([Unit; 3], Plane)> {
        let search = reach + facet.radius.times(2);
        let measure = |point: Point| {
            let (normal, distance) = patch.nearest(point, search);
            Plane { normal, distance }
        };
        let (mut shares, mut point) = (facet.middle, blend(facet.corners, facet.middle));
        let mut plane = measure(point);
        // The distance to a convex patch lies above its tangent.
        let drops = facet
            .corners
            .map(|corner| (corner - point).along(plane.normal));
        let lowest = plane.distance + drops[0].min(drops[1]).min(drops[2]);
        if lowest >= reach {
            return None;
        }
        let at_corner = |corner: usize| match &self.trails[usize::from(facet.nodes[corner])] {
            trail if trail.body == obstacle.index => trail.distance,
            _ => measure(facet.corners[corner]).distance,
        };
        let clearly = at_corner(0).min(at_corner(1)).min(at_corner(2)) - self.swarm.radius.over(4);
        if lowest >= clearly {
            return None;
        }
        let mut best = (shares, plane);
        for descent in 1..=DESCENTS {
            // To the patch's core, which finds a ball's nearest point at once.
            let to_core = plane.distance.min(search) + patch.rounding().min(search);
            let stride = to_core.max(facet.radius.over(1 << descent));
            let next = nearest_shares(facet.corners, point - plane.normal.reach(stride));
            if next == shares {
                break;
            }
            (shares, point) = (next, blend(facet.corners, next));
            plane = measure(point);
            if plane.distance < best.1.distance {
                best = (shares, plane);
            }
        }
        (best.1.distance < clearly.min(reach)).then_some(best)
    }

    /// Contacts where the corners of a patch stand on a triangle. One alone would not hold a small box level.
    fn add_corners(
        &mut self,
        facet: &Facet,
        (find, solid): (&Find<'_, 'a>, &Placed<'a>),
        reach: Length,
        is_closed: bool,
    ) {
        let [a, b, c] = facet.corners;
        let is_small = solid.shape.radius() < Length::ONE.times(100);
        let Some(outward) = (b - a).cross(c - a).direction().filter(|_| is_small) else {
            return;
        };
        let is_behind = find.plane.normal.dot(outward).is_positive();
        if matches!(solid.shape, Convex::Sphere(_)) || (is_closed && is_behind) {
            return;
        }
        let normal = outward.negated_if(!is_behind);
        for corner in solid.facing(normal) {
            let (shares, distance) = (
                nearest_shares(facet.corners, corner),
                (a - corner).along(normal),
            );
            let is_inside = shares.iter().all(|share| share.is_positive());
            if is_inside && distance < reach && distance >= find.plane.distance - self.swarm.radius
            {
                let distance = distance + self.swarm.radius.half();
                self.add(
                    facet.nodes,
                    shares,
                    (find, Plane { normal, distance }),
                    Fx::ZERO,
                );
            }
        }
    }
}
