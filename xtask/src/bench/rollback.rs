//! What a snapshot and a rollback cost.

use std::process::Command;

use anyhow::Result;

use super::{desktop, verdict};
use crate::figures::field;
use crate::programs;
use crate::shell::Run;
use crate::table::markdown;

pub fn run(is_short: bool) -> Result<()> {
    let race = tempfile::NamedTempFile::new()?;
    let (steps, rounds) = if is_short { ("3", "1") } else { ("600", "7") };
    Command::new(programs::command_line(is_short)?)
        .args(["run", "race", "--demo", "--record"])
        .arg(race.path())
        .args(is_short.then_some("--steps=16"))
        .read()?;
    let timer = desktop::truestep("rollback-truestep", is_short)?;
    let line = Command::new(timer)
        .args([steps, rounds])
        .arg(race.path())
        .read()?;
    let row = |words: &str, [top, bottom]: [&str; 2], goal: Option<f64>| -> Result<_> {
        let (top, bottom): (f64, f64) = (field(&line, top)?, field(&line, bottom)?);
        let goal = goal.map(|goal| format!("{goal}, {}", verdict(top / bottom <= goal)));
        Ok([
            words.to_owned(),
            format!("{top:.0}"),
            format!("{bottom:.0}"),
            format!("{:.2}", top / bottom),
            goal.unwrap_or_default(),
        ])
    };
    let rows = [
        row(
            "`pile`: µs for a snapshot and a restore, and for a step",
            ["pile_both", "pile_step"],
            Some(0.15),
        )?,
        row(
            "`pile`: kB of the largest snapshot, and bodies",
            ["pile_kb", "pile_bodies"],
            Some(1.0),
        )?,
        row(
            "`race`: µs for a restore and 8 steps, and for the 8 alone",
            ["race_restored", "race_plain"],
            Some(1.2),
        )?,
        row(
            "`race`: the same with a snapshot and a hash after each step",
            ["race_kept", "race_plain"],
            None,
        )?,
    ];
    println!(
        "\n{}",
        markdown(["", "this", "beside", "ratio", "goal"], &rows)
    );
    println!("Fastest of {rounds}, {}.", desktop::machine()?);
    Ok(())
}
