//! `[[vehicle]]`: the jeep, with any of its values replaced.

use truestep::{AxleDef, Differential, Real, TorquePoint, VehicleDef, math};
use truestep_game::jeep::JEEP;

use super::most;
use super::terrain::Terrain;
use super::{common, engine};
use crate::error::Result;
use crate::source::{Table, Value};

const KEYS: &[&str] = &[
    "name",
    "position",
    "on_terrain",
    "rotation",
    "velocity",
    "colour",
    "chassis_size",
    "chassis_mass",
    "centre_height",
    "tyre_friction",
    "torque_curve",
    "reverse_speed",
    "centre_differential",
    "steering_speed",
    "coast_torque",
    "axle",
];

/// Keys of an axle that the vehicle's own table may set for all of them.
const SHARED_AXLE_KEYS: &[&str] = &[
    "track",
    "wheel_radius",
    "wheel_width",
    "wheel_mass",
    "stiffness",
    "damping",
    "bump_travel",
    "droop_travel",
    "anti_roll",
    "brake_torque",
    "differential",
];

/// Keys that tell one axle from another.
const OWN_AXLE_KEYS: &[&str] = &["offset", "steering_degrees", "drive"];

/// A vehicle's definition that owns its lists.
pub(super) struct Vehicle {
    rest: VehicleDef<'static>,
    axles: Vec<AxleDef>,
    torque_curve: Vec<TorquePoint>,
}

impl Vehicle {
    pub(super) fn read(table: &Table<'_>, terrain: Option<&Terrain>) -> Result<Self> {
        table.forbid(
            OWN_AXLE_KEYS,
            "this key belongs in a [[vehicle.axle]] table",
        )?;
        table.allow(&[KEYS, SHARED_AXLE_KEYS].concat())?;
        let mut rest = JEEP;
        rest.pose = common::pose(table, terrain)?;
        table.set("velocity", &mut rest.velocity)?;
        table.set("chassis_size", &mut rest.chassis_size)?;
        table.set("chassis_mass", &mut rest.chassis_mass)?;
        table.set("centre_height", &mut rest.centre_height)?;
        table.set("tyre_friction", &mut rest.tyre_friction)?;
        table.set("reverse_speed", &mut rest.reverse_speed)?;
        table.set("steering_speed", &mut rest.steering_speed)?;
        table.set("coast_torque", &mut rest.coast_torque)?;
        let centre = table.map("centre_differential", differential)?;
        rest.centre_differential = centre.unwrap_or(rest.centre_differential);

        let torque_curve = table.map("torque_curve", torque_curve)?;
        let vehicle = Self {
            rest,
            axles: axles(table)?,
            torque_curve: torque_curve.unwrap_or_else(|| JEEP.torque_curve.to_vec()),
        };
        let axle_tables = table.tables("axle", most::AXLES)?;
        vehicle
            .def()
            .validate()
            .map_err(|error| engine::blame(error, table, &axle_tables))?;
        Ok(vehicle)
    }

    pub(super) fn def(&self) -> VehicleDef<'_> {
        let mut def: VehicleDef<'_> = self.rest;
        def.axles = &self.axles;
        def.torque_curve = &self.torque_curve;
        def
    }
}

fn axles(vehicle: &Table<'_>) -> Result<Vec<AxleDef>> {
    let Some(list) = vehicle.value("axle") else {
        return JEEP
            .axles
            .iter()
            .map(|&axle| with_shared_keys(axle, vehicle))
            .collect();
    };
    list.tables(most::AXLES)?
        .iter()
        .map(|table| axle(table, vehicle))
        .collect()
}

/// An axle ahead of the centre of mass starts as the jeep's front one, and any other as its rear.
fn axle(table: &Table<'_>, vehicle: &Table<'_>) -> Result<AxleDef> {
    table.allow(&[OWN_AXLE_KEYS, SHARED_AXLE_KEYS].concat())?;
    let offset: Real = table.require("offset")?.to()?;
    let preset = JEEP.axles[if offset > 0 { 0 } else { JEEP.axles.len() - 1 }];
    let mut axle = with_shared_keys(with_shared_keys(preset, vehicle)?, table)?;
    axle.offset = offset;
    axle.steering = table
        .get("steering_degrees")?
        .map_or(axle.steering, math::radians);
    table.set("drive", &mut axle.drive)?;
    Ok(axle)
}

fn with_shared_keys(mut axle: AxleDef, table: &Table<'_>) -> Result<AxleDef> {
    table.set("track", &mut axle.track)?;
    table.set("wheel_radius", &mut axle.wheel_radius)?;
    table.set("wheel_width", &mut axle.wheel_width)?;
    table.set("wheel_mass", &mut axle.wheel_mass)?;
    table.set("stiffness", &mut axle.stiffness)?;
    table.set("damping", &mut axle.damping)?;
    table.set("bump_travel", &mut axle.bump_travel)?;
    table.set("droop_travel", &mut axle.droop_travel)?;
    table.set("anti_roll", &mut axle.anti_roll)?;
    table.set("brake_torque", &mut axle.brake_torque)?;
    axle.differential = table
        .map("differential", differential)?
        .unwrap_or(axle.differential);
    Ok(axle)
}

fn differential(value: &Value<'_>) -> Result<Differential> {
    if let Ok(table) = value.to::<Table<'_>>() {
        table.allow(&["limited_slip"])?;
        return table
            .require("limited_slip")?
            .to()
            .map(Differential::LimitedSlip);
    }
    value
        .choice(&[
            ("open", Differential::Open),
            ("locked", Differential::Locked),
        ])
        .map_err(|_| value.expected("\"open\", \"locked\" or { limited_slip = TORQUE }"))
}

fn torque_curve(value: &Value<'_>) -> Result<Vec<TorquePoint>> {
    let wrong = || value.expected("a list of [speed, torque] pairs, such as [[8, 3400], [32, 0]]");
    let points = value
        .items()
        .filter(|points| points.iter().all(|point| point.items().is_some()));
    let mut curve: Vec<TorquePoint> = Vec::new();
    for point in points.ok_or_else(wrong)? {
        let [speed, torque] = point.to()?;
        if curve.last().is_some_and(|last| last.speed >= speed) {
            return Err(point.refuse("each speed must be higher than the one before"));
        }
        curve.push(TorquePoint { speed, torque });
    }
    Ok(curve)
}
