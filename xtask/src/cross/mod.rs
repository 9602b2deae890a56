//! `cargo xtask cross`: the same replays on every target, to the same hash at every step.
//!
//! Each target compares its own hash with the recorded one after every step. The table shows the
//! last hash that it computed.

mod baking;
pub mod fitting;
mod meeting;
mod verdict;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

use self::verdict::{Check, Trial, read_check, report};
use crate::firmware::{self, Log};
use crate::shell::{Run, all_of, capture};
use crate::target::{
    AARCH64, CHIPS, CORTEX_M0, CORTEX_M4, Chip, LINUXES, Linux, WASM32, rustc_fact,
};
use crate::{programs, web};

/// What the firmware says of a replay that names a level which the image lacks.
const NOT_BUILT_IN: &str = "its level is not built in";
/// And of one whose level needs a system that the image lacks.
const FEATURE_OFF: &str = "needs a feature that is off";

/// Of each golden, in a short run.
pub const SHORT_STEPS: u32 = 300;

pub fn run(recording: Option<&Path>, is_short: bool) -> Result<()> {
    let recording = recording.map(absolute).transpose()?;
    let recording = recording.as_deref();
    require_emulators(is_short)?;

    let steps = (is_short && recording.is_none()).then_some(SHORT_STEPS);

    let host = rustc_fact("host")?;
    let program = programs::command_line(is_short)?;
    let on_host = |lanes| verify(Command::new(&program), lanes, recording, steps);
    let reference = on_host("scalar")?;
    // A file that does not even open is not worth six cross builds.
    if let Some(unopened) = reference.iter().find(|check| check.hash.is_none()) {
        bail!("{}", unopened.error.as_deref().unwrap_or(&unopened.replay));
    }

    let mut trials = vec![Trial::new(&host, "scalar", Ok(reference.clone()))];
    trials.extend(host_wide_lanes().map(|lanes| Trial::new(&host, lanes, on_host(lanes))));
    for linux in linuxes(is_short) {
        for lanes in ["scalar"].into_iter().chain(linux.wide_lanes) {
            let checks = emulated(linux, is_short)
                .and_then(|truestep| verify(truestep(), lanes, recording, steps));
            trials.push(Trial::new(linux.triple, lanes, checks));
        }
    }
    // CI runs the Cortex-M4 in `bench check` and in `c`.
    for chip in CHIPS
        .into_iter()
        .filter(|chip| !is_short || chip.triple != CORTEX_M4.triple)
    {
        trials.push(Trial::new(
            chip.triple,
            "scalar",
            on_chip(chip, recording, steps, &program),
        ));
    }
    for lanes in ["scalar", "simd128"] {
        trials.push(Trial::new(
            WASM32,
            lanes,
            in_node(lanes, recording, steps, is_short),
        ));
    }
    // Before the report, so that the table is the last thing on the screen.
    let others = match recording {
        None => other_checks(&program, steps, is_short),
        Some(_) => Ok(()),
    };
    all_of([report(&reference, &trials), others])
}

/// Says what to install now, and not after minutes of building.
fn require_emulators(is_short: bool) -> Result<()> {
    let chips = CHIPS.map(|chip| Command::new(chip.qemu));
    (linuxes(is_short).map(Linux::emulator).chain(chips))
        .try_for_each(|mut qemu| qemu.arg("--version").read().map(drop))
}

/// What is checked beside the replays: NEON's lanes, baking, a race between two targets, and what fits a chip.
fn other_checks(program: &Path, steps: Option<u32>, is_short: bool) -> Result<()> {
    all_of([
        lane_tests_on_neon(is_short),
        same_baking(program, is_short),
        emulated(&AARCH64, is_short).and_then(|other| {
            meeting::race(
                program,
                other(),
                AARCH64.triple,
                steps.map(|steps| 2 * steps),
            )
        }),
        // The Cortex-M0's code is the largest.
        if is_short {
            Ok(())
        } else {
            fitting::check_rigid(program, &CORTEX_M0)
                .and(fitting::link_each_small_level(program))
                .and(firmware::build_pico())
        },
    ])
}

/// Each takes minutes to build, and the chips and WebAssembly have 32 bits too.
fn linuxes(is_short: bool) -> impl Iterator<Item = &'static Linux> {
    (LINUXES.into_iter()).filter(move |linux| !is_short || linux.triple == AARCH64.triple)
}

/// The firmware's build script runs in another folder.
fn absolute(path: &Path) -> Result<PathBuf> {
    let absolute = path.canonicalize();
    absolute.with_context(|| format!("cannot read {}", path.display()))
}

fn host_wide_lanes() -> Option<&'static str> {
    #[cfg(target_arch = "x86_64")]
    return std::is_x86_feature_detected!("avx2").then_some("avx2");
    #[cfg(not(target_arch = "x86_64"))]
    return cfg!(target_arch = "aarch64").then_some("neon");
}

