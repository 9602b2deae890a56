//! Triangle meshes against convex shapes, planes, height fields and each other.
//!
//! As on a height field, a body can only be nearest to a face, a ridge or a peak, and each gives only
//! normals that the surface has there. A mesh has two sides, and a body is on the side of its centre.
//!
//! Links between triangles settle most cases at once. They cannot show a T-junction, a crack, or an edge
//! that is buried in another part of the mesh. So a contact on a sharp edge is also tested against whatever
//! triangles pass through its point: if one of those rises in front of it, the edge is not really there.

mod contour;
mod convex;
mod face;
mod landing;
mod sheet;
mod sheets;
mod side;
mod sunk;

pub(super) use convex::receive;
pub(super) use face::Face;
pub(super) use sheet::Sheet;
pub(super) use sheets::on_sheet;

use super::patches::{Patches, Site};
use super::region::is_near;
use super::{Manifolds, Reach, Visitor};
use crate::geometry::Surface;
use crate::math::{Axes, Direction, Fx, Length, Point, V3};
use crate::shape::{Convex, Placed};

/// B is a mesh.
#[inline(never)]
pub(super) fn on_plane(b: &Visitor, reach: &Reach, found: &mut Manifolds) {
    let Some(sheet) = Sheet::of_visitor(b) else {
        return;
    };
    let (height, limit) = (
        Length::from_real(b.centre.y).within(super::convex::WINDOW),
        reach.limit(Direction::Y),
    );
    let mut patches = Patches::new([&Surface::Plane, &b.surface], reach.slop);
    sheet.faces_where(&|[low, _]| height + low[1] <= limit, &mut |face| {
        for peak in face.peaks().filter(|peak| height + peak[1] <= limit) {
            let site = Site {
                normal: Direction::Y,
                lead: V3::ZERO,
                parts: [0, face.part],
            };
            patches.add(site, peak, height + peak[1]);
        }
    });
    patches.finish(None, found);
}

/// B is a mesh, and A is too large to be the second shape. Each triangle meets it as a convex shape.
#[inline(never)]
pub(super) fn on_large_convex(a: Convex, b: &Visitor, reach: &Reach, found: &mut Manifolds) {
    let (surface, Some(sheet)) = (Surface::Convex(a), Sheet::of_visitor(b)) else {
        return;
    };
    let offset = Point::from_vec3(b.centre);
    let mut patches = Patches::new([&surface, &b.surface], reach.slop);
    let is_close = |[low, high]: [Point; 2]| {
        let half = (high - low).half();
        is_near(&surface, b.centre, reach.sweep([low, high]))
            && a.nearest(offset + low + half).1
                <= half.length() + reach.margin + reach.travel.taxicab()
    };
    sheet.faces_where(&is_close, &mut |face| {
        let centre = face.centre();
        let corners = face.corners.map(|corner| corner - centre);
        let triangle = Placed {
            shape: Convex::Triangle(&corners),
            centre: V3::ZERO,
            axes: Axes::IDENTITY,
        };
        let Some(mut manifold) = super::convex::manifold(a, offset + centre, &triangle, reach)
        else {
            return;
        };
        manifold.parts[1] = face.part;
        manifold
            .touches
            .iter_mut()
            .for_each(|touch| touch.point += centre);
        let is_covered = |point: Point| {
            sheet.any_at(point, reach.slop.half(), &mut |other, foot| {
                other.rises(foot, -manifold.normal, Fx::ZERO, reach.margin)
            })
        };
        if manifold
            .touches
            .iter()
            .any(|touch| !is_covered(touch.point))
        {
            patches.add_manifold(&manifold);
        }
    });
    patches.finish(None, found);
}
