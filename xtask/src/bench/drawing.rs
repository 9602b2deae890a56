//! What a frame costs the software rasterizer, and whether a chip's frame is the host's.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::{folder, verdict};
use crate::figures::field;
use crate::picture::Picture;
use crate::programs;
use crate::shell::{Run, cargo, target_dir};
use crate::table::{markdown, thousands};

/// Instructions a frame of `minnesota`.
const GOAL: u64 = 80_000_000;
/// Under Valgrind, one step in this many is drawn.
const SAMPLING: &str = "40";
/// Each frame's time is its least over this many runs.
const RUNS: &str = "3";

/// The step whose frame the `lcd` image logs.
const LCD_STEP: &str = "160";
/// The camera's floats round a little differently without SIMD, which may move an edge by a pixel.
const MOST_UNLIKE: f64 = 0.005;

/// Builds the program that times the frames and the steps of a level.
pub fn timer() -> Result<PathBuf> {
    cargo()
        .args([
            "build",
            "--release",
            "-p",
            "truestep-cli",
            "-p",
            "truestep-sdl2",
            "-p",
            "truestep-play",
            "--example",
            "frame_rate",
        ])
        .executable()
}

pub fn run() -> Result<()> {
    let (program, mut rows) = (timer()?, Vec::new());
    for (level, goal) in [("minnesota", Some(GOAL)), ("tarn", None)] {
        let times = Command::new(&program).args([level, "1", RUNS]).read()?;
        let counts = tempfile::NamedTempFile::new()?;
        let sampled = Command::new("valgrind")
            .args([
                "--quiet",
                "--tool=callgrind",
                "--toggle-collect=frame_rate::draw",
            ])
            .arg(format!("--callgrind-out-file={}", counts.path().display()))
            .arg(&program)
            .args([level, SAMPLING, "1"])
            .read()?;
        let counts = fs::read_to_string(counts)?;
        let total = counts
            .lines()
            .find_map(|line| line.strip_prefix("totals: ")?.parse::<u64>().ok());
        let total = total
            .filter(|&total| total > 0)
            .context("Valgrind counted nothing")?;
        let (mean, milliseconds) = (
            total / field::<u64>(&sampled, "frames")?,
            field::<f64>(&times, "mean")?,
        );
        rows.push([
            format!("`{level}`"),
            thousands(mean),
            goal.map(|goal| format!("{}, {}", thousands(goal), verdict(mean <= goal)))
                .unwrap_or_default(),
            format!("{milliseconds:.1}"),
            format!("{:.0}", 1000.0 / milliseconds),
            field(&times, "worst")?,
        ]);
    }
    let header = [
        "level",
        "instructions",
        "goal",
        "mean, ms",
        "a second",
        "worst, ms",
    ];
    println!(
        "A frame at 960 x 540, by software:\n\n{}",
        markdown(header, &rows)
    );
    Ok(())
}

/// Takes the pixels out of the log of `lcd`, and compares them with the host's. Both stay in `target/lcd`.
pub fn compare_lcd(log: &mut Vec<String>) -> Result<()> {
    let words: Vec<u16> = log
        .iter()
        .filter_map(|line| field(line, "pixel").ok())
        .collect();
    log.retain(|line| !line.starts_with("pixel="));
    let kept = target_dir().join("lcd");
    fs::create_dir_all(&kept)?;
    Command::new(programs::command_line(false)?)
        .arg("run")
        .arg(folder().join("chips/jeep.replay"))
        .args([
            "--steps",
            LCD_STEP,
            "--view",
            "chase",
            "--lcd",
            "--inputs-only",
            "--screenshot",
        ])
        .arg(kept.join("host.png"))
        .read()?;
    let mut reader =
        png::Decoder::new(BufReader::new(File::open(kept.join("host.png"))?)).read_info()?;
    let mut bytes = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let width = reader.next_frame(&mut bytes)?.width as usize;
    ensure!(
        3 * words.len() == bytes.len(),
        "it logged {} pixels",
        words.len()
    );
    let coarse = |&[red, green, blue]: &[u8; 3]| [red & 0xf8, green & 0xfc, blue & 0xf8];
    let host = Picture::new(width, bytes.as_chunks().0.iter().map(coarse).collect());
    let chip = Picture::new(
        width,
        words
            .iter()
            .map(|word| coarse(&[word >> 8, word >> 3, word << 3].map(|part| part as u8)))
            .collect(),
    );
    chip.save(&kept.join("chip.png"))?;
    let share = chip.share_unlike(&host);
    let finding = format!(
        "{:.2}% of the chip's frame differs from the host's: see {}",
        100.0 * share,
        kept.display()
    );
    ensure!(share <= MOST_UNLIKE, finding);
    log.push(finding);
    Ok(())
}
