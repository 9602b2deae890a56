//! Which bodies need a sweep. Most do not, and a sweep costs as much as colliding them again.

use crate::dynamics::{BodyIx, BodyState, ContactState, Trait};
use crate::features;
use crate::geometry::Surface;
use crate::math::{Fx, Length, V3, fx};
use crate::shape::Symmetry;
use crate::tuning::CONTACT_MARGIN;
use crate::world::pairs::PairsOf;
use crate::world::store::Store;

/// Beyond this turn in a step, in radians, contacts can let a body creep into a wall.
const WHIRL: Length = fx!(0.25);

impl Store<'_> {
    pub(super) fn needs_sweep(&self, index: BodyIx, has_ccd: bool) -> bool {
        let is_fast = self.shift_of(index).largest() > self.bodies[index].leeway;
        ((is_fast || has_ccd) && self.has_strayed(index))
            || self.may_creep(index)
            || (is_fast && self.is_beside_pieces(index))
    }

    /// Whether a body could pass into something at any speed, however low.
    pub(super) fn may_creep(&self, index: BodyIx) -> bool {
        let is_frail = |body: &BodyState| body.radius == Fx::ZERO || self.is_of_pieces(body);
        let body = &self.bodies[index];
        (body.is(Trait::Sunk) && body.is_dynamic())
            || self.is_whirling(index)
            || (is_frail(body) && self.is_beside_pieces(index))
    }

    /// Whether a solid dynamic body is near a mesh, a compound or a distance field. Their contacts are a
    /// choice among many, and may have no inside to push out of.
    fn is_beside_pieces(&self, index: BodyIx) -> bool {
        let (body, mut pairs) = (&self.bodies[index], PairsOf::new(index, self.bodies));
        features::MESHES
            && body.is_dynamic()
            && !body.is_sensor()
            && core::iter::from_fn(|| pairs.next(self.pairs))
                .any(|pair| self.is_of_pieces(&self.bodies[self.pairs[pair].other_than(index)]))
    }

    pub(super) fn is_of_pieces(&self, body: &BodyState) -> bool {
        features::MESHES
            && body.collider.geometry().is_some()
            && matches!(
                self.shapes().surface(body.collider),
                Some(Surface::Mesh(_) | Surface::Compound(_) | Surface::DistanceField(_))
            )
    }

    /// Whether a body did something that its contacts did not foresee, or could not prevent.
    pub(super) fn has_strayed(&self, index: BodyIx) -> bool {
        let body = &self.bodies[index];
        if !body.is_dynamic() || body.is_sensor() {
            return false;
        }
        let foreseen = body.velocity.scaled(self.header.timing.step);
        if (self.shift_of(index) - foreseen).largest() > CONTACT_MARGIN.half() {
            return true;
        }
        let mut pairs = PairsOf::new(index, self.bodies);
        core::iter::from_fn(|| pairs.next(self.pairs))
            .flat_map(|pair| self.pairs[pair].contacts(self.contacts))
            .any(|contact| has_sunk(contact, body.leeway))
    }

    /// Whether a body near something turns too far in a step for its contacts to follow.
    pub(super) fn is_whirling(&self, index: BodyIx) -> bool {
        let body = &self.bodies[index];
        body.pairs > 0 && body.is_dynamic() && !body.is_sensor() && self.turn_of(index) > WHIRL
    }

    /// Whether a body on a joint turns its far end by more than contacts reach.
    pub(super) fn swings(&self, index: BodyIx) -> bool {
        let body = &self.bodies[index];
        body.has_joints() && body.radius.scaled(self.turn_of(index).min(Fx::ONE)) > CONTACT_MARGIN
    }

    /// About how far a body's frame turns in this step, in radians: the more of what it began and ended with.
    fn turn_of(&self, index: BodyIx) -> Length {
        let (body, step) = (&self.bodies[index], self.header.timing.step);
        if body.symmetry() == Symmetry::Ball {
            return Fx::ZERO;
        }
        let mut last: V3<20> = self.motions[index.slot()]
            .angular
            .stretch(body.frame.inverse_gyration)
            .round_saturating();
        if body.symmetry() == Symmetry::Axle {
            last[1] = Fx::ZERO;
        }
        body.frame_turn(body.spin)
            .largest()
            .max(last.largest())
            .scaled(step)
    }
}

/// Whether a contact let its bodies go deeper into each other in this step by more than `leeway`.
pub(super) fn has_sunk(contact: &ContactState, leeway: Length) -> bool {
    let [first, last] = contact.outcome.separation;
    last.saturating_add(leeway.convert()) < first.min(Fx::ZERO)
}
