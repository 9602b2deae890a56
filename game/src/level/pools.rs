//! How large a level's pools should be, on a chip and on a host.

use truestep::{BodyDef, BodyKind, Capacity, VehicleDef, limits};

use super::records::vehicle_slots;
use crate::wire::wire_struct;

/// A body on a height field can hold this many contacts with it.
const CONTACTS_ON_TERRAIN: u64 = 4;

/// Room for pairs and contacts: so many for each moving body, and at least so many in all.
struct Allowance {
    pairs: (u64, u64),
    contacts: (u64, u64),
}

/// Enough for stacks and loose heaps. A body in a wall of bricks has six neighbours, and shares
/// each contact with one of them.
const CHIP: Allowance = Allowance {
    pairs: (6, 0),
    contacts: (4, 0),
};

/// Enough for the densest pile. Small bodies need the floors: margins then span several of them.
const HOST: Allowance = Allowance {
    pairs: (64, 1 << 18),
    contacts: (16, 1 << 15),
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
}

wire_struct!(PoolLimits {
    bodies: Option<u32>, pairs: Option<u32>, contacts: Option<u32>, vehicles: Option<u32>,
});

/// What a level holds.
#[derive(Clone, Copy, Default)]
pub(crate) struct Census {
    terrains: u64,
    fixed: u64,
    moving: u64,
    vehicles: u64,
}

impl Census {
    pub(crate) fn count_terrain(&mut self) {
        self.terrains += 1;
    }

    pub(crate) fn count_body(&mut self, body: &BodyDef) {
        match body.kind {
            BodyKind::Static => self.fixed += 1,
            BodyKind::Kinematic | BodyKind::Dynamic => self.moving += 1,
        }
    }

    pub(crate) fn count_vehicle(&mut self, vehicle: &VehicleDef<'_>) {
        self.vehicles += 1;
        self.moving += u64::from(vehicle_slots(vehicle));
    }

    pub(crate) fn for_chip(&self, chosen: PoolLimits) -> Capacity {
        self.capacity(&CHIP, 0, chosen)
    }

    pub(crate) fn for_host(&self, chosen: PoolLimits) -> Capacity {
        // One large body may lie on every static tile at once.
        self.capacity(&HOST, self.fixed, chosen)
    }

    fn capacity(&self, allowance: &Allowance, extra: u64, chosen: PoolLimits) -> Capacity {
        let among_bodies =
            self.moving * self.moving.saturating_sub(1) / 2 + self.moving * self.fixed;
        let with_terrain = self.moving * self.terrains;
        let estimate = |(each, floor): (u64, u64), possible: u64| {
            (each * self.moving + extra).max(floor).min(possible)
        };
        let pairs = estimate(allowance.pairs, among_bodies + with_terrain);
        let contacts = estimate(
            allowance.contacts,
            among_bodies + with_terrain * CONTACTS_ON_TERRAIN,
        );
        let narrow = |count: u64| count.min((*limits::POOL.end()).into()) as u32;
        let bodies = self.terrains + self.fixed + self.moving;
        Capacity::new()
            .bodies(chosen.bodies.unwrap_or(narrow(bodies)))
            .pairs(chosen.pairs.unwrap_or(narrow(pairs)))
            .contacts(chosen.contacts.unwrap_or(narrow(contacts)))
            .vehicles(chosen.vehicles.unwrap_or(narrow(self.vehicles)))
            .geometries(narrow(self.terrains))
    }
}
