//! `[[body]]`.

use truestep::{BodyDef, BodyKind, Locks, MassDef, Material, Real, Shape, Vec3, limits, math};
use truestep_game::ContactRule;

use super::shape::{Pieces, Shapes};
use super::terrain::Terrain;
use super::{common, engine, material};
use crate::error::{BakeError, Result};
use crate::source::{Allowed, Table, Value};

/// The keys that are settled at step 0.
const FIXED_KEYS: &[&str] = &[
    "name",
    "colour",
    "lifetime",
    "asleep",
    "team",
    "one_way",
    "conveyor",
    "look",
    "albedo",
    "tracks",
    "mass_shape",
];

/// With [`MASS_KEYS`] and a material's, those that an action can set too.
const OTHER_KEYS: &[&str] = &[
    "kind",
    "shape",
    "position",
    "on_terrain",
    "rotation",
    "velocity",
    "spin",
    "gravity_scale",
    "damping",
    "spin_damping",
    "drag",
    "lock",
    "lock_rotation",
    "groups",
    "mask",
    "sensor",
    "ccd",
    "report_contacts",
    "sleep_speed",
    "wake_speed",
    "user_data",
];

pub(super) const MASS_KEYS: &[&str] = &[
    "mass",
    "density",
    "centre_of_mass",
    "inertia_per_mass",
    "inertia_axes",
];

/// Those that describe a body as a whole, and so could not be shared out among its pieces.
const WHOLE_KEYS: &[&str] = &[
    "look",
    "mass_shape",
    "centre_of_mass",
    "inertia_per_mass",
    "inertia_axes",
];

pub(super) const KINDS: &[(&str, BodyKind)] = &[
    ("dynamic", BodyKind::Dynamic),
    ("static", BodyKind::Static),
    ("kinematic", BodyKind::Kinematic),
];

const LOCKS: &[(&str, Locks)] = &[
    ("x", Locks::MOVE_X),
    ("y", Locks::MOVE_Y),
    ("z", Locks::MOVE_Z),
    ("about_x", Locks::TURN_X),
    ("about_y", Locks::TURN_Y),
    ("about_z", Locks::TURN_Z),
];

pub(super) fn changing_keys() -> Vec<&'static str> {
    [OTHER_KEYS, MASS_KEYS, material::KEYS].concat()
}

pub(super) fn keys() -> Vec<&'static str> {
    [FIXED_KEYS, &changing_keys()].concat()
}

/// With its pieces, if it has `fracture`.
pub(super) fn read(
    table: &Table<'_>,
    shapes: &mut Shapes<'_>,
    terrain: Option<&Terrain>,
) -> Result<(BodyDef, Option<Pieces>)> {
    table.allow(&[&keys()[..], &["fracture"]].concat())?;
    let Some(fracture) = table.value("fracture") else {
        return Ok((define(table, BodyKind::Dynamic, shapes, terrain)?, None));
    };
    table.forbid(
        WHOLE_KEYS,
        "a body with `fracture` takes its look and the spread of its mass from its pieces",
    )?;
    let mut body = BodyDef::dynamic(Shape::point());
    place_and_change(&mut body, table, shapes, terrain)?;
    let down = body.pose.rotation.inverse().rotate(-Vec3::Y);
    let down = (body.kind != BodyKind::Dynamic).then_some(down);
    let pieces = shapes.cut(&table.require("shape")?, &fracture, down)?;
    body.shape = pieces.shape;
    weigh_by_volume(&mut body, pieces.litres);
    Ok((checked(body, table)?, Some(pieces)))
}

/// From a table that may have other keys too. `kind` is its default.
pub(super) fn define(
    table: &Table<'_>,
    kind: BodyKind,
    shapes: &mut Shapes<'_>,
    terrain: Option<&Terrain>,
) -> Result<BodyDef> {
    let mut body = match shapes.read(&table.require("shape")?)? {
        plane @ Shape::Plane => BodyDef::fixed(plane),
        solid => BodyDef::new(kind, solid),
    };
    place_and_change(&mut body, table, shapes, terrain)?;
    if let Some(shape) = table.value("mass_shape") {
        weigh_as(&mut body, &shape, shapes)?;
    } else if let Some(litres) = shapes.true_volume(&table.require("shape")?.to()?)? {
        weigh_by_volume(&mut body, litres);
    }
    checked(body, table)
}

