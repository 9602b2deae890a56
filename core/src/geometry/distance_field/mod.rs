//! Signed distance fields: a solid as the distances from a grid of points to its surface.
//!
//! The bytes are a header and a 16-bit code for each sample, x first and z last.

mod build;

use bytemuck::{Pod, Zeroable};

pub use build::DistanceFieldDef;

use super::bytes::{self, read};
use super::measures::{Extents, Measures};
use crate::math::{Direction, Fx, Length, Point, Unit, V3, per_axis};
use crate::{Bounds, Error, MassProperties, Real, Vec3};

/// A distance in cells.
type Cells = Fx<12>;

/// Codes count 4,096ths of a cell up to this one, which is four cells, and 16ths from there on.
const FINE_CODES: i32 = 1 << 14;
const COARSE_STEP: i32 = 256;

#[inline]
fn decode(code: i16) -> Cells {
    let fine = i32::from(code).clamp(-FINE_CODES, FINE_CODES);
    Fx(fine + (i32::from(code) - fine) * COARSE_STEP)
}

/// A coarse code rounds toward zero, so that a distance is never overstated.
fn encode(distance: Cells) -> i16 {
    let fine = distance.0.clamp(-FINE_CODES, FINE_CODES);
    (fine + (distance.0 - fine) / COARSE_STEP).clamp(i16::MIN.into(), i16::MAX.into()) as i16
}

#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
struct Lattice {
    tag: [u8; 4],
    counts: [u32; 3],
    cell: Length,
    /// Where the first sample is.
    origin: Point,
}

const HEADER: usize = size_of::<Lattice>() + size_of::<Measures>();

impl Lattice {
    #[inline]
    fn point(&self, node: [u32; 3]) -> Point {
        self.origin + V3(per_axis!(i => self.cell.times(node[i] as i32)))
    }

    #[inline]
    fn last(&self) -> [u32; 3] {
        self.counts.map(|count| count - 1)
    }

    #[inline]
    fn index(&self, [x, y, z]: [u32; 3]) -> u32 {
        (z * self.counts[1] + y) * self.counts[0] + x
    }
}

/// Where the surface crosses a line of the grid.
pub(crate) struct Crossing {
    pub point: Point,
    nodes: [[u32; 3]; 2],
    /// How far it is from the first node to the second.
    share: Unit,
}

/// The nodes from `first` to `last`, in the order of the samples.
fn nodes(first: [u32; 3], last: [u32; 3], stride: usize) -> impl Iterator<Item = [u32; 3]> {
    let along = move |axis: usize| (first[axis]..last[axis] + 1).step_by(stride);
    along(2).flat_map(move |z| along(1).flat_map(move |y| along(0).map(move |x| [x, y, z])))
}

/// A solid of any form, static or moving, as a grid of signed distances: negative inside.
///
/// Distances are interpolated between samples, so edges are rounded by about a cell, and a wall must be
/// two cells thick. The solid ends where the grid does.
///
/// ```
/// use truestep::{DistanceField, DistanceFieldDef, Vec3, real, vec3};
///
/// let def = DistanceFieldDef::new([24, 24, 24], real!(0.1));
/// let mut bytes = vec![0; def.bytes_needed()];
/// let ball = DistanceField::build(def, |point| point.length() - real!(1), &mut bytes)?;
/// assert!(ball.distance(vec3!(0, 0.9, 0)).dist(real!(-0.1)) < real!(0.003));
/// assert!(ball.normal(vec3!(0, 0.9, 0)).dot(Vec3::Y) > real!(0.999));
/// # Ok::<(), truestep::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct DistanceField<'a> {
    bytes: &'a [u8],
    lattice: Lattice,
}

impl<'a> DistanceField<'a> {
    pub(super) const TAG: [u8; 4] = *b"DIST";

    /// Checks bytes that start with what [`build`](Self::build) wrote.
    ///
    /// # Errors
    /// [`Error::GeometryTooShort`], [`Error::Geometry`] or [`Error::OutOfRange`].
    pub fn new(bytes: &'a [u8]) -> Result<Self, Error> {
        let lattice: Lattice = bytes::header(bytes, Self::TAG)?;
        build::check_grid(lattice.counts, lattice.cell.to_real(), |_| {
            lattice.origin.to_vec3()
        })?;
        let field = Self::trusted(bytes::prefix(
            bytes,
            Self::bytes_for(lattice.counts) as u64,
        )?);
        let measures = field.measures();
        measures.check(&field.extents(measures.centre())?)?;
        Ok(field)
    }

