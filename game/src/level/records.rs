//! The records in a baked level's sections, and how each is stored.

use truestep::{
    AxleDef, BodyDef, Controls, Differential, GeometryId, HeightFieldDef, Pose, Real, Shape,
    TorquePoint, Vec3, VehicleDef, real,
};

use crate::Input;
use crate::wire::{Fixed, Sink, Wire, read, wire_struct};

/// An entry of a level's script: it drives the first vehicle until the next entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cue {
    /// How many steps have run when it takes over.
    pub step: u32,
    /// What it does.
    pub controls: Controls,
}

impl Cue {
    /// An entry from its parts.
    pub const fn new(step: u32, controls: Controls) -> Self {
        Self { step, controls }
    }
}

/// The end of a body's lifetime.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Expiry {
    /// The body is removed as this step ends. At least 1.
    pub step: u32,
    /// The body's slot.
    pub slot: u32,
}

/// A point on the way to the goal, for the test driver.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Waypoint {
    /// Where it is.
    pub position: Vec3,
    /// The speed at which to drive to it, in m/s. A negative one reverses.
    pub speed: Real,
    /// If not zero, it is no place: the driver holds `input` for so many steps.
    pub steps: u32,
    /// What the driver holds. On the way to a place, only its buttons count.
    pub input: Input,
    /// Which of the level's routes it is part of.
    pub route: u8,
}

/// The ground of a level, apart from its samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TerrainDef {
    /// Samples along +x.
    pub columns: u32,
    /// Samples along +z.
    pub rows: u32,
    /// Metres between samples, along x and z. Default: 1.
    pub cell: [Real; 2],
    /// The heights of samples 0 and 65,535. Default: 0 and 1.
    pub heights: [Real; 2],
    /// Where its centre lies, at height 0.
    pub position: Vec3,
    /// Its coefficient of friction. Default: 0.8.
    pub friction: Real,
    /// Its coefficient of restitution. Default: 0.
    pub restitution: Real,
}

impl TerrainDef {
    /// So many samples, around the origin.
    pub const fn new(columns: u32, rows: u32) -> Self {
        Self {
            columns,
            rows,
            cell: [Real::ONE; 2],
            heights: [Real::ZERO, Real::ONE],
            position: Vec3::ZERO,
            friction: real!(0.8),
            restitution: Real::ZERO,
        }
    }

    /// The engine's view of it, with the samples at `offset` in the geometry.
    #[doc(hidden)]
    pub fn height_field(&self, offset: usize) -> HeightFieldDef {
        HeightFieldDef::new(offset, self.columns, self.rows)
            .cell(self.cell[0], self.cell[1])
            .heights(self.heights[0], self.heights[1])
    }

    pub(crate) fn body(&self, field: GeometryId, offset: Vec3) -> BodyDef {
        BodyDef::fixed(Shape::geometry(field))
            .at(self.position + offset)
            .friction(self.friction)
            .restitution(self.restitution)
    }
}

/// How a slot is named and coloured. The name is a range of the level's text.
pub(crate) struct Look {
    pub name_start: u32,
    pub name_length: u32,
    pub colour: Option<[u8; 3]>,
}

wire_struct!(Cue {
    step: u32,
    controls: Controls
});
wire_struct!(Expiry {
    step: u32,
    slot: u32
});
wire_struct!(Waypoint {
    position: Vec3,
    speed: Real,
    steps: u32,
    input: Input,
    route: u8
});
wire_struct!(Look { name_start: u32, name_length: u32, colour: Option<[u8; 3]> });
wire_struct!(TorquePoint {
    speed: Real,
    torque: Real
});
wire_struct!(TerrainDef {
    columns: u32,
    rows: u32,
    cell: [Real; 2],
    heights: [Real; 2],
    position: Vec3,
    friction: Real,
    restitution: Real,
});
wire_struct!(Controls, from Controls::new(Real::ZERO, Real::ZERO, Real::ZERO), {
    throttle: Real, brake: Real, steer: Real,
});
wire_struct!(AxleDef, from AxleDef::new(Real::ZERO), {
    offset: Real, track: Real, wheel_radius: Real, wheel_width: Real, wheel_mass: Real,
    stiffness: Real, damping: Real, bump_travel: Real, droop_travel: Real, anti_roll: Real,
    steering: Real, drive: Real, brake_torque: Real, differential: Differential,
});
// Without its two lists, which `StoredVehicle` adds.
wire_struct!(VehicleDef<'_>, from VehicleDef::new(&[], &[]), {
    pose: Pose, velocity: Vec3, chassis_size: Vec3, chassis_mass: Real, centre_height: Real,
    tyre_friction: Real, reverse_speed: Real, centre_differential: Differential,
    steering_speed: Real, coast_torque: Real,
});

