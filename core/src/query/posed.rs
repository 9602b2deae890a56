//! A shape at a place, and the walk over the pieces of two of them.

use super::pieces::{Piece, Visit};
use super::terrain::THICKNESS;
use super::{Beam, Bounds};
use crate::geometry::Surface;
use crate::math::{Axes, Fx, Rotation, far};
use crate::shape::Convex;
use crate::{Error, Figure, Pose, Quat, Real, Vec3, limits};

/// A shape at a pose: what queries are asked of, and with.
///
/// It is made from a primitive [`Shape`](crate::Shape), from a view of geometry such as a
/// [`HeightField`](crate::HeightField), or by [`World::posed`](crate::World::posed).
#[derive(Clone, Copy)]
pub struct Posed<'a> {
    pub(crate) surface: Surface<'a>,
    pub(crate) origin: Vec3,
    pub(crate) axes: Axes,
}

/// Takes a piece of each shape and the numbers of their parts, and may shrink the beam.
pub(super) type VisitPair<'v> = dyn FnMut(&mut Beam, [&Piece<'_>; 2], [u32; 2]) + 'v;

impl<'a> Posed<'a> {
    /// A shape at a pose.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] for a size or a pose that a static body could not have, or those of
    /// making the [`Figure`].
    pub fn new<F>(figure: F, pose: Pose) -> Result<Self, Error>
    where
        F: TryInto<Figure<'a>, Error: Into<Error>>,
    {
        Self::of(figure.try_into().map_err(Into::into)?.0, pose)
    }

    /// A shape at a position, not turned.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn at<F>(figure: F, position: Vec3) -> Result<Self, Error>
    where
        F: TryInto<Figure<'a>, Error: Into<Error>>,
    {
        Self::new(figure, Pose::at(position))
    }

    /// The same shape at another pose.
    ///
    /// # Errors
    /// [`Error::OutOfRange`].
    pub fn with_pose(&self, pose: Pose) -> Result<Self, Error> {
        Self::of(self.surface, pose)
    }

    fn of(surface: Surface<'a>, pose: Pose) -> Result<Self, Error> {
        let pose = limits::check_pose(pose)?;
        Ok(Self {
            surface,
            origin: pose.position,
            axes: Rotation::from_quat(pose.rotation).axes(),
        })
    }

    pub(crate) fn convex(shape: Convex<'a>, origin: Vec3, axes: Axes) -> Self {
        Self {
            surface: Surface::Convex(shape),
            origin,
            axes,
        }
    }

    pub(crate) fn point(point: Vec3) -> Result<Self, Error> {
        limits::check_each("point", point, limits::POSITION)?;
        Ok(Self::convex(
            Convex::Sphere(Fx::ZERO),
            point,
            Axes::IDENTITY,
        ))
    }

    /// Where it is. The rotation is worked out from its axes, so it may differ from the one that was given
    /// in its last bits, and in its sign.
    #[must_use]
    pub fn pose(&self) -> Pose {
        let ([x, y, z], one) = (self.axes.0.map(|axis| axis.to_vec3()), Real::ONE);
        // Row i is the quaternion times 4 times its own part i. The largest keeps the most digits.
        let rows = [
            [one + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y],
            [x.y + y.x, one - x.x + y.y - z.z, y.z + z.y, z.x - x.z],
            [z.x + x.z, y.z + z.y, one - x.x - y.y + z.z, x.y - y.x],
            [y.z - z.y, z.x - x.z, x.y - y.x, one + x.x + y.y + z.z],
        ];
        let [x, y, z, w] = rows[(0..4).max_by_key(|&i| rows[i][i]).unwrap_or(3)];
        let rotation = Quat::new(x, y, z, w).normalized();
        Pose::new(self.origin, rotation.unwrap_or_default())
    }

    /// A box around it along the world's axes. `None` for a plane.
    #[must_use]
    pub fn bounds(&self) -> Option<Bounds> {
        if let Some(piece) = self.as_piece() {
            return Some(piece.bounds());
        }
        let [low, high] = match self.surface {
            Surface::HeightField(field) => {
                let [low, high] = field.box_corners();
                [low - Vec3::Y * THICKNESS, high]
            }
            _ => self.surface.bounds()?,
        };
        Some(Bounds { low, high }.outer(self.origin, &self.axes))
    }

    pub(crate) fn reach(&self) -> Bounds {
        self.bounds().unwrap_or(Bounds::ENDLESS)
    }

    /// Whether its box overlaps another, or if it is a plane, whether that is partly under it.
    pub(crate) fn may_reach(&self, bounds: &Bounds) -> bool {
        let Some(own) = self.bounds() else {
            let up = self.axes.0[1];
            let height = far::along(bounds.centre() - self.origin, up);
            return height <= far::along(bounds.half(), up.abs());
        };
        own.overlaps(bounds)
    }

    pub(super) fn is_one_piece(&self) -> bool {
        matches!(self.surface, Surface::Convex(_) | Surface::Plane)
    }

    /// Visits each piece that is in the beam, and some beside it. All is in the world's frame. If the beam
    /// starts from the box around a piece, `from` lets it be fitted again to this shape's axes.
    pub(crate) fn pieces(
        &self,
        beam: &mut Beam,
        from: Option<&Piece<'_>>,
        visit: &mut Visit<'_, 'a>,
    ) {
        if let Some(piece) = self.as_piece() {
            return visit(beam, &piece, 0);
        }
        let start = match from {
            Some(piece) => piece.inner(self.origin, &self.axes).bounds(),
            None => beam.start().inner(self.origin, &self.axes),
        };
        let mut inner = beam.turned(&start, &self.axes);
        self.surface.pieces(&mut inner, &mut |inner, whole, part| {
            whole.in_small_parts(inner, |inner, piece| {
                visit(beam, &piece.outer(self.origin, &self.axes), part);
                inner.follow(beam);
            });
        });
    }

    /// Itself, if it is convex.
    fn as_piece(&self) -> Option<Piece<'a>> {
        match self.surface {
            Surface::Convex(shape) => Some(Piece::Convex(shape, self.origin, self.axes)),
            _ => None,
        }
    }

    /// Visits each piece of this shape with each of `other` that the beam's motion and margin can bring
    /// to it. Where the beam starts does not matter.
    pub(super) fn piece_pairs(&self, other: &Posed<'_>, beam: &Beam, visit: &mut VisitPair<'_>) {
        let mut search = beam.toward(&self.reach());
        other.pieces(
            &mut search,
            self.as_piece().as_ref(),
            &mut |search, second, second_part| {
                let mut beam = search.toward(&second.bounds());
                self.pieces(&mut beam, Some(second), &mut |beam, first, first_part| {
                    if beam.meets(&first.bounds()) {
                        visit(beam, [first, second], [first_part, second_part]);
                    }
                });
                search.follow(&beam);
            },
        );
    }
}

impl core::fmt::Debug for Posed<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Posed")
            .field("position", &self.origin)
            .finish_non_exhaustive()
    }
}

/// Lets [`Posed::new`] take views, which need no check, as well as shapes, which do.
impl From<core::convert::Infallible> for Error {
    fn from(never: core::convert::Infallible) -> Self {
        match never {}
    }
}
