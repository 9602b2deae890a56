//! `truestep diff`.

use std::fmt::Display;
use std::path::PathBuf;
use std::process::ExitCode;

use serde_json::{Value, json};
use truestep_game::Input;
use truestep_host::{BodyDifference, DeformableDifference, Difference, LoadedReplay};

use crate::{Result, console};

#[derive(clap::Args)]
pub struct Arguments {
    /// A replay file, or a built-in level's name for its golden replay
    a: PathBuf,
    /// The one to compare it with
    b: PathBuf,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

/// Fails, with nothing more to say, if the two differ.
pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let open = LoadedReplay::open;
    let difference = Difference::between([&open(&arguments.a)?, &open(&arguments.b)?])?;
    match arguments.json {
        true => console::print(to_json(&difference))?,
        false => console::print(to_text(&difference, arguments))?,
    }
    Ok(match difference.is_empty() {
        true => ExitCode::SUCCESS,
        false => ExitCode::FAILURE,
    })
}

fn to_json(difference: &Difference) -> Value {
    let input = |own: Input| json!({ "throttle": own.throttle, "brake": own.brake, "steer": own.steer, "buttons": own.buttons });
    let fields = |fields: &[(&'static str, [String; 2])]| -> Value {
        (fields.iter().map(|(name, values)| (*name, json!(values)))).collect()
    };
    let body = difference.body.as_ref().map(|body| {
        json!({
            "step": body.step,
            "slot": body.slot,
            "name": body.name,
            "fields": fields(&body.fields),
            "others": body.others,
            "from_poses": body.is_from_poses,
        })
    });
    let deformable = difference.deformable.as_ref().map(|thing| {
        json!({
            "step": thing.step,
            "index": thing.index,
            "name": thing.name,
            "node": thing.node,
            "fields": fields(&thing.fields),
        })
    });
    json!({
        "same": difference.is_empty(),
        "step": difference.step,
        "body": body,
        "deformable": deformable,
        "variables": difference.variables.iter().map(|(name, values)| (name, json!(values.map(|value| value.to_string())))).collect::<Value>(),
        "input": difference.input.map(|(step, seat, inputs)| json!({ "step": step, "seat": seat + 1, "values": inputs.map(input) })),
        "same_level": difference.is_same_level,
        "lengths": difference.lengths,
        "revisions": difference.revisions,
        "strays": difference.strays,
    })
}

fn to_text(difference: &Difference, arguments: &Arguments) -> String {
    let (mut rows, [a, b]) = (Vec::new(), difference.lengths);
    if difference.is_empty() {
        return format!("the replays are the same for all {a} steps");
    }
    rows.push(match difference.step {
        Some(step) => ("step", format!("{step} is the first that differs")),
        None => ("step", format!("none differs in the first {}", a.min(b))),
    });
    match &difference.body {
        Some(body) => {
            rows.push(("body", describe_body(body, difference.step)));
            for (name, values) in &body.fields {
                rows.push(("field", format!("{name}: {}", arguments.both(values))));
            }
        }
        None if difference.deformable.is_some() => {}
        None if difference.step.is_some() => rows.push(("body", "none is seen to differ".into())),
        None => {}
    }
    if let Some(thing) = &difference.deformable {
        rows.push(("deformable", describe_deformable(thing)));
        for (name, values) in &thing.fields {
            rows.push(("field", format!("{name}: {}", arguments.both(values))));
        }
    }
    for (name, values) in &difference.variables {
        rows.push(("variable", format!("{name}: {}", arguments.both(values))));
    }
    if let Some((step, seat, inputs)) = difference.input {
        let whose = if seat > 0 {
            format!(", seat {}", seat + 1)
        } else {
            String::new()
        };
        let inputs = inputs.map(describe_input);
        rows.push((
            "input",
            format!("of step {step}{whose}: {}", arguments.both(&inputs)),
        ));
    }
    if !difference.is_same_level {
        rows.push(("level", "they were recorded on different levels".into()));
    }
    if a != b {
        rows.push(("length", arguments.both(&difference.lengths)));
    }
    if difference.revisions[0] != difference.revisions[1] {
        rows.push(("revision", arguments.both(&difference.revisions)));
    }
    for (path, step) in [&arguments.a, &arguments.b].iter().zip(difference.strays) {
        let stray = |step| {
            format!(
                "does not give the hash of step {step} in {}",
                path.display()
            )
        };
        rows.extend(step.map(|step| ("this build", stray(step))));
    }
    console::table(rows)
}

/// `parting` is the first step whose hashes differ.
fn describe_body(body: &BodyDifference, parting: Option<u64>) -> String {
    let mut text = match &body.name {
        Some(name) => format!("{name:?}, in slot {}", body.slot),
        None => format!("the one in slot {}", body.slot),
    };
    if body.is_from_poses {
        text += &format!(", by the pose tracks at step {}", body.step);
    } else if parting != Some(body.step) {
        text += &format!(", at step {}", body.step);
    }
    if body.others > 0 {
        text += &format!(", and {} more", body.others);
    }
    text
}

fn describe_deformable(thing: &DeformableDifference) -> String {
    let name = match &thing.name {
        Some(name) => format!("{name:?}"),
        None => format!("number {}", thing.index),
    };
    let node = thing.node.map(|node| format!(", node {node}"));
    format!("{name}{}, at step {}", node.unwrap_or_default(), thing.step)
}

fn describe_input(input: Input) -> String {
    format!(
        "(throttle {}, brake {}, steer {}, buttons {:04b})",
        input.throttle, input.brake, input.steer, input.buttons
    )
}

impl Arguments {
    fn both(&self, [a, b]: &[impl Display; 2]) -> String {
        format!("{a} in {}, {b} in {}", self.a.display(), self.b.display())
    }
}