/// Runs `truestep verify`. It picks its widest lanes itself, as it would for a user.
fn verify(
    mut truestep: Command,
    lanes: &str,
    recording: Option<&Path>,
    steps: Option<u32>,
) -> Result<Vec<Check>> {
    truestep.args(["verify", "--json"]).args(recording);
    truestep.args(steps.map(|steps| format!("--steps={steps}")));
    if lanes == "scalar" {
        truestep.args(["--lanes", "scalar"]);
    }
    checks_of(truestep)
}

/// Runs the web page's own module.
fn in_node(
    lanes: &str,
    recording: Option<&Path>,
    steps: Option<u32>,
    is_short: bool,
) -> Result<Vec<Check>> {
    let mut node = Command::new("node");
    node.arg(web::folder().join("scripts/verify.js"))
        .arg(web::module(is_short)?)
        .args([lanes, &steps.unwrap_or(u32::MAX).to_string()])
        .args(recording);
    checks_of(node)
}

fn checks_of(mut verifier: Command) -> Result<Vec<Check>> {
    let output = capture(&mut verifier)?;
    let checks: Vec<Check> = serde_json::from_slice(&output.stdout).unwrap_or_default();
    let explained = output.status.success() || checks.iter().any(|check| check.error.is_some());
    let stderr = String::from_utf8_lossy(&output.stderr);
    ensure!(
        explained && !checks.is_empty(),
        "{} ({})",
        stderr.trim(),
        output.status
    );
    Ok(checks)
}

/// Builds `truestep`, and returns what makes a command to run it.
fn emulated(linux: &Linux, is_short: bool) -> Result<impl Fn() -> Command> {
    let profile = if is_short { "emulated" } else { "release" };
    let program = linux
        .cargo("build")?
        .args(["--package", "truestep-cli", "--profile", profile])
        .executable()?;
    Ok(move || {
        let mut truestep = linux.emulator();
        truestep.arg(&program);
        truestep
    })
}

fn same_baking(hosts_program: &Path, is_short: bool) -> Result<()> {
    let hosts = baking::outputs(|| Command::new(hosts_program), is_short)?;
    linuxes(is_short).try_for_each(|linux| {
        let own = baking::outputs(emulated(linux, is_short)?, is_short)?;
        baking::compare(linux.triple, &own, &hosts)
    })
}

fn on_chip(
    chip: &Chip,
    recording: Option<&Path>,
    steps: Option<u32>,
    hosts_program: &Path,
) -> Result<Vec<Check>> {
    let log = match recording {
        Some(recording) => play_recording(chip, recording)?,
        None => play_goldens(chip, steps, hosts_program)?,
    };
    let mut checks: Vec<_> = log
        .lines
        .iter()
        .filter_map(|line| read_check(line))
        .collect();
    if let Some(failure) = log.failure {
        ensure!(
            checks
                .iter()
                .any(|check| check.error.is_some() && !check.too_large),
            failure
        );
    }
    // The firmware does not know the path of the file.
    if let (Some(path), [check]) = (recording, &mut checks[..]) {
        check.replay = path.display().to_string();
    }
    Ok(checks)
}

fn play_goldens(chip: &Chip, steps: Option<u32>, hosts_program: &Path) -> Result<Log> {
    let image = firmware::build(chip, None, steps)?;
    let log = firmware::run(chip, &image)?;
    if log.failure.is_none() && chip.triple.starts_with("thumb") {
        fitting::check(hosts_program, firmware::flash_bytes(&image)?, &log)?;
    }
    if log.failure.is_none() {
        meeting::go_on_from_save(hosts_program, chip.name, &log)?;
    }
    Ok(log)
}

/// A recording holds its level, and so needs no other. A golden replay, which names one instead, and a level
/// with deformables get the image that holds everything.
fn play_recording(chip: &Chip, recording: &Path) -> Result<Log> {
    let alone = firmware::build_around(chip, &[recording.to_owned()], None, false)?;
    let log = firmware::run(chip, &alone)?;
    let needs_more = |line: &String| line.ends_with(NOT_BUILT_IN) || line.contains(FEATURE_OFF);
    if log.lines.iter().any(needs_more) {
        return firmware::run(chip, &firmware::build(chip, Some(recording), None)?);
    }
    Ok(log)
}

/// These hold NEON to the scalar lane on values that no replay reaches.
fn lane_tests_on_neon(is_short: bool) -> Result<()> {
    let mut tests = AARCH64.cargo("test")?;
    if is_short {
        // No feature changes the lanes.
        tests.args([
            "--no-default-features",
            "--profile=emulated",
            "--config=profile.emulated.package.truestep.opt-level=0",
            "--config=profile.emulated.package.truestep.overflow-checks=true",
        ]);
    }
    tests.args(["--package", "truestep", "--lib", "--", "math::lane"]);
    tests.run()?;
    // A filter that matches nothing passes too.
    let listed = tests.arg("--list").stdout(Stdio::piped()).read()?;
    ensure!(listed.contains(": test"), "no lane test ran on aarch64");
    Ok(())
}
