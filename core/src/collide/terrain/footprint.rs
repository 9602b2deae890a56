//! Where on the ground a round body can touch it.
//!
//! A contact's normal is no steeper than the steepest cell near the body. So on gentle ground a ball or a wheel touches
//! only near the spot under it, and most cells under its box need no look.

use super::ground::Ground;
use crate::collide::Reach;
use crate::math::{Fx, Length, Point, Unit, V3, fx};
use crate::shape::{Convex, Placed};

/// What a slope may be off by: the lean that a peak allows, and rounding.
const SPARE_SLOPE: Unit = fx!(0.015);
/// A wheel whose axle may lean toward a normal by more than this sine could stand on its cap.
const MOST_LEAN: Unit = fx!(0.5);
/// One over the cosine of that.
const MOST_STRETCH: Unit = fx!(1.16);

/// Narrows the box that a body can reach, along x and z. Returns whether it did.
pub(super) fn narrow(
    ground: &Ground<'_>,
    body: &Placed,
    reach: &Reach,
    [low, high]: &mut [Point; 2],
) -> bool {
    let (radius, rim, half_axle) = match body.shape {
        Convex::Sphere(radius) => (radius, Fx::ZERO, Fx::ZERO),
        Convex::Capsule(capsule) => (capsule.radius, Fx::ZERO, capsule.half),
        Convex::Wheel(drum) | Convex::Cylinder(drum) => (
            drum.core_radius + drum.rounding,
            drum.core_radius,
            drum.core_half,
        ),
        _ => return false,
    };
    let Some(slopes) = ground.slopes() else {
        return false;
    };
    let axle = body.axes.0[1].abs();
    let steepest = |axis: usize| slopes[axis][1].max(-slopes[axis][0]);
    let lean = (axle[1].widen::<30>() + steepest(0) * axle[0] + steepest(1) * axle[2])
        .round_saturating::<30>();
    if rim.is_positive() && lean > MOST_LEAN {
        return false;
    }
    let arm: Length = (radius + reach.margin + reach.travel.taxicab()).scaled(MOST_STRETCH);
    let aside = half_axle + rim.scaled(lean).scaled(MOST_STRETCH);
    let [from, to] =
        (axle.reach(aside) + V3::splat(reach.slop.times(3) + reach.margin)).swept(reach.travel);
    for (i, [least, most]) in [0, 2].into_iter().zip(slopes) {
        low[i] = low[i].max(from[i] + arm.scaled(least - SPARE_SLOPE));
        high[i] = high[i].min(to[i] + arm.scaled(most + SPARE_SLOPE));
    }
    true
}
