//! Carves a world's block of memory into typed arrays.

use bytemuck::{Pod, Zeroable};

use super::Capacity;
use super::force_fields::ForceHeader;
use super::geometry::GeometryHeader;
use super::joints::JointHeader;
use super::pairs::Pair;
use crate::Real;
use crate::collide::{Node, Tree, TreeState};
use crate::dynamics::{BodyState, Contact, Drive, Motion, Movement, Rows, Timing};
use crate::force::FieldState;
use crate::geometry::GeometryEntry;
use crate::joint::{JointRows, JointState};
use crate::math::V3;
use crate::math::lane::MAX_WIDTH;
use crate::slots::{Bits, Slots};
use crate::tuning::COLOURS;
use crate::vehicle::{VehicleRows, VehicleState};

/// The state that is not in a pool.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Header {
    pub steps: u64,
    pub gravity_strength: Real,
    pub geometry: GeometryHeader,
    pub joints: JointHeader,
    pub forces: ForceHeader,
    /// The speed that gravity adds in a substep.
    pub gravity: V3<20>,
    pub timing: Timing,
    pub may_sleep: u32,
    pub bodies: Slots,
    pub pairs: Slots,
    pub contacts: Slots,
    pub vehicles: Slots,
    pub trees: TreeState,
}

const fn words_of<T>(count: usize) -> usize {
    (size_of::<T>() * count).div_ceil(size_of::<u64>())
}

/// Contacts, and the lanes that the last batch of each colour leaves empty. One more leaves room to
/// align the first batch.
const fn row_count(contacts: usize) -> usize {
    let colours = if contacts < COLOURS {
        contacts
    } else {
        COLOURS
    };
    contacts + colours * (MAX_WIDTH - 1) + (MAX_WIDTH > 1) as usize
}

#[inline(always)]
fn take<'a, T: Pod>(rest: &mut &'a [u64], count: usize) -> &'a [T] {
    let (words, after) = rest.split_at(words_of::<T>(count));
    *rest = after;
    bytemuck::cast_slice(&bytemuck::must_cast_slice::<_, u8>(words)[..count * size_of::<T>()])
}

#[inline(always)]
fn take_mut<'a, T: Pod>(rest: &mut &'a mut [u64], count: usize) -> &'a mut [T] {
    let (words, after) = core::mem::take(rest).split_at_mut(words_of::<T>(count));
    *rest = after;
    bytemuck::cast_slice_mut(
        &mut bytemuck::must_cast_slice_mut::<_, u8>(words)[..count * size_of::<T>()],
    )
}

/// Lists the arrays once, and makes from that list the block's size and both ways to see it.
macro_rules! arrays {
    (
        |$capacity:ident|
        state { $($(#[$doc:meta])* $name:ident: $item:ty [$count:expr],)* }
        scratch { $($(#[$other_doc:meta])* $other:ident: $other_item:ty [$other_count:expr],)* }
    ) => {
        pub(super) const fn words($capacity: &Capacity) -> usize {
            words_of::<Header>(1) $(+ words_of::<$item>($count as usize))* $(+ words_of::<$other_item>($other_count as usize))*
        }

        /// A world's state, to read.
        #[derive(Clone, Copy)]
        pub(super) struct View<'a> {
            pub header: &'a Header,
            pub baked: &'a [u8],
            $($(#[$doc])* pub $name: &'a [$item],)*
        }

        impl<'a> View<'a> {
            pub fn new(mut block: &'a [u64], $capacity: &Capacity, baked: &'a [u8]) -> Self {
                let rest = &mut block;
                Self { header: &take(rest, 1)[0], baked, $($name: take(rest, $count as usize),)* }
            }
        }

        /// A whole world, to change. All the work on a world is done through this one type, so
        /// none of it is compiled again for each type of memory.
        pub(super) struct Store<'a> {
            pub header: &'a mut Header,
            pub baked: &'a [u8],
            $($(#[$doc])* pub $name: &'a mut [$item],)*
            $($(#[$other_doc])* pub $other: &'a mut [$other_item],)*
        }

        impl<'a> Store<'a> {
            pub fn new(mut block: &'a mut [u64], $capacity: &Capacity, baked: &'a [u8]) -> Self {
                let rest = &mut block;
                Self {
                    header: &mut take_mut(rest, 1)[0],
                    baked,
                    $($name: take_mut(rest, $count as usize),)*
                    $($other: take_mut(rest, $other_count as usize),)*
                }
            }

            pub fn view(&self) -> View<'_> {
                View { header: self.header, baked: self.baked, $($name: self.$name,)* }
            }
        }
    };
}

arrays! {
    |capacity|
    state {
        bodies: BodyState [capacity.max_bodies()],
        pairs: Pair [capacity.max_pairs()],
        contacts: Contact [capacity.max_contacts()],
        vehicles: VehicleState [capacity.max_vehicles()],
        joints: JointState [capacity.max_joints()],
        force_fields: FieldState [capacity.max_force_fields()],
        geometries: GeometryEntry [capacity.max_geometries()],
        /// The bytes of geometry that was built at run time.
        arena: u8 [capacity.max_geometry_bytes()],
        nodes: Node [2 * capacity.max_bodies()],
        /// Dynamic bodies that are not asleep, and kinematic ones that move.
        awake: Bits [Bits::words_for(capacity.max_bodies())],
        /// Bodies whose box in the tree has changed since their pairs were looked for.
        moved: Bits [Bits::words_for(capacity.max_bodies())],
        /// Every pair that has an awake body, and perhaps some that just had one.
        active: Bits [Bits::words_for(capacity.max_pairs())],
    }
    scratch {
        /// A list of bodies, and marks on bodies, for one stage at a time.
        list: u32 [capacity.max_bodies()],
        marks: Bits [Bits::words_for(capacity.max_bodies())],
        motions: Motion [capacity.max_bodies() + 1],
        movements: Movement [capacity.max_bodies() + 1],
        drives: Drive [capacity.max_bodies() + 1],
        rows: Rows [row_count(capacity.max_contacts() as usize)],
        joint_rows: JointRows [capacity.max_joints()],
        vehicle_rows: VehicleRows [capacity.max_vehicles()],
    }
}

impl Store<'_> {
    pub fn tree(&mut self, moving: bool) -> Tree<'_> {
        Tree::new(self.nodes, &mut self.header.trees, moving)
    }
}
