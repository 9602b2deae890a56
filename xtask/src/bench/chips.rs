//! Counts instructions, flash and RAM on the emulated chips. These figures repeat exactly.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;

use super::{desktop, drawing, folder};
use crate::figures::field;
use crate::firmware;
use crate::shell::Run;
use crate::target::{CORTEX_M0, CORTEX_M4, Chip, MICROBIT, RISCV32};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Scene {
    MiniPyramid,
    MiniPit,
    Jeep,
    Tiny,
    Flag,
    Slab,
    Lcd,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Core {
    M4,
    M0,
    Rv32,
    Microbit,
}

impl Scene {
    pub fn name(self) -> &'static str {
        match self {
            Self::MiniPyramid => "mini-pyramid",
            Self::MiniPit => "mini-pit",
            Self::Jeep => "jeep",
            Self::Tiny => "tiny",
            Self::Flag => "flag",
            Self::Slab => "slab",
            Self::Lcd => "lcd",
        }
    }

    fn runs_on(self, core: Core) -> bool {
        match self {
            Self::Tiny => core == Core::Microbit,
            Self::Flag | Self::Slab | Self::Lcd => core == Core::M4,
            _ => core != Core::Microbit,
        }
    }

    /// Of bench-chips.
    fn feature(self) -> Option<&'static str> {
        match self {
            Self::Jeep => Some("jeep"),
            Self::Lcd => Some("lcd"),
            Self::Flag | Self::Slab => Some("deformables"),
            _ => None,
        }
    }
}

impl Core {
    pub fn chip(self) -> &'static Chip {
        match self {
            Self::M4 => &CORTEX_M4,
            Self::M0 => &CORTEX_M0,
            Self::Rv32 => &RISCV32,
            Self::Microbit => &MICROBIT,
        }
    }
}

/// What one scene costs on one chip, in instructions a step and in bytes.
pub struct Row {
    pub core: Core,
    pub scene: Scene,
    pub steps: u64,
    pub mean: u64,
    pub worst: u64,
    pub hash: u64,
    pub flash: u64,
    pub world: u64,
    pub stack: u64,
    pub statics: u64,
    /// What else the image logged.
    pub notes: Vec<String>,
}

impl Row {
    pub fn ram(&self) -> u64 {
        self.world + self.stack + self.statics
    }
}

/// Measures every row, or those of one scene or one chip. `is_short` takes only the rigid scenes, since each set of
/// features is a build of its own, and leaves the host's program unoptimized.
pub fn measure(
    only_scene: Option<Scene>,
    only_core: Option<Core>,
    is_short: bool,
) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for core in chosen(only_core) {
        for scene in chosen(only_scene) {
            let is_rigid = !matches!(scene, Scene::Flag | Scene::Slab | Scene::Lcd);
            if scene.runs_on(core) && (is_rigid || !is_short) {
                let row = || format!("`{}` on the {}", scene.name(), core.chip().name);
                rows.push(measure_row(scene, core, is_short).with_context(row)?);
            }
        }
    }
    ensure!(
        !rows.is_empty(),
        "there is no such row: the micro:bit runs `tiny` alone, and only the Cortex-M4 runs `flag`, `slab` and `lcd`"
    );
    Ok(rows)
}

fn chosen<T: ValueEnum + Copy>(only: Option<T>) -> Vec<T> {
    only.map_or(T::value_variants().to_vec(), |one| vec![one])
}

fn measure_row(scene: Scene, core: Core, is_short: bool) -> Result<Row> {
    let image = build(scene, core, &[])?;
    let mut log = boot(core, &image)?;
    let summary = log.pop().context("the image logged nothing")?;
    if scene == Scene::Lcd {
        drawing::compare_lcd(&mut log)?;
    } else if !matches!(scene, Scene::Jeep | Scene::Slab) {
        // Those two are levels, and `cargo xtask cross` compares those.
        same_state(
            &summary,
            &on_host(scene, field(&summary, "steps")?, is_short)?,
        )?;
    }
    let figure = |key| field(&summary, key);
    Ok(Row {
        core,
        scene,
        steps: figure("steps")?,
        mean: figure("mean")?,
        worst: figure("worst")?,
        hash: figure("hash")?,
        flash: firmware::flash_bytes(&image)?,
        world: figure("world")?,
        stack: figure("stack")?,
        statics: figure("statics")?,
        notes: log,
    })
}

fn on_host(scene: Scene, steps: u32, is_short: bool) -> Result<String> {
    let mut program = Command::new(desktop::truestep("hash-truestep", is_short)?);
    program.arg(scene.name()).arg(steps.to_string()).read()
}

fn same_state(chip: &str, host: &str) -> Result<()> {
    let (chip, host): (String, String) = (field(chip, "state")?, field(host, "state")?);
    ensure!(
        chip == host,
        "it ends with the hash {chip}, and the host with {host}"
    );
    Ok(())
}

/// Builds the image that runs one scene.
pub fn build(scene: Scene, core: Core, features: &[&str]) -> Result<PathBuf> {
    let mut features = features.to_vec();
    features.extend(scene.feature());
    features.extend((core == Core::Microbit).then_some("microbit"));
    core.chip()
        .cargo("build")?
        .current_dir(folder())
        .args(["--package", "bench-chips", "--profile", "chip"])
        .args(["--bin", scene.name(), "--features", &features.join(",")])
        .executable()
}

/// Runs an image, and returns its log.
pub fn boot(core: Core, image: &Path) -> Result<Vec<String>> {
    let log = firmware::run(core.chip(), image)?;
    if let Some(failure) = log.failure {
        bail!("{} failed: {failure}", image.display());
    }
    Ok(log.lines)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chip_must_end_with_the_hosts_hash() {
        let host = "lanes=avx2 state=00ff\n";
        assert!(same_state("steps=3 state=00ff", host).is_ok());
        assert!(same_state("steps=3 state=00fe", host).is_err());
        assert!(same_state("steps=3", host).is_err());
    }
}
