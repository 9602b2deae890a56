//! `cargo xtask c`: the C header is what cbindgen makes of the sources, and real C gets the bits that Rust does.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::firmware;
use crate::shell::{Run, all_of, capture, cargo, root, target_dir};
use crate::target::{AARCH64, ARMV7, CORTEX_M4};

const STRICT: [&str; 6] = [
    "-std=c11",
    "-O2",
    "-Wall",
    "-Wextra",
    "-Wpedantic",
    "-Werror",
];
/// What Rust's standard library needs of Linux.
const SYSTEM: [&str; 3] = ["-lpthread", "-ldl", "-lm"];
/// The compiler for ARM Linux can build for a bare chip too.
const BARE: [&str; 9] = [
    "-mcpu=cortex-m4",
    "-mthumb",
    "-mfloat-abi=soft",
    "-ffreestanding",
    "-nostdlib",
    "-static",
    "-fno-pie",
    "-Wl,--gc-sections,--build-id=none,-z,noexecstack",
    "-Tbare.ld",
];
const ARCHIVE: &str = "libtruestep_c.a";

fn folder() -> PathBuf {
    root().join("frontends/c")
}

pub fn header() -> PathBuf {
    folder().join("include/truestep.h")
}

fn generate() -> Result<Vec<u8>> {
    let config =
        cbindgen::Config::from_file(folder().join("cbindgen.toml")).map_err(anyhow::Error::msg)?;
    let (builder, mut text) = (cbindgen::Builder::new().with_config(config), Vec::new());
    builder
        .with_src(folder().join("src/lib.rs"))
        .generate()?
        .write(&mut text);
    Ok(text)
}

pub fn write_header() -> Result<()> {
    Ok(fs::write(header(), generate()?)?)
}

pub fn run(is_short: bool) -> Result<()> {
    ensure!(
        fs::read(header())? == generate()?,
        "truestep.h is not what its sources make: run `cargo xtask c --header`"
    );
    let out = target_dir().join("c");
    fs::create_dir_all(&out)?;
    // With no package named, the short run's is what `cargo test` built.
    let mut build = cargo();
    build.args(["build", "--lib", "--examples"]);
    let archive = build
        .args(
            ["--release", "--package=truestep-c"]
                .iter()
                .filter(|_| !is_short),
        )
        .artifact(ARCHIVE)?;
    let libraries = archive.parent().context("a library is in a folder")?;
    let expected = Command::new(libraries.join("examples/yard")).read()?;
    let profile = if is_short {
        "--profile=emulated"
    } else {
        "--release"
    };

    let on_host = |name: &str, library: &Path| {
        compiler("cc", &out.join(name))
            .arg("yard.c")
            .arg(library)
            .args(SYSTEM)
            .run()?;
        Command::new(out.join(name)).read()
    };
    let results = [
        ("this machine, static", on_host("static", &archive)),
        (
            "this machine, shared",
            on_host(
                "shared",
                &archive.with_extension(std::env::consts::DLL_EXTENSION),
            ),
        ),
        ("aarch64 under QEMU", on_aarch64(&out, profile)),
        ("a bare Cortex-M4 under QEMU", on_chip(&out, profile)),
    ];
    let compared = results.map(|(place, printed)| {
        let printed = printed.context(place)?;
        ensure!(
            printed == expected,
            "yard.c on {place} printed\n{printed}and yard.rs\n{expected}"
        );
        println!(
            "yard.c on {place}: the hash of yard.rs, {}",
            expected.lines().last().unwrap_or_default()
        );
        Ok(())
    });
    all_of(compared.into_iter().chain([run_guide(&out, &archive)]))
}

fn on_aarch64(out: &Path, profile: &str) -> Result<String> {
    // With the command line, so that this shares the build of `cargo xtask cross`.
    let packages = ["--package=truestep-cli", "--package=truestep-c", profile];
    let archive = AARCH64.cargo("build")?.args(packages).artifact(ARCHIVE)?;
    compiler(&AARCH64.tool("gcc"), &out.join("aarch64"))
        .arg("yard.c")
        .arg(archive)
        .args(SYSTEM)
        .run()?;
    AARCH64.emulator().arg(out.join("aarch64")).read()
}

fn on_chip(out: &Path, profile: &str) -> Result<String> {
    let options = ["--package=truestep-c", "--crate-type=staticlib", profile];
    let (archive, image) = (
        CORTEX_M4.cargo("rustc")?.args(options).artifact(ARCHIVE)?,
        out.join("cortex-m4"),
    );
    compiler(&ARMV7.tool("gcc"), &image)
        .args(BARE)
        .args(["yard.c", "bare.c"])
        .arg(archive)
        .run()?;
    println!(
        "the Cortex-M4's image takes {} KiB of flash",
        firmware::flash_bytes(&image)?.div_ceil(1024)
    );
    // That is where QEMU prints a chip's text.
    Ok(String::from_utf8(
        capture(&mut firmware::emulator(&CORTEX_M4, &image))?.stderr,
    )?)
}

fn compiler(name: &str, program: &Path) -> Command {
    let mut command = Command::new(name);
    command
        .current_dir(folder().join("examples"))
        .args(STRICT)
        .args(["-I../include", "-o"])
        .arg(program);
    command
}

/// The guide's program must print what the guide says that it does.
fn run_guide(out: &Path, archive: &Path) -> Result<()> {
    let guide = fs::read_to_string(root().join("docs/c.md"))?;
    let block = |language: &str| {
        let rest = guide.split_once(&format!("```{language}\n"));
        rest.and_then(|(_, rest)| Some(rest.split_once("```")?.0))
            .with_context(|| format!("docs/c.md has no {language}"))
    };
    let (source, program) = (out.join("guide.c"), out.join("guide"));
    fs::write(&source, block("c")?)?;
    compiler("cc", &program)
        .arg(source)
        .arg(archive)
        .args(SYSTEM)
        .run()?;
    let printed = Command::new(program).read()?;
    ensure!(
        printed == block("text")?,
        "the program of docs/c.md printed\n{printed}"
    );
    Ok(())
}
