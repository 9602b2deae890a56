//! Shows where a chip's instructions go, from samples of the program counter.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use super::chips::{self, Core, Scene};
use crate::figures::field;
use crate::shell::Run;
use crate::target::ARMV7;

/// Functions with a smaller share, in percent, are left out.
const SMALLEST_SHARE: f64 = 0.7;

/// Operators and iterators inlined from these folders count as part of their caller.
const UNNAMED_WHEN_INLINED: [&str; 2] = ["/library/", "/core/src/math/"];

/// How many addresses go on one command line.
const ADDRESSES_A_CALL: usize = 4096;

/// A function, and the functions that the compiler inlined into it.
#[derive(Default)]
struct Function {
    samples: u32,
    inlined: BTreeMap<String, Function>,
}

pub fn run(scene: Scene, core: Core, worst: Option<usize>) -> Result<()> {
    ensure!(
        core != Core::Rv32,
        "only the Cortex-M chips have a profiler"
    );
    let image = chips::build(scene, core, &["profile"])?;
    let log = chips::boot(core, &image)?;
    let mut steps: Vec<_> = log.split(|line| line.contains("stepped")).collect();
    steps.sort_by_key(|lines| Reverse(lines.len()));
    let mut samples = BTreeMap::new();
    for line in steps
        .into_iter()
        .take(worst.unwrap_or(usize::MAX))
        .flatten()
    {
        if let Ok(address) = field::<u32>(line, "pc") {
            *samples.entry(address).or_insert(0) += 1;
        }
    }
    let samples: Vec<(u32, u32)> = samples.into_iter().collect();
    let mut program = Function::default();
    for samples in samples.chunks(ADDRESSES_A_CALL) {
        let places = symbolize(&image, samples.iter().map(|&(address, _)| address))?;
        for (place, &(_, count)) in places.iter().zip(samples) {
            program.add(place, count);
        }
    }
    let total = program.samples;
    ensure!(total > 0, "the image took no samples");
    println!("{total} samples. An indented function is inlined into the one above it.");
    program.print(total, 0);
    Ok(())
}

/// For each address, the function that holds it and then those inlined there, outermost first.
fn symbolize(image: &Path, addresses: impl Iterator<Item = u32>) -> Result<Vec<Vec<String>>> {
    let output = Command::new(ARMV7.tool("addr2line"))
        .args([
            "--addresses",
            "--functions",
            "--inlines",
            "--demangle",
            "--exe",
        ])
        .arg(image)
        .args(addresses.map(|address| format!("{address:#x}")))
        .read()?;
    // After each address come two lines a function, innermost first: its name, then its file.
    let lines: Vec<_> = output.lines().collect();
    let places = lines.split(|line| line.starts_with("0x")).skip(1);
    Ok(places.map(functions_worth_naming).collect())
}

fn functions_worth_naming(place: &[&str]) -> Vec<String> {
    let is_small = |file: &str| {
        UNNAMED_WHEN_INLINED
            .iter()
            .any(|folder| file.contains(folder))
    };
    let frames = place.chunks_exact(2).rev().enumerate();
    let named = frames.filter(|(depth, frame)| *depth == 0 || !is_small(frame[1]));
    named
        .map(|(_, frame)| frame[0].replace("truestep::", ""))
        .collect()
}

impl Function {
    fn add(&mut self, place: &[String], samples: u32) {
        self.samples += samples;
        if let Some((outer, inner)) = place.split_first() {
            self.inlined
                .entry(outer.clone())
                .or_default()
                .add(inner, samples);
        }
    }

    fn print(&self, total: u32, indent: usize) {
        let mut inlined: Vec<_> = self.inlined.iter().collect();
        inlined.sort_by_key(|(_, function)| Reverse(function.samples));
        for (name, function) in inlined {
            let share = 100.0 * f64::from(function.samples) / f64::from(total);
            if share >= SMALLEST_SHARE {
                println!("{share:5.1}%  {:indent$}{name}", "");
                function.print(total, indent + 2);
            }
        }
    }
}
