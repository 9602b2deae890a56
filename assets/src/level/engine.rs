//! The engine owns the ranges. This turns its refusals into errors at the key that caused them.

use truestep::math::{self, PI};
use truestep::{Error, Real};

use crate::error::BakeError;
use crate::source::{Allowed, Table, Value};

/// The key and the unit of a quantity, by the name that the engine gives it.
fn key_and_unit(quantity: &'static str) -> (&'static str, &'static str) {
    match quantity {
        "heights" => ("height", "m"),
        "rise within a cell" => ("height", "m within one cell"),
        "columns" | "rows" => ("cell", "samples at that spacing"),
        "steering" => ("steering_degrees", "degrees"),
        "max_slope" => ("max_slope_degrees", "degrees"),
        "axles" => ("axle", "axles"),
        "distance of a wheel from the chassis" => (quantity, "m"),
        "wheels" => ("axle", "wheels"),
        "torque_curve" => (quantity, "points"),
        "torque_curve speed" => ("torque_curve", "m/s"),
        "torque_curve torque" => ("torque_curve", "N m"),
        "position" | "radius" | "size" | "width" | "cell" | "chassis_size" | "centre_height"
        | "offset" | "track" | "wheel_radius" | "wheel_width" | "bump_travel" | "droop_travel" => {
            (quantity, "m")
        }
        "length" | "height" | "rounding" | "points" | "vertices" | "centre_of_mass" | "anchor"
        | "level" | "core" | "range" | "step_height" | "step_down" | "skin" => (quantity, "m"),
        "density" => (quantity, "kg/m³"),
        "inertia_per_mass" => (quantity, "m²"),
        "velocity" | "wind" | "current" => (quantity, "m/s in length"),
        "spin" => (quantity, "rad/s in length"),
        "gravity" => (quantity, "m/s² in length"),
        "sleep_speed" | "wake_speed" | "hit_speed" | "fall_speed" | "reverse_speed" => {
            (quantity, "m/s")
        }
        "steering_speed" => (quantity, "rad/s"),
        "mass" | "chassis_mass" | "wheel_mass" => (quantity, "kg"),
        "stiffness" | "anti_roll" => (quantity, "N/m"),
        "damping" => (quantity, "N s/m"),
        "brake_torque" | "coast_torque" | "differential" | "centre_differential" => {
            (quantity, "N m")
        }
        _ => (quantity, ""),
    }
}

/// Places `error` at its key, in `table` or in one of the tables `inside` it.
pub(super) fn blame(error: Error, table: &Table<'_>, inside: &[Table<'_>]) -> BakeError {
    blame_in_terms(&[], error, table, inside)
}

/// The same where the usual keys or units will not do. Each of `terms` is the engine's name for a
/// quantity, a key that it may have here, and its unit then.
pub(super) fn blame_in_terms(
    terms: &[(&str, &str, &str)],
    error: Error,
    table: &Table<'_>,
    inside: &[Table<'_>],
) -> BakeError {
    let Error::OutOfRange {
        quantity,
        value,
        min,
        max,
    } = error
    else {
        return table.error(error);
    };
    let is_given = |key| inside.iter().chain([table]).any(|table| table.has(key));
    let term = terms
        .iter()
        .find(|term| term.0 == quantity && is_given(term.1));
    let (key, unit) = term.map_or(key_and_unit(quantity), |&(_, key, unit)| (key, unit));
    let as_written = |number: Real| {
        if unit == "degrees" {
            degrees(number)
        } else {
            to_millionths(number)
        }
    };
    let allowed = Allowed(as_written(min)..=as_written(max), unit);

    // Several axles may have the key. The one at fault has the value too.
    let is_at_fault =
        |given: &&Value<'_>| given.to().ok().map(to_millionths) == Some(as_written(value));
    let given: Vec<_> = inside
        .iter()
        .chain([table])
        .filter_map(|table| table.value(key))
        .collect();
    match given.iter().find(is_at_fault).or(given.first()) {
        Some(given) => given.refuse(allowed),
        None => {
            let value = as_written(value);
            table.error(format_args!(
                "with these keys, `{key}` is {value}: {allowed}"
            ))
        }
    }
}

fn degrees(radians: Real) -> Real {
    to_millionths(math::div(radians.saturating_mul_int(180), PI).unwrap_or(Real::MAX))
}

/// Hides the rounding of a product or a change of unit.
pub(super) fn to_millionths(number: Real) -> Real {
    let millionths = (number.frac() * 1_000_000).round();
    number
        .int()
        .saturating_add(math::div(millionths, 1_000_000.into()).unwrap_or_default())
}
