//! Names the linker scripts, and puts the recordings that `TRUESTEP_REPLAY` lists in the image.

use std::path::PathBuf;
use std::{env, fs};

fn main() {
    println!("cargo::rustc-link-arg=-Tlink.x");
    println!("cargo::rustc-link-arg=-Tdefmt.x");
    println!("cargo::rustc-check-cfg=cfg(recording)");
    println!("cargo::rerun-if-env-changed=TRUESTEP_REPLAY");

    let Some(list) = env::var_os("TRUESTEP_REPLAY") else {
        if env::var_os("CARGO_FEATURE_BUILT_IN").is_none() {
            println!(
                "cargo::error=without the feature `built-in`, TRUESTEP_REPLAY must name a recording"
            );
        }
        return;
    };
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let mut entries = String::new();
    for (index, recording) in env::split_paths(&list).enumerate() {
        println!("cargo::rerun-if-changed={}", recording.display());
        if let Err(error) = fs::copy(&recording, out.join(index.to_string())) {
            println!(
                "cargo::error=TRUESTEP_REPLAY: {}: {error}",
                recording.display()
            );
        }
        // A name is one word of a log line.
        let name = recording.file_stem().unwrap_or_default().to_string_lossy();
        let name = name.replace(|letter: char| letter.is_whitespace() || letter == ':', "_");
        entries += &format!("({name:?}, include_bytes!(\"{index}\").as_slice()),");
    }
    fs::write(out.join("recordings.rs"), format!("[{entries}]")).expect("OUT_DIR is writable");
    println!("cargo::rustc-cfg=recording");
}
