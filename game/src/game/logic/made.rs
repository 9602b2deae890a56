//! The bodies that triggers make: those of spawners, and the parts of a wreck.
//!
//! They take any free place in the world, so each carries its slot in its user data, under a mark and its place
//! in the order of birth.

use truestep::{Body, BodyDef, BodyId, Error, Real, real};

use crate::Game;
use crate::logic::{IS_BUILT, Spawner};

const SLOT_BITS: u32 = 21;
const BIRTH_BITS: u32 = 35;
const MARK: u64 = 0xd5;

/// A chassis, and up to eight wheels.
const MAX_PARTS: usize = 9;
/// So that a loose wheel comes to rest.
const WRECK_RESISTANCE: Real = real!(0.05);

fn tag(slot: u32, birth: u64) -> u64 {
    (MARK << BIRTH_BITS | birth.min((1 << BIRTH_BITS) - 1)) << SLOT_BITS | u64::from(slot)
}

fn slot_in(user_data: u64) -> Option<u32> {
    (user_data >> (BIRTH_BITS + SLOT_BITS) == MARK).then_some(user_data as u32 % (1 << SLOT_BITS))
}

impl<M: AsRef<[u64]> + AsMut<[u64]>, B: AsRef<[u8]>> Game<M, B> {
    /// What is left of the chassis of the player's vehicle, if a trigger has wrecked it.
    pub fn wreck(&self) -> Option<Body<'_>> {
        let bits = Some(self.logic.wreck).filter(|&bits| IS_BUILT && bits != 0)?;
        self.world.body(BodyId::from_bits(bits)).ok()
    }

    /// The slot of the spawner or the part of a vehicle that a body was made from.
    pub(crate) fn made_from(&self, id: BodyId) -> Option<u32> {
        (IS_BUILT && self.logic.is_used).then(|| slot_in(self.world.body(id).ok()?.user_data()))?
    }

    #[inline(never)]
    pub(super) fn spawn_one(&mut self, index: u16) -> Result<BodyId, Error> {
        let spawner = self.level().logic().spawners().iter().nth(index.into());
        let Spawner {
            mut body,
            slot,
            most,
        } = spawner.ok_or(Error::StaleHandle)?;
        let own = || {
            (self.world.bodies()).filter(|body| {
                slot_in(body.user_data()) == Some(slot) && self.slot_of(body.id()).is_none()
            })
        };
        let oldest = own().min_by_key(Body::user_data).map(|body| body.id());
        if let Some(oldest) = oldest.filter(|_| own().count() >= most as usize) {
            self.world.remove_body(oldest)?;
        }
        body.pose.position += self.site.offset;
        body.shape = self.site.shape(body.shape);
        body.user_data = tag(slot, self.logic.births);
        self.logic.births += 1;
        self.world.add_body(body)
    }

    #[inline(never)]
    pub(super) fn wreck_player(&mut self) -> Result<(), Error> {
        let id = self.player_vehicle().ok_or(Error::StaleHandle)?;
        let vehicle = self.world.vehicle(id)?;
        let loose = |part: Body<'_>| {
            let mut def = BodyDef::dynamic(part.shape());
            (def.pose, def.velocity, def.spin) = (part.pose(), part.velocity(), part.spin());
            (def.mass, def.friction) = (Some(part.mass()), part.material().friction);
            def.rolling_resistance = WRECK_RESISTANCE;
            def.user_data = tag(part.id().index(), 0);
            def
        };
        let parts = core::iter::once(vehicle.chassis()).chain(vehicle.wheels());
        let parts: heapless::Vec<BodyDef, MAX_PARTS> = parts.take(MAX_PARTS).map(loose).collect();
        parts.iter().try_for_each(BodyDef::validate)?;
        self.world.remove_vehicle(id)?;
        for (index, part) in parts.into_iter().enumerate() {
            let added = self.world.add_body(part)?;
            if index == 0 {
                self.logic.wreck = added.to_bits();
            }
        }
        Ok(())
    }
}
