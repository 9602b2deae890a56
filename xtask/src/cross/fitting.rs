//! What `truestep bake` says a level needs is what the firmware takes on a chip, and the small levels fit one.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use serde::Deserialize;

use crate::figures::field;
use crate::firmware::{self, Log};
use crate::shell::{Run, all_of, root};
use crate::target::{CORTEX_M4, Chip};

const CORTEX_M4_ROOM: Room = Room {
    ram: 192 << 10,
    flash: 1 << 20,
};

/// The goldens that must fit that, with their levels and the firmware. None has deformables.
const SMALL: [&str; 7] = [
    "minnesota",
    "dunes",
    "funnel",
    "crossing",
    "crossing-rocks",
    "crossing-mine",
    "pool",
];
const RIGID_LEVEL: &str = "tumble";

/// In bytes.
#[derive(Clone, Copy, Deserialize)]
pub struct Room {
    pub ram: u64,
    pub flash: u64,
}

impl Room {
    pub fn fits_a_cortex_m4(self) -> bool {
        self.ram <= CORTEX_M4_ROOM.ram && self.flash <= CORTEX_M4_ROOM.flash
    }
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
        flash -= golden(&name).metadata()?.len()
            + if level_of(&name) == name {
                report.level.flash
            } else {
                0
            };
        if SMALL.contains(&&*name) {
            fits.push(must_fit(&name, needs(truestep, &name)?));
        }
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

/// Links each small level alone with its recording, under the linker script of a real Cortex-M4's size, and plays it there.
pub fn link_each_small_level(truestep: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    all_of(
        SMALL
            .iter()
            .filter(|name| level_of(name) == **name)
            .map(|name| {
                let recording = scratch.path().join(name);
                Command::new(truestep)
                    .args(["run", name, "--demo", "--record"])
                    .arg(&recording)
                    .read()?;
                let image = firmware::build_around(&CORTEX_M4, &[recording], None, false)?;
                let failure = firmware::run(&CORTEX_M4, &image)?.failure;
                ensure!(
                    failure.is_none(),
                    "`{name}` alone on a Cortex-M4: {}",
                    failure.unwrap_or_default()
                );
                println!(
                    "`{name}` runs alone on a Cortex-M4, in {} KiB of flash",
                    firmware::flash_bytes(&image)?.div_ceil(1024)
                );
                Ok(())
            }),
    )
}

/// What a golden takes with its level and the firmware.
pub fn needs(truestep: &Path, name: &str) -> Result<Room> {
    let Report { level, program } = bake(truestep, name)?;
    Ok(Room {
        ram: level.ram + program.ram,
        flash: level.flash + program.flash + golden(name).metadata()?.len(),
    })
}

fn golden(name: &str) -> PathBuf {
    root().join(format!("levels/goldens/{name}.replay"))
}

/// A level's other goldens have its name, a hyphen and their own.
fn level_of(golden: &str) -> &str {
    golden.split_once('-').map_or(golden, |(level, _)| level)
}

fn bake(truestep: &Path, golden: &str) -> Result<Report> {
    let (scratch, mut bake) = (tempfile::tempdir()?, Command::new(truestep));
    bake.args(["bake", level_of(golden), "--json", "--out", "level"]);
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

fn must_fit(name: &str, needs @ Room { ram, flash }: Room) -> Result<()> {
    ensure!(
        needs.fits_a_cortex_m4(),
        "with the firmware, `{name}` takes {ram} bytes of RAM and {flash} of flash, and must fit 192 KiB and 1 MiB"
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_may_fill_the_chip_and_no_more() {
        let fits = |ram, flash| must_fit("lake", Room { ram, flash }).is_ok();
        assert!(fits(196_608, 1_048_576));
        assert!(!fits(196_609, 1_048_576) && !fits(196_608, 1_048_577));
    }
}
