//! What `run` gathers as it goes, and its part of `--json`.

use serde_json::{Map, Value, json};
use truestep::query::Separation;
use truestep::{BodyId, Event, Flags, Impact, Party, Real, StepReport, Vec3};
use truestep_game::{Item, Reading};
use truestep_host::HostGame;

use crate::console;

/// The events that are listed. Later ones are only counted.
const MAX_EVENTS: usize = 10_000;

#[derive(Default)]
pub struct Report {
    /// Every flag that a step raised.
    pub flags: Flags,
    /// The name of each pool, and the most that was used of it.
    pub peaks: [(&'static str, u32); 10],
    pub event_count: u64,
    events: Vec<Value>,
    refused: Vec<Item>,
}

impl Report {
    /// That of a game which has taken no step.
    pub fn new(game: &HostGame) -> Self {
        let (world, mut start) = (game.world(), StepReport::default());
        start.bodies = world.bodies().count() as u32;
        start.vehicles = world.vehicles().count() as u32;
        start.joints = world.joints().count() as u32;
        let mut report = Self::default();
        report.add(game, &start);
        report
    }

    /// Takes in the step that `game` has just taken, and warns of what is new in it.
    pub fn add(&mut self, game: &HostGame, step: &StepReport) {
        let (world, steps) = (game.world(), game.steps());
        for name in step.flags.names() {
            if self.flags.names().all(|seen| seen != name) {
                console::tell(
                    "warning",
                    format_args!("step {steps} is the first to raise {name}"),
                );
            }
        }
        self.flags |= step.flags;
        if let Some(refusal) = game
            .refusal()
            .filter(|new| !self.refused.contains(&new.item))
        {
            console::tell(
                "warning",
                format_args!("step {steps} goes on without {refusal}"),
            );
            self.refused.push(refusal.item);
        }

        let used = [
            ("bodies", step.bodies),
            ("pairs", step.pairs),
            ("contacts", step.contacts),
            ("vehicles", step.vehicles),
            ("joints", step.joints),
            ("events", step.events),
            ("fields", world.force_fields().count() as u32),
            ("geometries", world.geometries().count() as u32),
            ("geometry_bytes", world.geometry_bytes_used()),
            ("deformable_bytes", world.deformable_bytes_used()),
        ];
        for (peak, (name, count)) in self.peaks.iter_mut().zip(used) {
            *peak = (name, peak.1.max(count));
        }

        self.event_count += world.events().len() as u64;
        let listed = world.events().take(MAX_EVENTS - self.events.len());
        (self.events).extend(listed.map(|event| describe(event, steps, game)));
    }

    pub fn events(&self) -> Value {
        json!({ "count": self.event_count, "list": self.events })
    }
}

/// The reading of each probe, by its name.
pub fn probes(game: &HostGame) -> Value {
    let level = game.level();
    let readings = (0..).zip(level.probes()).map(|(index, probe)| {
        let name = level
            .probe_name(index)
            .map_or(index.to_string(), String::from);
        let reading = game.read(&probe).unwrap_or(Reading::Nothing);
        (name, answer(reading, game))
    });
    readings.collect::<Map<_, _>>().into()
}

fn answer(reading: Reading, game: &HostGame) -> Value {
    let gap = |gap: Separation| {
        json!({
            "distance": number(gap.distance),
            "normal": vector(gap.normal),
            "points": gap.points.map(vector),
            "parts": gap.parts,
        })
    };
    match reading {
        Reading::Blocked => json!({ "blocked": true }),
        Reading::Hit {
            body: id,
            hit,
            count,
            ..
        } => json!({
            "body": body(id, game),
            "count": count,
            "distance": number(hit.distance),
            "point": vector(hit.point),
            "normal": vector(hit.normal),
            "part": hit.part,
        }),
        Reading::Bodies { first, count, .. } => {
            json!({ "body": body(first, game), "count": count })
        }
        Reading::Gap(separation) => gap(separation),
        Reading::Impact {
            time, separation, ..
        } => {
            let mut impact = gap(separation);
            impact["time"] = number(time);
            impact
        }
        Reading::Contacts { count, impulse, .. } => {
            json!({ "count": count, "impulse": number(impulse) })
        }
        Reading::Load { force, torque, .. } => {
            json!({ "force": vector(force), "torque": vector(torque) })
        }
        _ => Value::Null,
    }
}

fn describe(event: Event, step: u64, game: &HostGame) -> Value {
    let between = |kind: &str, parties: [Party; 2]| {
        json!({
            "step": step,
            "type": kind,
            "bodies": parties.map(|party| body(party.body, game)),
            "user_data": parties.map(|party| party.user_data),
        })
    };
    let impact = |kind: &str, impact: Impact| {
        let mut entry = between(kind, impact.parties);
        entry["parts"] = json!(impact.parts);
        entry["point"] = vector(impact.point);
        entry["normal"] = vector(impact.normal);
        entry["speed"] = number(impact.speed);
        entry["impulse"] = number(impact.impulse);
        entry
    };
    match event {
        Event::Begin(what) => impact("begin", what),
        Event::Hit(what) => impact("hit", what),
        Event::End { parties, .. } => between("end", parties),
        Event::Enter {
            sensor, visitor, ..
        } => between("enter", [sensor, visitor]),
        Event::Leave {
            sensor, visitor, ..
        } => between("leave", [sensor, visitor]),
        Event::JointBroken {
            joint,
            user_data,
            bodies,
            ..
        } => json!({
            "step": step,
            "type": "break",
            "joint": name_or(game.level().joint_name(joint.index()), joint.index()),
            "bodies": bodies.map(|id| id.map(|id| body(id, game))),
            "user_data": user_data,
        }),
        Event::Fragment {
            parent, fragment, ..
        } => between("fragment", [parent, fragment]),
        _ => json!({ "step": step, "type": "other" }),
    }
}

fn body(id: BodyId, game: &HostGame) -> Value {
    let slot = game.slot_of(id);
    name_or(
        slot.and_then(|slot| game.level().body_name(slot)),
        id.index(),
    )
}

fn name_or(name: Option<&str>, index: u32) -> Value {
    name.map_or(index.into(), Value::from)
}

pub fn number(value: Real) -> Value {
    value.to_num::<f64>().into()
}

pub fn vector(value: Vec3) -> Value {
    value.to_array().map(number).to_vec().into()
}
