//! Puts the player back on its wheels, so that a roll does not end the drive.

use truestep::{Body, Pose, Quat, Real, Vec3, math, real, vec3};

/// A vehicle has turned over once its roof points up by less than this cosine: 70°.
const UPRIGHT: Real = real!(0.34);
/// It must have stopped tumbling: no part of its velocity is over this, in metres a second.
const STILL: Real = real!(2);
/// How long the player must then hold the throttle, either way.
pub(crate) const SECONDS_TO_RECOVER: u32 = 1;
/// It is dropped from this much higher, which clears a slope of 30° under the jeep.
pub(crate) const LIFT: Vec3 = vec3!(0, 1.5, 0);

pub(crate) fn is_stranded(chassis: &Body<'_>) -> bool {
    let is_still = chassis
        .velocity()
        .to_array()
        .iter()
        .all(|part| part.saturating_abs() < STILL);
    is_still && chassis.rotation().rotate(Vec3::Y).y < UPRIGHT
}

/// Level, above where it lies, and facing the way that it points.
pub(crate) fn righted(chassis: &Body<'_>) -> Pose {
    let ahead = chassis.rotation().rotate(Vec3::X);
    let heading = Quat::from_axis_angle(Vec3::Y, math::atan2(-ahead.z, ahead.x));
    Pose::new(chassis.position() + LIFT, heading.unwrap_or_default())
}
