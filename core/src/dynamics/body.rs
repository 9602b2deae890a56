//! A body as the world stores it.

use bytemuck::{Pod, Zeroable};

use super::{Ballast, BodyDef, BodyKind, Locks};
use crate::collide::{Aabb, NodeIx};
use crate::geometry::Surface;
use crate::material::Finish;
use crate::math::lane::lane_struct;
use crate::math::{Axes, Fx, Gain, Length, Point, Rotation, Speed, V3, fx, per_axis};
use crate::shape::{Collider, Symmetry};
use crate::slots::{Slot, index_type};
use crate::tuning::{SLOP, SLOP_PER_SIZE};
use crate::{Filter, Real, Vec3};

/// Something without thickness has the slop of a shape that is this thin, from its middle, in metres.
const THINNEST: Length = fx!(0.005);

index_type!(BodyIx for BodyState);

impl BodyIx {
    /// Its place in the solver's arrays while it is awake. Slot 0 stands for all static bodies.
    #[inline]
    pub fn slot(self) -> usize {
        self.0 as usize + 1
    }
}

/// Two bodies. Unlike `map`, this is always compiled in place.
#[inline(always)]
pub(crate) fn states(bodies: &[BodyState], [first, second]: [BodyIx; 2]) -> [&BodyState; 2] {
    [&bodies[first], &bodies[second]]
}

lane_struct! {
    /// The principal axes of a body, and its inertia about them.
    ///
    /// They leave out any turn that does not change the shape: a sphere keeps the world's axes, and a
    /// wheel's follow only its axle. Contact anchors then stay under a rolling body at any spin.
    struct Frame {
        /// Its [`radius`](BodyState::radius), or zero if a turn moves no part of its surface.
        reach: Length<L>,
        axes: Axes<L>,
        /// One over the radius of gyration about each axis, up to 1 / 2 mm. Zero if it cannot turn.
        inverse_gyration: V3<22, L>,
        gyration: V3<24, L>,
    }
}

/// One of the things that are true or false of a body.
#[derive(Clone, Copy)]
pub(crate) enum Trait {
    Sensor,
    Ccd,
    ReportsContacts,
    MountedWheel,
    /// Nothing touched it in the last step.
    Flying,
    /// It was added asleep, and its pairs are still to be found.
    PlacedAsleep,
    /// In the last step its velocity turned with it, as that of a blade does.
    Orbits,
    /// It is deep in another body, in this step.
    Sunk,
    /// Its shape's frame is not its `position` and `frame`.
    OffCentre,
    /// Its velocity takes it to a target in the next step, or took it there in the last.
    Aimed,
    Arrived,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct BodyState {
    // What each pair reads in every step comes first, so that it shares few cache lines.
    /// Of its centre of mass. A body that is not dynamic has that at its origin.
    pub position: Vec3,
    pub velocity: V3<20>,
    pub spin: V3<20>,
    /// The distance from the centre of mass to its farthest point.
    pub radius: Length,
    pub slop: Length,
    /// A wrapping bound on how far any point of it has moved through turns of its frame.
    pub turned: Length,
    /// The head of its list of joints, or `u32::MAX`.
    pub first_joint: u32,
    traits: u32,
    kind: u8,
    symmetry: u8,
    locks: u8,
    /// See [`spindle`](Self::spindle). 3 is none.
    spindle: u8,
    pub frame: Frame,

    /// Zero unless it is dynamic.
    pub mass: Real,
    pub user_data: u64,
    pub ballast: Ballast,
    pub rotation: Rotation,
    pub collider: Collider,
    /// Its centre of mass from its origin, in the axes of `rotation`.
    pub centre: Point,
    /// The half-extents of a box in its frame that holds it.
    pub extent: Point,
    /// What forces and torques add to its [`Motion`](super::Motion) in each substep of the next step.
    pub pushed: [V3<20>; 2],
    /// How far it may sink into something in one step without a sweep: a quarter of its thickness.
    pub leeway: Length,
    pub finish: Finish,
    pub filter: Filter,
    /// What it takes of gravity.
    pub gravity_scale: Gain,
    /// The drag coefficient in air.
    pub drag: Gain,
    /// Of its velocity and of its spin, per second.
    pub damping: [Fx<20>; 2],
    pub sleep_speed: Speed,
    pub wake_speed: Speed,
    pub slow_steps: u32,

    /// Its box in the tree, with room to move.
    pub fat: Aabb,
    pub leaf: NodeIx,
    /// The head of its list of pairs, or `u32::MAX`.
    pub first_pair: u32,
    pub pairs: u32,
    pub contacts: u32,
    /// A bit for each colour that one of its contacts has.
    pub colours: u32,
    /// The vehicle that it is part of, or `u32::MAX`.
    pub vehicle: u32,
    /// Odd while the slot holds a body.
    pub generation: u32,
}

impl Slot for BodyState {
    fn free_link(&mut self) -> &mut u32 {
        &mut self.first_pair
    }
}

impl BodyState {
    /// `def` is valid, and its rotation has length 1. The body is not yet in any list or tree.
    pub fn new(def: &BodyDef, collider: Collider, ballast: Ballast, surface: &Surface<'_>) -> Self {
        let mut body = Self {
            position: def.pose.position,
            rotation: Rotation::from_quat(def.pose.rotation),
            user_data: def.user_data,
            ballast,
            collider,
            velocity: V3::from_vec3(def.velocity),
            spin: V3::from_vec3(def.spin),
            finish: Finish::new(def.own_material()),
            filter: def.filter,
            gravity_scale: Fx::from_real(def.gravity_scale),
            drag: Fx::from_real(def.drag),
            damping: [Fx::from_real(def.damping), Fx::from_real(def.spin_damping)],
            sleep_speed: Fx::from_real(def.sleep_speed),
            wake_speed: Fx::from_real(def.wake_speed),
            leaf: NodeIx::NONE,
            first_pair: u32::MAX,
            first_joint: u32::MAX,
            vehicle: u32::MAX,
            kind: def.kind as u8,
            locks: def.locks.to_bits(),
            ..Self::zeroed()
        };
        body.set(Trait::Sensor, def.sensor);
        body.set(Trait::Ccd, def.ccd);
        body.set(Trait::ReportsContacts, def.report_contacts);
        body.set(Trait::Flying, true);
        body.fit(surface);
        body
    }

