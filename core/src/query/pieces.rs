//! Any shape as convex pieces, found by where they are.

use core::cell::RefCell;

use super::{Beam, Bounds};
use crate::features::{MESHES, TERRAIN};
use crate::geometry::{Bvh, Surface};
use crate::math::{Axes, Direction, Fx, Length, V3, far};
use crate::shape::{Convex, Placed};
use crate::{Real, Vec3, real};

/// A triangle is halved until it is no wider than this along any axis, in metres, or than what it
/// is measured against.
const WIDEST_TRIANGLE: Real = real!(128);

/// A convex part of a shape.
#[derive(Clone, Copy)]
pub(crate) enum Piece<'a> {
    /// With its origin and its axes.
    Convex(Convex<'a>, Vec3, Axes),
    Triangle([Vec3; 3]),
    /// A point of it, and its normal.
    Plane(Vec3, Direction),
}

/// Takes a piece and the number of its part, and may shrink the beam.
pub(crate) type Visit<'v, 'a> = dyn FnMut(&mut Beam, &Piece<'a>, u32) + 'v;

impl Piece<'_> {
    /// The piece as seen from outside the frame that it is in.
    pub(super) fn outer(&self, origin: Vec3, axes: &Axes) -> Self {
        let place = |point| origin + far::outer_of(axes, point);
        match *self {
            Self::Convex(shape, centre, own) => {
                Self::Convex(shape, place(centre), axes.transposed().relative(&own))
            }
            Self::Triangle(corners) => Self::Triangle(corners.map(place)),
            Self::Plane(point, normal) => Self::Plane(place(point), axes.outer_of(normal)),
        }
    }

    /// The piece as seen from a frame.
    pub(super) fn inner(&self, origin: Vec3, axes: &Axes) -> Self {
        self.moved(-origin).outer(Vec3::ZERO, &axes.transposed())
    }

    pub(super) fn moved(&self, offset: Vec3) -> Self {
        match *self {
            Self::Convex(shape, centre, axes) => Self::Convex(shape, centre + offset, axes),
            Self::Triangle(corners) => Self::Triangle(corners.map(|corner| corner + offset)),
            Self::Plane(point, normal) => Self::Plane(point + offset, normal),
        }
    }

    pub(super) fn bounds(&self) -> Bounds {
        match *self {
            Self::Convex(shape, centre, axes) => {
                Bounds::at(centre).widened(at_origin(shape, axes).extent().to_vec3())
            }
            Self::Triangle([a, b, c]) => Bounds::new(a, b).including(c),
            Self::Plane(..) => Bounds::ENDLESS,
        }
    }

    pub(super) fn rounding(&self) -> Length {
        match self {
            Self::Convex(shape, ..) => shape.rounding(),
            Self::Triangle(_) | Self::Plane(..) => Fx::ZERO,
        }
    }

    /// The point of its core that is farthest toward `direction`. A plane gives the one that it has.
    pub(super) fn core_support(&self, direction: Direction) -> Vec3 {
        match *self {
            Self::Convex(shape, centre, axes) => {
                centre + at_origin(shape, axes).core_support(direction).to_vec3()
            }
            Self::Triangle([a, b, c]) => [b, c].into_iter().fold(a, |best, corner| {
                let is_farther = far::along(corner - best, direction) > 0;
                if is_farther { corner } else { best }
            }),
            Self::Plane(point, _) => point,
        }
    }

    pub(super) fn support(&self, direction: Direction) -> Vec3 {
        self.core_support(direction) + direction.reach(self.rounding()).to_vec3()
    }

    /// Visits it whole, or if it is a large triangle, the small parts of it that are in the beam.
    pub(super) fn in_small_parts(&self, beam: &mut Beam, mut visit: impl FnMut(&mut Beam, &Self)) {
        let Self::Triangle(whole) = *self else {
            return visit(beam, self);
        };
        let widest = WIDEST_TRIANGLE.max(beam.breadth());
        // The bits of `path` below its highest say which half was taken at each cut.
        let (mut path, mut corners) = (1_u64, whole);
        loop {
            let part = Self::Triangle(corners);
            let bounds = part.bounds();
            if beam.meets(&bounds) {
                if (bounds.high - bounds.low).largest() > widest {
                    (path, corners) = (path << 1, half_of(corners, false));
                    continue;
                }
                visit(beam, &part);
            }
            path = path.checked_shr(path.trailing_ones()).unwrap_or(0);
            if path == 0 {
                return;
            }
            path += 1;
            corners = (0..path.ilog2())
                .rev()
                .fold(whole, |corners, cut| half_of(corners, path >> cut & 1 == 1));
        }
    }
}

fn at_origin(shape: Convex<'_>, axes: Axes) -> Placed<'_> {
    Placed {
        shape,
        centre: V3::ZERO,
        axes,
    }
}

/// Cuts the longest edge in the middle.
fn half_of(mut corners: [Vec3; 3], second: bool) -> [Vec3; 3] {
    let span = |i: &usize| (corners[(i + 1) % 3] - corners[*i]).largest();
    let from = (0..3).max_by_key(span).unwrap_or(0);
    let to = (from + 1) % 3;
    corners[if second { from } else { to }] = Bounds::new(corners[from], corners[to]).centre();
    corners
}

impl<'a> Surface<'a> {
    /// Visits each piece that is in the beam, and some beside it. All is in the shape's frame.
    pub(super) fn pieces(&self, beam: &mut Beam, visit: &mut Visit<'_, 'a>) {
        match self {
            Self::Convex(shape) => {
                visit(beam, &Piece::Convex(*shape, Vec3::ZERO, Axes::IDENTITY), 0);
            }
            Self::Plane => visit(beam, &Piece::Plane(Vec3::ZERO, Direction::Y), 0),
            Self::HeightField(field) if TERRAIN => field.pieces(beam, visit),
            Self::DistanceField(field) if MESHES => field.pieces(beam, visit),
            Self::Mesh(mesh) if MESHES => walk(mesh.bvh(), beam, &mut |beam, part| {
                if let Some(corners) = mesh.triangle(part) {
                    visit(beam, &Piece::Triangle(corners), part);
                }
            }),
            Self::Compound(compound) if MESHES => walk(compound.bvh(), beam, &mut |beam, part| {
                let child = compound.part(part);
                visit(
                    beam,
                    &Piece::Convex(child.shape, child.position, child.axes),
                    part,
                );
            }),
            _ => {}
        }
    }
}

fn walk(tree: Bvh<'_>, beam: &mut Beam, visit: &mut dyn FnMut(&mut Beam, u32)) {
    let beam = RefCell::new(beam);
    tree.walk_nearest(
        |node| {
            let ([low, high], beam) = (node.corners(), beam.borrow());
            let bounds = Bounds { low, high };
            beam.meets(&bounds).then(|| beam.least_to(&bounds))
        },
        |item| {
            let beam = &mut **beam.borrow_mut();
            visit(beam, item);
            Some(if beam.is_stopped() {
                Real::MIN
            } else {
                beam.limit()
            })
        },
    );
}
