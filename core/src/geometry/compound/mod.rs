//! Compounds: convex pieces, held together rigidly.
//!
//! The bytes are a header, the children, their hulls and the tree.

mod build;

use bytemuck::{Pod, Zeroable};

use super::bvh::{Bvh, GridBox};
use super::bytes::{self, read, require};
use super::measures::{Extents, Measures};
use crate::limits::CHILDREN;
use crate::material::Finish;
use crate::math::{Axes, Fx, Length, Rotation, V3};
use crate::shape::{Collider, Convex, Placed};
use crate::{
    Bounds, Child, Error, Hull, MassProperties, Piece, Pose, Quat, Real, Shape, Vec3, real,
};

#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
struct Counts {
    tag: [u8; 4],
    children: u32,
    hull_bytes: u32,
    nodes: u32,
}

const HEADER: usize = size_of::<Counts>() + size_of::<Measures>();

impl Counts {
    /// Where the hulls and the tree start.
    #[inline]
    fn offsets(&self) -> [usize; 2] {
        let hulls = HEADER + self.children as usize * size_of::<Record>();
        [hulls, hulls + self.hull_bytes as usize]
    }

    fn size(&self) -> u64 {
        let rest = self.children as usize * size_of::<Record>()
            + Bvh::bytes_for(self.children as usize, self.nodes as usize);
        (HEADER + rest) as u64 + u64::from(self.hull_bytes)
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Record {
    position: Vec3,
    density: Real,
    user_data: u64,
    rotation: Rotation,
    /// A plane stands for a hull.
    collider: Collider,
    finish: Finish,
    has_finish: u32,
    /// Where its hull starts among the hulls.
    hull: u32,
    /// [`Convex::radius`].
    radius: Length,
}

/// A child as collision sees it.
#[derive(Clone, Copy)]
pub(crate) struct Part<'a> {
    pub shape: Convex<'a>,
    pub radius: Length,
    pub position: Vec3,
    pub axes: Axes,
}

impl Part<'_> {
    fn bounds(&self) -> [Vec3; 2] {
        let placed = Placed {
            shape: self.shape,
            centre: V3::ZERO,
            axes: self.axes,
        };
        let extent = placed.extent().to_vec3();
        [self.position - extent, self.position + extent]
    }
}

/// Primitives and hulls that make one shape, each with its own pose, material, density and user data.
///
/// Children may touch or overlap, and a body slides from one to the next with no bump. An overlap counts
/// twice toward the mass.
///
/// ```
/// use truestep::{Child, Compound, Shape, real, vec3};
///
/// let hammer = [
///     Child::new(Shape::capsule(real!(0.015), real!(0.3))).density(real!(700)),
///     Child::new(Shape::cuboid(vec3!(0.12, 0.04, 0.04))).at(vec3!(0, 0.17, 0)).density(real!(7800)),
/// ];
/// let mut bytes = [0; Compound::bytes_for(2, 0)];
/// let compound = Compound::build(&hammer, &mut bytes)?;
/// assert!(compound.mass_properties().unwrap().centre.y > real!(0.15));
/// # Ok::<(), truestep::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Compound<'a> {
    bytes: &'a [u8],
    counts: Counts,
}

impl<'a> Compound<'a> {
    pub(super) const TAG: [u8; 4] = *b"CMPD";

    /// Checks bytes that start with what [`build`](Self::build) wrote.
    ///
    /// # Errors
    /// [`Error::GeometryTooShort`], [`Error::Geometry`], or those of [`Child::validate`] and [`Hull::new`].
    pub fn new(bytes: &'a [u8]) -> Result<Self, Error> {
        let counts: Counts = bytes::header(bytes, Self::TAG)?;
        require(
            CHILDREN.contains(&counts.children) && counts.nodes <= 2 * counts.children,
            "header",
        )?;
        let compound = Self::trusted(bytes::prefix(bytes, counts.size())?);
        for index in 0..counts.children {
            let record = compound.record(index);
            if record.collider.is_plane() {
                Hull::new(
                    compound
                        .hulls()
                        .get(record.hull as usize..)
                        .unwrap_or_default(),
                )?;
            }
            let child = compound.child_of(&record);
            child.validate()?;
            let (again, Quat { x, y, z, w }) =
                (Record::new(&child, record.hull), child.pose.rotation);
            let turn = Vec3::new(Vec3::new(x, y, z).length(), w, Real::ZERO).length();
            let is_same = again.collider == record.collider && again.radius == record.radius;
            require(is_same && turn.dist(Real::ONE) < real!(1e-8), "children")?;
        }
        compound
            .bvh()
            .check(&|index| GridBox::new(compound.part(index).bounds()))?;
        let measures = compound.measures();
        measures.check(&compound.extents(measures.centre()))?;
        Ok(compound)
    }

