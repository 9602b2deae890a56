//! `cargo xtask bench`: prints the tables of docs/performance.md. A missed goal is no error.

mod budgets;
mod chart;
mod chip_tables;
mod chips;
mod desktop;
mod drawing;
mod import;
mod levels;
mod neon;
mod profile;
mod rollback;
mod scale;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Subcommand};

use crate::shell::{Run, cargo, root};

/// Of each scene in a short run.
const SHORT_STEPS: u32 = 3;

#[derive(Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Options {
    /// Only show that the timed parts start: a few unoptimized steps of `desktop`, `scale` and `rollback`, and the small files
    /// of `import`
    #[arg(long)]
    short: bool,
    #[command(subcommand)]
    part: Option<Part>,
}

#[derive(Subcommand)]
enum Part {
    /// Time Truestep beside Rapier, and draw the chart
    Desktop {
        /// How often each scene runs in each engine. The fastest run counts
        #[arg(long, default_value_t = desktop::ROUNDS)]
        #[arg(value_parser = clap::value_parser!(u32).range(1..))]
        rounds: u32,
    },
    /// Compare worlds of 1,000 and of 10,000 bodies
    Scale {
        /// How many steps each pile runs
        #[arg(long, default_value_t = scale::STEPS)]
        #[arg(value_parser = clap::value_parser!(u32).range(1..))]
        steps: u32,
        /// How often each measurement is made. The fastest counts
        #[arg(long, default_value_t = scale::ROUNDS)]
        #[arg(value_parser = clap::value_parser!(u32).range(1..))]
        rounds: u32,
    },
    /// Time snapshots and rollbacks
    Rollback,
    /// Time the importer and the baker
    Import,
    /// Time the software rasterizer, and count its instructions with Valgrind
    Draw,
    /// Time each level of the game, and count its instructions and memory on an emulated Cortex-M4
    Levels,
    /// Count instructions on emulated aarch64, with NEON and without
    Neon {
        /// How many steps each scene runs
        #[arg(long, default_value_t = neon::STEPS)]
        #[arg(value_parser = clap::value_parser!(u32).range(1..))]
        steps: u32,
    },
    /// Count instructions and memory on the emulated chips
    Chips {
        /// Only this scene
        #[arg(long)]
        scene: Option<chips::Scene>,
        /// Only this chip
        #[arg(long)]
        chip: Option<chips::Core>,
    },
    /// Measure the chips, and fail if a figure is over 5% worse than in benches/budgets.json
    Check {
        /// Write the figures to that file instead
        #[arg(long)]
        record: bool,
        /// Only the rigid scenes, on the Cortex-M4
        #[arg(long, conflicts_with = "record")]
        short: bool,
    },
    /// Show which functions a step's instructions go to, on an emulated chip
    Profile {
        /// The scene to run
        scene: chips::Scene,
        /// The chip to run it on
        #[arg(long, default_value = "m4")]
        chip: chips::Core,
        /// Only this many of the costliest steps
        #[arg(long, value_name = "STEPS")]
        worst: Option<usize>,
    },
    /// Replace the frozen `jeep` scene with the current golden drive of `minnesota`, and bake `slab` again
    Freeze,
}

pub fn run(options: &Options) -> Result<()> {
    match options.part {
        Some(Part::Desktop { rounds }) => desktop::run(rounds, false),
        Some(Part::Scale { steps, rounds }) => scale::run(steps, rounds, false),
        Some(Part::Rollback) => rollback::run(false),
        Some(Part::Import) => import::run(false),
        Some(Part::Draw) => drawing::run(),
        Some(Part::Levels) => levels::run(),
        Some(Part::Neon { steps }) => neon::run(steps),
        Some(Part::Chips { scene, chip }) => print_chips(scene, chip),
        Some(Part::Check { record, short }) => budgets::run(record, short),
        Some(Part::Profile { scene, chip, worst }) => profile::run(scene, chip, worst),
        Some(Part::Freeze) => freeze(),
        None if options.short => {
            eprintln!("A short run is not built as users get it, so none of its times counts.");
            desktop::run(1, true)?;
            rollback::run(true)?;
            import::run(true)?;
            scale::run(SHORT_STEPS, 1, true)
        }
        None => {
            desktop::run(desktop::ROUNDS, false)?;
            scale::run(scale::STEPS, scale::ROUNDS, false)?;
            rollback::run(false)?;
            import::run(false)?;
            drawing::run()?;
            levels::run()?;
            neon::run(neon::STEPS)?;
            print_chips(None, None)
        }
    }
}

fn print_chips(scene: Option<chips::Scene>, chip: Option<chips::Core>) -> Result<()> {
    chips::measure(scene, chip, false).map(|rows| chip_tables::print(&rows))
}

/// The benchmarks' workspace.
pub fn folder() -> PathBuf {
    root().join("benches")
}

/// A recording holds its level, so later changes to `minnesota` leave the benchmark alone.
fn freeze() -> Result<()> {
    cargo()
        .args(["run", "--release", "--"])
        .args(["run", "minnesota", "--demo", "--record"])
        .arg(folder().join("chips/jeep.replay"))
        .run()?;
    cargo()
        .args(["run", "--release", "--", "bake", "--bare"])
        .arg(folder().join("chips/slab.toml"))
        .arg("--out")
        .arg(folder().join("chips/slab.level"))
        .run()
}

fn verdict(met: bool) -> &'static str {
    if met { "met" } else { "MISSED" }
}
