//! Drag that no lightness or speed can make overshoot.

use super::subject::{Change, Subject, over, product};
use super::{Air, silhouette};
use crate::math::{Direction, Wide, WideV3, mul, sqrt};
use crate::{Real, Vec3, real};

/// The share of `speed` that is left after an implicit step of drag, in which a speed v loses
/// `linear` v + `quadratic` v². It is the root of that, so a falling body has its exact terminal speed.
pub(super) fn kept(speed: Real, linear: Real, quadratic: Real) -> Real {
    // Past this all is lost anyway, and the square would not fit.
    const MOST: Real = real!(20_000);
    let half = (Real::ONE + linear.min(MOST)) / 2;
    let root = sqrt(mul(half, half).saturating_add(mul(quadratic, speed))).unwrap_or_default();
    over(Real::ONE, half + root)
}

/// The direction of a vector of any size. `None` if it is zero.
pub(super) fn direction_of(vector: Vec3) -> Option<Direction> {
    WideV3::<16, 16>(vector.to_array().map(|part| Wide(part.to_bits()))).direction()
}

impl Air {
    pub(crate) fn act_on(&self, subject: &Subject<'_>) -> Change {
        let body = subject.body;
        // What holds a body will cancel the rest of the step's forces.
        let coming = if subject.is_free() {
            subject.coming()
        } else {
            Vec3::ZERO
        };
        let flow = body.velocity.to_vec3() + coming - self.wind;
        let Some(direction) = direction_of(flow) else {
            return Change::default();
        };
        let area = silhouette::area(&subject.surface, body.shape_frame().1.inner_of(direction));
        let drag = if body.drag.is_positive() {
            body.drag.to_real()
        } else {
            self.drag
        };
        let quadratic = mul(
            over(product(&[self.density, drag, area]), body.mass),
            subject.step() / 2,
        );
        let speed = flow.dot(direction.to_vec3());
        let lost = if subject.is_free() {
            Real::ONE - kept(speed, Real::ZERO, quadratic)
        } else {
            // Its speed may not change at all, so the drag is that of the speed that it has.
            mul(quadratic, speed).min(Real::ONE)
        };
        Change {
            linear: flow * -lost,
            angular: Vec3::ZERO,
            is_driven: subject.is_free() && quadratic > 0 && self.wind != Vec3::ZERO,
        }
    }
}
