//! A mesh or a height field, as triangles in a pair's frame.

use core::cell::Cell;
use core::ops::ControlFlow;

use super::face::Face;
use crate::collide::{Visitor, terrain};
use crate::features::{MESHES, TERRAIN};
use crate::geometry::{Bend, GridBox, Surface};
use crate::math::{Axes, Direction, Fx, Length, Point, Unit, V3, fx, per_axis};
use crate::{Mesh, Vec3};

/// A triangle hides an edge if it climbs in front of the contact by more than this slope.
const COVER_LEAN: Unit = fx!(0.0005);
/// An edge lies in a triangle's plane if it leaves that by less than this sine.
const IN_PLANE: Unit = fx!(0.1);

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
            let is_over = |inward: [Direction; 3]| {
                (0..3).all(|i| (point - face.corners[i]).along(inward[i]) >= -range)
            };
            height.abs() <= range
                && is_over(face.inward())
                && test(face, point - face.normal.reach(height))
        })
    }

    /// Whether a contact at the rim of `face` is covered: another triangle reaches out in front of it, and
    /// either has `face` all behind it as seen from `eye`, or holds the edge that runs `along`.
    pub fn covers(
        &self,
        face: &Face,
        along: Option<Direction>,
        [rim, eye]: [Point; 2],
        normal: Direction,
        slop: Length,
    ) -> bool {
        self.any_at(rim, slop.half(), &mut |other, foot| {
            if other.part == face.part || !other.rises(foot, normal, COVER_LEAN, Fx::ZERO) {
                return false;
            }
            let up = other
                .normal
                .negated_if(!(eye - foot).dot(other.normal).is_positive());
            along.is_some_and(|along| along.along(up).abs() < IN_PLANE)
                || !face.rises(foot, up, COVER_LEAN, slop.half())
        })
    }
}
