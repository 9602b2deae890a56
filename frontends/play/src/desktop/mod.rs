//! Playing in a [`Window`], in a loop that blocks until the player quits.

mod launch;
mod local;
mod pace;
mod shared;

use std::error::Error;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use truestep_host::Session;

pub use launch::{PlayArgs, leave_match};
pub use pace::Pace;

use crate::{Play, Stage, Window, title};

/// The most frames a second.
const FRAME_RATE: u32 = 60;

/// Plays until the player quits. The caller then finishes the session, whatever the result.
///
/// Ctrl-C and other requests to terminate count as quitting, so they lose no recording. A second
/// one ends the process at once.
///
/// # Errors
/// If the window fails, or the game parts from its replay.
pub fn run(window: &mut dyn Window, session: &mut Session) -> Result<(), Box<dyn Error>> {
    run_play(window, Play::new(session))
}

fn run_play(window: &mut dyn Window, mut play: Play<impl Stage>) -> Result<(), Box<dyn Error>> {
    let mut pace = Pace::new(FRAME_RATE)?;
    let (mut last, mut shown) = (Instant::now(), title(play.stage().game()));
    while !pace.is_interrupted() {
        window
            .events()
            .into_iter()
            .for_each(|event| play.handle(event));
        if play.has_quit() {
            break;
        }
        let now = Instant::now();
        play.advance(now - last)?;
        last = now;
        if shown != title(play.stage().game()) {
            shown = title(play.stage().game());
            window.set_title(&shown);
        }
        play.present(window.size(), |picture| window.show(picture))?;
        pace.wait();
    }
    Ok(())
}

/// Prints an error, a warning or a note. If even that fails there is no one left to tell.
pub fn tell(kind: &str, message: impl Display) {
    // In one write, since two peers may share a terminal.
    _ = io::stderr().write_all(format!("{kind}: {message}\n").as_bytes());
}

fn tell_of(recording: Option<PathBuf>) {
    if let Some(path) = recording {
        _ = writeln!(io::stdout(), "recorded {}", path.display());
    }
}
