//! `cargo xtask purity`: fails if the engine or the game has a float operation or an allocator.
//!
//! No one view shows everything, so there are four:
//!
//! | view | also sees |
//! | --- | --- |
//! | source | code for every target and feature |
//! | MIR | inferred types, expanded macros, and generic or inline code that nobody calls yet |
//! | object code | what the crate pulls in from a dependency's generic and inline code |
//! | linked firmware | everything that a replay can reach, in any crate |

mod compiled;
mod source;
#[cfg(test)]
mod tests;

use anyhow::{Result, ensure};

use crate::firmware;
use crate::shell::root;
use crate::target::CORTEX_M0;

const PURE_CRATES: [&str; 2] = ["core", "game"];

pub fn run() -> Result<()> {
    for name in PURE_CRATES {
        let folder = root().join(name);
        report(&format!("{name}, source"), &source::check(&folder)?)?;
        report(
            &format!("{name}, MIR and object code"),
            &compiled::check_crate(&folder)?,
        )?;
    }
    // The image of `cross --short`, so that CI links it once.
    let image = firmware::build(&CORTEX_M0, None, Some(crate::cross::SHORT_STEPS))?;
    report("linked firmware", &compiled::check_symbols(&image)?)
}

fn report(view: &str, findings: &[String]) -> Result<()> {
    ensure!(
        findings.is_empty(),
        "a float or an allocator in {view}:\n  {}",
        findings.join("\n  ")
    );
    println!("{view}: no float, no allocator");
    Ok(())
}
