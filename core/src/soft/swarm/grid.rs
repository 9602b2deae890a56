//! Nodes sorted by the cube that they are in, through a hash table whose size is a power of two.
//!
//! The size follows from the number of nodes alone, so the order does not depend on any capacity.

use core::ops::Range;

/// With fewer buckets, two cells around one could share theirs.
const FEWEST_BUCKETS: u32 = 128;

/// The buckets from one row of cells to the next, and from one layer to the next, in 2³²nds of all of them.
/// They are 1/ρ and 1/ρ² for the plastic number, which spread any box of cells evenly (Roberts, 2018).
const STRIDES: [u32; 2] = [3_242_174_889, 2_447_445_414];

pub(crate) struct Grid<'a> {
    /// Where each bucket starts in `order`, and then where the last ends.
    pub starts: &'a mut [u16],
    /// The numbers of the nodes, bucket by bucket.
    pub order: &'a mut [u16],
}

impl Grid<'_> {
    /// The length of `starts`.
    pub const fn starts_for(nodes: u32) -> u32 {
        let buckets = (nodes / 2).next_power_of_two();
        1 + if buckets < FEWEST_BUCKETS {
            FEWEST_BUCKETS
        } else {
            buckets
        }
    }

    #[inline(always)]
    fn buckets(&self) -> usize {
        self.starts.len() - 1
    }

    /// Cells that follow each other along x have buckets that do.
    #[inline(always)]
    pub fn bucket(&self, [x, y, z]: [i32; 3]) -> usize {
        let bits = self.buckets().trailing_zeros();
        let [row, layer] = STRIDES.map(|stride| (stride >> (32 - bits)) as i32);
        let sum = x.wrapping_add(y.wrapping_mul(row));
        sum.wrapping_add(z.wrapping_mul(layer)) as usize & (self.buckets() - 1)
    }

    /// A counting sort.
    #[inline]
    pub fn sort(&mut self, count: usize, cell_of: impl Fn(usize) -> [i32; 3]) {
        self.starts.fill(0);
        for node in 0..count {
            self.starts[self.bucket(cell_of(node))] += 1;
        }
        let mut end = 0;
        for start in self.starts.iter_mut() {
            end += *start;
            *start = end;
        }
        for node in (0..count).rev() {
            let start = &mut self.starts[self.bucket(cell_of(node))];
            *start -= 1;
            self.order[usize::from(*start)] = node as u16;
        }
    }

    /// The parts of `order` that hold `cells` cells along x from `first`, among others.
    #[inline(always)]
    pub fn run(&self, first: [i32; 3], cells: usize) -> [Range<usize>; 2] {
        let (bucket, buckets) = (self.bucket(first), self.buckets());
        let end = bucket + cells.min(buckets);
        let at = |bucket: usize| usize::from(self.starts[bucket]);
        [
            at(bucket)..at(end.min(buckets)),
            0..at(end.saturating_sub(buckets)),
        ]
    }

    /// Visits every node in a box of cells, and some others. It may visit one twice.
    pub fn visit(&self, [low, high]: [[i32; 3]; 2], count: usize, visit: &mut dyn FnMut(usize)) {
        let [x, y, z] = [0, 1, 2].map(|i| (high[i] - low[i] + 1).clamp(0, 1 << 10) as usize);
        if x * y * z >= self.buckets() || [x, y, z].contains(&(1 << 10)) {
            return (0..count).for_each(visit);
        }
        for layer in low[2]..=high[2] {
            for row in low[1]..=high[1] {
                for run in self.run([low[0], row, layer], x) {
                    self.order[run].iter().for_each(|&node| visit(node.into()));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::vec;

    use super::*;

    /// A fluid finds each pair once only if this holds.
    #[test]
    fn the_cells_around_one_have_different_buckets_at_every_size() {
        for nodes in (0..=15).map(|power| 1 << power) {
            let grid = Grid {
                starts: &mut vec![0; Grid::starts_for(nodes) as usize],
                order: &mut [],
            };
            let around = (0..27).map(|i| grid.bucket([i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1]));
            assert_eq!(around.collect::<BTreeSet<_>>().len(), 27, "{nodes} nodes");
        }
    }
}
