//! The cells of a regular grid that a beam passes through.

use core::ops::RangeInclusive;

use super::{Beam, Bounds};
use crate::math::{Fx, Unit, far, per_axis};
use crate::{Real, Vec3};

/// Equal boxes side by side. A height field is one box high.
pub(super) struct Lattice {
    pub low: Vec3,
    /// Positive.
    pub cell: Vec3,
    /// At least 1 along each axis.
    pub cells: [u32; 3],
}

impl Lattice {
    /// A corner of a cell.
    #[inline]
    pub fn node(&self, index: [u32; 3]) -> Vec3 {
        let cell = self.cell.to_array();
        self.low + Vec3::from(per_axis!(i => cell[i] * i64::from(index[i])))
    }

    /// The cell that holds a point, or the nearest one.
    pub fn cell_at(&self, point: Vec3) -> [u32; 3] {
        let point = point.to_array();
        per_axis!(i => *self.between(i, point[i], point[i]).start())
    }

    /// The cells from one coordinate to another, or the nearest one.
    #[inline]
    fn between(&self, axis: usize, from: Real, to: Real) -> RangeInclusive<u32> {
        let index = |coordinate: Real| {
            let from_edge = (coordinate - self.low.to_array()[axis]).to_bits().max(0) as u64;
            let index = from_edge / self.cell.to_array()[axis].to_bits() as u64;
            index.min((self.cells[axis] - 1).into()) as u32
        };
        index(from)..=index(to)
    }

    /// Visits each cell in the beam, and some beside it: slice by slice, in the beam's direction.
    pub fn walk(&self, beam: &mut Beam, mut visit: impl FnMut(&mut Beam, [u32; 3])) {
        let Some(region) = beam.inside(&Bounds::new(self.low, self.node(self.cells))) else {
            return;
        };
        let (low, high) = (region.low.to_array(), region.high.to_array());
        let whole = per_axis!(i => self.between(i, low[i], high[i]));
        let mut way = beam.direction();
        for i in (0..3).filter(|&i| self.cells[i] == 1) {
            way[i] = Fx::ZERO;
        }
        let main = way.major_axis();
        let drift: [Unit; 3] = per_axis!(i => way[i].ratio(way[main]));
        let (first, last) = (*whole[main].start(), *whole[main].end());
        for count in 0..=last - first {
            let slice = if way[main].is_negative() {
                last - count
            } else {
                first + count
            };
            let [from, to] = [slice, slice + 1].map(|i| self.node([i; 3]).to_array()[main]);
            let reached = beam.bounds();
            let is_past = if way[main].is_negative() {
                to < reached.low.to_array()[main]
            } else {
                from > reached.high.to_array()[main]
            };
            if is_past || beam.is_stopped() {
                return;
            }
            let (origin, width) = (beam.origin().to_array(), beam.width().to_array());
            let ends = [from - width[main], to + width[main]];
            let [xs, ys, zs] = per_axis!(i => if i == main {
                slice..=slice
            } else if whole[i].start() == whole[i].end() {
                whole[i].clone()
            } else {
                let [a, b] = ends.map(|end| origin[i] + far::scaled(end - origin[main], drift[i]));
                // A beam that goes far may be off its line by the rounding of the drift.
                let width = width[i] + ((ends[0] - origin[main]).abs() >> 27);
                self.between(i, low[i].max(a.min(b) - width), high[i].min(a.max(b) + width))
            });
            for z in zs {
                for y in ys.clone() {
                    for x in xs.clone() {
                        visit(beam, [x, y, z]);
                    }
                }
            }
        }
    }
}