    /// A view of exactly the bytes of a field that was built or checked.
    #[inline]
    pub(crate) fn trusted(bytes: &'a [u8]) -> Self {
        Self {
            bytes,
            lattice: read(bytes, 0),
        }
    }

    /// What [`new`](Self::new) reads.
    #[must_use]
    pub fn as_bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// Samples along each axis.
    #[must_use]
    pub fn counts(&self) -> [u32; 3] {
        self.lattice.counts
    }

    /// Metres between samples.
    #[must_use]
    pub fn cell(&self) -> Real {
        self.lattice.cell.to_real()
    }

    /// Where sample `[0, 0, 0]` is.
    #[must_use]
    pub fn origin(&self) -> Vec3 {
        self.lattice.origin.to_vec3()
    }

    /// The distance at a point of the grid. A number past the last means the last.
    #[must_use]
    pub fn sample(&self, node: [u32; 3]) -> Real {
        let last = self.lattice.last();
        self.metres(self.cells_at(per_axis!(i => node[i].min(last[i]))))
            .to_real()
    }

    /// The distance to the surface, negative inside. Beyond the grid it may be too short.
    #[must_use]
    pub fn distance(&self, point: Vec3) -> Real {
        self.probe_far(point).1
    }

    /// The direction in which the distance grows, of length 1.
    #[must_use]
    pub fn normal(&self, point: Vec3) -> Vec3 {
        self.probe_far(point).0
    }

