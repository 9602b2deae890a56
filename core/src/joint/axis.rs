//! The six axes of a joint, and what can be said of each.

use crate::Real;

/// A way in which a joint's second frame can move against its first.
///
/// A turn is split into a twist about x, which counts whole turns, and a swing that tilts x. A joint
/// that can turn about y or z alone counts whole turns about that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Axis {
    /// Along the first frame's x, in metres: a slider's travel. Of a distance joint or a spring, the
    /// distance between its anchors.
    X,
    /// Along the first frame's y: a wheel's rise.
    Y,
    /// Along the first frame's z.
    Z,
    /// The twist about x, in radians: a hinge's angle, or a wheel's spin.
    AboutX,
    /// The part of the swing that is about the first frame's y: a wheel's steering.
    AboutY,
    /// The part of the swing that is about the first frame's z.
    AboutZ,
}

impl Axis {
    /// All six, in the order of [`JointDef::freedoms`](crate::JointDef::freedoms).
    pub const ALL: [Self; 6] = [
        Self::X,
        Self::Y,
        Self::Z,
        Self::AboutX,
        Self::AboutY,
        Self::AboutZ,
    ];
}

/// How far a joint can move on one [`Axis`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Freedom {
    /// It stays at zero. A distance stays as it is when this is set.
    Locked,
    /// It stays between two stops, in metres or radians. Equal stops lock it there.
    Limited {
        /// The low stop.
        min: Real,
        /// The high stop.
        max: Real,
    },
    /// It has no stops.
    Free,
}

impl Freedom {
    /// [`Self::Limited`].
    #[must_use]
    pub const fn between(min: Real, max: Real) -> Self {
        Self::Limited { min, max }
    }
}

/// How hard a [`Motor`] pulls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Gains {
    /// As hard as it takes to keep its speed. It has no target.
    Velocity,
    /// With stiffness × (target − position) + damping × (its speed − the joint's).
    Spring {
        /// In N/m or N m/rad.
        stiffness: Real,
        /// In N s/m or N m s/rad.
        damping: Real,
    },
    /// As the spring that would give its two bodies alone this frequency, whatever their masses. For a
    /// turn it takes their inertia about the joint's axis.
    Tuned {
        /// The frequency with no damping.
        hertz: Real,
        /// At 1 it just does not overshoot.
        damping_ratio: Real,
    },
}

/// What drives one [`Axis`] of a joint: a motor, a servo, a spring, a damper or friction.
///
/// ```
/// use truestep::*;
///
/// let capacity = Capacity::new().joints(1);
/// let mut world = World::new(WorldDef::new(), capacity, vec![0; capacity.words()])?;
/// let arm = BodyDef::dynamic(Shape::cuboid(vec3!(1, 0.1, 0.1))).at(vec3!(0.5, 0, 0));
/// let arm = world.add_body(arm)?;
/// let servo = Motor::tuned(real!(1), real!(20), real!(1)).max_force(real!(200));
/// let shoulder = world.add_joint(JointDef::hinge(None, arm, Vec3::ZERO, Vec3::Z).motor(servo))?;
///
/// for _ in 0..120 {
///     world.step();
/// }
/// assert!(world.joint(shoulder)?.position(Axis::AboutX).dist(real!(1)) < real!(0.001));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Motor {
    /// The position that it seeks, in metres or radians.
    pub target: Real,
    /// The speed that it seeks, in metres or radians a second.
    pub speed: Real,
    /// How hard it pulls.
    pub gains: Gains,
    /// The most that it gives, in newtons or newton metres. `None` is no cap.
    pub max_force: Option<Real>,
}

impl Motor {
    /// Keeps a speed, with a force or torque of at most `max_force`.
    #[must_use]
    pub const fn velocity(speed: Real, max_force: Real) -> Self {
        Self::seeking(Real::ZERO, Gains::Velocity)
            .speed(speed)
            .max_force(max_force)
    }

    /// Dry friction, or a brake: resists motion with a force or torque of at most `force`.
    #[must_use]
    pub const fn friction(force: Real) -> Self {
        Self::velocity(Real::ZERO, force)
    }

    /// A spring and damper, or a PD servo: see [`Gains::Spring`].
    #[must_use]
    pub const fn position(target: Real, stiffness: Real, damping: Real) -> Self {
        Self::seeking(target, Gains::Spring { stiffness, damping })
    }

    /// The same, by frequency: see [`Gains::Tuned`].
    #[must_use]
    pub const fn tuned(target: Real, hertz: Real, damping_ratio: Real) -> Self {
        let gains = Gains::Tuned {
            hertz,
            damping_ratio,
        };
        Self::seeking(target, gains)
    }

    /// Sets the speed that it seeks.
    #[must_use]
    pub const fn speed(mut self, speed: Real) -> Self {
        self.speed = speed;
        self
    }

    /// Caps its force or torque.
    #[must_use]
    pub const fn max_force(mut self, max_force: Real) -> Self {
        self.max_force = Some(max_force);
        self
    }

    const fn seeking(target: Real, gains: Gains) -> Self {
        Self {
            target,
            speed: Real::ZERO,
            gains,
            max_force: None,
        }
    }
}