    /// Works out all that follows from its kind, its locks, its ballast and its shape. Its origin stays.
    pub fn fit(&mut self, surface: &Surface<'_>) {
        let origin = self.origin();
        let mut ballast = match self.kind() {
            BodyKind::Static => Ballast::none(),
            BodyKind::Kinematic => Ballast::driven(surface),
            BodyKind::Dynamic => self.ballast,
        };
        self.symmetry = ballast.symmetry(surface.symmetry()) as u8;
        if self.locks().contains(Locks::ROTATION) {
            ballast.gyration = V3::ZERO;
        }
        let (extent, radius) = ballast.reach(surface);
        let gyration = ballast.gyration;
        (self.mass, self.centre, self.extent) = (ballast.mass, ballast.centre, extent);
        self.frame = Frame {
            axes: Axes::IDENTITY,
            inverse_gyration: V3(per_axis!(i => Gain::ONE.ratio(gyration[i]))),
            gyration,
            reach: if self.symmetry() == Symmetry::Ball {
                Fx::ZERO
            } else {
                radius
            },
        };
        self.radius = radius;
        if gyration == V3::ZERO {
            (self.frame.inverse_gyration, self.spin) = (V3::ZERO, V3::ZERO);
        }
        self.spindle = self.find_spindle().unwrap_or(3) as u8;
        let thinnest = surface
            .thinnest()
            .map(|half| if half.is_positive() { half } else { THINNEST });
        self.slop = thinnest.map_or(SLOP, |half| half.over(SLOP_PER_SIZE).clamp(Fx::DELTA, SLOP));
        self.leeway = thinnest.unwrap_or(THINNEST).half();
        self.set(
            Trait::OffCentre,
            ballast.centre != V3::ZERO || ballast.is_skewed(),
        );
        self.pushed[1] = V3::ZERO;
        self.place(origin, self.rotation);
        self.set_motion(self.velocity, self.spin);
    }

    #[inline]
    pub fn is(&self, which: Trait) -> bool {
        self.traits & 1 << which as u32 != 0
    }

    #[inline]
    pub fn set(&mut self, which: Trait, is: bool) {
        self.traits = self.traits & !(1 << which as u32) | u32::from(is) << which as u32;
    }

    #[inline]
    pub fn is_sensor(&self) -> bool {
        self.is(Trait::Sensor)
    }

    /// Those that hold now: none unless it is dynamic.
    #[inline]
    pub fn locks(&self) -> Locks {
        if self.is_dynamic() {
            self.own_locks()
        } else {
            Locks::NONE
        }
    }

    #[inline]
    pub fn own_locks(&self) -> Locks {
        Locks::from_bits(self.locks)
    }

    /// [`fit`](Self::fit) must follow.
    pub fn set_locks(&mut self, locks: Locks) {
        self.locks = locks.to_bits();
    }

    /// [`fit`](Self::fit) must follow.
    pub fn set_kind(&mut self, kind: BodyKind) {
        self.kind = kind as u8;
    }

    /// Takes as much of a velocity and a spin as it can have.
    pub fn set_motion(&mut self, velocity: V3<20>, spin: V3<20>) {
        let locks = self.locks();
        self.velocity = if self.is_static() {
            V3::ZERO
        } else {
            locks.free_move(velocity)
        };
        self.spin = if self.can_turn() {
            locks.free_turn(spin)
        } else {
            V3::ZERO
        };
    }

    /// The turns that change neither its shape nor its inertia.
    #[inline]
    pub fn symmetry(&self) -> Symmetry {
        match self.symmetry {
            own if own == Symmetry::Ball as u8 => Symmetry::Ball,
            own if own == Symmetry::Axle as u8 => Symmetry::Axle,
            _ => Symmetry::None,
        }
    }

    /// The axis of its frame along which it is slender, if it is so without being round. See [`super::spindle`].
    #[inline]
    pub fn spindle(&self) -> Option<usize> {
        (self.spindle < 3).then_some(self.spindle.into())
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

    /// Whether it has a joint, or is part of a vehicle.
    #[inline]
    pub fn is_joined(&self) -> bool {
        self.vehicle & self.first_joint != u32::MAX
    }

    #[inline]
    pub fn has_joints(&self) -> bool {
        crate::features::JOINTS && self.first_joint != u32::MAX
    }

    /// Whether contacts or a vehicle may hold it.
    #[inline]
    pub fn is_touched(&self) -> bool {
        self.contacts != 0 || self.vehicle().is_some()
    }

    #[inline]
    pub fn is_mounted_wheel(&self) -> bool {
        self.is(Trait::MountedWheel)
    }

    pub fn join_vehicle(&mut self, vehicle: u32, as_wheel: bool) {
        self.vehicle = vehicle;
        self.set(Trait::MountedWheel, as_wheel);
    }
}
