//! What `truestep bake` says a level needs is what the firmware takes on a chip, and each level fits one.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use serde::Deserialize;

use crate::firmware::{self, Log, field};
use crate::shell::{Run, all_of, root};
use crate::target::Chip;

/// Of the ARM chips, in bytes. Only the image with every built-in level gets more.
const FLASH: u64 = 1 << 20;
const RIGID_LEVEL: &str = "tumble";

#[derive(Clone, Copy, Deserialize)]
struct Room {
    ram: u64,
    flash: u64,
}

/// Of `truestep bake --json`.
#[derive(Deserialize)]
struct Report {
    level: Room,
    program: Room,
}

/// `flash` and `log` are those of the image that holds the built-in levels and their goldens.
pub fn check(truestep: &Path, mut flash: u64, log: &Log) -> Result<()> {
    let (mut largest, mut fits) = (Room { ram: 0, flash: 0 }, Vec::new());
    for line in &log.lines {
        let Ok(name) = field::<String>(line, "replay") else {
            continue;
        };
        let report = bake(truestep, &name)?;
        let (said, takes) = (report.level.ram, field::<u64>(line, "ram")?);
        ensure!(
            said == takes,
            "`truestep bake {name}` gives {said} bytes of RAM, and it takes {takes}"
        );
        let bytes = report.level.flash + golden(&name).metadata()?.len();
        flash -= bytes;
        fits.push(fits_alone(&name, bytes, report.program.flash));
        if report.program.flash > largest.flash {
            largest = report.program;
        }
    }
    let ram = field(log.lines.last().map_or("", String::as_str), "reserved")?;
    fits.push(is_as_said(Room { ram, flash }, largest));
    all_of(fits)
}

/// The same of the firmware without deformables, which takes another build.
pub fn check_rigid(truestep: &Path, chip: &Chip) -> Result<()> {
    let recording = golden(RIGID_LEVEL);
    let image = firmware::build_around(chip, std::slice::from_ref(&recording), None, false)?;
    let flash = firmware::flash_bytes(&image)? - recording.metadata()?.len();
    let said = bake(truestep, RIGID_LEVEL)?.program;
    is_as_said(Room { flash, ..said }, said)
}

fn golden(level: &str) -> PathBuf {
    root().join(format!("levels/goldens/{level}.replay"))
}

fn bake(truestep: &Path, level: &str) -> Result<Report> {
    let (scratch, mut bake) = (tempfile::tempdir()?, Command::new(truestep));
    bake.args(["bake", level, "--json", "--out", "level"]);
    let report = bake.current_dir(&scratch).stdout(Stdio::piped()).read()?;
    Ok(serde_json::from_str(&report)?)
}

fn is_as_said(Room { ram, flash }: Room, said: Room) -> Result<()> {
    ensure!(
        ram <= said.ram && flash <= said.flash,
        "the firmware itself takes {ram} bytes of RAM and {flash} of flash: raise FIRMWARE in frontends/cli/src/bake.rs"
    );
    Ok(())
}

/// `level` is the flash that a level and its golden take, and `program` that of the firmware itself.
fn fits_alone(name: &str, level: u64, program: u64) -> Result<()> {
    let over = (program + level).saturating_sub(FLASH);
    ensure!(
        over == 0,
        "`{name}` and its golden take {level} bytes of flash and the firmware {program}, which is {over} more than 1 MiB"
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_may_fill_the_flash_that_the_program_leaves_and_no_more() {
        assert!(fits_alone("lake", 348_576, 700_000).is_ok());
        let error = fits_alone("lake", 348_577, 700_000).unwrap_err();
        assert!(error.to_string().contains("is 1 more"), "{error}");
    }
}