    /// A view of exactly the bytes of a compound that was built or checked.
    #[inline]
    pub(crate) fn trusted(bytes: &'a [u8]) -> Self {
        Self {
            bytes,
            counts: read(bytes, 0),
        }
    }

    /// What [`new`](Self::new) reads.
    #[must_use]
    pub fn as_bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// How many children it has. Each keeps its number, which is its *part* in hits and contacts.
    #[must_use]
    pub fn child_count(&self) -> u32 {
        self.counts.children
    }

    /// One of its children.
    #[must_use]
    pub fn child(&self, index: u32) -> Option<Child<'a>> {
        (index < self.counts.children).then(|| self.child_at(index))
    }

    /// `index` is that of a child.
    pub(crate) fn child_at(&self, index: u32) -> Child<'a> {
        self.child_of(&self.record(index))
    }

    /// Its children, in order.
    pub fn children(&self) -> impl ExactSizeIterator<Item = Child<'a>> + use<'a> {
        let compound = *self;
        (0..self.counts.children).map(move |index| compound.child_at(index))
    }

    /// A box around it.
    #[must_use]
    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.box_corners())
    }

    pub(crate) fn box_corners(&self) -> [Vec3; 2] {
        self.measures().extents.bounds
    }

    /// Its `litres` are its mass in kilograms, at its children's densities. `None` if it is too large to move.
    #[must_use]
    pub fn mass_properties(&self) -> Option<MassProperties> {
        self.measures().mass()
    }

    #[inline]
    fn record(&self, index: u32) -> Record {
        read(&self.bytes[HEADER..], index)
    }

    #[inline]
    fn hulls(&self) -> &'a [u8] {
        let [hulls, tree] = self.counts.offsets();
        &self.bytes[hulls..tree]
    }

    fn hull_of(&self, record: &Record) -> Hull<'a> {
        Hull::trusted(&self.hulls()[record.hull as usize..])
    }

    fn child_of(&self, record: &Record) -> Child<'a> {
        Child {
            piece: if record.collider.is_plane() {
                self.hull_of(record).into()
            } else {
                record.collider.shape().into()
            },
            pose: Pose::new(record.position, record.rotation.to_quat()),
            material: (record.has_finish != 0).then(|| record.finish.material()),
            density: record.density,
            user_data: record.user_data,
        }
    }

    /// `index` is that of a child.
    pub(crate) fn part(&self, index: u32) -> Part<'a> {
        let record = self.record(index);
        Part {
            shape: record
                .collider
                .convex()
                .unwrap_or_else(|| Convex::Hull(self.hull_of(&record))),
            radius: record.radius,
            position: record.position,
            axes: record.rotation.axes(),
        }
    }

    pub(crate) fn finish(&self, index: u32) -> Option<Finish> {
        let record = (index < self.counts.children).then(|| self.record(index))?;
        (record.has_finish != 0).then_some(record.finish)
    }

    #[inline]
    pub(crate) fn bvh(&self) -> Bvh<'a> {
        Bvh::new(
            &self.bytes[self.counts.offsets()[1]..],
            self.counts.children,
        )
    }

    #[inline]
    pub(crate) fn measures(&self) -> Measures {
        read(&self.bytes[size_of::<Counts>()..], 0)
    }

    fn parts(&self) -> impl Iterator<Item = Part<'a>> {
        (0..self.counts.children).map(|index| self.part(index))
    }

    /// `centre` is the centre of mass.
    fn extents(&self, centre: Vec3) -> Extents {
        let mut extents = Extents::NOTHING;
        for part in self.parts() {
            extents.include_box(part.bounds());
            extents.include_ball(part.position, part.radius.to_real(), centre);
        }
        extents
    }
}

impl Record {
    /// `child` is valid.
    fn new(child: &Child<'_>, hull: u32) -> Self {
        let (collider, shape) = match child.piece {
            Piece::Primitive(shape) => {
                // Made from the rounded measures, it is the same when it is made again to be checked.
                let collider = Collider::new(Collider::new(shape).shape());
                (collider, collider.convex())
            }
            Piece::Hull(hull) => (Collider::new(Shape::Plane), Some(Convex::Hull(hull))),
        };
        Self {
            position: child.pose.position,
            density: child.density,
            user_data: child.user_data,
            rotation: Rotation::from_quat(child.pose.rotation.normalized().unwrap_or_default()),
            collider,
            finish: child.material.map_or(Finish::zeroed(), Finish::new),
            has_finish: child.material.is_some().into(),
            hull,
            radius: shape.map_or(Fx::ZERO, Convex::radius),
        }
    }
}

impl core::fmt::Debug for Compound<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Compound")
            .field("children", &self.counts.children)
            .finish_non_exhaustive()
    }
}
