//! Puts two bodies where they stand at another time in the step, and back again.

use super::store::Store;
use crate::Vec3;
use crate::dynamics::{BodyIx, Trait};
use crate::math::{Axes, Length, Rotation, Unit, V3, fx};
use crate::slots::BitSet;

/// Where two bodies really are, while they stand as they do at another time.
pub(super) struct Present([Stand; 2]);

struct Stand {
    index: BodyIx,
    position: Vec3,
    velocity: V3<20>,
    rotation: Rotation,
    axes: Axes,
    turned: Length,
}

impl Store<'_> {
    fn present(&self, both: [BodyIx; 2]) -> Present {
        Present(both.map(|index| {
            let body = &self.bodies[index];
            Stand {
                index,
                position: body.position,
                velocity: body.velocity,
                rotation: body.rotation,
                axes: body.frame.axes,
                turned: body.turned,
            }
        }))
    }

    /// Moves two bodies on by a share of the step, as if nothing new acted on them.
    #[inline(never)]
    pub(super) fn look_ahead(&mut self, both: [BodyIx; 2], share: Unit) -> Present {
        let (present, time) = (self.present(both), self.header.timing.step.scaled(share));
        for index in both {
            let body = &mut self.bodies[index];
            let mut mean = body.velocity;
            if body.has_joints() && body.is(Trait::Orbits) {
                // Simpson's rule along the arc.
                let [middle, last] = [time.half(), time].map(|time| body.velocity_turned(time));
                let sixth: Unit = fx!(0.1666666667);
                mean = (mean * sixth + middle * sixth.times(4) + last * sixth).round();
                body.velocity = last;
            }
            body.position += mean.scaled(time).to_vec3();
            body.turn((body.spin * time).round_saturating());
        }
        present
    }

    /// After the solver: turns two bodies back to where the step began, as their joints have turned them already.
    pub(super) fn look_back(&mut self, both: [BodyIx; 2]) -> Present {
        let present = self.present(both);
        for index in both {
            let body = &mut self.bodies[index];
            if body.has_joints() && self.awake.has(index.0) {
                body.rotation = self.drives[index.slot()].rotation;
                body.follow_rotation();
            }
        }
        present
    }

    #[inline(never)]
    pub(super) fn return_to(&mut self, present: &Present) {
        for stand in &present.0 {
            let body = &mut self.bodies[stand.index];
            (body.position, body.velocity) = (stand.position, stand.velocity);
            (body.rotation, body.frame.axes, body.turned) =
                (stand.rotation, stand.axes, stand.turned);
        }
    }
}
