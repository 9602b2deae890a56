//! Plays the game for real in each window: under its own Xvfb, with keys from xdotool.
//!
//! Every wait is for something seen on the screen, so a slow machine only takes longer.

mod screen;

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::picture::Picture;
use crate::programs;
use crate::shell::{Run, cargo, target_dir};
use screen::{Process, Screen, wait_for};

const LEVEL: &str = "minnesota";

/// Each window's name, its program, and the arguments that come before the level.
const WINDOWS: [(&str, &str, &[&str]); 3] = [
    ("minifb", "truestep", &["play"]),
    ("opengl", "truestep-sdl2", &["--renderer", "opengl"]),
    (FALLBACK, "truestep-sdl2", &[]),
];

/// This one finds no OpenGL, and must say so.
const FALLBACK: &str = "fallback";
const FALLBACK_NOTE: &str = "so the software rasterizer draws";

/// The lit part of the speed dial covers this many pixels at about 30 km/h.
const DIAL_AT_SPEED: usize = 380;

/// Metres by which the drive must end ahead of the same steps with no input.
const LEAST_DISTANCE: f64 = 5.0;

/// Tests each window, and keeps their screenshots and recordings in `target/windows`.
pub fn run(is_short: bool) -> Result<()> {
    let programs = programs::both(is_short)?;
    for (name, program, arguments) in WINDOWS {
        let folder = target_dir().join("windows").join(name);
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        fs::create_dir_all(&folder)?;
        let mut game = Command::new(programs.join(program));
        game.args(arguments)
            .arg(LEVEL)
            .arg("--record")
            .arg(folder.join("drive.replay"));
        let errors = folder.join("stderr.txt");
        game.stderr(fs::File::create(&errors)?);
        if name == FALLBACK {
            // Mesa then loads, and fails at its first use.
            game.envs([("LIBGL_ALWAYS_SOFTWARE", "1"), ("GALLIUM_DRIVER", "none")]);
        }
        let metres = play(&mut game, &folder)
            .and_then(|()| check_recording(&programs, &folder))
            .with_context(|| format!("the {name} window (see {})", folder.display()))?;
        let said = fs::read_to_string(errors)?;
        ensure!(
            said.contains(FALLBACK_NOTE) == (name == FALLBACK),
            "the {name} window said {said:?}"
        );
        println!(
            "{name}: drove {metres:.1} m; the recording verifies; see {}",
            folder.display()
        );
    }
    tests_with_a_display()
}

/// Runs the ignored tests of `truestep-sdl2`, each in a process of its own.
fn tests_with_a_display() -> Result<()> {
    let folder = target_dir().join("windows/renderers");
    fs::create_dir_all(&folder)?;
    let tests = cargo()
        .args([
            "test",
            "--no-run",
            "--workspace",
            "--exclude",
            "xtask",
            "--bin",
            "truestep-sdl2",
        ])
        .artifact("deps/truestep_sdl2")?;
    let (screen, listed) = (
        Screen::start(&folder)?,
        Command::new(&tests).args(["--ignored", "--list"]).read()?,
    );
    let names: Vec<_> = listed
        .lines()
        .filter_map(|line| line.strip_suffix(": test"))
        .collect();
    ensure!(
        !names.is_empty(),
        "truestep-sdl2 has no test that needs a display"
    );
    names.into_iter().try_for_each(|name| {
        let mut test = Command::new(&tests);
        test.args(["--ignored", "--nocapture", "--exact", name])
            .env("TRUESTEP_OUT", &folder);
        screen.attach(&mut test).run()
    })
}

/// Waits for the scene, holds the throttle until the dial shows speed, and quits with Escape.
fn play(game: &mut Command, folder: &Path) -> Result<()> {
    let screen = Screen::start(folder)?;
    let mut game = Process::start(screen.attach(game))?;
    let mut watch = |what: &str, file: &str, is_seen: &dyn Fn(&Picture) -> bool| {
        let mut picture = Picture::default();
        let seen = wait_for(what, || {
            game.ensure_running()?;
            picture = screen.capture()?;
            Ok(is_seen(&picture).then_some(()))
        });
        // A picture of a failure is the most useful of all.
        let saved = picture.save(&folder.join(file));
        seen.and(saved).map(|()| picture)
    };

    let start = watch(
        "the sky, the ground and the jeep",
        "start.png",
        &shows_scene,
    )?;
    ensure!(
        dial(&start) < DIAL_AT_SPEED / 2,
        "the dial shows speed before any key is down"
    );
    screen.xdotool(&["search", "--name", "^Truestep", "windowfocus", "--sync"])?;
    screen.xdotool(&["keydown", "Up"])?;
    let is_fast = |picture: &Picture| shows_scene(picture) && dial(picture) >= DIAL_AT_SPEED;
    let moving = watch(
        "the dial to rise with the throttle held",
        "moving.png",
        &is_fast,
    )?;
    ensure!(
        moving.share_unlike(&start) > 0.3,
        "the dial rose but the scene stood still"
    );

    screen.xdotool(&["keyup", "Up", "key", "Escape"])?;
    let status = wait_for("the game to quit on Escape", || game.exit_status())?;
    ensure!(status.success(), "the game ended with {status}");
    Ok(())
}

fn shows_scene(picture: &Picture) -> bool {
    let sky = picture.count(0..960, 0..100, |[red, green, blue]| {
        blue > 180 && blue >= green && green >= red
    });
    let grass = picture.count(0..960, 340..540, |[red, green, blue]| {
        green > red && green > blue + 20
    });
    let paint = picture.count(380..580, 220..440, |[red, green, _]| {
        red > 100 && red > 2 * green
    });
    sky > 10_000 && grass > 50_000 && paint > 1_000
}

/// The amber pixels of the speed dial.
fn dial(picture: &Picture) -> usize {
    picture.count(820..960, 400..540, |colour| colour == [0xff, 0xc0, 0x3a])
}

/// Verifies the recording, and returns the metres that its inputs moved the jeep.
fn check_recording(programs: &Path, folder: &Path) -> Result<f64> {
    let truestep = || Command::new(programs.join("truestep"));
    let recording = folder.join("drive.replay");
    truestep().arg("verify").arg(&recording).run()?;
    let (steps, driven) = jeep_at_end(
        truestep().args(["run", LEVEL, "--replay"]).arg(&recording),
        folder,
    )?;
    let (_, idle) = jeep_at_end(truestep().args(["run", LEVEL, "--steps", &steps]), folder)?;
    let metres = (driven[0] - idle[0]).hypot(driven[1] - idle[1]);
    ensure!(
        metres >= LEAST_DISTANCE,
        "the jeep moved only {metres:.2} m in {steps} steps"
    );
    Ok(metres)
}

/// The last step of a run, and the jeep's x and z then.
fn jeep_at_end(run: &mut Command, folder: &Path) -> Result<(String, [f64; 2])> {
    let trace = folder.join("trace.csv");
    run.arg("--trace").arg(&trace).read()?;
    let text = fs::read_to_string(&trace)?;
    fs::remove_file(&trace)?;
    let mut rows = text
        .lines()
        .rev()
        .map(|line| line.split(',').collect::<Vec<_>>());
    let row = rows
        .find(|row| row.len() > 4 && row[1] == "jeep")
        .context("the trace has no jeep")?;
    Ok((row[0].to_owned(), [row[2].parse()?, row[4].parse()?]))
}
