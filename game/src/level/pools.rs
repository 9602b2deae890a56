//! How large a level's pools should be, on a chip and on a host.

use truestep::{
    BodyDef, BodyKind, BreakableDef, Capacity, Compound, DeformableDef, Freedom, JointDef, Shape,
    limits,
};

use super::records::vehicle_slots;
use super::{Level, StoredGeometry};
use crate::logic::Deed;
use crate::wire::{Sink, Wire, read};
use crate::{Action, BodyChange, JointChange, deformable};

/// A pair can hold this many contacts if one of its shapes has data, and otherwise one.
const CONTACTS_ON_GEOMETRY: u64 = 4;

/// Each joint of a capacity brings room for this many rows, which all joints share.
const ROWS_PER_JOINT: u64 = 8;

/// Room in the pools that fill as a game goes on: so many for each moving body, and at least so many in all.
struct Allowance {
    pairs: (u64, u64),
    contacts: (u64, u64),
    events: (u64, u64),
}

/// Enough for stacks and loose heaps. A body in a wall of bricks has six neighbours, and shares
/// each contact with one of them.
const CHIP: Allowance = Allowance {
    pairs: (6, 0),
    contacts: (4, 0),
    events: (2, 8),
};

/// Enough for the densest pile. Small bodies need the floors: margins then span several of them.
const HOST: Allowance = Allowance {
    pairs: (64, 1 << 18),
    contacts: (16, 1 << 15),
    events: (32, 1 << 12),
};

/// Pool sizes that a level's author set. They hold on every target, in place of the estimates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PoolLimits {
    /// Bodies of every kind, counting the terrain and each chassis and wheel.
    pub bodies: Option<u32>,
    /// Pairs of bodies whose boxes overlap.
    pub pairs: Option<u32>,
    /// Contact manifolds.
    pub contacts: Option<u32>,
    /// Vehicles.
    pub vehicles: Option<u32>,
    /// Joints.
    pub joints: Option<u32>,
    /// The events of one step.
    pub events: Option<u32>,
    /// Force fields.
    pub fields: Option<u32>,
    /// Hulls, meshes, compounds, height fields and distance fields.
    pub geometries: Option<u32>,
    /// Bytes of the geometry that changes.
    pub geometry_bytes: Option<u32>,
    /// Bytes of ropes, cloth, soft bodies, fluids and the like.
    pub deformable_bytes: Option<u32>,
}

impl PoolLimits {
    fn in_order(&mut self) -> [&mut Option<u32>; 10] {
        [
            &mut self.bodies,
            &mut self.pairs,
            &mut self.contacts,
            &mut self.vehicles,
            &mut self.joints,
            &mut self.events,
            &mut self.fields,
            &mut self.geometries,
            &mut self.geometry_bytes,
            &mut self.deformable_bytes,
        ]
    }
}

/// The list may stop after any pool, or go on with pools that this build lacks.
impl Wire for PoolLimits {
    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let mut limits = Self::default();
        for index in 0.. {
            let size = read(bytes)?;
            if let Some(pool) = limits.in_order().get_mut(index) {
                **pool = size;
            }
            if bytes.is_empty() {
                break;
            }
        }
        Some(limits)
    }

    fn write(&self, sink: &mut Sink) {
        let [always @ .., last] = { *self }.in_order().map(|size| *size);
        always.write(sink);
        if last.is_some() {
            last.write(sink);
        }
    }
}

/// What a level holds.
#[derive(Clone, Copy, Default)]
pub(crate) struct Census {
    fixed: u64,
    moving: u64,
    /// The bodies of either count whose shape has data.
    with_geometry: u64,
    vehicles: u64,
    joints: u64,
    joint_rows: u64,
    fields: u64,
    geometries: u64,
    geometry_bytes: u64,
    deformable_bytes: u32,
    /// Each takes a pair, however far apart its bodies are.
    pair_rules: u64,
    has_events: bool,
    sensors: u64,
}

