//! What a user says about a new body.

use crate::limits::{self, FRICTION, MASS, RESTITUTION, SPEED, SPIN};
use crate::tuning::SLEEP_SPEED;
use crate::{Error, Pose, Quat, Real, Shape, Vec3, real};

/// What moves a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BodyKind {
    /// Nothing does.
    Static,
    /// It keeps the velocity and spin that it is given, and pushes dynamic bodies out of its way.
    Kinematic,
    /// Gravity, forces and contacts do.
    Dynamic,
}

/// A body to be added. Start from [`fixed`](Self::fixed), [`kinematic`](Self::kinematic) or
/// [`dynamic`](Self::dynamic).
///
/// ```
/// use truestep::{BodyDef, Shape, real, vec3};
///
/// let crate_of_apples = BodyDef::dynamic(Shape::cuboid(vec3!(0.6, 0.3, 0.4)))
///     .at(vec3!(0, 1, 0))
///     .mass(real!(20));
/// assert!(crate_of_apples.validate().is_ok());
/// assert!(crate_of_apples.mass(real!(-1)).validate().is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BodyDef {
    /// What moves it.
    pub kind: BodyKind,
    /// Its shape, which is solid and of one density.
    pub shape: Shape,
    /// Where it starts.
    pub pose: Pose,
    /// In metres a second.
    pub velocity: Vec3,
    /// In radians a second, about the world's axes.
    pub spin: Vec3,
    /// In kilograms, for a dynamic body. `None` means a density of 1,000 kg/m³.
    pub mass: Option<Real>,
    /// A pair uses the geometric mean of its two. Default: 0.5.
    pub friction: Real,
    /// The share of an impact's speed that comes back. A pair uses the larger. Default: 0.
    pub restitution: Real,
    /// A dynamic body with this set never turns.
    pub lock_rotation: bool,
    /// It may sleep while no part of it is this fast, in metres a second. Zero keeps it awake, with
    /// all that it touches. Default: 0.05.
    pub sleep_speed: Real,
}

impl BodyDef {
    /// A body of any kind, at rest at the origin.
    #[must_use]
    pub const fn new(kind: BodyKind, shape: Shape) -> Self {
        Self {
            kind,
            shape,
            pose: Pose::IDENTITY,
            velocity: Vec3::ZERO,
            spin: Vec3::ZERO,
            mass: None,
            friction: real!(0.5),
            restitution: Real::ZERO,
            lock_rotation: false,
            sleep_speed: SLEEP_SPEED,
        }
    }

    /// A static body.
    #[must_use]
    pub const fn fixed(shape: Shape) -> Self {
        Self::new(BodyKind::Static, shape)
    }

    /// A kinematic body.
    #[must_use]
    pub const fn kinematic(shape: Shape) -> Self {
        Self::new(BodyKind::Kinematic, shape)
    }

    /// A dynamic body.
    #[must_use]
    pub const fn dynamic(shape: Shape) -> Self {
        Self::new(BodyKind::Dynamic, shape)
    }

    /// Sets the position.
    #[must_use]
    pub const fn at(mut self, position: Vec3) -> Self {
        self.pose.position = position;
        self
    }

    /// Sets the rotation.
    #[must_use]
    pub const fn rotated(mut self, rotation: Quat) -> Self {
        self.pose.rotation = rotation;
        self
    }

    /// Sets the velocity.
    #[must_use]
    pub const fn velocity(mut self, velocity: Vec3) -> Self {
        self.velocity = velocity;
        self
    }

    /// Sets the spin.
    #[must_use]
    pub const fn spin(mut self, spin: Vec3) -> Self {
        self.spin = spin;
        self
    }

    /// Sets the mass.
    #[must_use]
    pub const fn mass(mut self, mass: Real) -> Self {
        self.mass = Some(mass);
        self
    }

    /// Sets the friction.
    #[must_use]
    pub const fn friction(mut self, friction: Real) -> Self {
        self.friction = friction;
        self
    }

    /// Sets the restitution.
    #[must_use]
    pub const fn restitution(mut self, restitution: Real) -> Self {
        self.restitution = restitution;
        self
    }

    /// Sets whether rotation is locked.
    #[must_use]
    pub const fn lock_rotation(mut self, locked: bool) -> Self {
        self.lock_rotation = locked;
        self
    }

    /// Sets the speed under which it may sleep.
    #[must_use]
    pub const fn sleep_speed(mut self, speed: Real) -> Self {
        self.sleep_speed = speed;
        self
    }

    /// Makes the checks of [`World::add_body`](crate::World::add_body) that need no world.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] (see [`limits`]), [`Error::ShapeMustBeStatic`], or
    /// [`Error::WrongBodyKind`] for a static body with a velocity or a spin.
    pub fn validate(&self) -> Result<(), Error> {
        let moves = self.kind != BodyKind::Static;
        self.shape.validate(moves)?;
        limits::check_pose(self.pose)?;
        limits::check_length("velocity", self.velocity, SPEED)?;
        limits::check_length("spin", self.spin, SPIN)?;
        self.mass
            .map_or(Ok(()), |mass| limits::check("mass", mass, MASS))?;
        limits::check("friction", self.friction, FRICTION)?;
        limits::check("restitution", self.restitution, RESTITUTION)?;
        limits::check("sleep_speed", self.sleep_speed, SPEED)?;
        if !moves && (self.velocity, self.spin) != (Vec3::ZERO, Vec3::ZERO) {
            return Err(Error::WrongBodyKind);
        }
        Ok(())
    }
}
