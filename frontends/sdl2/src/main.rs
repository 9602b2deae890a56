//! Plays Truestep in an SDL2 window, with a keyboard or a gamepad.

mod gamepads;
mod window;

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;
use truestep_host::{PlayArgs, Session};

/// Plays a level of Truestep with a keyboard or a gamepad.
#[derive(Parser)]
#[command(name = "truestep-sdl2", version)]
struct Arguments {
    #[command(flatten)]
    play: PlayArgs,
}

fn main() -> ExitCode {
    match play(&Arguments::parse().play) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn play(arguments: &PlayArgs) -> Result<(), Box<dyn Error>> {
    let mut session = Session::open(&arguments.level, &arguments.options())?;
    for note in session.notes() {
        eprintln!("note: {note}");
    }
    let title = truestep_play::title(&session);
    let played = window::open(&title, |window| truestep_play::run(window, &mut session))?;
    // The drive is worth keeping even if it ended badly.
    if let Some(path) = session.finish()? {
        let _ = writeln!(io::stdout(), "recorded {}", path.display());
    }
    played
}
