//! Hides the seam between two pieces that are laid side by side: children of a compound, or bodies that
//! are not dynamic.
//!
//! A rider that slides from one to the next is a little sunk, or looks ahead, and so meets the side or the
//! edge of the next, the *tile*. The sign of that is a neighbour that touches the contact and reaches out in
//! front of it. If the tile is all under that neighbour's surface, the contact is dropped. If the tile
//! rises from there, as a ramp does, the contact takes the normal of what rises.

use core::ops::ControlFlow;

use super::Manifold;
use super::mesh::Sheet;
use crate::Vec3;
use crate::features::{MESHES, TERRAIN};
use crate::geometry::{GridBox, Surface};
use crate::math::{Axes, Direction, Fx, Length, Point, Unit, V3, fx};
use crate::shape::{Convex, Placed};

/// Two normals are the same if they agree to this cosine: about a twentieth of a degree.
const SAME_NORMAL: Unit = fx!(0.9999996);
/// A contact is turned only by more than this cosine: 8°.
const WORTH_TURNING: Unit = fx!(0.99);
/// Half of the edge of the box that stands for a plane, in metres.
const PLANE: Length = fx!(16);

/// A shape in a manifold's frame.
pub(crate) struct Setting<'a> {
    pub surface: &'a Surface<'a>,
    /// The shape's axes.
    pub axes: Axes,
    /// The manifold's origin, in the shape's frame.
    pub origin: Vec3,
}

/// Which children or triangles count.
type Parts<'a> = &'a dyn Fn(u32) -> bool;

impl Setting<'_> {
    /// Visits the convex pieces that are within `range` of a point, in the shape's axes and from that point.
    fn pieces(
        &self,
        point: Point,
        range: Length,
        parts: Parts<'_>,
        visit: &mut dyn FnMut(&Placed),
    ) {
        let point = self.origin + self.axes.inner_of(point).to_vec3();
        let around = Point::splat(range);
        let mut offer = |shape: Convex, centre: Vec3, axes: Axes| {
            let own = Point::from_vec3(axes.inner_of_far(-centre));
            let (size, half) = (own.abs(), shape.half_extents());
            if (0..3).all(|i| size[i] <= half[i] + range) && shape.nearest(own).1 <= range {
                visit(&Placed {
                    shape,
                    centre: V3::from_vec3(centre),
                    axes,
                });
            }
        };
        match self.surface {
            Surface::Convex(shape) => offer(*shape, -point, Axes::IDENTITY),
            Surface::Plane => offer(
                Convex::Box(V3::splat(PLANE)),
                Vec3::Y * -(point.y + PLANE.to_real()),
                Axes::IDENTITY,
            ),
            Surface::Compound(compound) if MESHES => {
                let region = GridBox::new([point - around.to_vec3(), point + around.to_vec3()]);
                let _ = compound.bvh().walk(
                    |node| node.overlaps(&region),
                    |index| {
                        if parts(index) {
                            let part = compound.part(index);
                            offer(part.shape, part.position - point, part.axes);
                        }
                        ControlFlow::Continue(())
                    },
                );
            }
            Surface::DistanceField(field) if MESHES => {
                let (normal, half) = (field.normal(point), field.spacing());
                let centre = normal * -field.distance(point).saturating_add(half.to_real());
                offer(
                    Convex::Box(V3::splat(half)),
                    centre,
                    Axes::with_y(V3::from_vec3(normal), Direction::X),
                );
            }
            surface if MESHES || TERRAIN => {
                if let Some(sheet) = Sheet::new(surface, point) {
                    sheet.any_face([-around, around], &mut |face| {
                        offer(Convex::Triangle(&face.corners), Vec3::ZERO, Axes::IDENTITY);
                        false
                    });
                }
            }
            _ => {}
        }
    }
}

/// Whether a piece reaches more than `height` from the origin along a direction.
fn rises(piece: &Placed, direction: Direction, height: Length) -> bool {
    piece.centre.dot(direction) + piece.core_reach(direction).dot(direction)
        > (height - piece.shape.rounding()).widen::<30>()
}

