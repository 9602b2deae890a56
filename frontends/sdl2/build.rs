//! Says what to install where SDL2 is missing. The linker's own message only says `-lSDL2`.

use std::env;
use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if is_for_this_linux() && !may_have_sdl2() {
        // Not an error, because flags may give the linker other folders.
        println!(
            "cargo::warning=SDL2 was not found. To link, install it (on Debian, libsdl2-dev). \
             `cargo run --release` plays without it."
        );
        // A file that is missing makes Cargo ask again in the next build.
        println!("cargo::rerun-if-changed=libSDL2.so");
    }
}

fn is_for_this_linux() -> bool {
    env::var("TARGET")
        .is_ok_and(|target| target.contains("linux") && env::var("HOST") == Ok(target))
}

/// The C compiler prints the bare name of a library that it cannot find.
fn may_have_sdl2() -> bool {
    let answer = Command::new("cc")
        .arg("-print-file-name=libSDL2.so")
        .output();
    answer.map_or(true, |answer| {
        Path::new(String::from_utf8_lossy(&answer.stdout).trim()).is_absolute()
    })
}
