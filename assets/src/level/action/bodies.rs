//! The actions that push, move and change a body.

use truestep::{BodyDef, Quat, Shape, Vec3};
use truestep_game::{Action, BodyChange};

use super::{Script, allow};
use crate::error::Result;
use crate::level::{Scene, body, common, material};
use crate::source::Table;

pub(super) fn push(script: &mut Script<'_, '_>, table: &Table<'_>) -> Result<Vec<Action>> {
    allow(
        table,
        &[
            "body",
            "force",
            "impulse",
            "point",
            "torque",
            "angular_impulse",
        ],
    )?;
    let point = table.get("point")?;
    let changes = [
        table
            .get("force")?
            .map(|force| BodyChange::Force(force, point)),
        table
            .get("impulse")?
            .map(|impulse| BodyChange::Impulse(impulse, point)),
        table.get("torque")?.map(BodyChange::Torque),
        table
            .get("angular_impulse")?
            .map(BodyChange::AngularImpulse),
    ];
    Ok(actions(slot(script.scene, table)?, changes))
}

pub(super) fn travel(script: &mut Script<'_, '_>, table: &Table<'_>) -> Result<Vec<Action>> {
    allow(table, &["body", "position", "on_terrain", "rotation"])?;
    let change = target(script.scene, table)?.map(|(at, turn)| BodyChange::MoveTo(at, turn));
    Ok(actions(slot(script.scene, table)?, [change]))
}

pub(super) fn set(script: &mut Script<'_, '_>, table: &Table<'_>) -> Result<Vec<Action>> {
    allow_settings(table)?;
    let slot = slot(script.scene, table)?;
    Ok(actions(
        slot,
        settings(script, table, Some(slot))?.into_iter().map(Some),
    ))
}

fn allow_settings(table: &Table<'_>) -> Result<()> {
    allow(
        table,
        &[&["body", "wake"], &body::changing_keys()[..]].concat(),
    )
}

pub(super) fn settings(
    script: &mut Script<'_, '_>,
    table: &Table<'_>,
    slot: Option<u32>,
) -> Result<Vec<BodyChange>> {
    allow_settings(table)?;
    // A chassis has no definition of its own to build on, nor has a body that is chosen in play.
    let mut chassis = BodyDef::dynamic(Shape::point());
    let originals = &script.scene.bodies;
    let def = match slot.map(|slot| slot as usize) {
        Some(slot) if slot < originals.len() => script.bodies.of(slot, originals),
        _ => &mut chassis,
    };
    table.set_with("shape", &mut def.shape, |shape| {
        script.scene.shapes.read(shape)
    })?;
    body::change(def, table, &script.scene.shapes)?;
    if slot.is_none() {
        def.validate().map_err(|error| body::blame(error, table))?;
    }

    // In an order that lets each one follow from those before it.
    let settings: [(&[&str], BodyChange); 17] = [
        (&["shape"], BodyChange::Shape(def.shape)),
        (body::MASS_KEYS, BodyChange::Mass(body::mass_of(def))),
        (&["kind"], BodyChange::Kind(def.kind)),
        (&["lock", "lock_rotation"], BodyChange::Locks(def.locks)),
        (&["velocity"], BodyChange::Velocity(def.velocity)),
        (&["spin"], BodyChange::Spin(def.spin)),
        (material::KEYS, BodyChange::Material(body::material_of(def))),
        (&["groups", "mask"], BodyChange::Filter(def.filter)),
        (&["sensor"], BodyChange::Sensor(def.sensor)),
        (&["ccd"], BodyChange::Ccd(def.ccd)),
        (
            &["report_contacts"],
            BodyChange::ReportContacts(def.report_contacts),
        ),
        (
            &["gravity_scale"],
            BodyChange::GravityScale(def.gravity_scale),
        ),
        (
            &["damping", "spin_damping"],
            BodyChange::Damping(def.damping, def.spin_damping),
        ),
        (&["drag"], BodyChange::Drag(def.drag)),
        (&["sleep_speed"], BodyChange::SleepSpeed(def.sleep_speed)),
        (&["wake_speed"], BodyChange::WakeSpeed(def.wake_speed)),
        (&["user_data"], BodyChange::UserData(def.user_data)),
    ];
    let settings =
        settings.map(|(keys, change)| keys.iter().any(|key| table.has(key)).then_some(change));
    let place = target(script.scene, table)?.map(|(at, turn)| BodyChange::Place(at, turn));
    let wake = (table.get("wake")? == Some(true)).then_some(BodyChange::Wake);
    Ok([place]
        .into_iter()
        .chain(settings)
        .chain([wake])
        .flatten()
        .collect())
}

fn slot(scene: &Scene<'_>, table: &Table<'_>) -> Result<u32> {
    scene.slots.find(&table.require("body")?)
}

/// `position` and `rotation`, if there is either.
fn target(scene: &Scene<'_>, table: &Table<'_>) -> Result<Option<(Option<Vec3>, Option<Quat>)>> {
    let position = table.map("position", |_| {
        common::position(table, scene.terrain.as_ref())
    })?;
    common::check_position(table, position.unwrap_or(Vec3::ZERO))?;
    let target = (position, table.map("rotation", common::rotation)?);
    Ok((target != (None, None)).then_some(target))
}

fn actions(slot: u32, changes: impl IntoIterator<Item = Option<BodyChange>>) -> Vec<Action> {
    let changes = changes.into_iter().flatten();
    changes.map(|change| Action::Body(slot, change)).collect()
}
