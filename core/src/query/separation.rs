//! Distance, penetration and nearest points of two shapes, or of a shape and a point.

use super::{Beam, Gap, Hit, Posed};
use crate::geometry::Surface;
use crate::{Error, Real, Vec3, real};

/// A search for the nearest pieces starts this far beyond the shapes' boxes, in metres, and doubles.
const FIRST_RANGE: Real = real!(0.125);

/// How two shapes lie against each other.
///
/// Of shapes that have several parts, it is the nearest two parts, or the two that overlap most. Moving
/// those apart may leave others overlapping.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Separation {
    /// In metres. Negative where they overlap: moving the second shape that far along `normal` parts them.
    pub distance: Real,
    /// From the first shape to the second.
    pub normal: Vec3,
    /// The nearest or deepest point on each.
    pub points: [Vec3; 2],
    /// The child, triangle or half cell of each.
    pub parts: [u32; 2],
}

impl Separation {
    pub(super) fn new(gap: &Gap, parts: [u32; 2]) -> Self {
        Self {
            distance: gap.distance,
            normal: gap.normal.to_vec3(),
            points: gap.points,
            parts,
        }
    }

    /// Its place on the first shape.
    pub(crate) fn hit(&self) -> Hit {
        Hit {
            distance: self.distance,
            point: self.points[0],
            normal: self.normal,
            part: self.parts[0],
            own_part: self.parts[1],
        }
    }
}

impl Posed<'_> {
    /// The distance to another shape, or how deep they overlap. `None` only if one has no surface at
    /// all, as a height field that is all holes.
    ///
    /// ```
    /// use truestep::{Shape, Vec3, query::Posed, real, vec3};
    ///
    /// let floor = Posed::at(Shape::plane(), Vec3::ZERO)?;
    /// let sunk = Posed::at(Shape::cuboid(vec3!(1, 1, 1)), vec3!(0, 0.25, 0))?;
    /// let overlap = floor.separation(&sunk).unwrap();
    /// assert_eq!((overlap.distance, overlap.normal), (real!(-0.25), Vec3::Y));
    /// # Ok::<(), truestep::Error>(())
    /// ```
    #[must_use]
    pub fn separation(&self, other: &Posed<'_>) -> Option<Separation> {
        self.separation_within(other, Beam::WIDEST)
    }

    /// The same if they are at most `range` apart, which is quicker for large shapes. With a range of
    /// zero or less it finds only penetration.
    #[must_use]
    pub fn separation_within(&self, other: &Posed<'_>, range: Real) -> Option<Separation> {
        let range = range.clamp(Real::ZERO, Beam::WIDEST);
        if self.is_one_piece() && other.is_one_piece() {
            return self.least_gap(other, range);
        }
        let least = self.reach().distance(&other.reach());
        let mut extra = FIRST_RANGE;
        loop {
            let found = self.least_gap(other, range.min(least + extra));
            if found.is_some() || least + extra >= range {
                return found;
            }
            extra *= 2;
        }
    }

    /// Whether it touches or overlaps another shape.
    ///
    /// ```
    /// use truestep::{Shape, query::Posed, real, vec3};
    ///
    /// let ball = |x| Posed::at(Shape::sphere(real!(1)), vec3!(1, 0, 0) * x);
    /// assert!(ball(real!(0))?.overlaps(&ball(real!(1.9))?));
    /// assert!(!ball(real!(0))?.overlaps(&ball(real!(2.1))?));
    /// # Ok::<(), truestep::Error>(())
    /// ```
    #[must_use]
    pub fn overlaps(&self, other: &Posed<'_>) -> bool {
        let mut found = false;
        self.gaps(other, Real::ZERO, &mut |beam, _, _| {
            found = true;
            beam.stop();
        });
        found
    }

    /// The point of its surface that is nearest to `point`, from outside or inside. `None` as for
    /// [`separation`](Self::separation).
    ///
    /// ```
    /// use truestep::{Shape, Vec3, query::Posed, real, vec3};
    ///
    /// let cube = Posed::at(Shape::cuboid(vec3!(2, 2, 2)), Vec3::ZERO)?;
    /// let way_out = cube.nearest(vec3!(0.75, 0, 0))?.unwrap();
    /// assert_eq!((way_out.distance, way_out.point), (real!(-0.25), vec3!(1, 0, 0)));
    /// assert!(cube.contains(vec3!(0.75, 0, 0))?);
    /// # Ok::<(), truestep::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfRange`] beyond [`POSITION`](crate::limits::POSITION).
    pub fn nearest(&self, point: Vec3) -> Result<Option<Hit>, Error> {
        Ok(self
            .separation(&Posed::point(point)?)
            .map(|found| found.hit()))
    }

    /// Whether a point is inside it or on its surface.
    ///
    /// # Errors
    /// As [`nearest`](Self::nearest).
    pub fn contains(&self, point: Vec3) -> Result<bool, Error> {
        Ok(self.overlaps(&Posed::point(point)?))
    }

    /// Whether it [`contains`](Self::contains) a point, or is a closed mesh around it. To all other
    /// queries, as to a step, a mesh is hollow: it may be a room.
    ///
    /// # Errors
    /// As [`nearest`](Self::nearest).
    pub fn encloses(&self, point: Vec3) -> Result<bool, Error> {
        let inner = || self.axes.inner_of_far(point - self.origin);
        Ok(self.contains(point)?
            || matches!(self.surface, Surface::Mesh(mesh) if mesh.contains(inner())))
    }

    fn least_gap(&self, other: &Posed<'_>, range: Real) -> Option<Separation> {
        let mut best: Option<Separation> = None;
        self.gaps(other, range, &mut |beam, gap, parts| {
            if best.is_none_or(|best| (gap.distance, parts) < (best.distance, best.parts)) {
                best = Some(Separation::new(gap, parts));
                beam.narrow(gap.distance);
            }
        });
        best
    }

    /// Visits the gap of each two parts that are at most `range` apart. The visitor may narrow the beam.
    pub(crate) fn gaps(
        &self,
        other: &Posed<'_>,
        range: Real,
        visit: &mut dyn FnMut(&mut Beam, &Gap, [u32; 2]),
    ) {
        let mut beam = Beam::around(&other.reach(), range);
        if let Some((gap, parts)) = self.burial(other) {
            visit(&mut beam, &gap, parts);
        }
        self.piece_pairs(other, &beam, &mut |beam, pieces, parts| {
            let gap = self.gap_of(other, pieces);
            if gap.distance <= beam.margin() {
                visit(beam, &gap, parts);
            }
        });
    }
}