impl Census {
    pub(crate) fn of(level: &Level<'_>) -> Self {
        let terrains = u64::from(level.terrain().is_some());
        let mut census = Self {
            fixed: terrains,
            with_geometry: terrains,
            geometries: terrains + level.geometries().len() as u64,
            joints: level.joints().len() as u64,
            joint_rows: level.joints().iter().map(|joint| rows(&joint)).sum(),
            fields: level.fields().len() as u64,
            ..Self::default()
        };
        census.count_bodies(level);
        census.count_copies(level);
        census.count_actions(level);
        if deformable::IS_BUILT {
            census.count_deformables(level);
        }
        census.has_events |= census.joints > 0;
        census
    }

    fn count_bodies(&mut self, level: &Level<'_>) {
        for body in level.bodies().iter() {
            self.count_body(&body, 1);
        }
        for spawner in level.logic().spawners().iter() {
            self.count_body(&spawner.body, spawner.most.into());
        }
        for vehicle in level.vehicles().iter() {
            self.vehicles += 1;
            self.moving += u64::from(vehicle_slots(&vehicle.def()));
        }
    }

    fn count_body(&mut self, body: &BodyDef, times: u64) {
        match body.kind {
            BodyKind::Static => self.fixed += times,
            BodyKind::Kinematic | BodyKind::Dynamic => self.moving += times,
        }
        self.with_geometry += times * u64::from(matches!(body.shape, Shape::Geometry(_)));
        self.sensors += times * u64::from(body.sensor);
        self.has_events |= body.sensor || body.report_contacts;
    }

    fn count_copies(&mut self, level: &Level<'_>) {
        for stored in level.geometries().iter() {
            if let StoredGeometry::Copy { original } = stored
                && let Some(StoredGeometry::Baked { length, .. }) = level.geometry(original)
            {
                self.geometry_bytes += u64::from(length).next_multiple_of(8);
            }
        }
    }

    #[inline(never)]
    fn count_deformables(&mut self, level: &Level<'_>) {
        for def in (0..level.deformable_count()).filter_map(|index| level.deformable(index)) {
            self.deformable_bytes = self.deformable_bytes.saturating_add(def.bytes_needed());
            self.geometries += u64::from(deformable::tables(&def));
            if deformable::FRACTURE
                && let DeformableDef::Breakable(def) = def
            {
                self.count_pieces(level, &def);
            }
        }
    }

    /// Makes room for it to break all the way. One that has no compound is refused when the game starts.
    fn count_pieces(&mut self, level: &Level<'_>, def: &BreakableDef<'_>) {
        let Some((body, compound)) = compound_body(level, def.body.index()) else {
            return;
        };
        let fragments = u64::from(compound.child_count()) - 1;
        if body.kind == BodyKind::Static && self.fixed > 0 {
            self.fixed -= 1;
            self.moving += 1;
        }
        self.moving += fragments;
        self.with_geometry += fragments;
        self.geometries += fragments + 2;
        self.geometry_bytes += BreakableDef::geometry_bytes_needed(&compound) as u64;
        self.has_events = true;
    }

    fn count_actions(&mut self, level: &Level<'_>) {
        let deeds = level.logic().deeds().filter_map(|deed| match deed {
            Deed::Act(action) => Some(action),
            Deed::Change(change) => Some(Action::Body(0, change)),
            Deed::Motor(joint, axis, motor) => {
                Some(Action::Joint(joint, JointChange::Motor(axis, Some(motor))))
            }
            _ => None,
        });
        for action in level
            .timeline()
            .iter()
            .map(|timed| timed.action)
            .chain(deeds)
        {
            match action {
                Action::Joint(..) => self.joint_rows += 1,
                Action::Pair(..) => self.pair_rules += 1,
                Action::Body(_, BodyChange::Kind(_)) if self.fixed > 0 => {
                    self.fixed -= 1;
                    self.moving += 1;
                }
                Action::Body(_, BodyChange::Shape(Shape::Geometry(_))) => self.with_geometry += 1,
                Action::Body(_, BodyChange::Sensor(true) | BodyChange::ReportContacts(true)) => {
                    self.has_events = true;
                }
                _ => {}
            }
        }
    }

