//! Numbers, vectors and rotations.

use bytemuck::{Pod, Zeroable};
use truestep::{Pose, Quat, Real, Vec3};

use crate::pointers::put;
use crate::status::{Fault, TsStatus, status_of};

/// A number with 32 bits of fraction, in SI units or radians. `+` and `-` work on it as it is.
pub type TsReal = i64;

/// A point or a direction. y is up, and the axes are right-handed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
#[allow(missing_docs, reason = "the axes")]
pub struct TsVec3 {
    pub x: TsReal,
    pub y: TsReal,
    pub z: TsReal,
}

/// A rotation. The engine normalizes those that it is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
#[allow(missing_docs, reason = "a quaternion's parts")]
pub struct TsQuat {
    pub x: TsReal,
    pub y: TsReal,
    pub z: TsReal,
    pub w: TsReal,
}

/// Where something is, and how it is turned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
#[allow(missing_docs, reason = "as the type says")]
pub struct TsPose {
    pub position: TsVec3,
    pub rotation: TsQuat,
}

pub(crate) fn real(bits: TsReal) -> Real {
    Real::from_bits(bits)
}

/// For a field in which zero stands for none.
pub(crate) fn unless_zero(bits: TsReal) -> Option<Real> {
    (bits != 0).then(|| real(bits))
}

impl From<TsVec3> for Vec3 {
    fn from(vector: TsVec3) -> Self {
        bytemuck::must_cast(vector)
    }
}

impl From<Vec3> for TsVec3 {
    fn from(vector: Vec3) -> Self {
        bytemuck::must_cast(vector)
    }
}

impl From<Quat> for TsQuat {
    fn from(rotation: Quat) -> Self {
        let [x, y, z, w] = rotation.to_array().map(Real::to_bits);
        Self { x, y, z, w }
    }
}

impl From<TsPose> for Pose {
    fn from(
        TsPose {
            position,
            rotation: TsQuat { x, y, z, w },
        }: TsPose,
    ) -> Self {
        Self::new(
            position.into(),
            Quat::new(real(x), real(y), real(z), real(w)),
        )
    }
}

impl From<Pose> for TsPose {
    fn from(pose: Pose) -> Self {
        Self {
            position: pose.position.into(),
            rotation: pose.rotation.into(),
        }
    }
}

/// The product, rounded to the nearest and held within the range.
#[unsafe(no_mangle)]
pub extern "C" fn ts_mul(a: TsReal, b: TsReal) -> TsReal {
    truestep::math::mul(real(a), real(b)).to_bits()
}

/// A pose that is not turned.
#[unsafe(no_mangle)]
pub extern "C" fn ts_pose_at(position: TsVec3) -> TsPose {
    Pose::new(position.into(), Quat::IDENTITY).into()
}

/// A turn about an axis of any length but zero. Unlike C's sine, it has the same bits everywhere.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_turn(axis: TsVec3, radians: TsReal, rotation: *mut TsQuat) -> TsStatus {
    let turn = Quat::from_axis_angle(axis.into(), real(radians));
    status_of(|| {
        put(
            rotation,
            turn.ok_or(Fault::out_of_range("the axis has no length"))?
                .into(),
        )
    })
}
