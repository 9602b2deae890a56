//! Compares a world of 10,000 bodies with one of 1,000.

use std::process::Command;

use anyhow::{Result, bail};

use super::{desktop, verdict};
use crate::figures::field;
use crate::shell::Run;
use crate::table::{markdown, thousands};

pub const STEPS: u32 = 600;
pub const ROUNDS: u32 = 7;

const BYTES_A_BODY_GOAL: u64 = 4000;

/// Work that grew with the world would take 10 times as long. This allows for colder caches and a
/// deeper tree.
const FLAT: Option<f64> = Some(3.0);

/// Each row's words, its key, the nanoseconds or bytes in its unit, and the goal for its ratio.
const ROWS: [(&str, &str, f64, Option<f64>); 9] = [
    ("pile: a step, ms", "pile_step", 1e6, Some(13.0)),
    ("pile: memory, MB", "pile_bytes", 1e6, Some(10.0)),
    (
        "pile: room for contacts, thousands",
        "pile_contacts",
        1e3,
        None,
    ),
    ("stacks, awake: add a body, µs", "awake_add", 1e3, FLAT),
    (
        "stacks, awake: remove a body, µs",
        "awake_remove",
        1e3,
        FLAT,
    ),
    ("stacks, asleep: add a body, µs", "asleep_add", 1e3, FLAT),
    (
        "stacks, asleep: remove a body, µs",
        "asleep_remove",
        1e3,
        FLAT,
    ),
    (
        "stacks, asleep: the step after 100 of each, ms",
        "asleep_next_step",
        1e6,
        FLAT,
    ),
    ("stacks, asleep: a step, µs", "asleep_idle_step", 1e3, FLAT),
];

pub fn run(steps: u32, rounds: u32, is_short: bool) -> Result<()> {
    let output = Command::new(desktop::truestep("scale-truestep", is_short)?)
        .args([steps.to_string(), rounds.to_string()])
        .read()?;
    let [small, large] = output.lines().collect::<Vec<_>>()[..] else {
        bail!("scale-truestep printed {output}");
    };
    let mut rows = Vec::new();
    for (words, key, unit, goal) in ROWS {
        let (small, large): (f64, f64) = (field(small, key)?, field(large, key)?);
        let ratio = large / small;
        let goal = goal.map(|goal| format!("{goal}, {}", verdict(ratio <= goal)));
        rows.push([
            words.to_owned(),
            format!("{:.2}", small / unit),
            format!("{:.2}", large / unit),
            format!("{ratio:.2}"),
            goal.unwrap_or_default(),
        ]);
    }
    let header = ["", "1,000 bodies", "10,000 bodies", "ratio", "goal"];
    println!("\n{}", markdown(header, &rows));
    let each = field::<u64>(small, "pile_bytes")?.div_ceil(field(small, "bodies")?);
    println!(
        "`pile` takes {} bytes a body (goal {}, {}).",
        thousands(each),
        thousands(BYTES_A_BODY_GOAL),
        verdict(each <= BYTES_A_BODY_GOAL)
    );
    println!(
        "{steps} steps of each pile, fastest of {rounds}, {}.",
        desktop::machine()?
    );
    Ok(())
}
