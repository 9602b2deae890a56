//! A body as the world stores it.

use bytemuck::{Pod, Zeroable};

use super::{BodyDef, BodyKind};
use crate::collide::{Aabb, NodeIx};
use crate::math::lane::lane_struct;
use crate::math::{Axes, Fx, Gain, Length, Rotation, Speed, Unit, V3, recip};
use crate::shape::{Collider, Convex};
use crate::slots::{Slot, index_type};
use crate::tuning::{SLOP, SLOP_PER_SIZE};
use crate::{Pose, Real, Vec3};

index_type!(BodyIx for BodyState);

impl BodyIx {
    /// Its place in the solver's arrays while it is awake. Slot 0 stands for all static bodies.
    #[inline]
    pub fn slot(self) -> usize {
        self.0 as usize + 1
    }
}

lane_struct! {
    /// The axes that a body collides in, and its inertia about them.
    ///
    /// They leave out any turn that does not change the shape: a sphere keeps the world's axes, and a
    /// wheel's follow only its axle. Contact anchors then stay under a rolling body at any spin.
    struct Frame {
        axes: Axes<L>,
        /// One over the radius of gyration about each axis, up to 1 / 3 mm. Zero if it cannot turn.
        inverse_gyration: V3<22, L>,
        gyration: V3<24, L>,
        /// The distance to its farthest point.
        radius: Length<L>,
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct BodyState {
    /// Of its centre of mass.
    pub position: Vec3,
    /// Zero unless it is dynamic.
    pub mass: Real,
    pub rotation: Rotation,
    pub velocity: V3<20>,
    pub spin: V3<20>,
    pub frame: Frame,
    pub collider: Collider,
    /// What the user's forces and torques add to its [`Motion`](super::Motion) in each substep of the
    /// next step.
    pub pushed: [V3<20>; 2],
    pub slop: Length,
    pub friction: Gain,
    pub restitution: Unit,
    pub sleep_speed: Speed,
    pub slow_steps: u32,
    /// A wrapping bound on how far any point of it has moved through turns of its frame.
    pub turned: Length,

    /// Its box in the tree, with room to move.
    pub fat: Aabb,
    pub leaf: NodeIx,
    /// The head of its list of pairs.
    pub first_pair: u32,
    /// The head of its list of joints, or `u32::MAX`.
    pub first_joint: u32,
    /// Its centre of mass from its origin, in the axes of `rotation`.
    pub centre: V3<24>,
    /// The drag coefficient in air.
    pub drag: Gain,
    /// What it takes of gravity.
    pub gravity_scale: Gain,
    pub pairs: u32,
    pub contacts: u32,
    /// A bit for each colour that one of its contacts has.
    pub colours: u32,
    /// The vehicle that it is part of, or `u32::MAX`.
    pub vehicle: u32,
    /// Odd while the slot holds a body.
    pub generation: u32,
    kind: u8,
    is_mounted_wheel: u8,
    /// Whether nothing touched it in the last step.
    pub is_flying: u8,
    unused: u8,
}

impl Slot for BodyState {
    fn free_link(&mut self) -> &mut u32 {
        &mut self.first_pair
    }
}

impl BodyState {
    /// `def` is valid, and its rotation has length 1. The body is not yet in any list or tree.
    pub fn new(def: &BodyDef, collider: Collider) -> Self {
        let solid = collider
            .convex()
            .filter(|_| def.kind != BodyKind::Static)
            .map(Convex::mass_properties);
        let turns = match def.kind {
            BodyKind::Static => false,
            BodyKind::Kinematic => true,
            BodyKind::Dynamic => !def.lock_rotation,
        };
        let gyration = if turns {
            solid.map_or(Vec3::ZERO, |solid| solid.gyration)
        } else {
            Vec3::ZERO
        };
        let thinnest = collider
            .convex()
            .and_then(|shape| shape.half_extents().0.into_iter().min());
        let mut body = Self {
            mass: def
                .mass
                .or(solid.map(|solid| solid.litres))
                .filter(|_| def.kind == BodyKind::Dynamic)
                .unwrap_or_default(),
            first_joint: u32::MAX,
            velocity: V3::from_vec3(def.velocity),
            spin: if turns {
                V3::from_vec3(def.spin)
            } else {
                V3::ZERO
            },
            frame: Frame {
                axes: Axes::IDENTITY,
                inverse_gyration: V3::from_vec3(
                    gyration.map(|radius| recip(radius).unwrap_or_default()),
                ),
                gyration: V3::from_vec3(gyration),
                radius: collider.convex().map_or(Fx::ZERO, Convex::radius),
            },
            collider,
            slop: thinnest.map_or(SLOP, |half| half.over(SLOP_PER_SIZE).min(SLOP)),
            friction: Fx::from_real(def.friction),
            restitution: Fx::from_real(def.restitution),
            sleep_speed: Fx::from_real(def.sleep_speed),
            leaf: NodeIx::NONE,
            first_pair: u32::MAX,
            vehicle: u32::MAX,
            kind: def.kind as u8,
            is_flying: 1,
            ..Self::zeroed()
        };
        body.set_pose(def.pose);
        body
    }

    #[inline]
    pub fn is_alive(&self) -> bool {
        self.generation % 2 == 1
    }

    #[inline]
    pub fn kind(&self) -> BodyKind {
        match self.kind {
            0 => BodyKind::Static,
            1 => BodyKind::Kinematic,
            _ => BodyKind::Dynamic,
        }
    }

    #[inline]
    pub fn is_dynamic(&self) -> bool {
        self.kind() == BodyKind::Dynamic
    }

    #[inline]
    pub fn is_static(&self) -> bool {
        self.kind() == BodyKind::Static
    }

    #[inline]
    pub fn can_turn(&self) -> bool {
        self.frame.gyration[0] != Fx::ZERO
    }

    #[inline]
    pub fn vehicle(&self) -> Option<u32> {
        (self.vehicle != u32::MAX).then_some(self.vehicle)
    }

    #[inline]
    pub fn is_mounted_wheel(&self) -> bool {
        self.is_mounted_wheel != 0
    }

    pub fn join_vehicle(&mut self, vehicle: u32, as_wheel: bool) {
        (self.vehicle, self.is_mounted_wheel) = (vehicle, as_wheel.into());
    }

    pub fn pose(&self) -> Pose {
        Pose::new(self.position, self.rotation.to_quat())
    }

    /// The origin and the axes of its shape, in the world. They leave out turns that do not change it.
    #[inline]
    pub fn shape_frame(&self) -> (Vec3, Axes) {
        (self.position, self.frame.axes)
    }

    /// The rotation has length 1.
    pub fn set_pose(&mut self, pose: Pose) {
        self.position = pose.position;
        self.rotation = Rotation::from_quat(pose.rotation);
        self.follow_rotation();
    }

    /// Brings the frame's axes up to date with the rotation.
    pub fn follow_rotation(&mut self) {
        self.frame.axes = match self.collider.convex() {
            Some(Convex::Sphere(_)) => return,
            Some(Convex::Wheel { .. }) => {
                Axes::with_y(self.rotation.axes().0[1], self.frame.axes.0[0])
            }
            _ => self.rotation.axes(),
        };
    }

    /// The part of a turn, in world axes, that turns its frame.
    #[inline]
    pub fn frame_turn<const F: u32>(&self, turn: V3<F>) -> V3<F> {
        match self.collider.convex() {
            Some(Convex::Sphere(_)) => V3::ZERO,
            Some(Convex::Wheel { .. }) => turn.across(self.frame.axes.0[1]),
            _ => turn,
        }
    }

    /// A bound on how far its surface can move through its spin in `time`.
    #[inline]
    pub fn spin_reach(&self, time: Unit) -> Length {
        let angle = self.frame_turn(self.spin.scaled(time)).taxicab();
        self.frame.radius.scaled(angle.min(Fx::ONE))
    }
}
