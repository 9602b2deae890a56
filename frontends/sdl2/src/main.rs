//! Plays Truestep in an SDL2 window: with OpenGL ES 2, a keyboard, a mouse, gamepads, touch and tilt.

mod accelerometer;
mod gamepads;
mod gl;
mod screen;
#[cfg(test)]
mod tests;
mod window;

use std::error::Error;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use truestep_game::Input;
use truestep_host::{Output, Session, refuse_overwriting};
use truestep_play::{DEFAULT_SIZE, Framing, PlayArgs, tell};

use crate::accelerometer::Accelerometer;
use crate::screen::{Choice, Screen, Showing, cannot_open, start_video};
use crate::window::SdlWindow;

/// Plays a level of Truestep with a keyboard, a mouse, a gamepad, or touch and tilt.
#[derive(Parser)]
#[command(name = "truestep-sdl2", version, group = clap::ArgGroup::new("picture"))]
struct Arguments {
    /// What draws the picture
    #[arg(long, value_enum, default_value_t)]
    renderer: Choice,
    /// Fill the screen
    #[arg(long)]
    fullscreen: bool,
    /// The folder of the tilt sensor [default: the first under /sys/bus/iio/devices]
    #[arg(long, value_name = "FOLDER")]
    accelerometer: Option<PathBuf>,
    /// The degrees by which the picture is turned clockwise on a tablet's panel, for tilt
    #[arg(long, value_name = "DEGREES", default_value = "0")]
    #[arg(value_parser = PossibleValuesParser::new(["0", "90", "180", "270"]).try_map(|text| text.parse::<u16>()))]
    screen_turn: u16,
    /// Do not play: write a picture, as `truestep run` does, but with this renderer
    #[arg(long, value_name = "FILE.png", group = "picture", conflicts_with_all = ["role", "connect", "split"])]
    screenshot: Option<PathBuf>,
    /// The steps before that picture [default: the replay's length, or none]
    #[arg(long, value_name = "N", requires = "picture")]
    steps: Option<u64>,
    #[command(flatten)]
    framing: Framing,
    #[command(flatten)]
    play: PlayArgs,
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            tell("error", error);
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &Arguments) -> Result<(), Box<dyn Error>> {
    let Some(path) = &arguments.screenshot else {
        return arguments.play.play(
            |level, options| Ok(Session::open(level, options)?),
            |title| Ok(Box::new(open(arguments, title)?)),
        );
    };
    let mut session = Session::open(arguments.play.level(), &arguments.play.options)?;
    for note in session.notes() {
        tell("note", note);
    }
    photograph(arguments, &mut session, path)?;
    if let Some(path) = session.finish()? {
        let _ = writeln!(io::stdout(), "recorded {}", path.display());
    }
    Ok(())
}

fn open(arguments: &Arguments, title: &str) -> Result<SdlWindow, Box<dyn Error>> {
    let named = arguments
        .accelerometer
        .as_deref()
        .map(Accelerometer::open)
        .transpose()?;
    let tilt = named
        .or_else(Accelerometer::find)
        .map(|sensor| sensor.turned(arguments.screen_turn).watch());
    let showing = if arguments.fullscreen {
        Showing::Fullscreen
    } else {
        Showing::Windowed
    };
    Ok(SdlWindow::open(
        &sdl2::init().map_err(cannot_open)?,
        title,
        (arguments.renderer, showing),
        tilt,
    )?)
}

fn photograph(
    arguments: &Arguments,
    session: &mut Session,
    path: &Path,
) -> Result<(), Box<dyn Error>> {
    let recording = &arguments.play.options.record;
    refuse_overwriting(
        &[&session.files(), arguments.play.options.load.as_slice()].concat(),
        &[path]
            .into_iter()
            .chain(recording.as_deref())
            .collect::<Vec<_>>(),
    )?;
    let mut output = Output::create(path)?;
    let video = start_video(&sdl2::init().map_err(cannot_open)?)?;
    let mut screen = Screen::open(&video, "Truestep", arguments.renderer, Showing::Hidden)?;
    let mut photographer = arguments.framing.photographer(session.game());
    for _ in 0..arguments.steps.or(session.remaining()).unwrap_or(0) {
        session.step(&[Input::NONE])?;
        photographer.observe(session.game());
    }
    let size = arguments.framing.size.unwrap_or(DEFAULT_SIZE);
    let frame = photographer.present(session.game(), size, 0.0, |picture| {
        screen.photograph(picture)
    })?;
    output.write(&frame.to_png())?;
    Ok(output.commit()?)
}