impl Fixed for Differential {
    const SIZE: usize = 1 + Real::SIZE;
}

/// A code and a torque.
impl Wire for Differential {
    fn read(bytes: &mut &[u8]) -> Option<Self> {
        match (read::<u8>(bytes)?, read(bytes)?) {
            (0, _) => Some(Self::Open),
            (1, torque) => Some(Self::LimitedSlip(torque)),
            (2, _) => Some(Self::Locked),
            _ => None,
        }
    }

    fn write(&self, sink: &mut Sink) {
        let (code, torque): (u8, _) = match *self {
            Self::Open => (0, Real::ZERO),
            Self::LimitedSlip(torque) => (1, torque),
            Self::Locked => (2, Real::ZERO),
            // No reader accepts it.
            _ => (u8::MAX, Real::ZERO),
        };
        code.write(sink);
        torque.write(sink);
    }
}

const MAX_AXLES: usize = 4;
const MAX_TORQUE_POINTS: usize = 8;

/// A vehicle's definition that owns its lists.
pub(crate) struct StoredVehicle {
    rest: VehicleDef<'static>,
    axles: heapless::Vec<AxleDef, MAX_AXLES>,
    torque_curve: heapless::Vec<TorquePoint, MAX_TORQUE_POINTS>,
}

impl StoredVehicle {
    pub(crate) fn def(&self) -> VehicleDef<'_> {
        let mut def: VehicleDef<'_> = self.rest;
        def.axles = &self.axles;
        def.torque_curve = &self.torque_curve;
        def
    }

    pub(crate) fn write_def(def: &VehicleDef<'_>, sink: &mut Sink) {
        def.write(sink);
        write_list::<_, MAX_AXLES>(def.axles, sink);
        write_list::<_, MAX_TORQUE_POINTS>(def.torque_curve, sink);
    }
}

impl Fixed for StoredVehicle {
    const SIZE: usize = VehicleDef::SIZE
        + (1 + MAX_AXLES * AxleDef::SIZE)
        + (1 + MAX_TORQUE_POINTS * TorquePoint::SIZE);
}

impl Wire for StoredVehicle {
    fn read(bytes: &mut &[u8]) -> Option<Self> {
        Some(Self {
            rest: read(bytes)?,
            axles: read_list(bytes)?,
            torque_curve: read_list(bytes)?,
        })
    }

    fn write(&self, sink: &mut Sink) {
        Self::write_def(&self.def(), sink);
    }
}

/// A count, the items, and zeros in place of the rest of `N`.
fn write_list<T: Fixed, const N: usize>(items: &[T], sink: &mut Sink) {
    u8::try_from(items.len()).unwrap_or(u8::MAX).write(sink);
    items.iter().take(N).for_each(|item| item.write(sink));
    (0..N.saturating_sub(items.len()) * T::SIZE).for_each(|_| sink(&[0]));
}

fn read_list<T: Fixed, const N: usize>(bytes: &mut &[u8]) -> Option<heapless::Vec<T, N>> {
    let count: u8 = read(bytes)?;
    let mut room = bytes.split_off(..N * T::SIZE)?;
    let mut items = heapless::Vec::new();
    for _ in 0..count {
        items.push(read(&mut room)?).ok()?;
    }
    Some(items)
}

/// How many slots a vehicle fills: its chassis and its wheels.
pub(crate) fn vehicle_slots(def: &VehicleDef<'_>) -> u32 {
    let wheels = |axle: &AxleDef| if axle.track == Real::ZERO { 1 } else { 2 };
    1 + def.axles.iter().map(wheels).sum::<u32>()
}
