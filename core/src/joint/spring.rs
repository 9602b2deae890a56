//! A spring and damper along a row, stepped by the implicit midpoint rule.
//!
//! Over a substep h in which the row has the speed v, a spring that starts stretched by x gives
//! P = −h (k (x + θ h v) + c v). A share θ of that comes before the drift. The rest comes after it, and
//! is *carried* into the next substep's impulse, so that a body at rest on a spring has no velocity.
//!
//! With θ = ½ this keeps energy at any stiffness. But a spring that is too stiff for the substep would
//! then chatter for ever, so θ rises toward 1, which damps it.

use super::row::{Row, Status};
use super::scale::{Long, Scale};
use crate::math::{PI, Unit};

pub(super) struct Spring {
    /// The speed at which it would give only what it carries.
    pub aim: Long,
    /// The speed by which it yields to 1 N s.
    pub give: Scale,
    /// 1 − θ.
    pub deferred: Scale,
    /// The impulse of a substep at its present stretch.
    pub load: Scale,
}

/// The stiffness and the damping that give a mass this frequency and damping ratio.
pub(super) fn tuned(hertz: Scale, damping_ratio: Scale, inverse_mass: Scale) -> [Scale; 2] {
    let omega = hertz * Scale::from(PI).shifted(1);
    let momentum = omega.over(inverse_mass);
    [momentum * omega, momentum * damping_ratio.shifted(1)]
}

impl Spring {
    /// `None` if it has no stiffness and no damping. `inverse_mass` is of what it moves.
    pub fn new(
        [stiffness, damping]: [Scale; 2],
        (stretch, speed): (Scale, Scale),
        inverse_mass: Scale,
        substep: Scale,
    ) -> Option<Self> {
        // From 0 where the substep resolves it to 1 where it does not.
        let drag =
            inverse_mass * substep * ((stiffness * substep).shifted(-2) + damping.shifted(-1));
        let haste = drag.over(Scale::ONE + drag);
        let deferred = (Scale::ONE - haste * haste).shifted(-1);
        let ahead = (Scale::ONE - deferred) * substep;
        let resistance = stiffness * ahead + damping;
        let pull = stiffness * stretch;
        resistance.is_positive().then(|| Self {
            aim: (damping * speed - pull).over(resistance).to_long(),
            give: Scale::ONE.over(resistance * ahead),
            deferred,
            load: -(pull * substep),
        })
    }
}

impl Row {
    /// Ends a spring's substep. Its impulse was θ P plus the last carry, and the next is (1 − θ) P.
    pub(super) fn carry_over(&mut self) {
        self.carry = match self.status {
            Status::FREE => {
                let odds: Unit = self.deferred.ratio(Unit::ONE - self.deferred);
                (self.impulse - self.carry).scaled(odds).within(self.cap)
            }
            _ => self.impulse.scaled(self.deferred),
        };
    }
}
