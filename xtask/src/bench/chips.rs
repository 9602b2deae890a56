//! Counts instructions, flash and RAM on the emulated chips. These figures repeat exactly.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use object::{Object, ObjectSegment};

use super::{folder, verdict};
use crate::firmware::{self, field};
use crate::shell::Run;
use crate::table::{markdown, thousands};
use crate::target::{CORTEX_M0, CORTEX_M4, Chip};

const KIB: u64 = 1024;

#[derive(Clone, Copy, ValueEnum)]
pub enum Scene {
    MiniPyramid,
    MiniPit,
    Jeep,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Core {
    M4,
    M0,
}

impl Scene {
    fn name(self) -> &'static str {
        match self {
            Self::MiniPyramid => "mini-pyramid",
            Self::MiniPit => "mini-pit",
            Self::Jeep => "jeep",
        }
    }

    /// The budget, if there is one, and the goal for the mean instructions of a step.
    fn instruction_limits(self, core: Core) -> (Option<u64>, u64) {
        match (core, self) {
            (Core::M4, Self::MiniPyramid) => (Some(600_000), 250_000),
            (Core::M4, Self::MiniPit) => (Some(450_000), 180_000),
            (Core::M4, Self::Jeep) => (Some(400_000), 150_000),
            (Core::M0, Self::MiniPyramid) => (None, 1_400_000),
            (Core::M0, Self::MiniPit) => (None, 1_000_000),
            (Core::M0, Self::Jeep) => (None, 700_000),
        }
    }

    /// The budgets for flash and for RAM, in KiB.
    fn memory_budgets(self) -> [Option<u64>; 2] {
        match self {
            Self::MiniPyramid => [Some(192), Some(64)],
            Self::MiniPit => [None, None],
            Self::Jeep => [None, Some(64)],
        }
    }
}

impl Core {
    fn chip(self) -> &'static Chip {
        match self {
            Self::M4 => &CORTEX_M4,
            Self::M0 => &CORTEX_M0,
        }
    }
}

pub fn run(only_scene: Option<Scene>, only_core: Option<Core>) -> Result<()> {
    let (mut speeds, mut sizes, mut notes) = (Vec::new(), Vec::new(), Vec::new());
    for core in chosen(only_core) {
        for scene in chosen(only_scene) {
            let image = build(scene, core, &[])?;
            let mut log = boot(core, &image)?;
            let summary = log.pop().context("the image logged nothing")?;
            speeds.push(speed_row(scene, core, &summary)?);
            sizes.push(size_row(scene, core, &summary, flash_bytes(&image)?)?);
            notes.extend(log);
        }
    }
    let header = [
        "chip", "scene", "steps", "mean", "worst", "hash", "budget", "goal",
    ];
    println!("\nInstructions a step:\n\n{}", markdown(header, &speeds));
    let header = [
        "chip", "scene", "flash", "budget", "world", "stack", "statics", "RAM", "budget",
    ];
    println!("KiB:\n\n{}", markdown(header, &sizes));
    notes.dedup();
    notes.iter().for_each(|note| println!("{note}"));
    Ok(())
}

fn chosen<T: ValueEnum + Copy>(only: Option<T>) -> Vec<T> {
    only.map_or(T::value_variants().to_vec(), |one| vec![one])
}

/// Builds the image that runs one scene.
pub fn build(scene: Scene, core: Core, features: &[&str]) -> Result<PathBuf> {
    let mut features = features.to_vec();
    features.extend(matches!(scene, Scene::Jeep).then_some("jeep"));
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

fn speed_row(scene: Scene, core: Core, summary: &str) -> Result<[String; 8]> {
    let count = |key| field(summary, key).map(thousands);
    let mean: u64 = field(summary, "mean")?;
    let (budget, goal) = scene.instruction_limits(core);
    Ok([
        core.chip().name.to_owned(),
        format!("`{}`", scene.name()),
        count("steps")?,
        thousands(mean),
        count("worst")?,
        count("hash")?,
        budget_cell(mean, budget, 1),
        thousands(goal),
    ])
}

fn size_row(scene: Scene, core: Core, summary: &str, flash: u64) -> Result<[String; 9]> {
    let kib = |bytes: u64| format!("{:.1}", bytes as f64 / KIB as f64);
    let bytes = |key| field::<u64>(summary, key);
    let (world, stack, statics) = (bytes("world")?, bytes("stack")?, bytes("statics")?);
    let ram = world + stack + statics;
    let [flash_budget, ram_budget] = scene.memory_budgets();
    Ok([
        core.chip().name.to_owned(),
        format!("`{}`", scene.name()),
        kib(flash),
        budget_cell(flash, flash_budget, KIB),
        kib(world),
        kib(stack),
        kib(statics),
        kib(ram),
        budget_cell(ram, ram_budget, KIB),
    ])
}

fn budget_cell(value: u64, budget: Option<u64>, unit: u64) -> String {
    let cell = |budget| format!("{}, {}", thousands(budget), verdict(value <= budget * unit));
    budget.map(cell).unwrap_or_default()
}

/// Everything that a flasher would write: code, constants and the initial values of statics.
fn flash_bytes(image: &Path) -> Result<u64> {
    let bytes = fs::read(image)?;
    let elf = object::File::parse(&*bytes)?;
    Ok(elf.segments().map(|segment| segment.file_range().1).sum())
}
