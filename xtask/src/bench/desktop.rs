//! Times Truestep beside Rapier. Only their ratio means much: one machine's speed varies.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::chart::{self, Bar};
use super::{SHORT_STEPS, folder, verdict};
use crate::shell::{Run, cargo, root};
use crate::table::markdown;
use crate::target::rustc_fact;

pub const ROUNDS: u32 = 9;
/// The fastest of fewer rounds than this varies too much to publish.
const TRUSTED_ROUNDS: u32 = 7;

const CHART: &str = "docs/performance.svg";

/// Each scene, with the goal for Truestep's time divided by Rapier's.
pub const SCENES: [(&str, f64); 7] = [
    ("pyramid", 1.0),
    ("pile", 1.0),
    ("avalanche", 0.6),
    ("net", 0.8),
    ("chains", 1.0),
    ("drape", 1.0),
    ("jelly", 1.0),
];

/// Speed counts only at equal quality: the pyramid's top cube may move this far.
const TOP_CUBE_LIMIT_MM: f64 = 30.0;
/// And a joint of the net may end this far open.
const GAP_LIMIT_MM: f64 = 12.0;

/// What one run of an engine prints.
#[derive(Deserialize)]
struct Timing {
    engine: String,
    step_ms: f64,
    moved_mm: f64,
    gap_mm: f64,
    height_mm: f64,
    stretch: f64,
}

/// With `is_short` both engines are built in haste and run a few steps, and their times mean nothing.
pub fn run(rounds: u32, is_short: bool) -> Result<()> {
    let (profile, flags) = if is_short {
        ("hasty", "")
    } else {
        // Rapier at its fastest.
        ("peer", "-Ctarget-cpu=native")
    };
    let programs = [
        truestep("time-truestep", is_short)?,
        build(on_host(), "time-rapier", "rapier", profile, flags)?,
    ];
    let (mut rows, mut bars) = (Vec::new(), Vec::new());
    let (mut notes, mut engines) = (Vec::new(), String::new());
    for (scene, goal) in SCENES {
        let [ours, peer] = fastest(&programs, scene, rounds, is_short)?;
        let ratio = ours.step_ms / peer.step_ms;
        rows.push([
            format!("`{scene}`"),
            format!("{:.3}", ours.step_ms),
            format!("{:.3}", peer.step_ms),
            format!("{ratio:.2}"),
            format!("{goal:.1}, {}", verdict(ratio <= goal)),
        ]);
        bars.push(Bar { scene, ratio, goal });
        match scene {
            "pyramid" => notes.push(top_cube(&ours, &peer)),
            "net" | "chains" => notes.push(widest_gap(scene, &ours, &peer)),
            "drape" => notes.push(stretch(&ours, &peer)),
            "jelly" => notes.push(height(&ours, &peer)),
            _ => {}
        }
        engines = format!("{} and {}", ours.engine, peer.engine);
    }
    let header = [
        "scene",
        "Truestep, ms a step",
        "Rapier, ms a step",
        "ratio",
        "goal",
    ];
    println!("\n{}", markdown(header, &rows));
    println!("{}", notes.join("\n"));
    println!("{engines}, fastest of {rounds}, {}.", machine()?);
    if rounds >= TRUSTED_ROUNDS {
        fs::write(root().join(CHART), chart::svg(&bars)).context(CHART)?;
    } else {
        eprintln!("{CHART} is left as it is: it takes {TRUSTED_ROUNDS} rounds.");
    }
    Ok(())
}

/// Builds one of the programs that hold Truestep, as users get it, or with `is_short` unoptimized.
pub fn truestep(program: &str, is_short: bool) -> Result<PathBuf> {
    let profile = if is_short { "hasty" } else { "release" };
    build(on_host(), program, "truestep", profile, "")
}

fn on_host() -> Command {
    let mut command = cargo();
    command.arg("build");
    command
}

/// Finishes a `cargo build` for one program of bench-desktop.
pub fn build(
    mut cargo: Command,
    program: &str,
    engine: &str,
    profile: &str,
    flags: &str,
) -> Result<PathBuf> {
    cargo
        .current_dir(folder())
        .args(["--package", "bench-desktop", "--profile", profile])
        .args(["--features", engine, "--bin", program])
        // This variable outranks every other source of flags, the user's own included.
        .env("CARGO_ENCODED_RUSTFLAGS", flags)
        .executable()
}

/// Takes turns, so that a slow spell of the machine slows both alike.
fn fastest(
    programs: &[PathBuf; 2],
    scene: &str,
    rounds: u32,
    is_short: bool,
) -> Result<[Timing; 2]> {
    let time = |program| time(program, scene, is_short);
    let mut best = [time(&programs[0])?, time(&programs[1])?];
    for _ in 1..rounds {
        for (program, best) in programs.iter().zip(&mut best) {
            best.step_ms = best.step_ms.min(time(program)?.step_ms);
        }
    }
    Ok(best)
}

fn time(program: &Path, scene: &str, is_short: bool) -> Result<Timing> {
    let steps = is_short.then(|| SHORT_STEPS.to_string());
    let output = Command::new(program).arg(scene).args(steps).read()?;
    serde_json::from_str(&output).with_context(|| format!("{} printed {output}", program.display()))
}

fn top_cube(ours: &Timing, peer: &Timing) -> String {
    format!(
        "The top cube of `pyramid` moves {:.1} mm (Rapier {:.1} mm; limit {TOP_CUBE_LIMIT_MM} mm, {}).",
        ours.moved_mm,
        peer.moved_mm,
        verdict(ours.moved_mm <= TOP_CUBE_LIMIT_MM)
    )
}

fn widest_gap(scene: &str, ours: &Timing, peer: &Timing) -> String {
    format!(
        "The widest joint of `{scene}` ends {:.1} mm open (Rapier {:.1} mm; limit {GAP_LIMIT_MM} mm, {}).",
        ours.gap_mm,
        peer.gap_mm,
        verdict(ours.gap_mm <= GAP_LIMIT_MM)
    )
}

fn stretch(ours: &Timing, peer: &Timing) -> String {
    format!(
        "The worst thread of `drape` ends {:.1}% longer (Rapier {:.1}%, which is the limit, {}).",
        100.0 * ours.stretch,
        100.0 * peer.stretch,
        verdict(ours.stretch <= peer.stretch)
    )
}

fn height(ours: &Timing, peer: &Timing) -> String {
    format!(
        "`jelly` ends {:.0} mm high (Rapier {:.0} mm).",
        ours.height_mm, peer.height_mm
    )
}

/// What the times were taken on.
pub fn machine() -> Result<String> {
    Ok(format!(
        "on {} with Rust {}",
        processor(),
        rustc_fact("release")?
    ))
}

fn processor() -> String {
    let info = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let name = info
        .lines()
        .find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    name.map_or(std::env::consts::ARCH, |(_, name)| name)
        .to_owned()
}
