//! Logging through `defmt`. What a step gives is encoded compactly. The rest goes by its `Debug` or `Display`, which
//! links `core::fmt` into a program that logs it.

use defmt::{Debug2Format, Display2Format, Format, Formatter, write};

use crate::*;

const MILLION: u64 = 1_000_000;

/// A number to six decimals. `Real` is another crate's type, and cannot have the trait.
struct Decimal(Real);

impl Format for Decimal {
    fn format(&self, f: Formatter<'_>) {
        let size = self.0.unsigned_abs();
        let part = (size.frac() * MILLION).round().to_num::<u64>();
        let whole = size.to_num::<u64>() + part / MILLION;
        let sign = if self.0 < 0 { "-" } else { "" };
        write!(
            f,
            "{=str}{=u32}.{=u32:06}",
            sign,
            whole as u32,
            (part % MILLION) as u32
        );
    }
}

impl Format for Vec3 {
    fn format(&self, f: Formatter<'_>) {
        self.to_array().map(Decimal).format(f);
    }
}

impl Format for Quat {
    fn format(&self, f: Formatter<'_>) {
        self.to_array().map(Decimal).format(f);
    }
}

impl Format for Pose {
    fn format(&self, f: Formatter<'_>) {
        write!(
            f,
            "Pose {{ position: {}, rotation: {} }}",
            self.position, self.rotation
        );
    }
}

impl Format for Flags {
    fn format(&self, f: Formatter<'_>) {
        write!(f, "Flags(");
        for (index, name) in self.names().enumerate() {
            write!(f, "{=str}{=str}", if index > 0 { " | " } else { "" }, name);
        }
        write!(f, ")");
    }
}

impl Format for StepReport {
    fn format(&self, f: Formatter<'_>) {
        write!(
            f,
            "StepReport {{ flags: {}, bodies: {=u32}, pairs: {=u32}, contacts: {=u32}, vehicles: {=u32}, joints: {=u32}, events: {=u32} }}",
            self.flags,
            self.bodies,
            self.pairs,
            self.contacts,
            self.vehicles,
            self.joints,
            self.events
        );
    }
}

macro_rules! handles {
    ($($name:ty),+) => {$(
        impl Format for $name {
            fn format(&self, f: Formatter<'_>) {
                write!(f, "#{=u32}v{=u32}", self.index, self.generation);
            }
        }
    )+};
}

handles!(
    BodyId,
    DeformableId,
    ForceFieldId,
    GeometryId,
    JointId,
    VehicleId
);

macro_rules! through {
    ($adapter:ident: $($name:ty),+) => {$(
        impl Format for $name {
            fn format(&self, f: Formatter<'_>) {
                $adapter(self).format(f);
            }
        }
    )+};
}

through!(Display2Format: DeformableError, Error, GeometryError, HullError, JointError, RestoreError);
through!(Debug2Format: Bounds, query::Hit, query::Separation, query::TimeOfImpact, Impact);
through!(Debug2Format: Air, Axis, AxleDef, Blast, BodyDef, BodyKind, Bond);
through!(Debug2Format: Capacity, Character, CharacterContact, CharacterMove, ContactPoint, Controls, Differential);
through!(Debug2Format: DistanceFieldDef, Effect, Emitter, Event, Falloff, Filter, ForceField);
through!(Debug2Format: Freedom, Gains, HeightFieldDef, JointDef, JointKind, Lanes, Load, Locks);
through!(Debug2Format: MassDef, MassProperties, Material, Motor, PairRule, Party, Per);
through!(Debug2Format: Pool, Radial, Rng, Shape, SoftSpring, Stride, TorquePoint);
through!(Debug2Format: TrussMember, Water, WorldDef);
