//! What a user says about a new joint.

use super::{Axis, Freedom, Motor};
use crate::math::atan2;
use crate::setters::setters;
use crate::{BodyId, Pose, Quat, Real, Vec3, real};

/// The preset that a joint was made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum JointKind {
    /// [`JointDef::ball`].
    Ball,
    /// [`JointDef::hinge`].
    Hinge,
    /// [`JointDef::slider`].
    Slider,
    /// [`JointDef::weld`].
    Weld,
    /// [`JointDef::distance`].
    Distance,
    /// [`JointDef::spring`].
    Spring,
    /// [`JointDef::wheel`].
    Wheel,
    /// [`JointDef::generic`].
    Generic,
}

impl JointKind {
    pub(super) const ALL: [Self; 8] = [
        Self::Ball,
        Self::Hinge,
        Self::Slider,
        Self::Weld,
        Self::Distance,
        Self::Spring,
        Self::Wheel,
        Self::Generic,
    ];

    /// The axis that [`JointDef::limits`] and [`JointDef::motor`] are about.
    #[must_use]
    pub const fn main_axis(self) -> Axis {
        match self {
            Self::Ball | Self::Hinge | Self::Wheel => Axis::AboutX,
            _ => Axis::X,
        }
    }

    /// Whether its [`Axis::X`] is the distance between its anchors.
    pub(crate) const fn is_radial(self) -> bool {
        matches!(self, Self::Distance | Self::Spring)
    }
}

/// A joint to be added: a frame on each of two bodies, and a rule for each [`Axis`].
///
/// Anchors and axes are given in the world, with the bodies where they are when it is added. So every
/// position and angle starts at zero. Either body may be `None`, which is the world itself.
///
/// ```
/// use truestep::{math::radians, *};
///
/// let capacity = Capacity::new().joints(1);
/// let mut world = World::new(WorldDef::new(), capacity, vec![0; capacity.words()])?;
/// let door = BodyDef::dynamic(Shape::cuboid(vec3!(1, 2, 0.05))).at(vec3!(0.5, 1, 0));
/// let door = world.add_body(door.mass(real!(20)))?;
/// let hinge = JointDef::hinge(None, door, vec3!(0, 1, 0), Vec3::Y)
///     .limits(real!(0), radians(real!(90)))
///     .motor(Motor::velocity(real!(2), real!(50)));
/// let hinge = world.add_joint(hinge)?;
///
/// for _ in 0..120 {
///     world.step();
/// }
/// let hinge = world.joint(hinge)?;
/// assert!(hinge.position(Axis::AboutX).dist(radians(real!(90))) < real!(0.001));
/// assert!(hinge.force().y.dist(real!(196.2)) < real!(0.1));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct JointDef {
    /// The preset that it was made from.
    pub kind: JointKind,
    /// Its positions are those of the second against the first. `None` is the world.
    pub bodies: [Option<BodyId>; 2],
    /// Its anchor and axes on each body.
    pub frames: [Pose; 2],
    /// Whether each frame is given from its body's origin and axes, instead of the world's.
    /// Default: false.
    pub local_frames: bool,
    /// How far it can move on each axis, in the order of [`Axis::ALL`].
    pub freedoms: [Freedom; 6],
    /// What drives each axis. A motor on a locked axis waits until that is freed.
    pub motors: [Option<Motor>; 6],
    /// The most that the two frames' x axes may part, in radians.
    pub cone: Option<Real>,
    /// Whether its two bodies collide with each other. Default: false.
    pub collide_connected: bool,
    /// It breaks rather than give more force than this, in newtons.
    pub break_force: Option<Real>,
    /// It breaks rather than give more torque than this about its anchor, in newton metres.
    pub break_torque: Option<Real>,
    /// Anything that you like.
    pub user_data: u64,
}

/// Stands for an axis with no direction, for [`JointDef::validate`] to refuse.
const NO_ROTATION: Quat = Quat::new(Real::ZERO, Real::ZERO, Real::ZERO, Real::ZERO);

/// The shortest turn that takes x to `axis`. For −x it is about y.
fn pointing(axis: Vec3) -> Option<Quat> {
    let axis = axis.normalized()?;
    let about = Vec3::X.cross(axis);
    let angle = atan2(about.length(), axis.x);
    Quat::from_axis_angle(about, angle).or_else(|| Quat::from_axis_angle(Vec3::Y, angle))
}

/// The turn that takes x to `axis`, and y as near to `up` as can be.
fn pointing_with_up(axis: Vec3, up: Vec3) -> Option<Quat> {
    let first = pointing(axis)?;
    let up = first.inverse().rotate(up.normalized()?);
    if up.y.abs().max(up.z.abs()) < real!(0.001) {
        return None;
    }
    Some(first * Quat::from_axis_angle(Vec3::X, atan2(up.z, up.y))?)
}

