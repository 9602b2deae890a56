//! Carves a world's block of memory into typed arrays.

use bytemuck::{Pod, Zeroable};

use super::Capacity;
use super::events::{EventLog, EventRecord};
use super::force_fields::ForceHeader;
use super::geometry::GeometryHeader;
use super::joints::{JointHeader, Plan};
use super::pairs::Pair;
use super::seating::Ticket;
use crate::carve::{take, take_mut, words_of};
use crate::collide::{Node, Tree, TreeState};
use crate::dynamics::{BodyState, ContactState, Drive, Motion, Movement, Rows, Timing, Trait};
use crate::force::FieldState;
use crate::geometry::GeometryEntry;
use crate::joint::{JointRows, JointState};
use crate::math::lane::MAX_WIDTH;
use crate::math::{Speed, V3};
use crate::slots::{Bits, Slots};
use crate::tuning::COLOURS;
use crate::vehicle::{VehicleRows, VehicleState};
use crate::{Real, Vec3};

/// The state that is not in a pool.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Header {
    pub steps: u64,
    pub stated_gravity: Vec3,
    pub gravity_strength: Real,
    pub geometry: GeometryHeader,
    pub joints: JointHeader,
    pub forces: ForceHeader,
    /// The speed that gravity adds in a substep.
    pub gravity: V3<20>,
    pub timing: Timing,
    pub may_sleep: u32,
    pub hit_speed: Speed,
    /// How many bodies are marked `ccd`.
    pub ccd_bodies: u32,
    /// How many are sensors, or report their contacts.
    pub watchers: u32,
    /// The words of state in the arena of deformable things.
    pub deformable_words: u32,
    pub bodies: Slots,
    pub pairs: Slots,
    pub contacts: Slots,
    pub vehicles: Slots,
    pub trees: TreeState,
}

impl Header {
    pub fn count_in(&mut self, body: &BodyState) {
        self.ccd_bodies += u32::from(body.is(Trait::Ccd));
        self.watchers += u32::from(body.is_sensor() || body.is(Trait::ReportsContacts));
    }

    pub fn count_out(&mut self, body: &BodyState) {
        self.ccd_bodies -= u32::from(body.is(Trait::Ccd));
        self.watchers -= u32::from(body.is_sensor() || body.is(Trait::ReportsContacts));
    }

    /// A constant in a build that has nothing deformable.
    #[inline(always)]
    pub fn deformable_words(&self) -> u32 {
        self.deformable_words * u32::from(crate::features::DEFORMABLES)
    }

