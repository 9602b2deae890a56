//! Boxes in a pair's frame, as their low and high corners, and what may reach into them.

use core::ops::ControlFlow;

use super::mesh::Sheet;
use super::terrain;
use crate::Vec3;
use crate::geometry::{Bvh, GridBox, Surface};
use crate::math::{Axes, Fx, Point, V3};
use crate::shape::{Convex, Placed};

impl Axes {
    /// The corners of a box along the outer axes that holds one along these.
    #[inline]
    pub(super) fn box_around(&self, [low, high]: [Point; 2]) -> [Point; 2] {
        let half = (high - low).half();
        let (middle, extent) = (
            self.outer_of(low + half),
            self.extent(half) + V3::splat(Fx(4)),
        );
        [middle - extent, middle + extent]
    }
}

impl Placed<'_> {
    /// The corners of a box around it.
    pub(super) fn bounds(&self) -> [Point; 2] {
        match self.shape {
            Convex::Hull(hull) => self
                .axes
                .box_around(hull.box_corners().map(Point::from_vec3))
                .map(|corner| self.centre + corner),
            _ => [self.centre - self.extent(), self.centre + self.extent()],
        }
    }
}

/// Whether A may reach into a box, whose corners are given from `centre`.
pub(super) fn is_near(a: &Surface<'_>, centre: Vec3, [low, high]: [Point; 2]) -> bool {
    let corners = [low, high].map(|corner| centre + corner.to_vec3());
    let overlaps = |bvh: Bvh<'_>| {
        let region = GridBox::new(corners);
        bvh.walk(|node| node.overlaps(&region), |_| ControlFlow::Break(()))
            .is_break()
    };
    match a {
        Surface::Plane => corners[0].y <= 0,
        Surface::Compound(compound) => overlaps(compound.bvh()),
        Surface::Mesh(mesh) => overlaps(mesh.bvh()),
        Surface::HeightField(_) => {
            let solid = [low, high + V3::on_axis(1, terrain::THICKNESS)];
            Sheet::new(a, centre).is_some_and(|sheet| sheet.any_face(solid, &mut |_| true))
        }
        Surface::DistanceField(field) => {
            let half = (high - low).half();
            field.distance(centre + (low + half).to_vec3())
                <= (half.length() + field.spacing()).to_real()
        }
        Surface::Convex(shape) => {
            let half = shape.half_extents().to_vec3();
            corners[0].least(half) == corners[0] && corners[1].most(-half) == corners[1]
        }
    }
}
