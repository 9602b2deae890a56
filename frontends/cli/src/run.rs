//! `truestep run`.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use truestep::StepReport;
use truestep_game::{Input, STEPS_PER_SECOND};
use truestep_host::{HostGame, Options, Output, Session, refuse_overwriting};

use crate::trace::Trace;
use crate::{LEVEL_HELP, Result, console, play};

/// Ten seconds.
const DEFAULT_STEPS: u64 = 10 * STEPS_PER_SECOND as u64;

#[derive(clap::Args, Default)]
#[group(id = "run")]
pub struct Arguments {
    #[arg(help = LEVEL_HELP)]
    level: PathBuf,
    /// How many steps to take, at 60 a second [default: the replay's length, or 600]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    steps: Option<u32>,
    #[command(flatten)]
    options: Options,
    /// Write the state of each named body and vehicle at every step
    #[arg(long, value_name = "FILE.csv")]
    trace: Option<PathBuf>,
    /// Write a picture of the last step
    #[arg(long, value_name = "FILE.png")]
    screenshot: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

impl Arguments {
    /// Those of `run LEVEL --demo --screenshot FILE`.
    pub fn demo(level: PathBuf, screenshot: PathBuf) -> Self {
        Self {
            level,
            options: Options {
                demo: true,
                ..Options::default()
            },
            screenshot: Some(screenshot),
            ..Self::default()
        }
    }

    fn outputs(&self) -> impl Iterator<Item = (&'static str, &Path)> {
        let outputs = [
            ("replay", &self.options.record),
            ("trace", &self.trace),
            ("screenshot", &self.screenshot),
        ];
        outputs
            .into_iter()
            .filter_map(|(kind, path)| Some((kind, path.as_deref()?)))
    }
}

pub fn run(arguments: &Arguments) -> Result {
    let mut session = Session::open(&arguments.level, &arguments.options)?;
    if let Some(note) = session.note() {
        console::tell("note", note);
    }
    let outputs: Vec<_> = arguments.outputs().map(|(_, path)| path).collect();
    refuse_overwriting(&session.files(), &outputs)?;
    let mut trace = arguments.trace.as_deref().map(Trace::create).transpose()?;
    let mut screenshot = arguments
        .screenshot
        .as_deref()
        .map(Output::create)
        .transpose()?;

    let steps = arguments.steps.map(u64::from).or(session.remaining());
    let peaks = simulate(&mut session, steps.unwrap_or(DEFAULT_STEPS), trace.as_mut())?;
    let result = match arguments.json {
        true => to_json(&session, &peaks).to_string(),
        false => to_text(&session, &peaks, arguments),
    };

    if let Some(output) = &mut screenshot {
        output.write(&play::screenshot(session.game()))?;
    }
    let mut files: Vec<_> = trace
        .map(Trace::into_output)
        .into_iter()
        .chain(screenshot)
        .collect();
    files.iter_mut().try_for_each(Output::flush)?;
    session.finish()?;
    files.into_iter().try_for_each(Output::commit)?;
    console::print(result)
}

/// Returns every flag that was raised and the most that was used of each pool.
fn simulate(
    session: &mut Session,
    steps: u64,
    mut trace: Option<&mut Trace>,
) -> Result<StepReport> {
    let mut sample = |game: &HostGame| trace.as_mut().map_or(Ok(()), |trace| trace.sample(game));
    let mut peaks = StepReport::default();
    peaks.bodies = session.game().world().bodies().count().try_into()?;
    peaks.vehicles = session.game().world().vehicles().count().try_into()?;
    sample(session.game())?;
    for step in 1..=steps {
        let report = session.step(Input::NONE)?;
        for name in report.flags.names() {
            if peaks.flags.names().all(|seen| seen != name) {
                console::tell(
                    "warning",
                    format_args!("step {step} is the first to raise {name}"),
                );
            }
        }
        peaks.flags |= report.flags;
        peaks.bodies = peaks.bodies.max(report.bodies);
        peaks.pairs = peaks.pairs.max(report.pairs);
        peaks.contacts = peaks.contacts.max(report.contacts);
        peaks.vehicles = peaks.vehicles.max(report.vehicles);
        sample(session.game())?;
    }
    Ok(peaks)
}

fn to_json(session: &Session, peaks: &StepReport) -> Value {
    json!({
        "steps": session.game().steps(),
        "hash": console::hex(session.hash()),
        "outcome": session.game().outcome().name(),
        "finished_at": session.game().finished_at(),
        "flags": peaks.flags.names().collect::<Value>(),
        "peaks": {
            "bodies": peaks.bodies,
            "pairs": peaks.pairs,
            "contacts": peaks.contacts,
            "vehicles": peaks.vehicles,
        },
        "particles": {},
        "solids": {},
    })
}

fn to_text(session: &Session, peaks: &StepReport, arguments: &Arguments) -> String {
    let game = session.game();
    let when = game.finished_at().map(|step| format!(" at step {step}"));
    let flags = match peaks.flags.names().collect::<Vec<_>>().join(", ") {
        none if none.is_empty() => "none".to_owned(),
        some => some,
    };
    let StepReport {
        bodies,
        pairs,
        contacts,
        ..
    } = peaks;
    let results = [
        ("steps", game.steps().to_string()),
        ("hash", console::hex(session.hash())),
        (
            "outcome",
            format!("{}{}", game.outcome().name(), when.unwrap_or_default()),
        ),
        ("flags", flags),
        (
            "peaks",
            format!("{bodies} bodies, {pairs} pairs, {contacts} contacts"),
        ),
    ];
    let files = arguments
        .outputs()
        .map(|(kind, path)| (kind, path.display().to_string()));
    console::table(results.into_iter().chain(files))
}
