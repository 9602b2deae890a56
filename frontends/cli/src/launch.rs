//! `truestep play`, and `truestep` alone.

use std::path::{Path, PathBuf};

use truestep_host::{Options, Session};

use crate::play::{self, PlayError};
use crate::{Result, console, progress, run};

/// Plays a level in a window.
pub fn level(level: &Path, options: &Options) -> Result {
    let mut session =
        progress::showing(|progress| Session::open_showing(level, options, progress))?;
    for note in session.notes() {
        console::tell("note", note);
    }
    match play::window(&mut session) {
        Ok(()) => finish(session),
        Err(PlayError::NoWindow(why)) => {
            Err(format!("no window opened: {why}; `truestep run` simulates without one").into())
        }
        Err(PlayError::Failed(error)) => {
            // The drive so far is still worth keeping.
            if session.game().steps() > 0 {
                finish(session)?;
            }
            Err(error)
        }
    }
}

fn finish(session: Session) -> Result {
    match session.finish()? {
        Some(path) => console::print(format_args!("recorded {}", path.display())),
        None => Ok(()),
    }
}

/// Plays the first level, or runs its demo where no window can open.
pub fn first_level() -> Result {
    let level = truestep_host::first_level();
    let mut session = Session::open(level.as_ref(), &Options::default())?;
    let why = match play::window(&mut session) {
        Ok(()) => return Ok(()),
        Err(PlayError::Failed(error)) => return Err(error),
        Err(PlayError::NoWindow(why)) => why,
    };
    console::tell("note", format_args!("no window opened: {why}"));
    console::tell("note", format_args!("running the demo of {level} instead"));
    let screenshot = PathBuf::from(format!("truestep-{level}.png"));
    run::run(&run::Arguments::demo(level.into(), screenshot))
}
