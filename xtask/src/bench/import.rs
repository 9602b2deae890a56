//! Times `truestep import` and `truestep bake` on a small and a large source of each kind.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use wait4::Wait4;

use super::{desktop, verdict};
use crate::programs;
use crate::table::markdown;

/// The samples along a side of SRTM's two tiles, and the vertices along one of meshes of 20,000 and 200,000 triangles.
const TILE_SIDES: [usize; 2] = [1201, 3601];
const MESH_SIDES: [usize; 2] = [101, 317];
const ROUNDS: usize = 3;
/// An import may take this many times the memory of the tile's own samples.
const MEMORY_GOAL: f64 = 4.0;

/// Hills on hills, some too steep to climb.
fn height(x: f64, z: f64) -> f64 {
    let wave = |length: f64| {
        0.2 * length * (x / length + (z / length).sin()).sin() * (z / length / 1.3).cos()
    };
    700.0 + [2000.0, 500.0, 120.0, 30.0].map(wave).iter().sum::<f64>()
}

/// 3% of it is one round hole.
fn tile(side: usize, file: &mut dyn Write) -> io::Result<()> {
    let sample = |index: usize| {
        let [u, v] = [index % side, index / side].map(|at| at as f64 / (side - 1) as f64);
        let is_void = (u - 0.3).hypot(v - 0.3) < 0.1;
        if is_void {
            i16::MIN
        } else {
            height(78_000.0 * u, 111_000.0 * v) as i16
        }
    };
    (0..side * side).try_for_each(|index| file.write_all(&sample(index).to_be_bytes()))
}

fn mesh(side: usize, text: &mut dyn Write) -> io::Result<()> {
    for index in 0..side * side {
        let [x, z] = [index % side, index / side].map(|at| 2.0 * at as f64);
        writeln!(text, "v {x} {:.4} {z}", height(x, z))?;
    }
    for first in (1..side * (side - 1)).filter(|first| first % side != 0) {
        writeln!(
            text,
            "f {first} {} {} {}",
            first + side,
            first + side + 1,
            first + 1
        )?;
    }
    Ok(())
}

/// It holds none of the file, because a child's peak of memory starts from its parent's.
fn write(path: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    content(&mut file)?;
    file.flush()
}

/// The seconds of the fastest round, and the most megabytes that any held.
fn measure(program: &Path, folder: &Path, arguments: &str) -> Result<[f64; 2]> {
    let (mut seconds, mut megabytes) = (f64::INFINITY, 0.0_f64);
    for _ in 0..ROUNDS {
        let (mut command, clock) = (Command::new(program), Instant::now());
        command.args(arguments.split(' ')).current_dir(folder);
        let usage = command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?
            .wait4()?;
        ensure!(usage.status.success(), "`truestep {arguments}` failed");
        seconds = seconds.min(clock.elapsed().as_secs_f64());
        megabytes = megabytes.max(usage.rusage.maxrss as f64 / 1e6);
    }
    Ok([seconds, megabytes])
}

/// `short` leaves out the large sources, and times the test build.
pub fn run(short: bool) -> Result<()> {
    let program = programs::command_line(short)?;
    let scratch = tempfile::tempdir()?;
    let (folder, mut rows, mut multiple) = (scratch.path(), Vec::new(), 0.0);
    let mut add = |what: String, arguments: &str| {
        let [seconds, megabytes] = measure(&program, folder, arguments)?;
        rows.push([what, format!("{seconds:.2}"), format!("{megabytes:.0}")]);
        anyhow::Ok(megabytes)
    };
    let sizes = if short { 1 } else { 2 };
    for side in TILE_SIDES.into_iter().take(sizes) {
        write(&folder.join("N45E007.hgt"), |file| tile(side, file))?;
        let megabytes = add(
            format!("import a tile of {side} x {side}"),
            "import N45E007.hgt --out out --force",
        )?;
        add("bake it".into(), "bake out --out baked")?;
        multiple = 1e6 * megabytes / (2 * side * side) as f64;
    }
    for side in MESH_SIDES.into_iter().take(sizes) {
        write(&folder.join("hills.obj"), |file| mesh(side, file))?;
        let triangles = 2 * (side - 1) * (side - 1);
        add(
            format!("import a mesh of {triangles} triangles"),
            "import hills.obj --out out --force --up y",
        )?;
        add("bake it".into(), "bake out --out baked")?;
    }
    println!("\n{}", markdown(["", "seconds", "peak MB"], &rows));
    if !short {
        let verdict = verdict(multiple < MEMORY_GOAL);
        println!(
            "The large tile's import takes {multiple:.1} times the memory of its 16-bit samples (goal {MEMORY_GOAL}, {verdict})."
        );
    }
    println!("Fastest of {ROUNDS}, {}.", desktop::machine()?);
    Ok(())
}
