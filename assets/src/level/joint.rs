//! `[[joint]]`.

use truestep::{Axis, BodyId, Freedom, JointDef, JointKind, Motor, Pose, Quat, Real, Vec3, math};
use truestep_game::{JointChange, Level};

use super::{Scene, common, engine};
use crate::error::{BakeError, Result};
use crate::source::{Table, Value};

const SHARED_KEYS: &[&str] = &["type", "name", "bodies", "frames", "friction", "user_data"];

const AXES: [(&str, Axis); 6] = [
    ("x", Axis::X),
    ("y", Axis::Y),
    ("z", Axis::Z),
    ("about_x", Axis::AboutX),
    ("about_y", Axis::AboutY),
    ("about_z", Axis::AboutZ),
];

/// Each type, and the keys that place it.
const TYPES: &[(&str, (JointKind, &[&str]))] = &[
    ("ball", (JointKind::Ball, &["anchor", "axis"])),
    ("hinge", (JointKind::Hinge, &["anchor", "axis"])),
    ("slider", (JointKind::Slider, &["anchor", "axis"])),
    ("weld", (JointKind::Weld, &["anchor"])),
    ("distance", (JointKind::Distance, &["anchors"])),
    (
        "spring",
        (
            JointKind::Spring,
            &["anchors", "rest_length", "stiffness", "damping"],
        ),
    ),
    (
        "wheel",
        (
            JointKind::Wheel,
            &["anchor", "axis", "strut", "stiffness", "damping"],
        ),
    ),
    ("generic", (JointKind::Generic, &["anchor", "rotation"])),
];

pub(super) fn read(table: &Table<'_>, scene: &Scene<'_>) -> Result<JointDef> {
    let (kind, placing) = table.kind(TYPES)?;
    table.allow(&[SHARED_KEYS, placing, &changing_keys(kind)].concat())?;
    let mut joint = preset(kind, table, bodies(&table.require("bodies")?, scene)?)?;
    if let Some(frames) = table.map("frames", frames)? {
        joint = joint.local_frames(frames);
    }
    for change in changes(&joint, table)? {
        if matches!(change, JointChange::Lock(_)) {
            return Err(table.error("only an action can hold an axis; here, write \"locked\""));
        }
        apply(&mut joint, change);
    }
    if let Some(friction) = table.get("friction")? {
        joint = joint.friction(friction);
    }
    table.set("user_data", &mut joint.user_data)?;
    joint.validate().map_err(|error| blame(error, table))?;
    Ok(joint)
}

/// With one name, the first body is the world.
fn bodies(value: &Value<'_>, scene: &Scene<'_>) -> Result<[Option<BodyId>; 2]> {
    let slots = match value.items().unwrap_or_default()[..] {
        [only] => [None, Some(scene.slots.find(&only)?)],
        [_, _] => scene.slots.find_two(value)?.map(Some),
        _ => return Err(value.expected("a list of two names, or of one to join it to the world")),
    };
    Ok(slots.map(|slot| slot.map(Level::body_handle)))
}

fn preset(kind: JointKind, table: &Table<'_>, [a, b]: [Option<BodyId>; 2]) -> Result<JointDef> {
    // Frames say all that these keys would.
    let placed = |key: &str| match (table.has("frames"), table.value(key)) {
        (true, Some(value)) => {
            Err(value.refuse(format_args!("give `{key}` or `frames`, not both")))
        }
        (true, None) => Ok(None),
        (false, _) => table.require(key).map(Some),
    };
    let anchor = || placed("anchor")?.map_or(Ok(Vec3::ZERO), |anchor| anchor.to());
    let axis = || placed("axis")?.map_or(Ok(Vec3::X), |axis| common::direction(&axis));
    let anchors = || placed("anchors")?.map_or(Ok([Vec3::ZERO; 2]), |list| two_points(&list));
    let spring = || {
        Ok((
            table.require("stiffness")?.to()?,
            table.get("damping")?.unwrap_or_default(),
        ))
    };
    Ok(match kind {
        JointKind::Ball if table.has("axis") => JointDef::ball(a, b, anchor()?).axis(axis()?),
        JointKind::Ball => JointDef::ball(a, b, anchor()?),
        JointKind::Hinge => JointDef::hinge(a, b, anchor()?, axis()?),
        JointKind::Slider => JointDef::slider(a, b, anchor()?, axis()?),
        JointKind::Weld => JointDef::weld(a, b, anchor()?),
        JointKind::Distance => JointDef::distance(a, b, anchors()?),
        JointKind::Spring => {
            let ([from, to], (stiffness, damping)) = (anchors()?, spring()?);
            let length = match table.has("frames") {
                true => table.require("rest_length")?.to()?,
                false => table.get("rest_length")?.unwrap_or((to - from).length()),
            };
            JointDef::spring(a, b, [from, to], length, stiffness, damping)
        }
        JointKind::Wheel => {
            let strut = table.map("strut", common::direction)?.unwrap_or(Vec3::Y);
            let (stiffness, damping) = spring()?;
            let suspension = Motor::position(Real::ZERO, stiffness, damping);
            JointDef::wheel(a, b, anchor()?, axis()?, strut, suspension)
        }
        _ => {
            let rotation = table.map("rotation", common::rotation)?;
            JointDef::generic(
                a,
                b,
                Pose::new(anchor()?, rotation.unwrap_or(Quat::IDENTITY)),
            )
        }
    })
}