impl JointDef {
    /// A joint with all six axes locked, for you to free. Its frames coincide.
    ///
    /// ```
    /// # use truestep::*;
    /// # let puck = BodyId::from_bits(1 << 32);
    /// // It slides and turns on a table, as in a 2D game.
    /// let planar = JointDef::generic(None, puck, Pose::IDENTITY)
    ///     .freedom(Axis::X, Freedom::Free)
    ///     .freedom(Axis::Z, Freedom::between(real!(-1), real!(1)))
    ///     .freedom(Axis::AboutY, Freedom::Free);
    /// assert!(planar.validate().is_ok());
    /// ```
    #[must_use]
    pub fn generic(
        first: impl Into<Option<BodyId>>,
        second: impl Into<Option<BodyId>>,
        frame: Pose,
    ) -> Self {
        Self {
            kind: JointKind::Generic,
            bodies: [first.into(), second.into()],
            frames: [frame; 2],
            local_frames: false,
            freedoms: [Freedom::Locked; 6],
            motors: [None; 6],
            cone: None,
            collide_connected: false,
            break_force: None,
            break_torque: None,
            user_data: 0,
        }
    }

    /// Keeps a point of both bodies together. [`axis`](Self::axis), [`cone`](Self::cone) and
    /// [`limits`](Self::limits) make it a shoulder.
    ///
    /// ```
    /// # use truestep::{math::radians, *};
    /// # let [chest, arm] = [0, 1].map(|index| BodyId::from_bits(1 << 32 | index));
    /// let shoulder = JointDef::ball(chest, arm, vec3!(0, 1.4, 0.2))
    ///     .axis(Vec3::Z)
    ///     .cone(radians(real!(80)))
    ///     .limits(radians(real!(-45)), radians(real!(45)))
    ///     .friction(real!(0.5));
    /// assert!(shoulder.validate().is_ok());
    /// ```
    #[must_use]
    pub fn ball(
        first: impl Into<Option<BodyId>>,
        second: impl Into<Option<BodyId>>,
        anchor: Vec3,
    ) -> Self {
        Self::weld(first, second, anchor).freeing(JointKind::Ball, &Axis::ALL[3..])
    }

    /// Lets the second body only turn about `axis` through `anchor`. Its angle counts whole turns.
    #[must_use]
    pub fn hinge(
        first: impl Into<Option<BodyId>>,
        second: impl Into<Option<BodyId>>,
        anchor: Vec3,
        axis: Vec3,
    ) -> Self {
        Self::weld(first, second, anchor)
            .axis(axis)
            .freeing(JointKind::Hinge, &[Axis::AboutX])
    }

    /// Lets the second body only slide along `axis`, which turns with the first.
    #[must_use]
    pub fn slider(
        first: impl Into<Option<BodyId>>,
        second: impl Into<Option<BodyId>>,
        anchor: Vec3,
        axis: Vec3,
    ) -> Self {
        Self::weld(first, second, anchor)
            .axis(axis)
            .freeing(JointKind::Slider, &[Axis::X])
    }

    /// Makes the two bodies move as one. Its torque is measured about `anchor`.
    #[must_use]
    pub fn weld(
        first: impl Into<Option<BodyId>>,
        second: impl Into<Option<BodyId>>,
        anchor: Vec3,
    ) -> Self {
        Self::generic(first, second, Pose::new(anchor, Quat::IDENTITY))
            .freeing(JointKind::Weld, &[])
    }

    /// A rod that keeps two points as far apart as they are. [`limits`](Self::limits) from zero make it
    /// a rope, and a [`motor`](Self::motor) between them a winch.
    #[must_use]
    pub fn distance(
        first: impl Into<Option<BodyId>>,
        second: impl Into<Option<BodyId>>,
        anchors: [Vec3; 2],
    ) -> Self {
        Self {
            frames: anchors.map(|anchor| Pose::new(anchor, Quat::IDENTITY)),
            ..Self::generic(first, second, Pose::IDENTITY)
        }
        .freeing(JointKind::Distance, &Axis::ALL[1..])
    }

    /// A spring between two points, in metres, N/m and N s/m. With no damping it keeps its energy.
    ///
    /// ```
    /// use truestep::*;
    ///
    /// let capacity = Capacity::new().joints(1);
    /// let mut world = World::new(WorldDef::new(), capacity, vec![0; capacity.words()])?;
    /// let lamp = world.add_body(BodyDef::dynamic(Shape::sphere(real!(0.1))).mass(real!(1)))?;
    /// let anchors = [vec3!(0, 1, 0), Vec3::ZERO];
    /// world.add_joint(JointDef::spring(None, lamp, anchors, real!(1), real!(98.1), real!(20)))?;
    ///
    /// for _ in 0..120 {
    ///     world.step();
    /// }
    /// assert!(world.body(lamp)?.position().y.dist(real!(-0.1)) < real!(0.001));
    /// # Ok::<(), Error>(())
    /// ```
    #[must_use]
    pub fn spring(
        first: impl Into<Option<BodyId>>,
        second: impl Into<Option<BodyId>>,
        anchors: [Vec3; 2],
        rest_length: Real,
        stiffness: Real,
        damping: Real,
    ) -> Self {
        Self::distance(first, second, anchors)
            .freeing(JointKind::Spring, &[Axis::X])
            .motor(Motor::position(rest_length, stiffness, damping))
    }

