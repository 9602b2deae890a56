//! Puts a net's joints and bodies into their lanes. They stay there until the net changes.

use bytemuck::{Zeroable, must_cast};

use super::knot::{Place, Turning};
use super::pin::{IMPULSE_LIMIT, Load, Pin};
use super::scale::Scale;
use super::stance::Mount;
use super::{COLOURS, JointIx, JointState, Net};
use crate::dynamics::{BodyState, Timing};
use crate::math::lane;
use crate::math::{Fx, Length, Speed, V3, per_axis};

impl JointState {
    /// The length of its arm on a body that is not static.
    pub fn arm_length(&self, side: usize, body: &BodyState) -> Length {
        Mount::arm(&self.settings, side, body)
            .convert::<20>()
            .length()
    }

    /// The impulse that a pin of this reduced mass starts from.
    fn impulse_for(&mut self, mass: Scale, timing: &Timing) -> V3<20> {
        if self.load.mass() == mass {
            return self.load.impulse;
        }
        self.unpin(timing);
        if self.memory.known != 0b111 {
            return V3::ZERO;
        }
        V3(per_axis!(i => speed(self.memory.impulses[i], mass))).within(IMPULSE_LIMIT)
    }
}

fn speed(impulse: Scale, mass: Scale) -> Speed {
    impulse.over(mass).to_long().narrow()
}

impl Net<'_> {
    /// Empties every lane, and returns the first seat of each colour.
    pub fn clear(&mut self, counts: &[u32; COLOURS], width: usize) -> [usize; COLOURS] {
        self.pins.fill(0);
        self.turnings.fill(0);
        (self.bearings[0], self.places[0]) = Zeroable::zeroed();
        let mut end = 0;
        counts.map(|count| {
            let seats = (count as usize).next_multiple_of(width);
            end += seats;
            end - seats
        })
    }

    /// Seats one of its `knots`. `slot` is zero if it is at rest.
    pub fn seat_knot(&mut self, index: usize, width: usize, slot: usize, body: &BodyState) {
        self.knots[index].settle(body);
        lane::seat(self.turnings, width, index, &Turning::new(slot, body));
    }

    /// Seats a joint between two seated knots, each given with its slot. `None` is a static end.
    pub fn seat_pin(
        &mut self,
        (seat, width): (usize, usize),
        (index, joint): (JointIx, &mut JointState),
        ends: [Option<(usize, usize)>; 2],
        bodies: &[BodyState],
        timing: &Timing,
    ) {
        let mut pin = Pin {
            joint: index.0 as i32 + 1,
            is_sound: Fx::ONE,
            strength: Fx::MAX,
            ..Pin::zeroed()
        };
        let inverse_masses = ends.map(|end| match end.map(|(knot, _)| &self.knots[knot]) {
            Some(knot) if knot.yields != 0 => Scale::ONE.over(bodies[knot.body].mass.into()),
            _ => Scale::ZERO,
        });
        let mass = Scale::ONE.over(inverse_masses[0] + inverse_masses[1]);
        for (side, end) in ends.into_iter().enumerate() {
            let Some((place, slot)) = end else {
                let anchor = Mount::still_anchor(&joint.settings, side, joint.ends(bodies)[side]);
                let Place {
                    metres, fraction, ..
                } = Place::new(anchor);
                (pin.metres, pin.fraction) =
                    (metres.negated_if(side == 0), fraction.negated_if(side == 0));
                continue;
            };
            let knot = &self.knots[place];
            (pin.knots[side], pin.slots[side]) = (place as i32 + 1, slot as i32);
            pin.arms[side] = Mount::arm(&joint.settings, side, &bodies[knot.body]).convert();
            pin.shares[side] = (inverse_masses[side] * mass).to_unit();
            let travel = timing.substep.scaled(pin.shares[side]);
            pin.straining[side] =
                (travel * pin.arms[side].largest()).ratio(knot.longest_arm * knot.longest_arm);
        }
        if let [Some(force), _] = joint.settings.strengths() {
            pin.strength = speed(Scale::from(force) * timing.substep.into(), mass);
        }
        pin.load = Load {
            impulse: joint.impulse_for(mass, timing),
            mean: V3::ZERO,
            mass: must_cast(mass),
        };
        lane::seat(self.pins, width, seat, &pin);
    }
}
