//! Bakes each `sources/NAME/level.toml` to `NAME.level`, for the library to embed.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=sources");
    if let Err(error) = bake_all() {
        for line in error.to_string().lines() {
            println!("cargo::error={line}");
        }
    }
}

fn bake_all() -> Result<(), Box<dyn Error>> {
    let output = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    for entry in fs::read_dir("sources")? {
        let entry = entry?;
        if entry.path().is_dir() {
            let baked = truestep_assets::bake(&entry.path().join("level.toml"))?;
            fs::write(
                output.join(entry.file_name()).with_extension("level"),
                baked.bytes,
            )?;
        }
    }
    Ok(())
}