fn place_and_change(
    body: &mut BodyDef,
    table: &Table<'_>,
    shapes: &Shapes<'_>,
    terrain: Option<&Terrain>,
) -> Result<()> {
    body.pose = common::pose(table, terrain)?;
    table.set("asleep", &mut body.asleep)?;
    change(body, table, shapes)
}

/// Unless it has a mass.
fn weigh_by_volume(body: &mut BodyDef, litres: Real) {
    body.mass
        .get_or_insert(weight(litres, body).clamp(*limits::MASS.start(), *limits::MASS.end()));
}

fn checked(body: BodyDef, table: &Table<'_>) -> Result<BodyDef> {
    check_kind(table, &body)?;
    body.validate().map_err(|error| blame(error, table))?;
    Ok(body)
}

/// Replaces all that a table has a key for, but for the shape and the pose.
pub(super) fn change(body: &mut BodyDef, table: &Table<'_>, shapes: &Shapes<'_>) -> Result<()> {
    table.set_with("kind", &mut body.kind, |kind| kind.choice(KINDS))?;
    table.set("velocity", &mut body.velocity)?;
    table.set("spin", &mut body.spin)?;
    change_mass(body, table)?;
    change_material(body, table, shapes)?;
    table.set("gravity_scale", &mut body.gravity_scale)?;
    table.set("damping", &mut body.damping)?;
    table.set("spin_damping", &mut body.spin_damping)?;
    table.set("drag", &mut body.drag)?;
    table.set_with("lock", &mut body.locks, locks)?;
    if let Some(is_locked) = table.get("lock_rotation")? {
        body.locks = body.locks.with(Locks::ROTATION, is_locked);
    }
    change_identity(body, table)?;
    table.set("sensor", &mut body.sensor)?;
    table.set("ccd", &mut body.ccd)?;
    table.set("sleep_speed", &mut body.sleep_speed)?;
    table.set("wake_speed", &mut body.wake_speed)
}

pub(super) fn change_material(
    body: &mut BodyDef,
    table: &Table<'_>,
    shapes: &Shapes<'_>,
) -> Result<()> {
    let material = shapes.materials.over(material_of(body), table)?;
    (body.friction, body.restitution) = (material.friction, material.restitution);
    body.rolling_resistance = material.rolling_resistance;
    Ok(())
}

/// The keys that the terrain and a character have too.
pub(super) fn change_identity(body: &mut BodyDef, table: &Table<'_>) -> Result<()> {
    table.set_with("groups", &mut body.filter.groups, common::groups)?;
    table.set_with("mask", &mut body.filter.mask, common::groups)?;
    table.set("report_contacts", &mut body.report_contacts)?;
    table.set("user_data", &mut body.user_data)
}

fn change_mass(body: &mut BodyDef, table: &Table<'_>) -> Result<()> {
    if let Some(density) = table.value("density") {
        if table.has("mass") {
            return Err(density.refuse("give `mass` or `density`, not both"));
        }
        (body.mass, body.density) = (None, density.to()?);
    }
    table.set("mass", &mut body.mass)?;
    table.set("centre_of_mass", &mut body.centre_of_mass)?;
    table.set("inertia_per_mass", &mut body.inertia_per_mass)?;
    table.set_with("inertia_axes", &mut body.inertia_axes, common::rotation)
}

fn weight(litres: Real, body: &BodyDef) -> Real {
    math::mul(litres, body.density / 1000)
}

