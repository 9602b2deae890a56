//! Lets a vehicle's wheel ride over a low obstacle at speed, as a soft tyre does.
//!
//! A rigid wheel that meets a 15 cm kerb at 25 m/s leaves it upward at 31 m/s, and flips the vehicle. A
//! tyre wraps around the edge instead, and its hub rises by the kerb's height over about the tyre's
//! length. So such a contact is replaced by a straight ramp, from where the wheel is to where it would
//! stand at the end of the step. The ramp does no work, and the wheel ends the step clear.

use super::meeting::Meeting;
use super::store::Store;
use crate::collide::{Manifold, Reach, Touch};
use crate::dynamics::BodyState;
use crate::math::{Axes, Direction, Fx, Length, Point, V3};
use crate::shape::Placed;
use crate::tuning::{WHEEL_CLIMB, WHEEL_STRIKE_PER_RADIUS};

impl Store<'_> {
    #[inline]
    pub(super) fn soften_strikes(
        &self,
        bodies: [&BodyState; 2],
        reach: Reach,
        meeting: &mut Meeting,
    ) {
        let side = usize::from(bodies[1].is_mounted_wheel());
        let (wheel, obstacle) = (bodies[side], bodies[1 - side]);
        // What is lighter than the wheel gives way instead.
        if wheel.is_mounted_wheel() && !(obstacle.is_dynamic() && obstacle.mass <= wheel.mass) {
            self.lay_ramp(bodies, side, reach, meeting);
        }
    }

    /// `side` is the wheel's. Directions are those of the second body against the first.
    fn lay_ramp(
        &self,
        bodies: [&BodyState; 2],
        side: usize,
        reach: Reach,
        meeting: &mut Meeting,
    ) -> Option<()> {
        let (wheel, axes) = (bodies[side], &bodies[0].frame.axes);
        let shape = wheel.collider.convex()?;
        let radius = shape.half_extents()[0];
        let chassis = &self.bodies[self.vehicles[wheel.vehicle()? as usize].chassis];
        let world_up = chassis.frame.axes.0[1].negated_if(side == 0);
        let ahead = reach.travel.across(world_up);
        let (up, own_ahead) = (axes.inner_of(world_up), axes.inner_of(ahead));

        let is_strike = |manifold: &Manifold| {
            -own_ahead.along(manifold.normal) > radius.over(WHEEL_STRIKE_PER_RADIUS)
        };
        let strikes = || {
            meeting
                .manifolds
                .iter()
                .filter(|manifold| is_strike(manifold))
        };
        let &Manifold { lead, parts, .. } = strikes().next()?;

        let fall = (-reach.travel.along(world_up)).max(Fx::ZERO) + reach.slop;
        let rise_at = |ahead| {
            self.rise_to_clear(
                bodies,
                ahead,
                world_up,
                [-fall, radius.scaled(WHEEL_CLIMB)],
                reach,
            )
        };
        let mut rise = rise_at(ahead)?;
        if rise <= reach.slop {
            // An obstacle that is shorter than the step's travel is found halfway.
            rise = rise.max(rise_at(ahead.half())?);
        }
        let ramp = (own_ahead + up.reach(rise)).direction()?;
        let normal = up.across(ramp).direction()?;

        // A true slope, or ground that it is landing on, needs no ramp.
        let steepest = strikes().map(|manifold| manifold.normal.along(up)).min()?;
        if !steepest.is_positive() || normal.along(up) <= steepest {
            return None;
        }
        let axes = if side == 1 {
            meeting.b_axes
        } else {
            Axes::IDENTITY
        };
        let centre = if side == 1 {
            V3::ZERO
        } else {
            -meeting.offset - lead
        };
        let tread = Placed {
            shape,
            centre,
            axes,
        }
        .facing(normal.negated_if(side == 1));
        let point = tread[0].lerp(tread[tread.len() / 2], Fx::ONE.half());
        meeting.manifolds.retain(|manifold| !is_strike(manifold));
        let touches = heapless::Vec::from_array([Touch {
            point,
            separation: Fx::ZERO,
        }]);
        meeting.manifolds.extend(Some(Manifold {
            normal,
            lead,
            parts,
            touches,
        }));
        Some(())
    }

    /// How far the wheel must rise to be clear once it has moved `ahead`, found by lowering it there from
    /// the highest to the lowest. `None` if the obstacle is too high to climb.
    fn rise_to_clear(
        &self,
        bodies: [&BodyState; 2],
        ahead: Point,
        up: Direction,
        [lowest, highest]: [Length; 2],
        reach: Reach,
    ) -> Option<Length> {
        let offset =
            bodies[1].position - bodies[0].position + (ahead + up.reach(highest)).to_vec3();
        let mut lowered = Meeting::new();
        self.meet(
            bodies,
            offset,
            Reach {
                travel: up.reach(lowest - highest),
                ..reach
            },
            &mut lowered,
        );
        let up = bodies[0].frame.axes.inner_of(up);
        let mut drop = highest - lowest;
        for manifold in lowered.manifolds.iter() {
            let (gap, facing_up) = (manifold.least_separation(), manifold.normal.along(up));
            if gap < -reach.slop {
                return None;
            }
            if facing_up.is_positive() {
                drop = drop.min(gap.max(Fx::ZERO).ratio(facing_up));
            }
        }
        Some(highest - drop)
    }
}
