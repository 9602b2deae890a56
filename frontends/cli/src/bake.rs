//! `truestep bake`.

use std::path::PathBuf;

use truestep_host::{LoadedLevel, refuse_overwriting, write_whole};

use crate::{Result, console};

#[derive(clap::Args)]
pub struct Arguments {
    /// The level's source
    #[arg(value_name = "LEVEL.toml")]
    level: PathBuf,
    /// Where to write the baked level
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(Arguments { level, out }: &Arguments) -> Result {
    let level = LoadedLevel::open(level)?;
    let capacity = level.parse()?.capacity();
    refuse_overwriting(&level.files, &[out])?;
    write_whole(out, &level.bytes)?;
    console::print(format_args!(
        "{}: {} bytes; on a chip it has pools of {} bodies, {} pairs and {} contacts",
        out.display(),
        level.bytes.len(),
        capacity.max_bodies(),
        capacity.max_pairs(),
        capacity.max_contacts(),
    ))
}
