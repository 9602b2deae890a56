//! Lets force fields and blasts act on bodies, and wakes those that a change reaches.

use crate::dynamics::{BodyIx, BodyState};
use crate::force::{Change, Subject};
use crate::limits::SPEED;
use crate::math::{Guard, Speed, V3};
use crate::slots::{BitSet, Cursor};
use crate::tuning::SLOP;
use crate::world::Flags;
use crate::world::pairs::PairsOf;
use crate::world::store::Store;
use crate::{Blast, Effect, ForceField, Vec3};

impl Store<'_> {
    /// Adds to each awake body's `pushed`. Drag comes last, since it answers to
    /// all other forces.
    pub(in crate::world) fn apply_force_fields(&mut self) -> Flags {
        let mut guard = Guard::default();
        let live = |store: &Self, index: u32| {
            let state = &store.force_fields[index as usize];
            state.is_alive().then(|| state.field())
        };
        let indices = 0..self.header.forces.slots.reached;
        for index in indices.clone() {
            if let Some(field) = live(self, index) {
                self.follow_carrier(index, &field);
            }
        }
        for is_drag in [false, true] {
            for index in indices.clone() {
                match live(self, index) {
                    Some(field) if is_drag != matches!(field.effect, Effect::Radial(_)) => {
                        self.apply_field(&field, &mut guard);
                    }
                    _ => {}
                }
            }
        }
        Flags::CLAMPED.when(guard.clamped)
    }

    fn apply_field(&mut self, field: &ForceField, guard: &mut Guard) {
        let carrier = carrier_of(field);
        let travel = carrier.map(|body| self.bodies[body].half_travel(&self.header.timing));
        let centre = self.centre_of(field) + travel.unwrap_or_default();
        let mut awake = Cursor::over(self.header.bodies);
        while let Some(index) = awake.next(self.awake).map(BodyIx) {
            let body = &self.bodies[index];
            if !body.is_dynamic()
                || carrier == Some(index)
                || !field.covers(body.filter.groups, body.position)
            {
                continue;
            }
            let Some(change) = self.change_by(field, centre, index) else {
                continue;
            };
            if let Some(carrier) = carrier {
                self.react(carrier, centre, index, &change, guard);
            }
            self.bodies[index].take_change(&change, &self.header.timing, guard);
        }
    }

    fn subject(&self, index: BodyIx) -> Option<Subject<'_>> {
        let body = &self.bodies[index];
        Some(Subject {
            body,
            surface: self.shapes().surface(body.collider)?,
            timing: &self.header.timing,
            gravity: self.header.gravity.scaled(body.gravity_scale),
        })
    }

    /// `centre` is that of a radial field, halfway through the step.
    fn change_by(&self, field: &ForceField, centre: Vec3, index: BodyIx) -> Option<Change> {
        match field.effect {
            Effect::Air(air) => Some(air.act_on(&self.subject(index)?)),
            Effect::Water(water) => water.act_on(&self.subject(index)?, || self.load_on(index)),
            Effect::Radial(radial) => {
                let body = &self.bodies[index];
                let offset = body.position + body.half_travel(&self.header.timing) - centre;
                radial
                    .reaches(offset)
                    .then(|| Some(radial.act_on(&self.subject(index)?, offset)))?
            }
        }
    }

    /// The speed with which contacts pressed a body down in each substep of the last step.
    fn load_on(&self, index: BodyIx) -> Speed {
        let (mut load, mut pairs) = (Speed::ZERO, PairsOf::new(index, self.bodies));
        while let Some(pair) = pairs.next(self.pairs) {
            let side = self.pairs[pair].side_of(index);
            for contact in self.pairs[pair].contacts(self.contacts) {
                let down = contact.data.normal[1]
                    .negated_if(side == 1)
                    .scaled(contact.data.shares[side]);
                for point in contact.data.touching() {
                    load = load.saturating_add(point.impulse.scaled(down));
                }
            }
        }
        load
    }

    /// Pulls a carrier back. One that sleeps is woken by a body that moves, not by one that rests.
    fn react(
        &mut self,
        carrier: BodyIx,
        centre: Vec3,
        target: BodyIx,
        change: &Change,
        guard: &mut Guard,
    ) {
        if !self.bodies[carrier].is_dynamic() {
            return;
        }
        if !self.awake.has(carrier.0) && self.bodies[target].slow_steps == 0 {
            self.disturb(carrier);
        }
        if self.awake.has(carrier.0) {
            let body = &self.bodies[carrier];
            let arm = centre - body.position - body.half_travel(&self.header.timing);
            let reaction = change.reaction(&self.bodies[target], body, arm);
            self.bodies[carrier].take_change(&reaction, &self.header.timing, guard);
        }
    }

    /// Where a radial field is now. Zero for any other.
    pub(super) fn centre_of(&self, field: &ForceField) -> Vec3 {
        let Effect::Radial(radial) = field.effect else {
            return Vec3::ZERO;
        };
        carrier_of(field).map_or(radial.centre, |body| {
            self.bodies[body].pose().transform(radial.centre)
        })
    }

    /// Wakes the bodies in a carried field each time that it has moved by the slop.
    fn follow_carrier(&mut self, index: u32, field: &ForceField) {
        let moved = self.centre_of(field) - self.force_fields[index as usize].woke_at;
        if V3::<20>::from_vec3(moved).largest() > SLOP {
            self.wake_in_field(index);
        }
    }

    /// Wakes the bodies that are in a field, or that were when it last did this.
    pub(super) fn wake_in_field(&mut self, index: u32) {
        let field = self.force_fields[index as usize].field();
        let now = self.centre_of(&field);
        let before = core::mem::replace(&mut self.force_fields[index as usize].woke_at, now);
        let is_in = |body: &BodyState| match field.effect {
            Effect::Air(_) => true,
            Effect::Water(water) => body.position.y - body.radius.to_real() < water.level,
            Effect::Radial(radial) => [before, now]
                .iter()
                .any(|&centre| radial.reaches(body.position - centre)),
        };
        for index in (0..self.header.bodies.reached).map(BodyIx) {
            let body = &self.bodies[index];
            if body.is_alive()
                && body.is_dynamic()
                && field.covers(body.filter.groups, body.position)
                && is_in(body)
            {
                self.disturb(index);
            }
        }
    }

    pub(super) fn blast(&mut self, blast: &Blast) -> u32 {
        let (radial, mut struck) = (blast.for_one_second(), 0);
        for index in (0..self.header.bodies.reached).map(BodyIx) {
            let body = &self.bodies[index];
            let offset = body.position - blast.centre;
            if body.is_alive()
                && body.is_dynamic()
                && body.filter.groups & blast.mask != 0
                && radial.reaches(offset)
                && let Some(subject) = self.subject(index)
            {
                let mut velocity = body.velocity.to_vec3() + radial.acceleration(&subject, offset);
                if velocity.length() > *SPEED.end() {
                    velocity = velocity.normalized().unwrap_or_default() * *SPEED.end();
                }
                let spin = body.spin;
                self.bodies[index].set_motion(V3::from_vec3(velocity), spin);
                self.disturb(index);
                struck += 1;
            }
        }
        struck
    }
}

/// A field goes with its carrier, so the handle is never stale.
fn carrier_of(field: &ForceField) -> Option<BodyIx> {
    match field.effect {
        Effect::Radial(radial) => radial.carrier.map(|id| BodyIx(id.index())),
        _ => None,
    }
}
