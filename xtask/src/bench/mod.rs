//! `cargo xtask bench`: prints the tables of docs/performance.md. A missed budget is no error.

mod chips;
mod desktop;
mod profile;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Subcommand};

use crate::shell::{Run, cargo, root};

#[derive(Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Options {
    /// Only show that both halves start: one round on the desktop, one scene on each chip
    #[arg(long)]
    short: bool,
    #[command(subcommand)]
    part: Option<Part>,
}

#[derive(Subcommand)]
enum Part {
    /// Time Truestep beside Rapier
    Desktop {
        /// How often each scene runs in each engine. The fastest run counts
        #[arg(long, default_value_t = desktop::ROUNDS)]
        #[arg(value_parser = clap::value_parser!(u32).range(1..))]
        rounds: u32,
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
    /// Show which functions a step's instructions go to, on an emulated chip
    Profile {
        /// The scene to run
        scene: chips::Scene,
        /// The chip to run it on
        #[arg(long, default_value = "m4")]
        chip: chips::Core,
    },
    /// Replace the frozen `jeep` scene with the current golden drive of `minnesota`
    Freeze,
}

pub fn run(options: &Options) -> Result<()> {
    match options.part {
        Some(Part::Desktop { rounds }) => desktop::run(rounds),
        Some(Part::Chips { scene, chip }) => chips::run(scene, chip),
        Some(Part::Profile { scene, chip }) => profile::run(scene, chip),
        Some(Part::Freeze) => freeze(),
        None if options.short => {
            desktop::run(1)?;
            chips::run(Some(chips::Scene::MiniPit), Some(chips::Core::M0))?;
            chips::run(Some(chips::Scene::Jeep), Some(chips::Core::M4))
        }
        None => {
            desktop::run(desktop::ROUNDS)?;
            chips::run(None, None)
        }
    }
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
        .run()
}

fn verdict(within_budget: bool) -> &'static str {
    if within_budget { "met" } else { "MISSED" }
}
