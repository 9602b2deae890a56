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
/// A contact that is deeper than this in a neighbour, in metres, is at no seam.
const BURIED: Length = fx!(2);
/// Half of the edge of the box that stands for a plane, in metres.
const PLANE: Length = fx!(16);

/// A shape in a manifold's frame.
pub(crate) struct Setting<'a> {
    pub surface: &'a Surface<'a>,
    /// The shape's axes.
    pub axes: Axes,
    /// The manifold's origin, in the shape's frame.
    pub origin: Vec3,
    /// Which children of a compound count.
    pub parts: &'a dyn Fn(u32) -> bool,
}

impl Setting<'_> {
    /// Visits the convex pieces that are within `range` of a point, in the shape's axes and from that point.
    fn pieces(&self, point: Point, range: Length, visit: &mut dyn FnMut(&Placed)) {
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
                        if (self.parts)(index) {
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

/// A plane, by a point of it and its normal.
type Plane = (Point, Direction);

/// What a neighbour does to a contact.
#[derive(Clone, Copy)]
enum Verdict {
    /// The tile rises from the neighbour's surface, on this plane.
    Ramp(Plane),
    /// The tile is all under this plane, the neighbour's surface.
    Covered(Plane),
}

/// A contact whose first shape is a tile.
pub(crate) struct Seam<'a> {
    manifold: &'a Manifold,
    /// The middle of its points, on the tile.
    pub point: Point,
    /// From that point to the rider's centre, when they meet.
    to_rider: Point,
    depth: Length,
    slop: Length,
    verdict: Option<Verdict>,
}

impl<'a> Seam<'a> {
    pub fn new(manifold: &'a Manifold, rider: Point, slop: Length) -> Self {
        // Points that were merged share the lead of the deepest, and the others may then lie off the tile.
        let least = manifold.least_separation();
        let deepest = || {
            manifold
                .touches
                .iter()
                .filter(|touch| touch.separation <= least + slop)
        };
        let count = deepest().count() as i32;
        let share = |touch| {
            V3(manifold
                .point_on_a(touch, V3::ZERO)
                .0
                .map(|part| part.over(count)))
        };
        let point = deepest().fold(V3::ZERO, |sum, touch| sum + share(touch));
        let depth = (-least).clamp(Fx::ZERO, Fx::ONE);
        Self {
            manifold,
            point,
            to_rider: rider + manifold.lead - point,
            depth,
            slop,
            verdict: None,
        }
    }

    /// Hears each piece of `neighbour` that touches the contact and reaches out in front of it.
    pub fn consult(&mut self, neighbour: &Setting<'_>, tile: &Setting<'_>) {
        let (normal, to_rider) = (
            neighbour.axes.inner_of(self.manifold.normal),
            neighbour.axes.inner_of(self.to_rider),
        );
        // Far enough to be over the neighbour, though the normal leans only a little and the contact is a slop short.
        let ahead = normal.reach(self.slop.times(16) + self.depth.times(4));
        neighbour.pieces(self.point, self.slop, &mut |piece| {
            if !rises(piece, normal, self.slop.over(32)) {
                return;
            }
            let (up, height) = if let Convex::Triangle(&[a, b, c]) = piece.shape
                && (MESHES || TERRAIN)
            {
                let up = (b - a).cross(c - a).direction().unwrap_or(normal);
                let up = up.negated_if(!to_rider.dot(up).is_positive());
                (up, a.along(up))
            } else {
                let (up, distance) = piece.nearest(ahead);
                (up, ahead.along(up) - distance)
            };
            // The side of a piece, whose top is level with the contact, covers nothing.
            let cosine = up.along(normal);
            if cosine < SAME_NORMAL
                && (cosine > WORTH_TURNING || rises(piece, normal, self.slop + self.depth))
            {
                let verdict = self.judge(neighbour.axes.outer_of(up), height, tile);
                // Of several covers, the one that the rider is most squarely over is taken.
                self.verdict =
                    [verdict, self.verdict]
                        .into_iter()
                        .flatten()
                        .max_by_key(|verdict| match *verdict {
                            Verdict::Ramp(_) => None,
                            Verdict::Covered((_, up)) => Some(self.to_rider.along(up)),
                        });
            }
        });
    }

    /// The neighbour's surface has the normal `up`, and is `height` above the contact.
    fn judge(&self, up: Direction, height: Length, tile: &Setting<'_>) -> Option<Verdict> {
        if height.abs() > BURIED {
            return None;
        }
        let (manifold, level) = (self.manifold, self.point + up.reach(height));
        let lowest = -(self.slop.times(2) + self.depth + height.abs());
        if manifold
            .touches
            .iter()
            .filter(|touch| touch.separation <= manifold.least_separation() + self.slop)
            .any(|touch| (manifold.point_on_a(touch, V3::ZERO) - level).along(up) < lowest)
        {
            return None;
        }
        let (own_up, normal) = (tile.axes.inner_of(up), tile.axes.inner_of(manifold.normal));
        let above = own_up.reach(self.slop) + normal.reach(self.slop.over(32));
        let mut rising: Option<(Direction, Length)> = None;
        tile.pieces(level, self.slop.times(2) + height.abs(), &mut |piece| {
            if rises(piece, own_up, self.slop.over(8)) {
                let nearest = piece.nearest(above);
                rising = rising.filter(|old| old.1 <= nearest.1).or(Some(nearest));
            }
        });
        let Some((outward, distance)) = rising else {
            return Some(Verdict::Covered((level, up)));
        };
        let foot = level + tile.axes.outer_of(above - outward.reach(distance));
        let is_slope = outward.along(normal) < WORTH_TURNING && outward.dot(own_up).is_positive();
        is_slope.then(|| Verdict::Ramp((foot, tile.axes.outer_of(outward))))
    }

    /// `None` if the manifold stays as it is. Else what takes its place, if anything.
    pub fn outcome(&self) -> Option<Option<Manifold>> {
        let (point, normal) = match self.verdict? {
            // A rider that is right on the seam may have no other support.
            Verdict::Covered(_) if self.depth == Fx::ZERO => return Some(None),
            Verdict::Covered(plane) | Verdict::Ramp(plane) => plane,
        };
        let mut turned = Manifold {
            normal,
            ..self.manifold.clone()
        };
        for touch in &mut turned.touches {
            touch.separation = (touch.point - point).along(normal);
        }
        Some(Some(turned))
    }
}
