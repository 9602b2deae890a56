//! What follows from the step rate.

use bytemuck::{Pod, Zeroable};

use crate::math::{Fine, Fx, PI, Unit, div, mul, recip};
use crate::tuning::{CONTACT_DAMPING, PUSH_OUT, SLEEP_MILLISECONDS, SUBSTEPS_PER_CONTACT_PERIOD};
use crate::{Real, real};

/// A contact as a stiff spring and damper, stepped implicitly.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Softness {
    /// The speed of separation that it asks for, per metre of overlap.
    pub rate: Fx<20>,
    /// The share of a rigid contact's impulse that it gives.
    pub scale: Unit,
    /// The separation at which it asks for [`PUSH_OUT`].
    pub deepest: Fine,
}

impl Softness {
    /// With ω the angular frequency, ζ the damping ratio and h the substep, an implicit step of
    /// m v' = −m ω² x − 2 m ζ ω v gives rate = ω / a and scale = hωa / (1 + hωa), where a = 2ζ + hω.
    fn new(hertz: Real, damping: Real, substep: Real) -> Self {
        let omega = mul(PI * 2, hertz);
        let a = damping * 2 + mul(substep, omega);
        let stiffness = mul(mul(substep, omega), a);
        let rate = Fx::from_real(div(omega, a).unwrap_or_default());
        Self {
            rate,
            deepest: (-PUSH_OUT).ratio(rate),
            scale: Fx::from_real(div(stiffness, Real::ONE + stiffness).unwrap_or_default()),
        }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Timing {
    /// Steps a second.
    pub rate: u32,
    pub substeps: i32,
    /// Seconds in a step and in a substep.
    pub step: Unit,
    pub substep: Unit,
    pub substep_rate: Fx<20>,
    /// No pair can close a wider gap in one substep.
    pub widest_gap: Fine,
    pub steps_to_sleep: u32,
    /// Between two dynamic bodies.
    pub yielding: Softness,
    /// Against a static or kinematic body.
    pub unyielding: Softness,
}

impl Timing {
    /// Both are within [`crate::limits`].
    pub fn new(rate: u32, substeps: u32) -> Self {
        let substep_rate = Real::from_num(rate) * i64::from(substeps);
        let substep = recip(substep_rate).unwrap_or_default();
        let hertz = substep_rate / SUBSTEPS_PER_CONTACT_PERIOD;
        Self {
            rate,
            substeps: substeps as i32,
            step: Fx::from_real(substep * i64::from(substeps)),
            substep: Fx::from_real(substep),
            substep_rate: Fx::from_real(substep_rate),
            widest_gap: Fx::from_real(mul(real!(1000), substep)),
            steps_to_sleep: (rate * SLEEP_MILLISECONDS).div_ceil(1000),
            yielding: Softness::new(hertz, CONTACT_DAMPING, substep),
            unyielding: Softness::new(hertz * 2, CONTACT_DAMPING / 2, substep),
        }
    }

    /// The change of speed in one substep at an acceleration.
    pub fn per_substep(&self, acceleration: Real) -> Real {
        div(acceleration, self.substep_rate.to_real()).unwrap_or_default()
    }
}