    pub(crate) fn for_chip(&self, chosen: PoolLimits) -> Capacity {
        self.capacity(&CHIP, 0, chosen)
    }

    pub(crate) fn for_host(&self, chosen: PoolLimits) -> Capacity {
        // One large body may lie on every static tile at once.
        self.capacity(&HOST, self.fixed, chosen)
    }

    pub(crate) fn for_start(&self, mut chosen: PoolLimits) -> Capacity {
        let own = self.for_chip(PoolLimits::default());
        let estimates = [
            own.max_bodies(),
            own.max_pairs(),
            own.max_contacts(),
            own.max_vehicles(),
            own.max_joints(),
            own.max_events(),
            own.max_force_fields(),
            own.max_geometries(),
            own.max_geometry_bytes(),
            own.max_deformable_bytes(),
        ];
        for (size, estimate) in chosen.in_order().into_iter().zip(estimates) {
            *size = size.map(|size| size.min(estimate));
        }
        self.for_chip(chosen)
    }

    fn capacity(&self, allowance: &Allowance, extra: u64, chosen: PoolLimits) -> Capacity {
        let bodies = self.fixed + self.moving;
        let all_pairs = self.moving * self.moving.saturating_sub(1) / 2 + self.moving * self.fixed;
        let on_geometry = (self.with_geometry * bodies.saturating_sub(1)).min(all_pairs);
        let all_contacts = all_pairs + on_geometry * (CONTACTS_ON_GEOMETRY - 1);
        let estimate = |(each, floor): (u64, u64)| (each * self.moving + extra).max(floor);
        let pairs = estimate(allowance.pairs).min(all_pairs) + self.pair_rules;
        let contacts = estimate(allowance.contacts).min(all_contacts);
        let events = match self.has_events {
            true => estimate(allowance.events).max(2 * self.sensors),
            false => 0,
        };
        let joints = self.joints.max(self.joint_rows.div_ceil(ROWS_PER_JOINT));
        let narrow = |count: u64| count.min((*limits::POOL.end()).into()) as u32;
        let geometry_bytes = u32::try_from(self.geometry_bytes).unwrap_or(u32::MAX);
        Capacity::new()
            .bodies(chosen.bodies.unwrap_or(narrow(bodies)))
            .pairs(chosen.pairs.unwrap_or(narrow(pairs)))
            .contacts(chosen.contacts.unwrap_or(narrow(contacts)))
            .vehicles(chosen.vehicles.unwrap_or(narrow(self.vehicles)))
            .joints(chosen.joints.unwrap_or(narrow(joints)))
            .events(chosen.events.unwrap_or(narrow(events)))
            .force_fields(chosen.fields.unwrap_or(narrow(self.fields)))
            .geometries(chosen.geometries.unwrap_or(narrow(self.geometries)))
            .geometry_bytes(chosen.geometry_bytes.unwrap_or(geometry_bytes))
            .deformable_bytes(chosen.deformable_bytes.unwrap_or(self.deformable_bytes))
    }
}

/// The body in a slot, if its shape is a compound.
fn compound_body<'a>(level: &Level<'a>, slot: u32) -> Option<(BodyDef, Compound<'a>)> {
    let index = slot.checked_sub(level.terrain().is_some().into())?;
    let body = level.bodies().iter().nth(index as usize)?;
    let Shape::Geometry(id) = body.shape else {
        return None;
    };
    let stored = match level.geometry(id.index())? {
        StoredGeometry::Copy { original } => level.geometry(original)?,
        baked @ StoredGeometry::Baked { .. } => baked,
    };
    let StoredGeometry::Baked { start, .. } = stored else {
        return None;
    };
    let bytes = level.as_bytes().get(level.geometry_offset(start)..)?;
    Some((body, Compound::new(bytes).ok()?))
}

/// One for each axis that is not free, each motor and the cone.
fn rows(joint: &JointDef) -> u64 {
    let bound = joint
        .freedoms
        .iter()
        .filter(|&&freedom| freedom != Freedom::Free);
    (bound.count() + joint.motors.iter().flatten().count() + joint.cone.iter().count()) as u64
}
