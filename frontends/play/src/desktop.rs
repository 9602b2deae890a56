//! Playing a [`Session`] in a [`Window`], on a thread of its own.

use std::error::Error;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use signal_hook::consts::TERM_SIGNALS;
use truestep_game::Input;
use truestep_host::{Reload, Session};
use truestep_levels::BuiltIn;

use crate::{OwnedGame, Play, Reloaded, Stage, Window, title};

/// The least time between frames: 60 a second.
const FRAME_TIME: Duration = Duration::from_micros(16_667);

/// Plays until the player quits. The caller then finishes the session, whatever the result.
///
/// Ctrl-C and other requests to terminate count as quitting, so they lose no recording. A second
/// one ends the process at once.
///
/// # Errors
/// If the window fails, or the game parts from its replay.
pub fn run(window: &mut dyn Window, session: &mut Session) -> Result<(), Box<dyn Error>> {
    let interrupted = watch_for_signals()?;
    let mut play = Play::new(session);
    let mut last = Instant::now();
    let (mut due, mut shown) = (last, title(play.stage().game()));
    while !interrupted.load(Ordering::Relaxed) {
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

        // Kept to a schedule, so that oversleeping once does not slow every later frame.
        due = (due + FRAME_TIME).max(now);
        thread::sleep(due.saturating_duration_since(Instant::now()));
    }
    Ok(())
}

fn watch_for_signals() -> io::Result<Arc<AtomicBool>> {
    let interrupted = Arc::default();
    for &signal in TERM_SIGNALS {
        signal_hook::flag::register_conditional_default(signal, Arc::clone(&interrupted))?;
        signal_hook::flag::register(signal, Arc::clone(&interrupted))?;
    }
    // A closing terminal may send this more than once.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGHUP, Arc::clone(&interrupted))?;
    Ok(interrupted)
}

fn tell_of(recording: Option<PathBuf>) {
    if let Some(path) = recording {
        let _ = writeln!(io::stdout(), "recorded {}", path.display());
    }
}

impl Stage for &mut Session {
    fn game(&self) -> &OwnedGame {
        Session::game(self)
    }

    fn step(&mut self, input: Input) -> Result<(), Box<dyn Error>> {
        Ok(Session::step(self, input).map(drop)?)
    }

    fn remaining(&self) -> Option<u64> {
        Session::remaining(self)
    }

    fn start(&mut self, level: Option<&'static BuiltIn>) -> bool {
        let started = match level {
            Some(level) => self.switch_to(level),
            None => self.restart(),
        };
        started
            .map(tell_of)
            .inspect_err(|error| _ = writeln!(io::stderr(), "error: {error}"))
            .is_ok()
    }

    fn follow_files(&mut self, elapsed: Duration) -> Option<Reloaded> {
        let reloaded = match self.reload_if_changed(elapsed)? {
            Reload::Failed(error) => {
                let _ = writeln!(io::stderr(), "error: {error}");
                return Some(Reloaded::Failed);
            }
            Reload::Restarted(recording) => {
                tell_of(recording);
                Reloaded::Restarted
            }
            _ => Reloaded::Restyled,
        };
        for note in self
            .notes()
            .into_iter()
            .chain(["the level is reloaded".into()])
        {
            let _ = writeln!(io::stderr(), "note: {note}");
        }
        Some(reloaded)
    }
}
