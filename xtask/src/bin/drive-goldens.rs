//! `cargo xtask goldens`: lets the test driver play every level again, and rewrites the goldens.
//!
//! A program apart, because it links the engine, and the other tasks should not wait for that.

use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use truestep_game::{CheckError, Game, Replay};
use truestep_levels::{Golden, Recording};

fn main() -> ExitCode {
    let keep_revision = env::args().any(|argument| argument == "--keep-revision");
    let Err(error) = rewrite_all(keep_revision) else {
        return ExitCode::SUCCESS;
    };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn rewrite_all(keep_revision: bool) -> Result<()> {
    // Every level is driven before any is written, so that a failure changes nothing.
    let drives =
        truestep_levels::goldens().map(|golden| drive(golden, keep_revision).context(golden.name));
    let drives = drives.collect::<Result<Vec<_>>>()?;

    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../levels/goldens");
    for (golden, drive) in truestep_levels::goldens().zip(drives) {
        let changed = drive.bytes != golden.bytes;
        if changed {
            let path = folder.join(golden.name).with_extension("replay");
            fs::write(&path, &drive.bytes).with_context(|| path.display().to_string())?;
        }
        let (name, outcome) = (golden.name, drive.outcome.name());
        let file = if changed { "rewritten" } else { "unchanged" };
        println!(
            "{name}: {outcome}, {} steps, hash {:016x}, {file}",
            drive.steps, drive.hash
        );
    }
    Ok(())
}

fn drive(golden: Golden, keep_revision: bool) -> Result<Recording> {
    ensure!(
        keep_revision || !hashes_moved(golden)?,
        "its hashes moved, so users' recordings would fail as if their machine were at fault: \
         raise SIMULATION_REVISION, or pass --keep-revision if this one was never released"
    );
    // Refuses a drive that no longer wins, or that raises a flag.
    Ok(truestep_levels::record(golden)?)
}

/// Whether the old inputs give other hashes on the same level in the same revision.
fn hashes_moved(golden: Golden) -> Result<bool> {
    // A new level starts with an empty file.
    let (Ok(replay), level) = (Replay::parse(golden.bytes), golden.level) else {
        return Ok(false);
    };
    let capacity = level.level().capacity();
    let mut game = Game::new(level.baked, capacity, vec![0; capacity.words()])?;
    Ok(matches!(
        replay.check(&mut game),
        Err(CheckError::Mismatch { .. })
    ))
}
