//! What `truestep run` prints at its end.

use std::path::Path;

use serde_json::{Value, json};
use truestep_host::Session;

use crate::report::{self, Report};
use crate::{console, particles, solids};

pub fn to_json(session: &Session, report: &Report) -> Value {
    json!({
        "steps": session.game().steps(),
        "hash": console::hex(session.hash()),
        "outcome": session.game().outcome().name(),
        "finished_at": session.game().finished_at(),
        "flags": report.flags.names().collect::<Value>(),
        "peaks": report.peaks.into_iter().collect::<Value>(),
        "events": report.events(),
        "probes": report::probes(session.game()),
        "variables": session.game().variables().map(|(name, value)| (name, value.to_num::<f64>())).collect::<Value>(),
        "message": session.game().message(),
        "checkpoints": session.game().checkpoints_passed(),
        "places": session.game().seats().filter_map(|seat| seat.place()).collect::<Value>(),
        "particles": particles::to_json(session.game()),
        "solids": solids::to_json(session.game()),
    })
}

/// `outputs` are the kind and the path of each file that was written.
pub fn to_text<'a>(
    session: &Session,
    report: &Report,
    outputs: impl Iterator<Item = (&'static str, &'a Path)>,
) -> String {
    let game = session.game();
    let when = game.finished_at().map(|step| format!(" at step {step}"));
    let flags = match report.flags.names().collect::<Vec<_>>().join(", ") {
        none if none.is_empty() => "none".to_owned(),
        some => some,
    };
    // Every level has the first three.
    let peaks = report.peaks.iter().enumerate();
    let peaks = peaks.filter(|&(index, &(_, count))| index < 3 || count > 0);
    let peaks: Vec<_> = peaks
        .map(|(_, (pool, count))| format!("{count} {pool}"))
        .collect();
    let results = [
        ("steps", game.steps().to_string()),
        ("hash", console::hex(session.hash())),
        (
            "outcome",
            format!("{}{}", game.outcome().name(), when.unwrap_or_default()),
        ),
        ("flags", flags),
        ("peaks", peaks.join(", ")),
    ];
    let places: Vec<_> = game
        .seats()
        .filter_map(|seat| Some(seat.place()?.to_string()))
        .collect();
    let files = outputs.map(|(kind, path)| (kind, path.display().to_string()));
    console::table(
        results
            .into_iter()
            .chain(
                game.variables()
                    .map(|(name, value)| ("variable", format!("{name} = {value:.4}"))),
            )
            .chain((!places.is_empty()).then(|| ("places", places.join(", "))))
            .chain(particles::to_rows(game))
            .chain(solids::to_rows(game))
            .chain(files),
    )
}
