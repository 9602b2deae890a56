//! Changing a mesh or a height field as a [`Reshape`] says.

use truestep::math::{self, PI};
use truestep::{Error, Geometry, GeometryId, HeightField, Real, Vec3};

use super::Game;
use crate::action::{Phase, Reshape};

/// Samples of a height field that are changed in one call.
const BATCH: usize = 128;

/// A mesh rises by whole numbers of these in a metre. Its vertices then round nothing, and a wave
/// that has passed leaves them exactly as they were.
const LEVELS_PER_METRE: i64 = 1 << 14;

impl Reshape {
    /// The metres that it has raised a vertex by, once `done` of its `total` steps are over.
    fn risen(&self, vertex: Vec3, done: u64, total: u32) -> Real {
        let share = |part: u64, whole: u32| {
            let whole = u64::from(whole.max(1));
            Real::from_bits(((part.min(whole) << Real::FRAC_NBITS) / whole) as i64)
        };
        match *self {
            Self::Raise {
                centre: [x, z],
                radius,
                height,
            } => {
                let distance = (vertex - Vec3::new(x, vertex.y, z)).length();
                let Some(out) = math::div(distance, radius).filter(|&out| out < 1) else {
                    return Real::ZERO;
                };
                let bell = (Real::ONE + math::cos(math::mul(out, PI))) / 2;
                math::mul(math::mul(height, bell), share(done, total))
            }
            Self::Wave {
                crests_per_metre: [x, z],
                amplitude,
                period,
            } => {
                let left = u64::from(total).checked_sub(done);
                let swell = share(left.map_or(done, |left| left.min(done)), period);
                let passed = share(done % u64::from(period.max(1)), period);
                let turns = vertex.dot(Vec3::new(x, Real::ZERO, z)).frac() - passed;
                math::mul(
                    math::mul(amplitude, swell),
                    math::sin(math::mul(turns, PI * 2)),
                )
            }
            Self::Cells { .. } => Real::ZERO,
        }
    }

    /// How far a vertex rises in one step, in whole levels. These add up to its rise so far.
    fn rise(&self, vertex: Vec3, phase: Phase, levels_per_metre: Real) -> i32 {
        let [before, after] = [phase.done, phase.done.saturating_add(1)].map(|done| {
            let metres = self.risen(vertex, done, phase.total);
            math::mul(metres, levels_per_metre)
                .saturating_round()
                .to_num::<i32>()
        });
        after.saturating_sub(before)
    }

    /// The columns and the rows of the samples that it can move.
    fn reach(&self, field: &HeightField<'_>) -> [core::ops::Range<u32>; 2] {
        let (corner, counts) = (field.vertex(0, 0), [field.columns(), field.rows()]);
        let Self::Raise { centre, radius, .. } = *self else {
            return counts.map(|count| 0..count);
        };
        [(0, corner.x), (1, corner.z)].map(|(axis, start)| {
            let index = |metres: Real| {
                let cells = metres.saturating_sub(start).to_bits() / field.cell()[axis].to_bits();
                cells.saturating_add(1).clamp(0, counts[axis].into()) as u32
            };
            let [low, high] = [
                centre[axis].saturating_sub(radius),
                centre[axis].saturating_add(radius),
            ];
            index(low).saturating_sub(1)..index(high)
        })
    }
}

impl<M: AsRef<[u64]> + AsMut<[u64]>, B: AsRef<[u8]>> Game<M, B> {
    #[inline(never)]
    pub(super) fn reshape(
        &mut self,
        index: u32,
        change: Reshape,
        phase: Phase,
    ) -> Result<(), Error> {
        let id = self.site.geometry(index);
        match (change, self.world.geometry(id)?) {
            (Reshape::Cells { first, last, cell }, _) => self.set_cells(id, first, last, cell),
            (_, Geometry::HeightField(_)) => self.raise_samples(id, &change, phase),
            _ => self.world.move_vertices(id, |_, vertex| {
                let levels = change.rise(vertex, phase, Real::from_num(LEVELS_PER_METRE));
                vertex
                    + Vec3::new(
                        Real::ZERO,
                        Real::from(levels) / LEVELS_PER_METRE,
                        Real::ZERO,
                    )
            }),
        }
    }

    fn set_cells(
        &mut self,
        id: GeometryId,
        first: [u32; 2],
        last: [u32; 2],
        cell: u8,
    ) -> Result<(), Error> {
        // The last one first: if any is refused, that is.
        for row in (first[1]..=last[1]).rev() {
            for column in (first[0]..=last[0]).rev() {
                self.world.set_cell(id, [column, row], cell)?;
            }
        }
        Ok(())
    }

    fn raise_samples(
        &mut self,
        id: GeometryId,
        change: &Reshape,
        phase: Phase,
    ) -> Result<(), Error> {
        let field = self.world.height_field(id)?;
        let ([columns, rows], [low, high]) = (change.reach(&field), field.heights());
        let Some(levels_per_metre) = math::div(u16::MAX.into(), high - low) else {
            return Ok(());
        };
        let width = columns.len().clamp(1, BATCH);
        for row in rows.clone().step_by(BATCH / width) {
            for column in columns.clone().step_by(width) {
                let field = self.world.height_field(id)?;
                let across = column..columns.end.min(column + width as u32);
                let mut samples = heapless::Vec::<u16, BATCH>::new();
                for row in (row..rows.end).take(BATCH / width) {
                    samples.extend(across.clone().map(|column| {
                        let vertex = field.vertex(column, row);
                        let old: i32 = math::mul(vertex.y - low, levels_per_metre).round().to_num();
                        let new = old.saturating_add(change.rise(vertex, phase, levels_per_metre));
                        new.clamp(0, u16::MAX.into()) as u16
                    }));
                }
                (self.world).set_heights(id, [column, row], across.len() as u32, &samples)?;
            }
        }
        Ok(())
    }
}
