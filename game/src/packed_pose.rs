//! A pose in few bytes, for what is only watched.

use truestep::{Pose, Quat, Real, Vec3};

use crate::wire::wire_struct;

/// Position units in a metre: about a millimetre each, which spans 2,097 km either way.
const POSITION_SCALE: i64 = 1024;

/// Units in a quaternion component of 1.
const ROTATION_SCALE: i64 = i16::MAX as i64;

/// One body's pose in a key.
#[derive(PartialEq)]
pub(crate) struct PackedPose {
    pub slot: u32,
    position: [i32; 3],
    rotation: [i16; 4],
}

wire_struct!(PackedPose {
    slot: u32,
    position: [i32; 3],
    rotation: [i16; 4]
});

impl PackedPose {
    pub fn pack(slot: u32, Pose { position, rotation }: Pose) -> Self {
        let scaled = |value: Real, scale| value.saturating_mul_int(scale).saturating_round();
        Self {
            slot,
            position: [position.x, position.y, position.z]
                .map(|value| scaled(value, POSITION_SCALE).saturating_to_num()),
            rotation: [rotation.x, rotation.y, rotation.z, rotation.w]
                .map(|value| scaled(value, ROTATION_SCALE).saturating_to_num()),
        }
    }

    pub fn unpack(&self) -> Pose {
        let [x, y, z] = self
            .position
            .map(|value| Real::from(value) / POSITION_SCALE);
        let position = Vec3::new(x, y, z);
        let [x, y, z, w] = self
            .rotation
            .map(|value| Real::from(value) / ROTATION_SCALE);
        let rotation = Quat { x, y, z, w };
        Pose { position, rotation }
    }
}