fn two_points(value: &Value<'_>) -> Result<[Vec3; 2]> {
    let what = "two points, such as [[0, 0, 0], [2, 0, 0]]";
    let points = value.list(what, Value::to)?;
    points.try_into().map_err(|_| value.expected(what))
}

fn frames(value: &Value<'_>) -> Result<[Pose; 2]> {
    let what = "two tables, each with a position and a rotation in its body's frame";
    let frames = value.list(what, |frame| {
        let table: Table<'_> = frame.to()?;
        table.allow(&["position", "rotation"])?;
        common::pose(&table, None)
    })?;
    frames.try_into().map_err(|_| value.expected(what))
}

/// The keys that an action can set too.
pub(super) fn changing_keys(kind: JointKind) -> Vec<&'static str> {
    let own = [
        "cone_degrees",
        "collide_connected",
        "break_force",
        "break_torque",
    ];
    [
        &axis_keys(kind.main_axis())[..],
        &own,
        &AXES.map(|(key, _)| key),
    ]
    .concat()
}

fn is_turn(axis: Axis) -> bool {
    Axis::ALL[3..].contains(&axis)
}

fn axis_keys(axis: Axis) -> [&'static str; 2] {
    [
        if is_turn(axis) {
            "limits_degrees"
        } else {
            "limits"
        },
        "motor",
    ]
}

/// What the [`changing_keys`] of a table ask of a joint.
pub(super) fn changes(joint: &JointDef, table: &Table<'_>) -> Result<Vec<JointChange>> {
    let mut changes = axis_changes(joint, joint.kind.main_axis(), table)?;
    for (key, axis) in AXES {
        let Some(value) = table.value(key) else {
            continue;
        };
        if let Ok(inner) = value.to::<Table<'_>>() {
            inner.allow(&axis_keys(axis))?;
            changes.extend(axis_changes(joint, axis, &inner)?);
            continue;
        }
        changes.push(value.choice(&[
            ("locked", JointChange::Freedom(axis, Freedom::Locked)),
            ("free", JointChange::Freedom(axis, Freedom::Free)),
            ("held", JointChange::Lock(axis)),
        ])?);
    }
    let cone = table.map("cone_degrees", Value::unless_false)?;
    changes.extend(cone.map(|degrees| JointChange::Cone(degrees.map(math::radians))));
    changes.extend(
        table
            .get("collide_connected")?
            .map(JointChange::CollideConnected),
    );
    if table.has("break_force") || table.has("break_torque") {
        let (mut force, mut torque) = (joint.break_force, joint.break_torque);
        table.set_with("break_force", &mut force, Value::unless_false)?;
        table.set_with("break_torque", &mut torque, Value::unless_false)?;
        changes.push(JointChange::Strength(force, torque));
    }
    Ok(changes)
}

