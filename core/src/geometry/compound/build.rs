//! Builds a compound in the caller's bytes.

use bytemuck::Zeroable;

use super::{Compound, Counts, HEADER, Record};
use crate::geometry::bvh::{self, Bvh, GridBox};
use crate::geometry::bytes::{self, write};
use crate::geometry::measures::Measures;
use crate::limits::{self, CHILDREN};
use crate::math::{Fx, Length, Point, V3, mul_div};
use crate::shape::MassSum;
use crate::tuning::DENSITY;
use crate::{Child, Error, Piece, Real, Vec3};

/// A hull is stored once if one of this many different ones before it is the same.
const REMEMBERED_HULLS: usize = 16;

/// Gives a child by its number.
type Children<'f, 'h> = &'f dyn Fn(usize) -> Child<'h>;

impl<'a> Compound<'a> {
    /// Enough bytes for so many children, whose hulls take `hull_bytes` together.
    #[must_use]
    pub const fn bytes_for(children: usize, hull_bytes: usize) -> usize {
        HEADER
            .saturating_add(children.saturating_mul(size_of::<Record>()))
            .saturating_add(hull_bytes)
            .saturating_add(Bvh::most_bytes(children))
    }

    /// Enough bytes for these children.
    #[must_use]
    pub fn bytes_needed(children: &[Child<'_>]) -> usize {
        Self::bytes_of(children.len(), &|index| children[index])
    }

    pub(crate) fn bytes_of(count: usize, child: Children<'_, '_>) -> usize {
        Self::bytes_for(count, lay_out_hulls(count, child, &mut |_, _| ()))
    }

    /// Builds a compound at the start of `out`, which has [`bytes_needed`](Self::bytes_needed).
    ///
    /// # Errors
    /// Those of [`Child::validate`], or [`Error::BufferTooSmall`].
    pub fn build(children: &[Child<'_>], out: &'a mut [u8]) -> Result<Self, Error> {
        Self::build_from(children.len(), &|index| children[index], out)
    }

    /// The same for children that are in no slice.
    pub(crate) fn build_from(
        count: usize,
        child: Children<'_, '_>,
        out: &'a mut [u8],
    ) -> Result<Self, Error> {
        limits::check_count("children", count, CHILDREN)?;
        (0..count).try_for_each(|index| child(index).validate())?;
        let out = bytes::room(out, Self::bytes_of(count, child))?;
        let mut counts = Counts {
            tag: Self::TAG,
            children: count as u32,
            ..Counts::zeroed()
        };
        let (records, hulls) = out[HEADER..].split_at_mut(counts.offsets()[0] - HEADER);
        counts.hull_bytes = lay_out_hulls(count, child, &mut |index, offset| {
            let child = &child(index);
            if let Piece::Hull(hull) = child.piece {
                hulls[offset..][..hull.as_bytes().len()].copy_from_slice(hull.as_bytes());
            }
            write(records, index as u32, &Record::new(child, offset as u32));
        }) as u32;

        let (parts, tree) = out.split_at_mut(counts.offsets()[1]);
        let treeless = Compound {
            bytes: parts,
            counts,
        };
        let measures = treeless.measure();
        counts.nodes = bvh::build(tree, counts.children, &|index| {
            GridBox::new(treeless.part(index).bounds())
        });
        write(out, 0, &counts);
        write(&mut out[size_of::<Counts>()..], 0, &measures);
        Ok(Self::trusted(&out[..counts.size() as usize]))
    }

    fn measure(&self) -> Measures {
        let extents = self.extents(Vec3::ZERO);
        let thinnest = self
            .parts()
            .map(|part| part.shape.thinnest())
            .min()
            .unwrap_or(Fx::ZERO);
        if !extents.is_small() {
            return Measures::new(extents, None, thinnest);
        }
        let (mut sum, mut core) = (MassSum::default(), (V3::ZERO, Length::ZERO));
        for (child, part) in self.children().zip(self.parts()) {
            let mut solid = part.shape.mass_properties();
            solid.litres = mul_div(solid.litres, child.density, DENSITY).unwrap_or(Real::MAX);
            sum.add_part(&solid, child.pose);
            let depth = -part.shape.nearest(Point::from_vec3(solid.centre)).1;
            if depth > core.1 {
                core = (Point::from_vec3(child.pose.transform(solid.centre)), depth);
            }
        }
        let mass = sum.finish();
        let extents = self.extents(mass.map_or(Vec3::ZERO, |mass| mass.centre));
        Measures::new(extents, mass, thinnest).with_core(core.0, core.1)
    }
}

/// Tells `place` each child's number and where its hull goes, and returns the bytes of all the hulls.
fn lay_out_hulls(
    count: usize,
    child: Children<'_, '_>,
    place: &mut dyn FnMut(usize, usize),
) -> usize {
    let mut recent: heapless::HistoryBuf<(&[u8], usize), REMEMBERED_HULLS> =
        heapless::HistoryBuf::new();
    let mut used: usize = 0;
    for index in 0..count {
        let mut offset = 0;
        if let Piece::Hull(hull) = child(index).piece {
            let bytes = hull.as_bytes();
            offset = recent
                .iter()
                .find(|old| old.0 == bytes)
                .map_or(used, |old| old.1);
            if offset == used {
                recent.write((bytes, used));
                used = used.saturating_add(bytes.len());
            }
        }
        place(index, offset);
    }
    used
}