/// Takes from another shape what the body's own keys leave open.
fn weigh_as(body: &mut BodyDef, shape: &Value<'_>, shapes: &mut Shapes<'_>) -> Result<()> {
    let solid = shapes.mass_properties(shape)?;
    body.mass.get_or_insert(weight(solid.litres, body));
    body.centre_of_mass.get_or_insert(solid.centre);
    if body.inertia_per_mass.is_none() {
        let moments = solid
            .gyration
            .to_array()
            .map(|radius| math::mul(radius, radius));
        (body.inertia_per_mass, body.inertia_axes) = (Some(moments.into()), solid.inertia_axes);
    }
    Ok(())
}

pub(super) fn material_of(body: &BodyDef) -> Material {
    Material::new()
        .friction(body.friction)
        .restitution(body.restitution)
        .rolling_resistance(body.rolling_resistance)
}

pub(super) fn mass_of(body: &BodyDef) -> MassDef {
    let mut def = MassDef::new().density(body.density);
    (def.mass, def.centre_of_mass) = (body.mass, body.centre_of_mass);
    (def.inertia_per_mass, def.inertia_axes) = (body.inertia_per_mass, body.inertia_axes);
    def
}

fn locks(value: &Value<'_>) -> Result<Locks> {
    let axes = value.list("axes, such as [\"z\", \"about_x\"]", |axis| {
        axis.choice(LOCKS)
    })?;
    Ok(axes
        .into_iter()
        .fold(Locks::NONE, |all, one| all.with(one, true)))
}

fn check_kind(table: &Table<'_>, body: &BodyDef) -> Result<()> {
    let is_static = body.kind == BodyKind::Static;
    if body.shape == Shape::Plane && !is_static {
        return Err(table.require("kind")?.refuse("a plane is always static"));
    }
    for (key, motion) in [("velocity", body.velocity), ("spin", body.spin)] {
        if is_static && motion != Vec3::ZERO {
            let advice = "a static body never moves; use kind = \"kinematic\"";
            return Err(table.require(key)?.refuse(advice));
        }
    }
    Ok(())
}

/// Places an error at its key, in a table that may have a body's keys.
pub(super) fn blame(error: truestep::Error, table: &Table<'_>) -> BakeError {
    let shape: Option<Table<'_>> = table.get("shape").ok().flatten();
    let terms = [
        ("damping", "damping", "a second"),
        ("spin_damping", "spin_damping", "a second"),
    ];
    let is_derived = |quantity| MASS_KEYS.contains(&quantity) && !table.has(quantity);
    if let (Some(shape), truestep::Error::OutOfRange { quantity, .. }) =
        (table.value("mass_shape"), error)
        && is_derived(quantity)
    {
        return shape.error(format_args!("`mass_shape` is too unlike `shape`: {error}"));
    }
    engine::blame_in_terms(&terms, error, table, shape.as_slice())
}

/// `team`, `one_way` and `conveyor`, if the table has any.
pub(super) fn contact_rule(table: &Table<'_>, slot: u32) -> Result<Option<ContactRule>> {
    let mut rule = ContactRule::default();
    table.set_with("team", &mut rule.team, |team| {
        team.count(Allowed(0..=1_000_000, ""))
    })?;
    table.set_with("one_way", &mut rule.one_way, |side| match side.to() {
        Ok(is_one_way) => Ok(bool::then_some(is_one_way, Vec3::Y)),
        Err(_) if side.items().is_none() => Err(side.expected("true, or a direction: [0, 1, 0]")),
        Err(_) => common::direction(side).map(Some),
    })?;
    table.set_with("conveyor", &mut rule.conveyor, |belt| {
        let allowed = Allowed(Real::ZERO..=ContactRule::MAX_CONVEYOR, "m/s in length");
        match belt.to::<Vec3>()? {
            velocity if allowed.0.contains(&velocity.length()) => Ok(Some(velocity)),
            _ => Err(belt.refuse(allowed)),
        }
    })?;
    let is_plain = rule == ContactRule::default();
    rule.slot = slot;
    Ok((!is_plain).then_some(rule))
}
