//! Running other programs, with errors that say which one failed and why.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use serde_json::Value;
use tempfile::NamedTempFile;

/// An emulated program that runs for longer than this has hung. An hour's replay takes minutes.
const PATIENCE: Duration = Duration::from_secs(20 * 60);
const POLL_INTERVAL: Duration = Duration::from_millis(20);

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

    /// For a `cargo build` of one program: returns where the program is.
    fn executable(&mut self) -> Result<PathBuf>;

    /// For a cargo command that builds: returns the last file that it made whose path contains `part`.
    fn artifact(&mut self, part: &str) -> Result<PathBuf>;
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

    fn executable(&mut self) -> Result<PathBuf> {
        last_built(self, "program", |message| message["executable"].as_str())
    }

    fn artifact(&mut self, part: &str) -> Result<PathBuf> {
        last_built(self, part, |message| {
            let files = message["filenames"].as_array()?.iter();
            files
                .filter_map(Value::as_str)
                .find(|file| file.contains(part))
        })
    }
}

/// Runs a cargo command that builds, and returns the last path that `find` takes from one of its messages.
fn last_built(
    cargo: &mut Command,
    what: &str,
    find: impl Fn(&Value) -> Option<&str>,
) -> Result<PathBuf> {
    let messages = cargo
        .arg("--message-format=json-render-diagnostics")
        .read()?;
    let path = messages.lines().rev().find_map(|line| {
        let message: Value = serde_json::from_str(line).ok()?;
        find(&message).map(PathBuf::from)
    });
    path.with_context(|| format!("`{}` built no {what}", describe(cargo)))
}

/// Collects a command's output whatever its exit status, and stops it if it hangs.
pub fn capture(command: &mut Command) -> Result<Output> {
    // Files, because a pipe that nobody drains would block the child.
    let (stdout, stderr) = (NamedTempFile::new()?, NamedTempFile::new()?);
    command
        .stdin(Stdio::null())
        .stdout(stdout.reopen()?)
        .stderr(stderr.reopen()?);
    let mut child = command
        .spawn()
        .map_err(|error| cannot_start(command, error))?;
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        if let Some(status) = child.try_wait()? {
            let (stdout, stderr) = (fs::read(stdout)?, fs::read(stderr)?);
            return Ok(Output {
                status,
                stdout,
                stderr,
            });
        }
        thread::sleep(POLL_INTERVAL);
    }
    child.kill()?;
    child.wait()?;
    bail!("`{}` was stopped after {PATIENCE:?}", describe(command))
}

/// Fails with every error of jobs that have all run, so that one does not hide the next.
pub fn all_of(results: impl IntoIterator<Item = Result<()>>) -> Result<()> {
    let errors = results.into_iter().filter_map(Result::err);
    let errors: Vec<_> = errors.map(|error| format!("{error:#}")).collect();
    ensure!(errors.is_empty(), "{}", errors.join("\nerror: "));
    Ok(())
}

/// The error for a command that never ran.
pub fn cannot_start(command: &Command, error: io::Error) -> Error {
    let program = command.get_program().display();
    let remedy = match command.get_program().to_str() {
        Some("scp") => "it comes with OpenSSH",
        Some("adb") => "it comes with Android's platform tools",
        Some("probe-rs") => "`cargo install probe-rs-tools` adds it",
        _ => "run `cargo xtask setup`",
    };
    match error.kind() {
        ErrorKind::NotFound => anyhow!("{program} is not installed: {remedy}"),
        _ => anyhow!("cannot start {program}: {error}"),
    }
}

fn describe(command: &Command) -> String {
    let program = Path::new(command.get_program()).file_name();
    let words = program.into_iter().chain(command.get_args());
    let words: Vec<_> = words.map(|word| word.to_string_lossy()).collect();
    words.join(" ")
}
