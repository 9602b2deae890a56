//! A mesh or a height field, as triangles in a pair's frame.

use core::cell::Cell;
use core::ops::ControlFlow;

use super::face::Face;
use crate::collide::convex::separation;
use crate::collide::{Visitor, terrain};
use crate::features::{MESHES, TERRAIN};
use crate::geometry::{Bend, GridBox, Surface};
use crate::math::{Axes, Direction, Fx, Length, Point, Unit, V3, fx, per_axis};
use crate::shape::{Convex, Placed};
use crate::{Mesh, Vec3};

/// A triangle hides an edge if it climbs in front of the contact by more than this slope.
const COVER_LEAN: Unit = fx!(0.0005);
/// An edge lies in a triangle's plane if it leaves that by less than this sine.
const IN_PLANE: Unit = fx!(0.01);
/// An edge comes up from under a floor if it meets that at more than this sine. At less, it may only be
/// running into a saddle.
const STEEP: Unit = fx!(0.8);
/// A floor is at more than this cosine (45°) to what it covers. Else it is only the same surface going on.
const ACROSS: Unit = fx!(0.7);
/// A way out of an overlap is shut by a triangle that climbs in front of it at this slope.
const SHUT: Unit = fx!(0.5);

pub(in crate::collide) struct Sheet<'a> {
    pub surface: &'a Surface<'a>,
    /// The pair's origin, in the sheet's frame.
    origin: Vec3,
    /// Its axes, if it is the second shape.
    axes: Option<&'a Axes>,
    /// See [`Manifolds::coarsened`](crate::collide::Manifolds::coarsened).
    pub coarsened: Cell<bool>,
}

impl<'a> Sheet<'a> {
    /// The first shape of a pair. `None` if it has no triangles.
    pub fn new(surface: &'a Surface<'a>, origin: Vec3) -> Option<Self> {
        let has_triangles = matches!(surface, Surface::Mesh(_) | Surface::HeightField(_));
        has_triangles.then_some(Self {
            surface,
            origin,
            axes: None,
            coarsened: Cell::new(false),
        })
    }

    /// The second.
    pub fn of_visitor(b: &'a Visitor<'a>) -> Option<Self> {
        Some(Self {
            axes: Some(&b.axes),
            ..Self::new(&b.surface, Vec3::ZERO)?
        })
    }