    pub fn body_words(&self) -> usize {
        Bits::words_for(self.bodies.reached)
    }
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

/// How many of [`words`] a target with no vector lanes does without.
pub(super) const fn words_for_lanes(capacity: &Capacity) -> usize {
    let contacts = capacity.max_contacts() as usize;
    words_of::<Rows>(row_count(contacts)) - words_of::<Rows>(contacts)
}

/// An array of state.
pub(super) struct Section {
    pub name: &'static str,
    pub item_size: usize,
}

/// Its place among the [`SECTIONS`].
pub(super) const fn section_named(name: &str) -> usize {
    let mut index = 0;
    while !SECTIONS[index].name.eq_ignore_ascii_case(name) {
        index += 1;
    }
    index
}

/// Lists the arrays once, and makes from that list the block's size, both ways to see it, and the
/// sections of a snapshot. State says how many items it has room for, and how many of them are used.
macro_rules! arrays {
    (
        |$capacity:ident, $header:ident, $log:ident|
        state { $($(#[$doc:meta])* $name:ident: $item:ty [$count:expr] $used:block,)* }
        scratch { $($(#[$other_doc:meta])* $other:ident: $other_item:ty [$other_count:expr],)* }
    ) => {
        pub(super) const fn words($capacity: &Capacity) -> usize {
            words_of::<Header>(1) $(+ words_of::<$item>($count as usize))* $(+ words_of::<$other_item>($other_count as usize))*
        }

        /// The arrays of state, in the order of [`View::sections`].
        pub(super) const SECTIONS: [Section; [$(stringify!($name)),*].len()] =
            [$(Section { name: stringify!($name), item_size: size_of::<$item>() }),*];

        /// How many items of each section are in use.
        pub(super) fn used_counts($header: &Header, $log: &EventLog) -> [usize; SECTIONS.len()] {
            [$($used as usize),*]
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

            pub fn sections(&self) -> [&'a [u8]; SECTIONS.len()] {
                [$(bytemuck::must_cast_slice(self.$name)),*]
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

            pub fn sections(&mut self) -> [&mut [u8]; SECTIONS.len()] {
                [$(bytemuck::must_cast_slice_mut(self.$name)),*]
            }

            pub fn view(&self) -> View<'_> {
                View { header: self.header, baked: self.baked, $($name: self.$name,)* }
            }
        }
    };
}

arrays! {
    |capacity, header, log|
    state {
        bodies: BodyState [capacity.max_bodies()] { header.bodies.reached },
        pairs: Pair [capacity.max_pairs()] { header.pairs.reached },
        contacts: ContactState [capacity.max_contacts()] { header.contacts.reached },
        vehicles: VehicleState [capacity.max_vehicles()] { header.vehicles.reached },
        joints: JointState [capacity.max_joints()] { header.joints.slots.reached },
        force_fields: FieldState [capacity.max_force_fields()] { header.forces.slots.reached },
        /// Dynamic bodies that are not asleep, and kinematic ones that move.
        awake: Bits [Bits::words_for(capacity.max_bodies())] { header.body_words() },
        /// Bodies whose box in the tree has changed since their pairs were looked for.
        moved: Bits [Bits::words_for(capacity.max_bodies())] { header.body_words() },
        /// Bodies whose velocity may have changed since their box was last checked.
        prodded: Bits [Bits::words_for(capacity.max_bodies())] { header.body_words() },
        /// Bodies that the last step solved.
        stepped: Bits [Bits::words_for(capacity.max_bodies())] { header.body_words() },
        /// Every pair that has an awake body, and perhaps some that just had one.
        active: Bits [Bits::words_for(capacity.max_pairs())] { Bits::words_for(header.pairs.reached) },
        deformables: u64 [capacity.deformable_words()] { header.deformable_words() },
        // The hash does not take the rest as it lies.
        geometries: GeometryEntry [capacity.max_geometries()] { header.geometry.used_entries() },
        /// The bytes of geometry that was built at run time.
        arena: u8 [capacity.max_geometry_bytes()] { header.geometry.used_bytes() },
        nodes: Node [2 * capacity.max_bodies()] { header.trees.used_nodes() },
        log: EventLog [1] { 1 },
        events: EventRecord [capacity.max_events()] { log.count },
    }
    scratch {
        /// Lists of bodies, and marks on bodies, for one stage at a time.
        list: u32 [capacity.max_bodies()],
        queue: u32 [capacity.max_bodies()],
        marks: Bits [Bits::words_for(capacity.max_bodies())],
        /// What `moved` was when pairs were looked for. Once contacts are made, `disturb_each` may use it.
        refitted: Bits [Bits::words_for(capacity.max_bodies())],
        motions: Motion [capacity.max_bodies() + 1],
        movements: Movement [capacity.max_bodies() + 1],
        drives: Drive [capacity.max_bodies() + 1],
        /// The contacts of this step.
        solved: Ticket [capacity.max_contacts()],
        rows: Rows [row_count(capacity.max_contacts() as usize)],
        /// This and a part of `joint_rows` last from step to step, but can always be made again from the state.
        plan: Plan [capacity.max_joints() != 0],
        joint_rows: JointRows [capacity.max_joints()],
        vehicle_rows: VehicleRows [capacity.max_vehicles()],
    }
}

impl Store<'_> {
    /// Readies the block for a new state. The sets must be empty beyond their used words.
    pub fn clear(&mut self) {
        self.forget_plan();
        for set in [
            &mut self.awake,
            &mut self.moved,
            &mut self.prodded,
            &mut self.stepped,
            &mut self.active,
            &mut self.marks,
        ] {
            bytemuck::fill_zeroes(set);
        }
    }

    pub fn tree(&mut self, moving: bool) -> Tree<'_> {
        Tree::new(self.nodes, &mut self.header.trees, moving)
    }
}
