//! The memory that joints are solved in. A joint that is a pin gives its share to the net.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::row::Row;
use super::{Assembly, JointIx, Link, Member};
use crate::dynamics::BodyIx;
use crate::math::Unit;

/// The rows that each joint of a capacity brings. A ragdoll's shoulder with friction has 8.
pub(crate) const ROWS_PER_JOINT: u32 = 8;
/// The same for entries of the factor.
pub(super) const ENTRIES_PER_JOINT: usize = 160;
/// The colour of a joint that is no pin.
pub(crate) const NO_COLOUR: u32 = u32::MAX;
/// What each pin gives to the net.
pub(super) const WORDS_PER_PIN: usize = size_of::<Share>() / size_of::<i32>();

/// What a joint needs unless it is a pin.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Share {
    assembly: Assembly,
    link: Link,
    members: [Member; 2],
    factor: [Unit; ENTRIES_PER_JOINT],
}

/// One joint's part of the memory. It only sets the size: the memory is used array by array.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct JointRows {
    share: Share,
    rows: [Row; ROWS_PER_JOINT as usize],
    lists: [u32; 8],
}

/// The assemblies' memory. It means nothing between steps.
pub(crate) struct Scratch<'a> {
    pub assemblies: &'a mut [Assembly],
    pub links: &'a mut [Link],
    pub members: &'a mut [Member],
    pub(super) rows: &'a mut [Row],
    pub(super) factor: &'a mut [Unit],
}

/// All but `places` last from step to step.
pub(crate) struct Lists<'a> {
    /// Which member each body is, by the end of its first joint.
    pub places: &'a mut [u32],
    /// The awake dynamic bodies that have a joint which is no pin.
    pub seeds: &'a mut [BodyIx],
    /// The bodies of each net that hangs from nothing, and then [`BodyIx::NONE`].
    pub adrift: &'a mut [BodyIx],
    /// By joint.
    pub colours: &'a mut [u32],
}

pub(super) fn take<'a, T: Pod>(rest: &mut &'a mut [i32], count: usize) -> &'a mut [T] {
    let (words, after) =
        core::mem::take(rest).split_at_mut(count * size_of::<T>() / size_of::<i32>());
    *rest = after;
    bytemuck::cast_slice_mut(words)
}

/// Divides the memory, when so many joints are pins. The last part is the net's.
pub(crate) fn carve(memory: &mut [JointRows], pins: usize) -> (Lists<'_>, Scratch<'_>, &mut [i32]) {
    let (joints, others) = (memory.len(), memory.len() - pins);
    let rest = &mut bytemuck::must_cast_slice_mut(memory);
    let rows = take(rest, ROWS_PER_JOINT as usize * joints);
    let lists = Lists {
        places: take(rest, 2 * joints),
        seeds: take(rest, 2 * joints),
        adrift: take(rest, 3 * joints),
        colours: take(rest, joints),
    };
    let scratch = Scratch {
        assemblies: take(rest, others),
        links: take(rest, others),
        members: take(rest, 2 * others),
        rows,
        factor: take(rest, ENTRIES_PER_JOINT * others),
    };
    (lists, scratch, core::mem::take(rest))
}

impl Lists<'_> {
    #[inline]
    pub fn is_pin(&self, joint: JointIx) -> bool {
        self.colours[joint.0 as usize] != NO_COLOUR
    }
}

impl Scratch<'_> {
    /// The first of these links that broke in this step, and its joint.
    pub fn next_broken(&self, mut links: Range<usize>) -> Option<(usize, JointIx)> {
        let link = links.find(|&link| self.links[link].is_broken != 0)?;
        Some((link, self.links[link].joint))
    }
}
