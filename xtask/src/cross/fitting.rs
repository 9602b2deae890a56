//! What `truestep bake` says a level needs is what the firmware takes on a chip, and each level fits one.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use serde::Deserialize;

use crate::firmware::{Log, field};
use crate::shell::{Run, all_of, root};

/// Of the ARM chips, in bytes. Only the image with every built-in level gets more.
const FLASH: u64 = 1 << 20;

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
    let (scratch, mut program) = (tempfile::tempdir()?, Room { ram: 0, flash: 0 });
    let mut levels = Vec::new();
    for line in &log.lines {
        let Ok(name) = field::<String>(line, "replay") else {
            continue;
        };
        let mut bake = Command::new(truestep);
        bake.args(["bake", &name, "--json", "--out", "level"]);
        let report = bake.current_dir(&scratch).stdout(Stdio::piped()).read()?;
        let report: Report = serde_json::from_str(&report)?;
        let (said, takes) = (report.level.ram, field::<u64>(line, "ram")?);
        ensure!(
            said == takes,
            "`truestep bake {name}` gives {said} bytes of RAM, and it takes {takes}"
        );
        let golden = root().join(format!("levels/goldens/{name}.replay"));
        let bytes = report.level.flash + golden.metadata()?.len();
        flash -= bytes;
        levels.push((name, bytes));
        program = report.program;
    }
    let ram: u64 = field(log.lines.last().map_or("", String::as_str), "reserved")?;
    ensure!(
        ram <= program.ram && flash <= program.flash,
        "the firmware itself takes {ram} bytes of RAM and {flash} of flash: raise FIRMWARE in frontends/cli/src/bake.rs"
    );
    all_of(
        levels
            .iter()
            .map(|(name, bytes)| fits_alone(name, *bytes, flash)),
    )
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
