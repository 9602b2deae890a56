//! Notes what contacts do to pieces, and takes back what their bonds could not bear.

use bytemuck::Zeroable;

use crate::dynamics::{BodyIx, BodyState, states};
use crate::math::{div, mul, mul_div};
use crate::slots::BitSet;
use crate::soft::{Blow, BreakableMut};
use crate::world::pairs::PairsOf;
use crate::world::store::Store;
use crate::{BodyId, Real, Vec3};

impl Store<'_> {
    pub(super) fn note_blows_on(&self, thing: &mut BreakableMut<'_>) {
        thing.work.blows.fill(Blow::zeroed());
        for piece in 0..thing.shards.len() {
            let shard = thing.shards[piece];
            if shard.leads()
                && let Some(index) = self.body_of_shard(&shard)
                && self.compound_of(index).is_some()
            {
                self.note_blows_on_body(thing, index, shard.body);
            }
        }
    }

    fn note_blows_on_body(&self, thing: &mut BreakableMut<'_>, index: BodyIx, handle: u64) {
        let mut pairs = PairsOf::new(index, self.bodies);
        while let Some(pair) = pairs.next(self.pairs) {
            // The contacts of a pair that sleeps are those of an earlier step.
            if !self.active.has(pair.0) {
                continue;
            }
            let pair = &self.pairs[pair];
            let (own, bodies) = (pair.side_of(index), states(self.bodies, pair.bodies));
            let mover = if bodies[1 - own].is_dynamic() {
                1 - own
            } else {
                own
            };
            for contact in pair.contacts(self.contacts) {
                let impulse = contact.in_newton_seconds(contact.outcome.impulse, bodies);
                let place = (handle, contact.parts[own]);
                let mut shards = thing.shards.iter();
                let piece = shards.position(|shard| (shard.body, shard.part) == place);
                let Some(piece) = piece.filter(|_| impulse > 0) else {
                    continue;
                };
                let blow = &mut thing.work.blows[piece];
                blow.impulse = blow.impulse.saturating_add(impulse);
                thing.head.is_struck |= u64::from(blow.impulse > thing.head.weakest);
                if impulse > blow.hardest {
                    let (data, body) = (&contact.data, bodies[mover]);
                    let arm = body.frame.axes.outer_of(data.centres[mover]).to_vec3();
                    blow.hardest = impulse;
                    blow.striker = self.view().body(pair.bodies[1 - own]).id().to_bits();
                    blow.arm = body.position - body.origin() + arm;
                    blow.normal = data.normal.negated_if(own == 1);
                    blow.closing = data.approach(bodies);
                }
            }
        }
    }

    /// The solver took the body for unbreakable. This gives both sides back the share of the hardest contact that
    /// the bonds did not bear, but never makes them close faster than they did before.
    pub(super) fn take_back(&mut self, index: BodyIx, blow: &Blow) {
        let Ok(striker) = self.view().find_body(BodyId::from_bits(blow.striker)) else {
            return;
        };
        let [own, other] = states(self.bodies, [index, striker]);
        let mover = if other.is_dynamic() { other } else { own };
        let (point, normal) = (mover.origin() + blow.arm, blow.normal.to_vec3());
        let closing = (own.velocity_at_far(point) - other.velocity_at_far(point)).dot(normal);
        let lost = blow.closing.to_real().saturating_sub(closing);
        let masses = [own, other].map(|body| mass_along(body, point, normal));
        let reduced = match masses {
            [Some(a), Some(b)] => mul_div(a, b, a + b),
            [a, b] => a.or(b),
        };
        let excess = mul_div(blow.hardest, blow.impulse - blow.borne, blow.impulse);
        let size = (excess.unwrap_or_default()).min(mul(reduced.unwrap_or_default(), lost));
        if size <= 0 || !blow.closing.is_positive() {
            return;
        }
        let impulse = normal * size;
        // Either both take it or neither does.
        if self.strike_at(index, impulse, point) && !self.strike_at(striker, -impulse, point) {
            self.strike_at(index, -impulse, point);
        }
    }

    /// Returns false if that would make it too fast.
    fn strike_at(&mut self, index: BodyIx, impulse: Vec3, point: Vec3) -> bool {
        let (id, body) = (self.view().body(index).id(), &self.bodies[index]);
        let moment = (point - body.position).cross(impulse);
        !body.is_dynamic() || self.strike(id, impulse, moment).is_ok()
    }
}

/// The mass that a push at `point` meets. `None` if the body does not yield.
fn mass_along(body: &BodyState, point: Vec3, normal: Vec3) -> Option<Real> {
    body.is_dynamic().then(|| {
        let lever = body.lever_at(point, normal);
        div(body.mass, lever.dot(lever).saturating_add(Real::ONE)).unwrap_or_default()
    })
}
