//! The `truestep` command.

mod bake;
mod console;
mod diff;
mod footprint;
mod import;
mod inspect;
mod launch;
mod list;
mod netplay;
mod particles;
mod pictures;
mod progress;
mod reading;
mod report;
mod run;
mod serve;
mod size;
mod solids;
mod summary;
mod trace;
mod verify;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use truestep_play::PlayArgs;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const LEVEL_HELP: &str =
    "A built-in level's name, a .toml source or its folder, a baked level or a replay";

/// A 3D physics engine with the same bits on every device. With no command, plays the first level.
#[derive(Parser)]
#[command(name = "truestep", version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Play a level in a window
    #[command(mut_arg("level", |level| level.help(LEVEL_HELP).required_unless_present("connect")))]
    Play(Box<PlayArgs>),
    /// Simulate a level with no window
    Run(Box<run::Arguments>),
    /// Simulate a level for `play --connect` to draw
    Serve(serve::Arguments),
    /// List the built-in levels
    Levels(list::Arguments),
    /// Check replays against their hashes
    Verify(verify::Arguments),
    /// Name the first step, body and field at which two replays part
    Diff(diff::Arguments),
    /// Bake a level's source into the file that devices read, and report its RAM and flash
    Bake(bake::Arguments),
    /// Turn an elevation file or a terrain mesh into a level, ready to drive
    Import(Box<import::Arguments>),
    /// Describe any file that Truestep reads or writes
    Inspect(inspect::Arguments),
    /// Print a script that completes these commands in a shell
    Completions {
        /// Which shell
        shell: Shell,
    },
}

fn main() -> ExitCode {
    execute(Arguments::parse().command).unwrap_or_else(|error| {
        console::tell("error", error);
        ExitCode::FAILURE
    })
}

fn execute(command: Option<Command>) -> Result<ExitCode> {
    match command {
        None => launch::first_level()?,
        Some(Command::Play(arguments)) => launch::level(&arguments)?,
        Some(Command::Serve(arguments)) => serve::run(&arguments)?,
        Some(Command::Run(arguments)) => run::run(&arguments)?,
        Some(Command::Levels(arguments)) => list::run(&arguments)?,
        Some(Command::Verify(arguments)) => verify::run(&arguments)?,
        Some(Command::Diff(arguments)) => return diff::run(&arguments),
        Some(Command::Bake(arguments)) => bake::run(&arguments)?,
        Some(Command::Import(arguments)) => import::run(&arguments)?,
        Some(Command::Inspect(arguments)) => inspect::run(&arguments)?,
        Some(Command::Completions { shell }) => {
            // The generator panics if it cannot write.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "truestep", &mut script);
            console::print(String::from_utf8(script)?.trim_end())?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