/// The surface of a neighbour at a contact.
#[derive(Clone, Copy)]
pub(crate) struct Cover {
    normal: Direction,
    /// Above the contact's point.
    height: Length,
}

/// A contact whose first shape is a tile.
pub(crate) struct Seam {
    /// The middle of its points, on the tile.
    pub point: Point,
    normal: Direction,
    /// From that point to the rider's centre.
    to_rider: Point,
    depth: Length,
    slop: Length,
}

impl Seam {
    pub fn new(manifold: &Manifold, rider: Point, slop: Length) -> Self {
        let count = manifold.touches.len() as i32;
        let share = |touch| {
            V3(manifold
                .point_on_a(touch, V3::ZERO)
                .0
                .map(|part| part.over(count)))
        };
        let point = manifold
            .touches
            .iter()
            .fold(V3::ZERO, |sum, touch| sum + share(touch));
        let depth = (-manifold.least_separation()).clamp(Fx::ZERO, Fx::ONE);
        Self {
            point,
            normal: manifold.normal,
            to_rider: rider - point,
            depth,
            slop,
        }
    }

    /// The surface of a piece of `neighbour` that touches the contact and reaches out in front of it.
    pub fn cover(&self, neighbour: &Setting<'_>, parts: Parts<'_>) -> Option<Cover> {
        let (normal, to_rider) = (
            neighbour.axes.inner_of(self.normal),
            neighbour.axes.inner_of(self.to_rider),
        );
        let ahead = normal.reach((self.slop + self.depth).times(4));
        let mut found: Option<Cover> = None;
        neighbour.pieces(self.point, self.slop, parts, &mut |piece| {
            if !rises(piece, normal, self.slop.over(32)) {
                return;
            }
            let (up, height) = if let Convex::Triangle(&[a, b, c]) = piece.shape {
                let up = (b - a).cross(c - a).direction().unwrap_or(normal);
                let up = up.negated_if(!to_rider.dot(up).is_positive());
                (up, a.along(up))
            } else {
                let (up, distance) = piece.nearest(ahead);
                (up, ahead.along(up) - distance)
            };
            // Of several, the one that the rider is most squarely over is taken.
            let cover = Cover {
                normal: neighbour.axes.outer_of(up),
                height,
            };
            let is_better =
                |old: Cover| self.to_rider.dot(cover.normal) > self.to_rider.dot(old.normal);
            if up.along(normal) < SAME_NORMAL && found.is_none_or(is_better) {
                found = Some(cover);
            }
        });
        found
    }

    /// Returns whether the manifold stays, and turns it if it must.
    pub fn mend(
        &self,
        manifold: &mut Manifold,
        cover: Cover,
        tile: &Setting<'_>,
        parts: Parts<'_>,
    ) -> bool {
        let on_cover = self.point + cover.normal.reach(cover.height);
        let lowest = -(self.slop.times(2) + self.depth + cover.height.abs());
        let height_of =
            |touch| (manifold.point_on_a(touch, V3::ZERO) - on_cover).along(cover.normal);
        if manifold
            .touches
            .iter()
            .any(|touch| height_of(touch) < lowest)
        {
            return true;
        }
        let (up, normal) = (
            tile.axes.inner_of(cover.normal),
            tile.axes.inner_of(self.normal),
        );
        let above = up.reach(self.slop) + normal.reach(self.slop.over(32));
        let mut rising: Option<(Direction, Length)> = None;
        tile.pieces(on_cover, self.slop.times(2), parts, &mut |piece| {
            if rises(piece, up, self.slop.over(8)) {
                let nearest = piece.nearest(above);
                rising = rising.filter(|old| old.1 <= nearest.1).or(Some(nearest));
            }
        });
        let Some((outward, distance)) = rising else {
            return false;
        };
        if outward.along(normal) < WORTH_TURNING && outward.dot(up).is_positive() {
            let on_tile = on_cover + tile.axes.outer_of(above - outward.reach(distance));
            manifold.normal = tile.axes.outer_of(outward);
            for touch in &mut manifold.touches {
                touch.separation = (touch.point - on_tile).along(manifold.normal);
            }
        }
        true
    }
}