    /// Lets a wheel spin about `axle` and rise along `strut` against its `suspension`.
    /// [`motor`](Self::motor) drives or brakes it. Limit [`Axis::Y`] for bump stops, and free and drive
    /// [`Axis::AboutY`] to steer.
    ///
    /// ```
    /// # use truestep::*;
    /// # let [cart, wheel] = [0, 1].map(|index| BodyId::from_bits(1 << 32 | index));
    /// let suspension = Motor::position(real!(0), real!(20_000), real!(1500));
    /// let steered = JointDef::wheel(cart, wheel, vec3!(1, 0.3, 0.7), Vec3::Z, Vec3::Y, suspension)
    ///     .motor(Motor::velocity(real!(-20), real!(300)))
    ///     .freedom(Axis::Y, Freedom::between(real!(-0.1), real!(0.15)))
    ///     .freedom(Axis::AboutY, Freedom::between(real!(-0.5), real!(0.5)))
    ///     .motor_on(Axis::AboutY, Motor::tuned(real!(0.2), real!(30), real!(1)));
    /// assert!(steered.validate().is_ok());
    /// ```
    #[must_use]
    pub fn wheel(
        chassis: impl Into<Option<BodyId>>,
        wheel: impl Into<Option<BodyId>>,
        centre: Vec3,
        axle: Vec3,
        strut: Vec3,
        suspension: Motor,
    ) -> Self {
        let rotation = pointing_with_up(axle, strut).unwrap_or(NO_ROTATION);
        Self::generic(chassis, wheel, Pose::new(centre, rotation))
            .freeing(JointKind::Wheel, &[Axis::Y, Axis::AboutX])
            .motor_on(Axis::Y, suspension)
    }

    fn freeing(mut self, kind: JointKind, axes: &[Axis]) -> Self {
        self.kind = kind;
        axes.iter()
            .fold(self, |def, &axis| def.freedom(axis, Freedom::Free))
    }

    /// Points the x of both frames along `axis`.
    #[must_use]
    pub fn axis(mut self, axis: Vec3) -> Self {
        let rotation = pointing(axis).unwrap_or(NO_ROTATION);
        for frame in &mut self.frames {
            frame.rotation = rotation;
        }
        self
    }

    /// Sets each frame from its body's origin and axes. The bodies need not be in place: the joint
    /// draws them together.
    #[must_use]
    pub const fn local_frames(mut self, frames: [Pose; 2]) -> Self {
        (self.frames, self.local_frames) = (frames, true);
        self
    }

    /// Puts stops on its [main axis](JointKind::main_axis).
    #[must_use]
    pub const fn limits(self, min: Real, max: Real) -> Self {
        self.freedom(self.kind.main_axis(), Freedom::between(min, max))
    }

    /// Sets how far it can move on any axis.
    #[must_use]
    pub const fn freedom(mut self, axis: Axis, freedom: Freedom) -> Self {
        self.freedoms[axis as usize] = freedom;
        self
    }

    /// Drives its [main axis](JointKind::main_axis).
    #[must_use]
    pub const fn motor(self, motor: Motor) -> Self {
        self.motor_on(self.kind.main_axis(), motor)
    }

    /// Drives any axis.
    #[must_use]
    pub const fn motor_on(mut self, axis: Axis, motor: Motor) -> Self {
        self.motors[axis as usize] = Some(motor);
        self
    }

    /// Gives [`Motor::friction`] to each axis that can move and has no motor yet. A distance joint or a
    /// spring gets it only along its length.
    #[must_use]
    pub fn friction(mut self, force: Real) -> Self {
        let count = if self.kind.is_radial() { 1 } else { 6 };
        for (motor, freedom) in self.motors[..count].iter_mut().zip(self.freedoms) {
            if freedom != Freedom::Locked {
                motor.get_or_insert(Motor::friction(force));
            }
        }
        self
    }

    /// Keeps the second frame's x within `half_angle` radians of the first's.
    #[must_use]
    pub const fn cone(mut self, half_angle: Real) -> Self {
        self.cone = Some(half_angle);
        self
    }

    setters!(some break_force: Real, break_torque: Real);
    setters!(collide_connected: bool, user_data: u64);

    /// Which of x, y and z its twist is about.
    pub(super) fn twist_axis(&self) -> usize {
        match [3, 4, 5].map(|axis| self.freedoms[axis] == Freedom::Locked) {
            [true, false, true] if self.cone.is_none() => 1,
            [true, true, false] if self.cone.is_none() => 2,
            _ => 0,
        }
    }
}
