//! The gap between two convex pieces of any size, at any distance.

use super::Bounds;
use super::pieces::Piece;
use crate::collide::convex::{separation, separation_of};
use crate::math::{Axes, Direction, Fx, Length, Point, V3, far, per_axis};
use crate::shape::{Convex, Placed};
use crate::{Real, Vec3, real};

/// A pair that is within this of the smaller piece along each axis, in metres, is measured at full size.
/// Any other is shrunk until it is.
const FULL_SIZE: Real = real!(256);
/// A box that reaches farther than this, in metres, is cut to the surroundings of the other piece.
const LARGE_BOX: Length = Fx::from_real(real!(32));
/// Stands for the depth of two planes that cross, which has no end.
const BOTTOMLESS: Real = real!(-16_000_000);

#[derive(Clone, Copy)]
pub(crate) struct Gap {
    /// From the first piece to the second.
    pub normal: Direction,
    /// Negative where they overlap.
    pub distance: Real,
    pub points: [Vec3; 2],
}

impl Gap {
    pub(super) fn between([a, b]: [&Piece<'_>; 2]) -> Self {
        match (a, b) {
            (&Piece::Plane(point, normal), _) => Self::from_plane(point, normal, b),
            (_, &Piece::Plane(point, normal)) => Self::from_plane(point, normal, a).reversed(),
            _ => {
                let [of_a, of_b] = [a.bounds(), b.bounds()];
                if of_a.half().largest() >= of_b.half().largest() {
                    Self::to_smaller(a, of_a, b, &of_b)
                } else {
                    Self::to_smaller(b, of_b, a, &of_a).reversed()
                }
            }
        }
    }

    pub(super) fn reversed(self) -> Self {
        Self {
            normal: -self.normal,
            distance: self.distance,
            points: [self.points[1], self.points[0]],
        }
    }

    fn from_plane(point: Vec3, normal: Direction, other: &Piece<'_>) -> Self {
        let lowest = other.support(-normal);
        if let Piece::Plane(_, other) = *other
            && (normal.half() + other.half()).largest() > Fx(4)
        {
            return Self {
                normal,
                distance: BOTTOMLESS,
                points: [point, lowest],
            };
        }
        let distance = far::along(lowest - point, normal);
        Self {
            normal,
            distance,
            points: [lowest - far::reach(normal, distance), lowest],
        }
    }

    /// Works around the smaller piece, where the narrow formats are finest.
    fn to_smaller(large: &Piece<'_>, mut around: Bounds, small: &Piece<'_>, near: &Bounds) -> Self {
        let cut = large.cut_to(near);
        let large = cut.as_ref().unwrap_or(large);
        if cut.is_some() {
            around = large.bounds();
        }
        let origin = match *small {
            Piece::Convex(_, centre, _) => centre,
            _ => near.centre(),
        };
        let span = [around.low, around.high, near.low, near.high]
            .map(|corner| (corner - origin).largest())
            .into_iter()
            .fold(Real::ZERO, Real::max);
        if span > FULL_SIZE {
            let bits = (span.to_bits() / FULL_SIZE.to_bits()).ilog2() + 1;
            return Self::shrunk([large, small], origin, bits);
        }
        let mut corners = [[V3::ZERO; 3]; 2];
        let [first, second] = &mut corners;
        let (a, b) = (large.narrow(origin, first), small.narrow(origin, second));
        let mut found = separation(&a, &b);
        if a.shape.is_curved() || b.shape.is_curved() {
            // On a curve the normal is less sure than the distance, and A's point was found along it.
            let from = if found.distance.is_positive() {
                found.on_b
            } else {
                found.on_a
            };
            let (outward, off) = a.nearest(from);
            found.on_a = from - outward.reach(off);
        }
        Self {
            normal: found.normal,
            distance: found.distance.to_real(),
            points: [found.on_a, found.on_b].map(|point| origin + point.to_vec3()),
        }
    }

    /// Searches the pair at a size that is halved `bits` times.
    #[inline(never)]
    fn shrunk([a, b]: [&Piece<'_>; 2], origin: Vec3, bits: u32) -> Self {
        let shrink = |point: Vec3| Point::from_vec3((point - origin).map(|part| part >> bits));
        let cores = |normal| [a.core_support(normal), b.core_support(-normal)].map(shrink);
        let found = separation_of(&cores, [Fx::ZERO; 2]);
        // The same search in a mirror gives the other point, which from afar the normal could not.
        let mirrored = |normal| {
            let [on_a, on_b] = cores(normal);
            [-on_b, -on_a]
        };
        let on_a = -separation_of(&mirrored, [Fx::ZERO; 2]).on_b;
        let normal = found.normal;
        let on_surface = |piece: &Piece<'_>, on_core: Point, outward: Direction| {
            let on_core = origin + on_core.to_vec3().map(|part| part << bits);
            on_core + outward.reach(piece.rounding()).to_vec3()
        };
        Self {
            normal,
            // The supports give the distance along that normal at full size.
            distance: far::along(b.support(-normal) - a.support(normal), normal),
            points: [
                on_surface(a, on_a, normal),
                on_surface(b, found.on_b, -normal),
            ],
        }
    }
}

impl<'a> Piece<'a> {
    /// It is not a plane. A triangle keeps its corners in `corners`.
    fn narrow<'n>(&self, origin: Vec3, corners: &'n mut [Point; 3]) -> Placed<'n>
    where
        'a: 'n,
    {
        if let Self::Convex(shape, centre, axes) = *self {
            let centre = V3::from_vec3(centre - origin);
            return Placed {
                shape,
                centre,
                axes,
            };
        }
        if let Self::Triangle(wide) = self {
            *corners = wide.map(|corner| V3::from_vec3(corner - origin));
        }
        Placed {
            shape: Convex::Triangle(corners),
            centre: V3::ZERO,
            axes: Axes::IDENTITY,
        }
    }

    /// The part of a large box that matters to something small: all that is nearest to it, and enough
    /// around that for no cut to be the shortest way out.
    fn cut_to(&self, near: &Bounds) -> Option<Self> {
        let Self::Convex(
            shape @ (Convex::Box(core) | Convex::RoundedBox { core, .. }),
            centre,
            axes,
        ) = *self
        else {
            return None;
        };
        if core.largest() <= LARGE_BOX {
            return None;
        }
        let whole = Bounds::at(Vec3::ZERO).widened(core.to_vec3());
        let middle = axes.inner_of_far(near.centre() - centre);
        let inside = (whole.high - middle.map(Real::abs)).to_array();
        let depth = inside[0].min(inside[1]).min(inside[2]).max(Real::ZERO);
        // Whole metres, so that the faces that are kept stay exactly where they are.
        let room = (near.half().largest() * 4 + depth).ceil() + Real::ONE * 2;
        let foot = whole.nearest(middle).map(Real::round);
        let kept = Bounds::new(
            whole.nearest(foot.map(|part| part - room)),
            whole.nearest(foot.map(|part| part + room)),
        );
        let core = Point::from_vec3(kept.half());
        let (low, high, foot) = (kept.low.to_array(), kept.high.to_array(), foot.to_array());
        let middle = per_axis!(i => if foot[i] < 0 {
            low[i] + core[i].to_real()
        } else {
            high[i] - core[i].to_real()
        });
        let shape = match shape {
            Convex::RoundedBox { rounding, .. } => Convex::RoundedBox { core, rounding },
            _ => Convex::Box(core),
        };
        let centre = centre + far::outer_of(&axes, middle.into());
        Some(Self::Convex(shape, centre, axes))
    }
}
