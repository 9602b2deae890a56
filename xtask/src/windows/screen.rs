//! A private X server, and pictures of its screen.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use crate::picture::Picture;
use crate::shell::{Run, cannot_start};

/// The game's window fills a screen of this size.
const WIDTH: usize = 960;
const HEIGHT: usize = 540;

/// Only a fault takes this long.
const PATIENCE: Duration = Duration::from_secs(120);
const POLL: Duration = Duration::from_millis(50);

/// Polls until `check` gives a value.
pub fn wait_for<T>(what: &str, mut check: impl FnMut() -> Result<Option<T>>) -> Result<T> {
    let start = Instant::now();
    loop {
        if let Some(value) = check().with_context(|| format!("waiting for {what}"))? {
            return Ok(value);
        }
        ensure!(start.elapsed() < PATIENCE, "waited {PATIENCE:?} for {what}");
        sleep(POLL);
    }
}

/// A child process that does not outlive the test.
pub struct Process(Child);

impl Process {
    pub fn start(command: &mut Command) -> Result<Self> {
        command
            .spawn()
            .map(Self)
            .map_err(|error| cannot_start(command, error))
    }

    pub fn exit_status(&mut self) -> Result<Option<ExitStatus>> {
        Ok(self.0.try_wait()?)
    }

    pub fn ensure_running(&mut self) -> Result<()> {
        match self.exit_status()? {
            Some(status) => bail!("the program ended early with {status}"),
            None => Ok(()),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // SIGTERM lets Xvfb remove its socket and its frame buffer, which `Child::kill` would not.
        if let Ok(None) = self.0.try_wait() {
            let _ = Command::new("sh")
                .args(["-c", "kill $0", &self.0.id().to_string()])
                .status();
            let _ = wait_for("a program to end", || self.exit_status());
            let _ = self.0.kill();
        }
        let _ = self.0.wait();
    }
}

/// An Xvfb on a display number that it chose itself.
pub struct Screen {
    display: String,
    frame_buffer: PathBuf,
    _server: Process,
}

impl Screen {
    pub fn start(folder: &Path) -> Result<Self> {
        let log = folder.join("xvfb.log");
        let mut server = Process::start(
            Command::new("Xvfb")
                .args([
                    "-displayfd",
                    "1",
                    "-nolisten",
                    "tcp",
                    "-noreset",
                    "-nocursor",
                ])
                .args(["-screen", "0", &format!("{WIDTH}x{HEIGHT}x24"), "-fbdir"])
                .arg(folder)
                .stdout(Stdio::piped())
                .stderr(File::create(&log)?),
        )?;
        // It prints the number once it accepts clients.
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().context("Xvfb has no stdout")?)
            .read_line(&mut number)?;
        ensure!(
            !number.trim().is_empty(),
            "Xvfb did not start: see {}",
            log.display()
        );
        Ok(Self {
            display: format!(":{}", number.trim()),
            frame_buffer: folder.join("Xvfb_screen0"),
            _server: server,
        })
    }

    /// Points a command at this screen, and away from the user's own and their saved games.
    pub fn attach<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command
            .env("DISPLAY", &self.display)
            .env("SDL_VIDEODRIVER", "x11")
            .env("TRUESTEP_HOME", self.frame_buffer.with_file_name("home"))
            .env_remove("WAYLAND_DISPLAY")
    }

    pub fn xdotool(&self, arguments: &[&str]) -> Result<()> {
        self.attach(Command::new("xdotool").args(arguments)).run()
    }

    /// The frame buffer is an XWD file, which ends with the pixels: blue, green, red and a spare.
    pub fn capture(&self) -> Result<Picture> {
        let file = fs::read(&self.frame_buffer).context("reading Xvfb's frame buffer")?;
        let start = file
            .len()
            .checked_sub(4 * WIDTH * HEIGHT)
            .context("Xvfb's frame buffer is short")?;
        Ok(Picture::new(
            WIDTH,
            file[start..]
                .chunks_exact(4)
                .map(|bgr| [bgr[2], bgr[1], bgr[0]])
                .collect(),
        ))
    }
}