/// A motor frees an axis that was locked.
fn axis_changes(joint: &JointDef, axis: Axis, table: &Table<'_>) -> Result<Vec<JointChange>> {
    let limits = table.map(axis_keys(axis)[0], |value| {
        match value.to::<[Real; 2]>()? {
            [min, max] if min > max => Err(value.refuse("the lower limit comes first")),
            [min, max] if is_turn(axis) => {
                Ok(Freedom::between(math::radians(min), math::radians(max)))
            }
            [min, max] => Ok(Freedom::between(min, max)),
        }
    })?;
    let motor = table.map("motor", |value| match value.to() {
        Ok(false) => Ok(None),
        _ => motor(&value.to()?, axis).map(Some),
    })?;
    let is_locked = joint.freedoms[axis as usize] == Freedom::Locked;
    let freedom = limits.or((is_locked && motor.flatten().is_some()).then_some(Freedom::Free));
    let freedom = freedom.map(|freedom| JointChange::Freedom(axis, freedom));
    let motor = motor.map(|motor| JointChange::Motor(axis, motor));
    Ok(freedom.into_iter().chain(motor).collect())
}

fn motor(table: &Table<'_>, axis: Axis) -> Result<Motor> {
    let (target_key, cap_key) = match is_turn(axis) {
        true => ("target_degrees", "max_torque"),
        false => ("target", "max_force"),
    };
    let gains = match table.has("hertz") || table.has("damping_ratio") {
        true => ["hertz", "damping_ratio"],
        false => ["stiffness", "damping"],
    };
    table.allow(&["speed", cap_key, target_key, gains[0], gains[1]])?;
    let target: Real = table.get(target_key)?.unwrap_or_default();
    let target = if is_turn(axis) {
        math::radians(target)
    } else {
        target
    };
    let (first, second) = (table.get(gains[0])?, table.get(gains[1])?);
    let mut motor = match (gains[0], first, second) {
        ("hertz", ..) => Motor::tuned(
            target,
            table.require("hertz")?.to()?,
            second.unwrap_or(Real::ONE),
        ),
        (_, None, None) if table.has(target_key) => {
            return Err(table.error("a motor with a target needs `stiffness` or `hertz`"));
        }
        (_, None, None) => Motor::friction(Real::ZERO),
        _ => Motor::position(
            target,
            first.unwrap_or_default(),
            second.unwrap_or_default(),
        ),
    };
    table.set("speed", &mut motor.speed)?;
    motor.max_force = table.get(cap_key)?;
    Ok(motor)
}

/// The table of the motor that [`changes`] found for an axis.
pub(super) fn motor_table<'a>(table: &Table<'a>, axis: Axis) -> Result<Table<'a>> {
    let own = table.get::<Table<'a>>(AXES[axis as usize].0).ok().flatten();
    own.filter(|own| own.has("motor"))
        .unwrap_or(*table)
        .require("motor")?
        .to()
}

/// Does to a definition what the game would do to the joint.
pub(super) fn apply(joint: &mut JointDef, change: JointChange) {
    match change {
        JointChange::Freedom(axis, freedom) => joint.freedoms[axis as usize] = freedom,
        JointChange::Lock(axis) => joint.freedoms[axis as usize] = Freedom::Locked,
        JointChange::Motor(axis, motor) => joint.motors[axis as usize] = motor,
        JointChange::Cone(angle) => joint.cone = angle,
        JointChange::Strength(force, torque) => {
            (joint.break_force, joint.break_torque) = (force, torque)
        }
        JointChange::CollideConnected(collide) => joint.collide_connected = collide,
        _ => {}
    }
}

/// Places an error at its key, in a joint's table or in that of an axis or a motor.
pub(super) fn blame(error: truestep::Error, table: &Table<'_>) -> BakeError {
    let inner = |table: &Table<'_>, key| {
        table
            .value(key)
            .is_some_and(|value| value.items().is_none())
    };
    let axes = AXES.iter().filter(|(key, _)| inner(table, key));
    let mut inside: Vec<Table<'_>> = axes.filter_map(|(key, _)| table.get(key).ok()?).collect();
    let motors = inside.iter().chain([table]);
    inside.extend(
        motors
            .filter_map(|axis| axis.get("motor").ok()?)
            .collect::<Vec<Table<'_>>>(),
    );
    let terms = [
        ("anchor", "anchors", "m"),
        ("min", "limits_degrees", "degrees"),
        ("max", "limits_degrees", "degrees"),
        ("min", "limits", "m"),
        ("max", "limits", "m"),
        ("cone", "cone_degrees", "degrees"),
        ("target", "target_degrees", "degrees"),
        ("target", "rest_length", "m"),
        ("max_force", "max_torque", "N m"),
        ("max_force", "friction", ""),
        ("stiffness", "stiffness", ""),
        ("damping", "damping", ""),
    ];
    engine::blame_in_terms(&terms, error, table, &inside)
}
