//! What a user says about a new body.

use crate::limits::{self, DAMPING, DRAG, GRAVITY_SCALE, SPEED, SPIN};
use crate::setters::setters;
use crate::tuning::{DENSITY, SLEEP_SPEED};
use crate::{Error, Filter, Locks, MassDef, Material, Pose, Quat, Real, Shape, Vec3, real};

/// What moves a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct BodyDef {
    /// What moves it.
    pub kind: BodyKind,
    /// Its shape, which is solid and of one density.
    pub shape: Shape,
    /// Where it starts.
    pub pose: Pose,
    /// Of its centre of mass, in metres a second.
    pub velocity: Vec3,
    /// In radians a second, about the world's axes.
    pub spin: Vec3,
    /// In kilograms, for whenever it is dynamic. `None` means its volume times `density`.
    pub mass: Option<Real>,
    /// In kilograms a cubic metre. Default: 1,000.
    pub density: Real,
    /// See [`MassDef::centre_of_mass`](MassDef#structfield.centre_of_mass).
    pub centre_of_mass: Option<Vec3>,
    /// See [`MassDef::inertia_per_mass`](MassDef#structfield.inertia_per_mass).
    pub inertia_per_mass: Option<Vec3>,
    /// See [`MassDef::inertia_axes`](MassDef#structfield.inertia_axes).
    pub inertia_axes: Quat,
    /// A pair uses the geometric mean of its two. Default: 0.5.
    pub friction: Real,
    /// The share of an impact's speed that comes back. A pair uses the larger. Default: 0.
    pub restitution: Real,
    /// See [`Material::rolling_resistance`].
    pub rolling_resistance: Real,
    /// What it takes of gravity. Default: 1.
    pub gravity_scale: Real,
    /// Its velocity fades as e^(−damping × time). Default: 0.
    pub damping: Real,
    /// The same for its spin.
    pub spin_damping: Real,
    /// Its coefficient of drag in the world's air: about 0.5 for a ball and 1 for a box. Default: 0.
    pub drag: Real,
    /// The ways in which it may not move while it is dynamic.
    pub locks: Locks,
    /// Which bodies it meets.
    pub filter: Filter,
    /// A sensor pushes nothing. It reports what enters and leaves it, as [`Event`](crate::Event)s.
    pub sensor: bool,
    /// Whether it is also swept against moving bodies. No body passes through static ones.
    pub ccd: bool,
    /// Whether its contacts are reported as [`Event`](crate::Event)s.
    pub report_contacts: bool,
    /// Whether it starts asleep, without its velocity and spin, in a world where bodies sleep.
    pub asleep: bool,
    /// While it sleeps, a dynamic body must meet it this fast to wake it, in metres a second. To slower
    /// ones it is static. Default: 0.
    pub wake_speed: Real,
    /// Yours to use.
    pub user_data: u64,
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
            density: DENSITY,
            centre_of_mass: None,
            inertia_per_mass: None,
            inertia_axes: Quat::IDENTITY,
            rolling_resistance: Real::ZERO,
            gravity_scale: Real::ONE,
            damping: Real::ZERO,
            spin_damping: Real::ZERO,
            drag: Real::ZERO,
            locks: Locks::NONE,
            filter: Filter::DEFAULT,
            sensor: false,
            ccd: false,
            report_contacts: false,
            asleep: false,
            wake_speed: Real::ZERO,
            user_data: 0,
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

    setters!(pose);

    setters! {
        pose: Pose,
        velocity: Vec3,
        spin: Vec3,
        density: Real,
        inertia_axes: Quat,
        friction: Real,
        restitution: Real,
        rolling_resistance: Real,
        gravity_scale: Real,
        damping: Real,
        spin_damping: Real,
        drag: Real,
        locks: Locks,
        filter: Filter,
        sensor: bool,
        ccd: bool,
        report_contacts: bool,
        asleep: bool,
        sleep_speed: Real,
        wake_speed: Real,
        user_data: u64,
    }

    /// Sets the mass.
    #[must_use]
    pub const fn mass(mut self, mass: Real) -> Self {
        self.mass = Some(mass);
        self
    }

    /// Sets the centre of mass, in the body's own frame.
    #[must_use]
    pub const fn centre_of_mass(mut self, centre: Vec3) -> Self {
        self.centre_of_mass = Some(centre);
        self
    }

    /// Sets the moments of inertia over the mass, about [`inertia_axes`](#structfield.inertia_axes).
    #[must_use]
    pub const fn inertia_per_mass(mut self, inertia: Vec3) -> Self {
        self.inertia_per_mass = Some(inertia);
        self
    }

    /// Sets the friction, the restitution and the rolling resistance.
    #[must_use]
    pub const fn material(self, material: Material) -> Self {
        self.friction(material.friction)
            .restitution(material.restitution)
            .rolling_resistance(material.rolling_resistance)
    }

    /// Sets or clears [`Locks::ROTATION`].
    #[must_use]
    pub const fn lock_rotation(mut self, locked: bool) -> Self {
        self.locks = self.locks.with(Locks::ROTATION, locked);
        self
    }

    pub(crate) fn own_material(&self) -> Material {
        Material::new()
            .friction(self.friction)
            .restitution(self.restitution)
            .rolling_resistance(self.rolling_resistance)
    }

    pub(crate) fn mass_def(&self) -> MassDef {
        MassDef {
            mass: self.mass,
            density: self.density,
            centre_of_mass: self.centre_of_mass,
            inertia_per_mass: self.inertia_per_mass,
            inertia_axes: self.inertia_axes,
        }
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
        self.mass_def().validate()?;
        self.own_material().validate()?;
        for (quantity, value, range) in [
            ("gravity_scale", self.gravity_scale, GRAVITY_SCALE),
            ("damping", self.damping, DAMPING),
            ("spin_damping", self.spin_damping, DAMPING),
            ("drag", self.drag, DRAG),
            ("sleep_speed", self.sleep_speed, SPEED),
            ("wake_speed", self.wake_speed, SPEED),
        ] {
            limits::check(quantity, value, range)?;
        }
        if !moves && (self.velocity, self.spin) != (Vec3::ZERO, Vec3::ZERO) {
            return Err(Error::WrongBodyKind);
        }
        Ok(())
    }
}
