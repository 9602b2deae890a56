//! Running other programs, with errors that say which one failed and why.

use std::env;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Error, Result, anyhow, ensure};

/// The root of the repository.
pub fn root() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().expect("xtask is a folder of the repository")
}

/// Where every workspace builds, so that they share what they can.
pub fn target_dir() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// The cargo that runs this program, at the root of the repository.
pub fn cargo() -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command
        .current_dir(root())
        .env("CARGO_TARGET_DIR", target_dir());
    command
}

/// Runs a command to its end. Any exit status but 0 is an error.
pub trait Run {
    /// Lets the command print.
    fn run(&mut self) -> Result<()>;

    /// Returns what the command printed to stdout.
    fn read(&mut self) -> Result<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        self.stdout(Stdio::inherit()).read().map(drop)
    }

    fn read(&mut self) -> Result<String> {
        let output = self.stderr(Stdio::inherit()).output();
        let output = output.map_err(|error| cannot_start(self, error))?;
        let status = output.status;
        ensure!(status.success(), "`{}` failed ({status})", describe(self));
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

/// The error for a command that never ran.
pub fn cannot_start(command: &Command, error: io::Error) -> Error {
    let program = command.get_program().display();
    match error.kind() {
        ErrorKind::NotFound => anyhow!("{program} is not installed: run `cargo xtask setup`"),
        _ => anyhow!("cannot start {program}: {error}"),
    }
}

fn describe(command: &Command) -> String {
    let program = Path::new(command.get_program()).file_name();
    let words = program.into_iter().chain(command.get_args());
    let words: Vec<_> = words.map(|word| word.to_string_lossy()).collect();
    words.join(" ")
}
