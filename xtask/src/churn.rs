//! `cargo xtask churn`: the world of tests/churn must end with one hash on every type of lane, with overflow checks on.

use std::process::Command;

use anyhow::{Result, ensure};

use crate::shell::{Run, cargo};
use crate::target::{AARCH64, wasm_cargo};

pub const STEPS: u32 = 1_000_000;
const PACKAGE: &str = "--package=truestep-churn";

/// Prints as the program does.
const IN_NODE: &str = "const [file, steps] = process.argv.slice(1);
    const code = new WebAssembly.Module(require('node:fs').readFileSync(file));
    const hash = new WebAssembly.Instance(code).exports.churn_on_simd128(Number(steps));
    console.log(BigInt.asUintN(64, hash).toString(16).padStart(16, '0'));";

pub fn run(steps: u32) -> Result<()> {
    let steps = &steps.to_string();
    let on = |mut command: Command, lanes: &str| {
        command
            .args([PACKAGE, "--quiet", "--", steps, lanes])
            .read()
    };
    let on_host = |lanes| {
        let mut command = cargo();
        command.arg("run");
        on(command, lanes)
    };
    let module = wasm_cargo("rustc")?
        .args([PACKAGE, "--lib", "--crate-type=cdylib"])
        .artifact(".wasm")?;
    let scalar = on_host("scalar")?;
    let others = [
        (
            "AVX2",
            cfg!(target_arch = "x86_64").then(|| on_host("avx2")),
        ),
        (
            "WebAssembly SIMD",
            Some(
                Command::new("node")
                    .args(["--eval", IN_NODE])
                    .arg(module)
                    .arg(steps)
                    .read(),
            ),
        ),
        ("NEON, emulated", Some(on(AARCH64.cargo("run")?, "neon"))),
    ];
    for (lanes, hash) in others
        .into_iter()
        .filter_map(|(lanes, hash)| Some((lanes, hash?)))
    {
        let hash = hash?;
        ensure!(
            hash == scalar,
            "{lanes} ends with {}, but the scalar lane with {}",
            hash.trim(),
            scalar.trim()
        );
        println!(
            "{lanes}: {steps} steps end with {}, as on the scalar lane",
            hash.trim()
        );
    }
    Ok(())
}
