//! Lists each pair of particles that are within two spacings, once.

use bytemuck::{Pod, Zeroable};

use super::FluidMut;
use super::kernel::REACH;
use crate::math::{Fx, V3};
use crate::soft::swarm::{Beat, Grid};

/// The first cell of each row of three that lies ahead of a cell.
const ROWS_AHEAD: [[i32; 3]; 4] = [[-1, 1, 0], [-1, -1, 1], [-1, 0, 1], [-1, 1, 1]];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Neighbour {
    pub(super) node: u16,
    /// The kernel's, in this tick.
    pub(super) slope: u16,
}

/// A particle in the grid's order.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Sorted {
    /// In spacings.
    point: V3<16>,
    /// Where its neighbours end in the list of pairs.
    pub(super) end: u32,
}

#[inline(always)]
fn cell_of(point: V3<16>) -> [i32; 3] {
    point.0.map(|part| part.0 >> 17)
}

impl FluidMut<'_> {
    /// Returns whether there was room for all.
    #[inline(never)]
    pub(super) fn find_neighbours(&mut self) -> bool {
        let (count, head, work) = (self.count(), &*self.head, &mut self.work);
        // The list serves several ticks, so it is made for the middle of them.
        let pace = &head.swarm.pace;
        let ahead: Fx<30> = pace
            .tick
            .convert::<30>()
            .times(Beat::refresh_period(pace) - 1)
            .half();
        for (node, crowding) in self.nodes[..count].iter().zip(work.crowding.iter_mut()) {
            let place = node.place + (node.velocity * ahead).round();
            crowding.foreseen = (place.within(Fx::ONE.times(64)) * head.fineness).round();
        }
        let mut grid = Grid {
            starts: work.starts,
            order: work.order,
        };
        grid.sort(count, |node| cell_of(work.crowding[node].foreseen));
        let (sorted, order) = (&mut work.sorted[..count], &grid.order[..count]);
        for (sorted, &node) in sorted.iter_mut().zip(order) {
            sorted.point = work.crowding[usize::from(node)].foreseen;
        }

        let (mut end, mut last_cell, mut runs) = (0, None, heapless::Vec::<_, 10>::new());
        for own in 0..count {
            let (point, cell) = (sorted[own].point, cell_of(sorted[own].point));
            if last_cell.replace(cell) != Some(cell) {
                let [beside, wrapped] = grid.run(cell, 2);
                let rows = ROWS_AHEAD.map(|row| grid.run([0, 1, 2].map(|i| cell[i] + row[i]), 3));
                runs.clear();
                runs.extend([beside]);
                runs.extend(
                    rows.into_iter()
                        .flatten()
                        .chain([wrapped])
                        .filter(|run| !run.is_empty()),
                );
            }
            runs[0].start = own + 1;
            for run in &runs {
                for (other, &node) in sorted[run.clone()].iter().zip(&order[run.clone()]) {
                    if (other.point - point).square() < REACH {
                        if let Some(pair) = work.pairs.get_mut(end) {
                            pair.node = node;
                        }
                        end += 1;
                    }
                }
            }
            sorted[own].end = end.min(work.pairs.len()) as u32;
        }
        end <= work.pairs.len()
    }
}
