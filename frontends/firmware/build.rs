//! Names the linker scripts, and puts the recording that `TRUESTEP_REPLAY` names in the image.

use std::path::PathBuf;
use std::{env, fs};

fn main() {
    println!("cargo::rustc-link-arg=-Tlink.x");
    println!("cargo::rustc-link-arg=-Tdefmt.x");
    println!("cargo::rustc-check-cfg=cfg(recording)");
    println!("cargo::rerun-if-env-changed=TRUESTEP_REPLAY");

    let Some(recording) = env::var_os("TRUESTEP_REPLAY").map(PathBuf::from) else {
        return;
    };
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    println!("cargo::rerun-if-changed={}", recording.display());
    match fs::read(&recording) {
        Ok(bytes) => fs::write(out.join("recording"), bytes).expect("OUT_DIR is writable"),
        Err(error) => println!(
            "cargo::error=TRUESTEP_REPLAY: {}: {error}",
            recording.display()
        ),
    }
    println!("cargo::rustc-cfg=recording");
}