    /// Whether `test` holds for a triangle that may be in a box.
    pub fn any_face(&self, region: [Point; 2], test: &mut dyn FnMut(&Face) -> bool) -> bool {
        let mut visit = |face: &Face| {
            if face.is_near(region) && test(face) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        match self.surface {
            Surface::Mesh(mesh) if MESHES => {
                let own = self
                    .axes
                    .map_or(region, |axes| axes.transposed().box_around(region));
                let own = GridBox::new(own.map(|corner| self.origin + corner.to_vec3()));
                let flow = mesh.bvh().walk(
                    |node| node.overlaps(&own),
                    |index| self.visit_triangle(mesh, index, Some(&own), &mut visit),
                );
                flow.is_break()
            }
            Surface::HeightField(field) if TERRAIN => {
                let (flow, coarsened) = terrain::faces(field, self.origin, region, &mut visit);
                self.coarsened.set(self.coarsened.get() || coarsened);
                flow.is_break()
            }
            _ => false,
        }
    }

    /// Visits the triangles that may be in a box.
    pub fn faces(&self, region: [Point; 2], mut visit: impl FnMut(&Face)) {
        self.any_face(region, &mut |face| {
            visit(face);
            false
        });
    }

    /// Visits the triangles of the second shape that can be reached through boxes that `enter` accepts.
    pub fn faces_where(&self, enter: &dyn Fn([Point; 2]) -> bool, visit: &mut dyn FnMut(&Face)) {
        let (Surface::Mesh(mesh), Some(axes)) = (self.surface, self.axes) else {
            return;
        };
        let mut visit = |face: &Face| {
            visit(face);
            ControlFlow::Continue(())
        };
        let _ = mesh.bvh().walk(
            |node| enter(axes.box_around(node.corners().map(Point::from_vec3))),
            |index| self.visit_triangle(mesh, index, None, &mut visit),
        );
    }

    fn visit_triangle(
        &self,
        mesh: &Mesh<'_>,
        part: u32,
        region: Option<&GridBox>,
        visit: &mut dyn FnMut(&Face) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let soup = mesh.soup();
        let triangle = soup.triangle(part);
        let corners @ [a, b, c] = soup.corners(&triangle);
        if !triangle.has_area()
            || region.is_some_and(|region| {
                !region.overlaps(&GridBox::new([a.least(b).least(c), a.most(b).most(c)]))
            })
        {
            return ControlFlow::Continue(());
        }
        let beyond = per_axis!(i => match triangle.edges[i].bend() {
            Bend::Ridge | Bend::Valley => soup.triangle(triangle.neighbours[i]).normal,
            Bend::Flat | Bend::Open => triangle.normal,
        });
        let face = Face {
            corners: [V3::ZERO; 3],
            normal: triangle.normal,
            edges: triangle.edges,
            beyond,
            part,
        };
        match self.axes {
            None => face.cut_to_window(corners.map(|corner| corner - self.origin), visit),
            Some(axes) => visit(&Face {
                corners: corners.map(|corner| axes.outer_of(Point::from_vec3(corner))),
                normal: axes.outer_of(face.normal),
                beyond: beyond.map(|normal| axes.outer_of(normal)),
                ..face
            }),
        }
    }

    /// Whether a point is inside it, if it is a closed mesh.
    pub fn contains(&self, point: Point) -> Option<bool> {
        let own = self.axes.map_or(point, |axes| axes.inner_of(point));
        match self.surface {
            Surface::Mesh(mesh) if mesh.is_closed() => {
                Some(mesh.contains(self.origin + own.to_vec3()))
            }
            _ => None,
        }
    }

    /// Whether `test` holds for a triangle that passes within `range` of a point. It is also given the
    /// foot of the point on the triangle's plane.
    pub fn any_at(
        &self,
        point: Point,
        range: Length,
        test: &mut dyn FnMut(&Face, Point) -> bool,
    ) -> bool {
        let around = Point::splat(range);
        self.any_face([point - around, point + around], &mut |face| {
            let height = (point - face.corners[0]).along(face.normal);
            height.abs() <= range
                && face.is_over(point, range)
                && test(face, point - face.normal.reach(height))
        })
    }

    /// Whether a contact at the rim of `face` is covered: another triangle reaches out in front of it, and
    /// either holds the contact's edge, or is a floor that has `face` all under it. `can_stand` tells whether
    /// the body could be standing on a floor with a given normal.
    pub fn covers(
        &self,
        face: &Face,
        rim: &Rim,
        can_stand: &dyn Fn(Direction) -> bool,
        slop: Length,
    ) -> bool {
        self.any_at(rim.point, slop.half(), &mut |other, foot| {
            if other.part == face.part
                || !other.rises(foot, rim.normal, COVER_LEAN + rim.lean, Fx::ZERO)
            {
                return false;
            }
            let up = other
                .normal
                .negated_if(!(rim.eye - foot).dot(other.normal).is_positive());
            match rim.along.map(|along| along.along(up).abs()) {
                Some(sine) if sine < IN_PLANE => true,
                Some(sine) if sine < STEEP => false,
                _ => {
                    up.along(rim.normal) < ACROSS
                        && !face.rises(foot, up, COVER_LEAN, slop.half())
                        && can_stand(up)
                }
            }
        })
    }

    /// Whether a body overlaps a triangle, and has no open way out that is much shorter than `depth`.
    #[inline(never)]
    pub fn is_overlap_real(&self, face: &Face, body: &Placed, depth: Length, slop: Length) -> bool {
        let triangle = Placed {
            shape: Convex::Triangle(&face.corners),
            centre: V3::ZERO,
            axes: Axes::IDENTITY,
        };
        let out = separation(&triangle, body);
        let is_shut = || {
            self.any_at(out.on_a, slop, &mut |other, foot| {
                other.rises(foot, out.normal, SHUT, slop)
            })
        };
        out.distance.is_negative() && (depth.half() <= slop - out.distance || is_shut())
    }
}

/// A contact at the rim of a triangle.
pub(in crate::collide) struct Rim {
    pub point: Point,
    pub normal: Direction,
    /// How far, in radians, that may lean past the triangles that it belongs to.
    pub lean: Unit,
    /// The edge that gave the normal, unless the face did.
    pub along: Option<Direction>,
    /// A point inside the body.
    pub eye: Point,
}
