//! What each level of the game costs over its golden replay: time on this machine, and instructions and memory on a Cortex-M4.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};

use super::{drawing, folder, verdict};
use crate::cross::fitting;
use crate::figures::field;
use crate::firmware;
use crate::programs;
use crate::shell::Run;
use crate::table::{markdown, thousands};
use crate::target::CORTEX_M4;

const LEVELS: [&str; 13] = [
    "minnesota",
    "dunes",
    "funnel",
    "avalanche",
    "crossing",
    "canyon",
    "ford",
    "span",
    "wrecking",
    "pool",
    "balance",
    "playground",
    "race",
];

/// Milliseconds: a quarter of a frame.
const GOAL: f64 = 1000.0 / 60.0 / 4.0;
/// One step in so many is drawn, and each time is the least of so many runs.
const SAMPLING: [&str; 2] = ["40", "3"];

/// Where benches/chips/src/bin/level.rs looks for its recording.
const RECORDING: &str = "0x21000000";

pub fn run() -> Result<()> {
    let (timer, truestep) = (drawing::timer()?, programs::command_line(false)?);
    let image = CORTEX_M4
        .cargo("build")?
        .current_dir(folder())
        .args([
            "--package",
            "bench-chips",
            "--profile",
            "chip",
            "--bin",
            "level",
            "--features",
            "level",
        ])
        .env("TRUESTEP_MEMORY", folder().join("chips/roomy.x"))
        .executable()?;
    let (mut desktop, mut chip) = (Vec::new(), Vec::new());
    for level in LEVELS {
        let (name, times) = (
            format!("`{level}`"),
            Command::new(&timer).arg(level).args(SAMPLING).read()?,
        );
        let worst: f64 = field(&times, "step_worst")?;
        let worst = format!("{worst:.2}, {}", verdict(worst <= GOAL));
        desktop.push([
            name.clone(),
            field(&times, "step_mean")?,
            worst,
            field(&times, "mean")?,
        ]);

        let (counts, needs) = (
            on_chip(&truestep, &image, level).context(level)?,
            fitting::needs(&truestep, level)?,
        );
        let count = |key| field(&counts, key).map(thousands);
        let [ram, flash] = [needs.ram, needs.flash].map(|bytes| bytes.div_ceil(1024).to_string());
        let fits = if needs.fits_a_cortex_m4() {
            "yes"
        } else {
            "no"
        };
        chip.push([
            name,
            count("steps")?,
            count("mean")?,
            count("worst")?,
            ram,
            flash,
            fits.into(),
        ]);
    }
    let worst = format!("worst step, ms; goal {GOAL:.2}");
    println!(
        "On this machine:\n\n{}",
        markdown(
            ["level", "mean step, ms", &worst, "a frame by software, ms"],
            &desktop
        )
    );
    let header = [
        "level",
        "steps",
        "mean instructions",
        "worst",
        "RAM, KiB",
        "flash, KiB",
        "fits",
    ];
    println!("On a Cortex-M4:\n\n{}", markdown(header, &chip));
    Ok(())
}

/// The image's line of figures.
fn on_chip(truestep: &Path, image: &Path, level: &str) -> Result<String> {
    let scratch = tempfile::tempdir()?;
    let file = scratch.path().join("recording");
    Command::new(truestep)
        .args(["run", level, "--demo", "--record"])
        .arg(&file)
        .read()?;
    let bytes = fs::read(&file)?;
    fs::write(
        &file,
        [&u32::try_from(bytes.len())?.to_le_bytes(), &bytes[..]].concat(),
    )?;
    let mut emulator = firmware::emulator(&CORTEX_M4, image);
    emulator.current_dir(&scratch).args([
        "-device",
        &format!("loader,file=recording,addr={RECORDING},force-raw=on"),
    ]);
    let mut log = firmware::run_with(emulator, image)?;
    if let Some(failure) = log.failure {
        bail!("{failure}");
    }
    log.lines.pop().context("the image logged nothing")
}