    /// A box around the solid.
    #[must_use]
    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.box_corners())
    }

    pub(crate) fn box_corners(&self) -> [Vec3; 2] {
        self.measures().extents.bounds
    }

    /// Those of the solid. `None` if it is too large to move.
    #[must_use]
    pub fn mass_properties(&self) -> Option<MassProperties> {
        self.measures().mass()
    }

    #[inline]
    pub(crate) fn measures(&self) -> Measures {
        read(&self.bytes[size_of::<Lattice>()..], 0)
    }

    #[inline]
    pub(crate) fn spacing(&self) -> Length {
        self.lattice.cell
    }

    #[inline]
    fn cells_at(&self, node: [u32; 3]) -> Cells {
        decode(read(&self.bytes[HEADER..], self.lattice.index(node)))
    }

    #[inline]
    fn metres<const F: u32>(&self, cells: Fx<F>) -> Length {
        (cells * self.lattice.cell).round_saturating()
    }

    fn probe_far(&self, point: Vec3) -> (Vec3, Real) {
        let inside = point
            .most(self.origin())
            .least(self.lattice.point(self.lattice.last()).to_vec3());
        let (normal, distance) = self.probe(Point::from_vec3(inside));
        if inside == point {
            return (normal.to_vec3(), distance.to_real());
        }
        let (beyond, distance) = (point - inside, distance.max(Fx::ZERO).to_real());
        let away = (beyond + normal.to_vec3() * distance).normalized();
        (
            away.unwrap_or(Vec3::Y),
            Vec3::new(beyond.length(), distance, Real::ZERO).length(),
        )
    }

    /// [`normal`](Self::normal) and [`distance`](Self::distance), for a point within 500 m of the grid on
    /// each axis.
    pub(crate) fn probe(&self, point: Point) -> (Direction, Length) {
        let Lattice { cell, origin, .. } = self.lattice;
        let last = self.lattice.last();
        let inside =
            V3(per_axis!(i => point[i].clamp(origin[i], origin[i] + cell.times(last[i] as i32))));
        let node = per_axis!(i => (((inside[i] - origin[i]).0 / cell.0) as u32).min(last[i] - 1));
        let from_node = inside - self.lattice.point(node);
        let [u, v, w]: [Unit; 3] = per_axis!(i => from_node[i].ratio(cell));

        // Interpolates a value and its slopes, along x, then y, then z.
        let lerp = |a: Fx<18>, b: Fx<18>, share: Unit| a + (b - a).scaled(share);
        let line = |y: u32, z: u32| {
            let [a, b] =
                [0, 1].map(|x| Fx(self.cells_at([node[0] + x, node[1] + y, node[2] + z]).0 * 64));
            [lerp(a, b, u), b - a]
        };
        let layer = |z: u32| {
            let (a, b) = (line(0, z), line(1, z));
            [lerp(a[0], b[0], v), lerp(a[1], b[1], v), b[0] - a[0]]
        };
        let (a, b) = (layer(0), layer(1));
        let distance = self.metres(lerp(a[0], b[0], w));
        let slope = V3([lerp(a[1], b[1], w), lerp(a[2], b[2], w), b[0] - a[0]]);
        let normal = slope.direction().unwrap_or(Direction::Y);
        if inside == point {
            return (normal, distance);
        }
        // The surface is inside the grid, so it is at least a right angle away.
        let (beyond, distance) = (point - inside, distance.max(Fx::ZERO));
        let away = (beyond + normal.reach(distance))
            .direction()
            .unwrap_or(normal);
        (away, (beyond.square() + distance * distance).root())
    }

    /// Visits the points, between `low` and `high`, where the surface crosses a line of the grid. They are
    /// taken in blocks, and `is_near` is asked of the centre and radius of a ball around each.
    pub(crate) fn surface_points(
        &self,
        [low, high]: [Point; 2],
        is_near: &dyn Fn(Point, Length) -> bool,
        visit: &mut dyn FnMut(&Crossing),
    ) {
        const BLOCK: u32 = 4;
        let (lattice, last) = (&self.lattice, self.lattice.last());
        let node_at = |point: Point| per_axis!(i => ((point[i].saturating_sub(lattice.origin[i]).0.max(0) / lattice.cell.0) as u32).min(last[i]));
        let (first, end) = (node_at(low), node_at(high));
        for block in nodes(first, end, BLOCK as usize) {
            // No point of a block is more than 3.5 cells from its middle.
            let middle = per_axis!(i => (block[i] + BLOCK / 2).min(last[i]));
            if self.cells_at(middle).abs() > Cells::ONE.times(4)
                || !is_near(lattice.point(middle), lattice.cell.times(4))
            {
                continue;
            }
            for node in nodes(block, per_axis!(i => (block[i] + BLOCK - 1).min(end[i])), 1) {
                self.crossings_from(node, visit);
            }
        }
    }

    #[inline]
    fn crossings_from(&self, node: [u32; 3], visit: &mut dyn FnMut(&Crossing)) {
        let here = self.cells_at(node);
        for axis in 0..3 {
            let mut next = node;
            next[axis] = (node[axis] + 1).min(self.lattice.counts[axis] - 1);
            let there = self.cells_at(next);
            if here.is_positive() != there.is_positive() {
                let share: Unit = here.ratio(here - there);
                let point =
                    self.lattice.point(node) + V3::on_axis(axis, self.lattice.cell.scaled(share));
                visit(&Crossing {
                    point,
                    nodes: [node, next],
                    share,
                });
            }
        }
    }

    /// The normal at a crossing, from the samples on both sides of it. That of one cell can vanish on a
    /// sharp edge.
    pub(crate) fn outward(&self, crossing: &Crossing) -> Direction {
        let last = self.lattice.last();
        let slope = |node: [u32; 3]| -> V3<12> {
            V3(per_axis!(i => {
                let (mut before, mut after) = (node, node);
                (before[i], after[i]) = (node[i].saturating_sub(1), (node[i] + 1).min(last[i]));
                (self.cells_at(after) - self.cells_at(before)).times(32 / (after[i] - before[i]) as i32)
            }))
        };
        slope(crossing.nodes[0])
            .lerp(slope(crossing.nodes[1]), crossing.share)
            .direction()
            .unwrap_or(Direction::Y)
    }

    /// `centre` is the centre of mass.
    fn extents(&self, centre: Vec3) -> Result<Extents, Error> {
        let mut extents = Extents::NOTHING;
        // Between its crossings the surface can bulge by part of a cell.
        let bulge = self.lattice.cell.half();
        let around = Point::splat(bulge);
        for node in nodes([0; 3], self.lattice.last(), 1) {
            self.crossings_from(node, &mut |&Crossing { point, .. }| {
                extents.include_box([point - around, point + around].map(Point::to_vec3));
                extents.include_ball(point.to_vec3(), bulge.to_real(), centre);
            });
        }
        if extents == Extents::NOTHING {
            Err(crate::GeometryError::Empty.into())
        } else {
            Ok(extents)
        }
    }
}

impl core::fmt::Debug for DistanceField<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("DistanceField")
            .field("counts", &self.counts())
            .field("cell", &self.cell())
            .finish_non_exhaustive()
    }
}
