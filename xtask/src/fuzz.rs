//! `cargo xtask fuzz`: runs libFuzzer on the targets of fuzz/, with overflow checks on.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use clap::builder::PossibleValuesParser;

use crate::shell::{Run, all_of, cargo, root, target_dir};
use crate::target::rustc_fact;

const TARGETS: [&str; 7] = [
    "level", "replay", "save", "source", "grid", "packets", "calls",
];

/// An input that takes longer or more than this counts as a fault.
const BOUNDS: [&str; 2] = ["-timeout=20", "-rss_limit_mb=3000"];

/// Look for bytes that make a reader or the engine panic, overflow or hang
#[derive(clap::Args)]
pub struct Options {
    /// [default: all]
    #[arg(value_parser = PossibleValuesParser::new(TARGETS))]
    targets: Vec<String>,
    /// For each
    #[arg(long, default_value_t = 600)]
    seconds: u32,
}

pub fn folder() -> PathBuf {
    root().join("fuzz/driver")
}

pub fn run(options: &Options) -> Result<()> {
    let is_installed = cargo()
        .args(["fuzz", "--version"])
        .stderr(Stdio::null())
        .output();
    ensure!(
        is_installed.is_ok_and(|output| output.status.success()),
        "cargo-fuzz is not installed: `cargo install --locked cargo-fuzz` adds it"
    );
    // Only `math/lane` is unsafe, and with no sanitizer a stable compiler will do.
    let built = target_dir().join("fuzz");
    cargo()
        .args([
            "fuzz",
            "build",
            "--sanitizer=none",
            "--debug-assertions",
            "--codegen-units=16",
        ])
        .args([
            "--fuzz-dir".as_ref(),
            folder().as_os_str(),
            "--target-dir".as_ref(),
            built.as_os_str(),
        ])
        .run()?;
    let driver = built.join(rustc_fact("host")?).join("release/driver");
    let chosen = TARGETS
        .into_iter()
        .filter(|name| options.targets.is_empty() || options.targets.iter().any(|own| own == name));
    all_of(chosen.map(|name| {
        let (corpus, faults) = (built.join("corpus").join(name), built.join(format!("{name}-")));
        fs::create_dir_all(&corpus)?;
        Command::new(&driver)
            .env("TRUESTEP_FUZZ", name)
            .env("TRUESTEP_CORPUS", &corpus)
            .arg(&corpus)
            .args(BOUNDS)
            .arg(format!("-max_total_time={}", options.seconds))
            .arg(format!("-artifact_prefix={}", faults.display()))
            .run()
            .with_context(|| format!("`{name}` found a fault; once it is mended, keep its input as fuzz/found/WHAT.{name}"))
    }))
}
