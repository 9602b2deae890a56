//! Finds which triangles share an edge, by where their corners are, and winds them alike.

use xxhash_rust::xxh64::xxh64;

use super::{Soup, Triangle};
use crate::Vec3;
use crate::geometry::bytes::{read, write};

pub(super) const NONE: u32 = u32::MAX;
/// More than two triangles share the edge, so none has a neighbour there.
const CROWDED: u32 = u32::MAX - 1;
/// Slots of the hash table for each triangle. Its three edges fill under half of them.
const SLOTS: u32 = 8;

impl Soup<'_> {
    /// The start and end of a triangle's edge.
    fn ends(&self, triangle: u32, edge: usize) -> [Vec3; 2] {
        let corners = self.triangle(triangle).corners;
        [edge, (edge + 1) % 3].map(|corner| read(self.vertices, corners[corner]))
    }

    /// The same whichever way the edge runs.
    fn sorted_ends(&self, triangle: u32, edge: usize) -> [Vec3; 2] {
        let [a, b] = self.ends(triangle, edge);
        if a.to_array() < b.to_array() {
            [a, b]
        } else {
            [b, a]
        }
    }

    /// The triangle across an edge, and its edge that runs back along that one. `None` at a border, and
    /// where moved vertices have torn the two apart.
    pub(super) fn across(&self, triangle: u32, edge: usize) -> Option<(u32, usize)> {
        let other = self.triangle(triangle).neighbours[edge];
        let record = (other < self.len())
            .then(|| self.triangle(other))
            .filter(Triangle::has_area)?;
        let [start, end] = self.ends(triangle, edge);
        let back = (0..3).find(|&back| {
            record.neighbours[back] == triangle && self.ends(other, back) == [end, start]
        })?;
        Some((other, back))
    }
}

fn change(triangles: &mut [u8], index: u32, change: impl FnOnce(&mut Triangle)) {
    let mut triangle = read(triangles, index);
    change(&mut triangle);
    write(triangles, index, &triangle);
}

pub(super) fn rewind(triangles: &mut [u8], index: u32) {
    change(triangles, index, |triangle| {
        triangle.corners.swap(1, 2);
        triangle.neighbours.swap(0, 2);
    });
}

/// Sets each triangle's neighbours. `table` has four bytes for each slot.
pub(super) fn join(vertices: &[u8], triangles: &mut [u8], table: &mut [u8]) {
    let count = Soup {
        vertices,
        triangles,
    }
    .len();
    let slots = SLOTS * count;
    table[..slots as usize * size_of::<u32>()].fill(u8::MAX);
    for (index, edge) in (0..count).flat_map(|index| (0..3).map(move |edge| (index, edge))) {
        let soup = Soup {
            vertices,
            triangles,
        };
        if !soup.triangle(index).has_area() {
            continue;
        }
        let ends = soup.sorted_ends(index, edge);
        let mut slot = (xxh64(bytemuck::bytes_of(&ends), 0) % u64::from(slots)) as u32;
        let holder = |slot| {
            Some(read::<u32>(table, slot))
                .filter(|&held| held != NONE)
                .map(|held| (held / 3, held as usize % 3))
        };
        while holder(slot).is_some_and(|(first, side)| soup.sorted_ends(first, side) != ends) {
            slot = (slot + 1) % slots;
        }
        let Some((first, side)) = holder(slot) else {
            write(table, slot, &(3 * index + edge as u32));
            continue;
        };
        match soup.triangle(first).neighbours[side] {
            CROWDED => {}
            NONE => {
                change(triangles, first, |triangle| {
                    triangle.neighbours[side] = index
                });
                change(triangles, index, |triangle| {
                    triangle.neighbours[edge] = first
                });
            }
            // The second still names the first, but a link holds only if it goes both ways.
            _ => change(triangles, first, |triangle| {
                triangle.neighbours[side] = CROWDED
            }),
        }
    }
}

/// Winds each connected piece the way that most of its triangles were. `scratch` has five bytes for
/// each triangle.
pub(super) fn agree_on_winding(vertices: &[u8], triangles: &mut [u8], scratch: &mut [u8]) {
    let count = Soup {
        vertices,
        triangles,
    }
    .len();
    let (is_seen, queue) = scratch.split_at_mut(count as usize);
    is_seen.fill(0);
    for seed in 0..count {
        if core::mem::replace(&mut is_seen[seed as usize], 1) != 0 {
            continue;
        }
        write(queue, 0, &seed);
        let (mut done, mut queued, mut rewound) = (0, 1, 0);
        while done < queued {
            let index: u32 = read(queue, done);
            done += 1;
            for edge in 0..3 {
                let soup = Soup {
                    vertices,
                    triangles,
                };
                let other = soup.triangle(index).neighbours[edge];
                if other >= count
                    || is_seen[other as usize] != 0
                    || !soup.triangle(other).neighbours.contains(&index)
                {
                    continue;
                }
                if soup.across(index, edge).is_none() {
                    rewind(triangles, other);
                    rewound += 1;
                }
                is_seen[other as usize] = 1;
                write(queue, queued, &other);
                queued += 1;
            }
        }
        if 2 * rewound > queued {
            (0..queued).for_each(|place| rewind(triangles, read(queue, place)));
        }
    }
}
