//! How far ahead each pair looks for contacts.

use super::store::Store;
use crate::collide::Reach;
use crate::dynamics::{BodyIx, BodyState, states};
use crate::math::{Fx, Point, Unit, V3, fx};
use crate::tuning::CONTACT_MARGIN;

/// Whether the balls around two moving bodies stay apart through the step.
#[inline]
pub(super) fn are_clear(a: &BodyState, b: &BodyState, step: Unit) -> bool {
    if a.is_static() || b.is_static() {
        return false;
    }
    let (offset, near) = (
        Point::from_vec3(a.position.to(b.position)).within(fx!(500)),
        a.radius + b.radius + CONTACT_MARGIN,
    );
    // The square of the distance only rises above its tangent.
    offset.square().0 + 2 * offset.dot((b.velocity - a.velocity).scaled(step)).0.min(0)
        > (near * near).0
}

impl Store<'_> {
    /// What a pair may do in what is left of the step after a share of it, as it stands now.
    #[inline(always)]
    pub(super) fn reach_of(&self, both: [BodyIx; 2], gone: Unit) -> Reach {
        let ([a, b], step) = (states(self.bodies, both), self.header.timing.step);
        let left = if gone == Fx::ZERO {
            step
        } else {
            step - step.scaled(gone)
        };
        let reach = Reach {
            travel: (b.velocity - a.velocity).scaled(left),
            margin: CONTACT_MARGIN + a.spin_reach(step) + b.spin_reach(step),
            slop: a.slop.min(b.slop),
        };
        match a.has_joints() && b.has_joints() {
            true => reach.if_turning_as_one([a, b], step).unwrap_or(reach),
            false => reach,
        }
    }
}

impl Reach {
    /// The blades of a rotor move fast, but not against each other. A contact between them would be a plane that
    /// stays behind, and that they would run into.
    #[inline(never)]
    fn if_turning_as_one(self, [a, b]: [&BodyState; 2], step: Unit) -> Option<Self> {
        let offset = Point::from_vec3(a.position.to(b.position)).within(fx!(300));
        let carried: Point = a.spin.scaled(step).cross(offset).round_saturating();
        let turn = (b.spin.half() - a.spin.half())
            .scaled(step)
            .taxicab()
            .min(Fx::ONE);
        let apart = (self.travel - carried)
            .taxicab()
            .saturating_add(b.radius.scaled(turn).times(2));
        (apart < (self.margin - CONTACT_MARGIN).over(4)).then(|| Self {
            travel: V3::ZERO,
            margin: CONTACT_MARGIN + apart,
            ..self
        })
    }
}
