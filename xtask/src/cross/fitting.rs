//! What `truestep bake` says a level needs is what the firmware takes on a chip.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use serde::Deserialize;

use crate::firmware::{Log, field};
use crate::shell::{Run, root};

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
        flash -= report.level.flash + golden.metadata()?.len();
        program = report.program;
    }
    let ram: u64 = field(log.lines.last().map_or("", String::as_str), "reserved")?;
    ensure!(
        ram <= program.ram && flash <= program.flash,
        "the firmware itself takes {ram} bytes of RAM and {flash} of flash: raise FIRMWARE in frontends/cli/src/bake.rs"
    );
    Ok(())
}
