//! Builds the firmware, and runs an image under QEMU and decodes its log.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail};
use defmt_decoder::{DecodeError, Table};
use object::{Object, ObjectSegment};

use crate::shell::{Run, capture, root};
use crate::target::{CORTEX_M0, Chip};

/// The firmware's workspace.
pub fn folder() -> PathBuf {
    root().join("frontends/firmware")
}

/// Builds the replay checker around `recording`, or else around the golden replays. It holds every
/// built-in level, and so gets 4 MiB of flash. It checks up to so many `steps` of each.
pub fn build(chip: &Chip, recording: Option<&Path>, steps: Option<u32>) -> Result<PathBuf> {
    let mut command = command(chip)?;
    command.envs(steps.map(|steps| ("TRUESTEP_STEPS", steps.to_string())));
    command.envs(recording.map(|path| ("TRUESTEP_REPLAY", path)));
    command.executable()
}

/// Builds it with no level but those in `recordings`, for a board that may have a `memory` map of its own.
pub fn build_around(
    chip: &Chip,
    recordings: &[PathBuf],
    memory: Option<&Path>,
    has_deformables: bool,
) -> Result<PathBuf> {
    let mut command = command(chip)?;
    command
        .arg("--no-default-features")
        .args(has_deformables.then_some("--features=deformables"))
        .env("TRUESTEP_REPLAY", env::join_paths(recordings)?);
    command.envs(memory.map(|path| ("TRUESTEP_MEMORY", path)));
    command.executable()
}

/// Links the example for a Raspberry Pi Pico, which no emulator here can run.
pub fn build_pico() -> Result<()> {
    command(&CORTEX_M0)?
        .args(["--package", "truestep-pico"])
        .run()
}

fn command(chip: &Chip) -> Result<Command> {
    let mut command = chip.cargo("build")?;
    command.current_dir(folder()).arg("--release");
    command
        .env_remove("TRUESTEP_REPLAY")
        .env_remove("TRUESTEP_STEPS")
        .env_remove("TRUESTEP_MEMORY");
    Ok(command)
}

/// Everything that a flasher would write: code, constants and the initial values of statics.
pub fn flash_bytes(image: &Path) -> Result<u64> {
    let bytes = fs::read(image)?;
    let elf = object::File::parse(&*bytes)?;
    Ok(elf.segments().map(|segment| segment.file_range().1).sum())
}

/// QEMU, ready to boot `image` on `chip` with the log on stdout.
pub fn emulator(chip: &Chip, image: &Path) -> Command {
    let mut command = Command::new(chip.qemu);
    command
        .args(chip.machine)
        .args(["-display", "none", "-monitor", "none", "-serial", "none"])
        .args(["-semihosting-config", "enable=on,target=native", "-kernel"])
        .arg(image);
    command
}

/// What an image said before it stopped.
pub struct Log {
    pub lines: Vec<String>,
    /// Why it failed, unless its exit status was 0.
    pub failure: Option<String>,
}

/// Boots `image` with a clock that advances once an instruction, and waits for its end.
pub fn run(chip: &Chip, image: &Path) -> Result<Log> {
    run_with(emulator(chip, image), image)
}

/// The same, by an [`emulator`] that has more arguments.
pub fn run_with(mut emulator: Command, image: &Path) -> Result<Log> {
    let output = capture(emulator.args(["-icount", "shift=0"]))?;
    let lines = decode(&fs::read(image)?, &output.stdout)?;
    let failure = (!output.status.success()).then(|| {
        let stderr = String::from_utf8_lossy(&output.stderr);
        // QEMU speaks only when the firmware could not: on a lockup, say.
        let cause = stderr.lines().next().or(lines.last().map(String::as_str));
        format!("{} ({})", cause.unwrap_or("no log"), output.status)
    });
    Ok(Log { lines, failure })
}

fn decode(elf: &[u8], frames: &[u8]) -> Result<Vec<String>> {
    let table = Table::parse(elf)?.context("the image has no defmt table")?;
    let mut decoder = table.new_stream_decoder();
    decoder.received(frames);
    let mut lines = Vec::new();
    loop {
        match decoder.decode() {
            Ok(frame) => lines.push(frame.display_message().to_string()),
            Err(DecodeError::UnexpectedEof) => return Ok(lines),
            Err(DecodeError::Malformed) => bail!("the log is garbled after {lines:?}"),
        }
    }
}
