//! How far ahead each pair looks for contacts.

use super::store::Store;
use crate::collide::Reach;
use crate::dynamics::{BodyIx, BodyState, states};
use crate::math::{Fx, Length, Point, Unit, V3, fx, per_axis};
use crate::tuning::CONTACT_MARGIN;

/// Two moving bodies that can meet within a step are nearer than this along each axis, in metres.
pub(super) const FARTHEST: Length = fx!(300);

/// Whether the balls around two moving bodies stay apart through the step.
#[inline]
pub(super) fn are_clear(a: &BodyState, b: &BodyState, step: Unit) -> bool {
    if a.is_static() || b.is_static() {
        return false;
    }
    // Their boxes overlap, and no moving body's is a kilometre long, so the offset and its square fit.
    let offset = a.position.to(b.position).to_array();
    let offset: V3<18> = V3(per_axis!(i => Fx::from_real_wrapping(offset[i])));
    let near: Fx<18> = (a.radius + b.radius + CONTACT_MARGIN).convert();
    let twice_travel: V3<18> = ((b.velocity - a.velocity) * step.times(2)).round();
    // The square of the distance only rises above its tangent.
    offset.square().0 + offset.dot(twice_travel).0.min(0) > (near * near).0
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
        let offset = Point::from_vec3(a.position.to(b.position)).within(FARTHEST);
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
