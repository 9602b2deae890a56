//! The memory that joints are solved in. It means nothing between steps.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::row::Row;
use super::{Assembly, JointIx, Link, Member};
use crate::math::Unit;

/// The rows that each joint of a capacity brings. A ragdoll's shoulder with friction has 8.
pub(crate) const ROWS_PER_JOINT: u32 = 8;
/// The same for entries of the factor.
pub(super) const ENTRIES_PER_JOINT: usize = 160;

/// One joint's share of the memory. It only sets the size: the memory is used array by array.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct JointRows {
    assembly: Assembly,
    link: Link,
    members: [Member; 2],
    rows: [Row; ROWS_PER_JOINT as usize],
    factor: [Unit; ENTRIES_PER_JOINT],
    places: [u32; 2],
}

pub(crate) struct Scratch<'a> {
    pub assemblies: &'a mut [Assembly],
    pub links: &'a mut [Link],
    pub members: &'a mut [Member],
    pub(super) rows: &'a mut [Row],
    pub(super) factor: &'a mut [Unit],
    /// Which member each body is, by the end of its first joint.
    pub places: &'a mut [u32],
}

impl<'a> Scratch<'a> {
    pub fn new(memory: &'a mut [JointRows]) -> Self {
        fn take<'a, T: Pod>(rest: &mut &'a mut [u8], count: usize) -> &'a mut [T] {
            let (bytes, after) = core::mem::take(rest).split_at_mut(count * size_of::<T>());
            *rest = after;
            bytemuck::cast_slice_mut(bytes)
        }
        let joints = memory.len();
        let rest = &mut bytemuck::must_cast_slice_mut(memory);
        Self {
            assemblies: take(rest, joints),
            links: take(rest, joints),
            members: take(rest, 2 * joints),
            rows: take(rest, ROWS_PER_JOINT as usize * joints),
            factor: take(rest, ENTRIES_PER_JOINT * joints),
            places: take(rest, 2 * joints),
        }
    }

    /// The first of these links that broke in this step, and its joint.
    pub fn next_broken(&self, mut links: Range<usize>) -> Option<(usize, JointIx)> {
        let link = links.find(|&link| self.links[link].is_broken != 0)?;
        Some((link, self.links[link].joint))
    }
}
