//! How the engine's own types are stored.

use truestep::{
    Air, Axis, Blast, BodyDef, BodyId, BodyKind, Bounds, Character, Effect, Falloff, Filter,
    ForceField, Freedom, Gains, GeometryId, JointDef, JointKind, Locks, MassDef, Material, Motor,
    PairRule, Per, Pose, Radial, Real, Shape, Stride, Vec3, Water, WorldDef,
};

use super::{Sink, Wire, read, wire_enum, wire_fields, wire_struct};

wire_enum!(BodyKind { 0 => Static, 1 => Kinematic, 2 => Dynamic });
wire_enum!(PairRule { 0 => Filtered, 1 => Never, 2 => Always });
wire_enum!(Shape {
    1 => Sphere { radius },
    2 => Box { size },
    3 => Wheel { radius, width },
    4 => Plane,
    5 => Point,
    6 => RoundedBox { size, rounding },
    7 => Capsule { radius, length },
    8 => Cylinder { radius, height, rounding },
    9 => Cone { radius, height, rounding },
    10 => Geometry(id),
});
wire_struct!(Filter {
    groups: u32,
    mask: u32
});
wire_struct!(Bounds {
    low: Vec3,
    high: Vec3
});
wire_fields!(Material, from Material::new(), {
    1 => friction, 2 => restitution, 3 => rolling_resistance,
});
wire_fields!(MassDef, from MassDef::new(), {
    1 => mass, 2 => density, 3 => centre_of_mass, 4 => inertia_per_mass, 5 => inertia_axes,
});
wire_fields!(BodyDef, from BodyDef::dynamic(Shape::Point), {
    1 => kind, 2 => shape, 3 => pose.position, 4 => pose.rotation, 5 => velocity, 6 => spin,
    7 => mass, 8 => density, 9 => centre_of_mass, 10 => inertia_per_mass, 11 => inertia_axes,
    12 => friction, 13 => restitution, 14 => rolling_resistance, 15 => gravity_scale,
    16 => damping, 17 => spin_damping, 18 => drag, 19 => locks, 20 => filter, 21 => sensor,
    22 => ccd, 23 => report_contacts, 24 => asleep, 25 => sleep_speed, 26 => wake_speed,
    27 => user_data,
});

wire_enum!(Axis { 0 => X, 1 => Y, 2 => Z, 3 => AboutX, 4 => AboutY, 5 => AboutZ });
wire_enum!(Freedom { 0 => Locked, 1 => Limited { min, max }, 2 => Free });
wire_enum!(Gains {
    0 => Velocity,
    1 => Spring { stiffness, damping },
    2 => Tuned { hertz, damping_ratio },
});
wire_enum!(JointKind {
    0 => Ball, 1 => Hinge, 2 => Slider, 3 => Weld, 4 => Distance, 5 => Spring, 6 => Wheel,
    7 => Generic,
});
wire_fields!(Motor, from Motor::friction(Real::ZERO), {
    1 => target, 2 => speed, 3 => gains, 4 => max_force,
});
wire_fields!(JointDef, from JointDef::generic(None, None, Pose::IDENTITY), {
    1 => kind, 2 => bodies, 3 => frames, 4 => local_frames, 5 => freedoms, 6 => motors, 7 => cone,
    8 => collide_connected, 9 => break_force, 10 => break_torque, 11 => user_data,
});

wire_enum!(Falloff { 0 => Constant, 1 => Linear, 2 => InverseSquare });
wire_enum!(Per { 0 => Kilogram, 1 => Body, 2 => SquareMetre });
wire_enum!(Effect { 0 => Air(air), 1 => Water(water), 2 => Radial(radial) });
wire_fields!(Air, from Air::new(), { 1 => wind, 2 => density, 3 => drag });
wire_fields!(Water, from Water::new(Real::ZERO), {
    1 => level, 2 => density, 3 => current, 4 => drag, 5 => damping,
});
wire_fields!(Radial, from Radial::new(Vec3::ZERO, Real::ZERO, Real::ZERO), {
    1 => centre, 2 => strength, 3 => radius, 4 => falloff, 5 => core, 6 => per, 7 => carrier,
});
wire_fields!(Blast, from Blast::new(Vec3::ZERO, Real::ZERO, Real::ZERO), {
    1 => centre, 2 => impulse, 3 => radius, 4 => falloff, 5 => core, 6 => per, 7 => mask,
});
wire_fields!(ForceField, from ForceField::air(Air::new()), { 1 => effect, 2 => region, 3 => mask });

wire_fields!(Stride, from Stride::STAND, { 1 => velocity, 2 => jump });
wire_fields!(Character, from Character::new(), {
    1 => max_slope, 2 => step_height, 3 => step_down, 4 => skin, 5 => mass, 6 => push_force,
    7 => air_control, 8 => gravity_scale, 9 => fall_speed,
});

/// The settings of a world that follow its gravity and sleep, if any is not the default.
struct Pace(WorldDef);

impl core::ops::Deref for Pace {
    type Target = WorldDef;

    fn deref(&self) -> &WorldDef {
        &self.0
    }
}

impl core::ops::DerefMut for Pace {
    fn deref_mut(&mut self) -> &mut WorldDef {
        &mut self.0
    }
}

wire_fields!(Pace, from Pace(WorldDef::new()), { 1 => rate, 2 => substeps, 3 => hit_speed });

/// It must be the last value in its bytes.
impl Wire for WorldDef {
    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let (gravity, sleep) = (read(bytes)?, read(bytes)?);
        let rest = match bytes.is_empty() {
            true => Self::new(),
            false => Pace::read(bytes)?.0,
        };
        Some(rest.gravity(gravity).sleep(sleep))
    }

    fn write(&self, sink: &mut Sink) {
        self.gravity.write(sink);
        self.sleep.write(sink);
        if *self != Self::new().gravity(self.gravity).sleep(self.sleep) {
            Pace(*self).write(sink);
        }
    }
}

impl Wire for Locks {
    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let bits = read(bytes)?;
        Some(Self::from_bits(bits)).filter(|locks| locks.to_bits() == bits)
    }

    fn write(&self, sink: &mut Sink) {
        self.to_bits().write(sink);
    }
}

/// A handle means nothing outside its world, so only its slot is kept.
impl Wire for BodyId {
    fn read(bytes: &mut &[u8]) -> Option<Self> {
        read::<u32>(bytes).map(|slot| Self::from_bits(slot.into()))
    }

    fn write(&self, sink: &mut Sink) {
        self.index().write(sink);
    }
}

impl Wire for GeometryId {
    fn read(bytes: &mut &[u8]) -> Option<Self> {
        read::<u32>(bytes).map(|index| Self::from_bits(index.into()))
    }

    fn write(&self, sink: &mut Sink) {
        self.index().write(sink);
    }
}
