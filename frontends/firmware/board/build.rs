//! Gives the linker the memory map of the target's chip, or the one in the file that `TRUESTEP_MEMORY` names.

use std::path::PathBuf;
use std::{env, fs};

fn main() {
    let target = env::var("TARGET").expect("cargo sets TARGET");
    println!("cargo::rerun-if-env-changed=TRUESTEP_MEMORY");
    let own = env::var_os("TRUESTEP_MEMORY")
        .map(PathBuf::from)
        .map(|path| {
            println!("cargo::rerun-if-changed={}", path.display());
            fs::read_to_string(&path).unwrap_or_else(|error| {
                println!("cargo::error=TRUESTEP_MEMORY: {}: {error}", path.display());
                String::new()
            })
        });
    let usual = match target.split('-').next() {
        Some("thumbv6m") if cfg!(feature = "microbit") => include_str!("memory/microbit.x"),
        Some("thumbv6m") if !cfg!(feature = "large-ram") => include_str!("memory/cortex-m0.x"),
        Some("thumbv6m" | "thumbv7em") => include_str!("memory/cortex-m4.x"),
        Some("riscv32imac") => include_str!("memory/riscv32.x"),
        _ => {
            println!(
                "cargo::error=no memory map for {target}: build with --target thumbv6m-none-eabi, thumbv7em-none-eabi or riscv32imac-unknown-none-elf"
            );
            return;
        }
    };
    let map = own.unwrap_or_else(|| {
        if cfg!(feature = "large-flash") {
            usual
                .replace("LENGTH = 1M", "LENGTH = 4M")
                .replace("LENGTH = 2M", "LENGTH = 4M")
        } else {
            usual.to_owned()
        }
    });
    let layout = include_str!("memory/layout.x");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("memory.x"), map + layout).expect("OUT_DIR is writable");
    println!("cargo::rustc-link-search={}", out.display());
    println!("cargo::rerun-if-changed=memory");
}
