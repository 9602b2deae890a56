//! `cargo xtask setup`: installs what the other tasks need, and nothing that is already there.

use std::fs;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::shell::{Run, all_of, cargo};
use crate::target::{self, has_rust_source, is_prebuilt, rustc_fact, rustlib};
use crate::web;

const DEBIAN_PACKAGES: &[&str] = &[
    // cross, purity and bench
    "gcc-aarch64-linux-gnu",
    "gcc-arm-linux-gnueabihf",
    "libc6-dev-arm64-cross",
    "libc6-dev-armhf-cross",
    "qemu-system-arm",
    "qemu-system-misc",
    "qemu-user",
    // windows
    "libegl1",
    "libgl1-mesa-dri",
    "libgles2",
    "libsdl2-dev",
    "libx11-6",
    "libxcursor1",
    "xdotool",
    "xvfb",
    // lint
    "shellcheck",
];

/// For `web`, `cross` and `bench draw`: each a package and its program, which may well have come another way.
const PROGRAMS: [(&str, &str); 4] = [
    ("chromium", "chromium"),
    ("nodejs", "node"),
    ("npm", "npm"),
    ("valgrind", "valgrind"),
];

pub fn run() -> Result<()> {
    all_of([toolchain(), system_packages()])?;
    npm_packages()?;
    println!("Everything that the checks need is installed.");
    Ok(())
}

fn system_packages() -> Result<()> {
    ensure!(
        succeeds(Command::new("apt-get").arg("--version")),
        "this system has no apt-get: install its equivalents of Debian's {}",
        [DEBIAN_PACKAGES, &PROGRAMS.map(|(package, _)| package)]
            .concat()
            .join(" ")
    );
    let missing = DEBIAN_PACKAGES
        .iter()
        .copied()
        .filter(|package| !is_installed(package));
    let absent = PROGRAMS
        .into_iter()
        .filter(|(_, program)| !succeeds(Command::new(program).arg("--version")));
    let missing: Vec<_> = missing.chain(absent.map(|(package, _)| package)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let install = || {
        apt_get()?.arg("update").run()?;
        apt_get()?
            .args(["install", "--yes", "--no-install-recommends"])
            .args(&missing)
            .run()
    };
    install().with_context(|| format!("as root, run `apt-get install {}`", missing.join(" ")))
}

fn npm_packages() -> Result<()> {
    let npm = |arguments: &[&str]| {
        let mut command = Command::new("npm");
        command.args(arguments).current_dir(web::folder());
        command
    };
    match succeeds(&mut npm(&["ls"])) {
        true => Ok(()),
        false => npm(&["ci", "--no-audit", "--no-fund", "--ignore-scripts"]).run(),
    }
}

fn is_installed(package: &str) -> bool {
    let query = Command::new("dpkg-query")
        .args(["--show", "--showformat=${db:Status-Status}\n", package])
        .output();
    query.is_ok_and(|output| {
        String::from_utf8_lossy(&output.stdout)
            .lines()
            .any(|status| status == "installed")
    })
}

fn apt_get() -> Result<Command> {
    let is_root = Command::new("id").arg("-u").read()?.trim() == "0";
    ensure!(
        is_root || succeeds(Command::new("sudo").arg("--version")),
        "there is no sudo"
    );
    let mut command = Command::new(if is_root { "env" } else { "sudo" });
    command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "--quiet"]);
    Ok(command)
}

fn toolchain() -> Result<()> {
    for (subcommand, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        ensure!(
            succeeds(cargo().args([subcommand, "--version"]))
                || rustup(["component", "add", component]),
            "rustup could not add {component}: install it the way you installed Rust"
        );
    }
    for triple in target::triples() {
        if is_prebuilt(triple)? {
            continue;
        }
        // Asked again afterwards, since the compiler in use may not be one of rustup's.
        if !(rustup(["target", "add", triple]) && is_prebuilt(triple)?) {
            println!("rustup has no {triple}: its standard library will be built from source.");
            rust_source()?;
        }
    }
    Ok(())
}

fn rust_source() -> Result<()> {
    if has_rust_source()? || (rustup(["component", "add", "rust-src"]) && has_rust_source()?) {
        return Ok(());
    }
    let release = rustc_fact("release")?;
    let folder = rustlib()?.join("src");
    rust_source_from_conda(&release).with_context(|| {
        let folder = folder.display();
        format!("put the `rust-src` component of Rust {release} in {folder}")
    })
}

fn rust_source_from_conda(release: &str) -> Result<()> {
    ensure!(
        succeeds(Command::new("micromamba").arg("--version")),
        "rustup has none, and there is no micromamba to fetch conda-forge's"
    );
    // Unpacked beside its destination, so that it arrives whole by a rename.
    let rustlib = rustlib()?;
    let scratch = tempfile::tempdir_in(&rustlib)?;
    let prefix = scratch.path().join("rust-src");
    Command::new("micromamba")
        .args([
            "create",
            "--yes",
            "--quiet",
            "--no-deps",
            "--channel",
            "conda-forge",
            "--prefix",
        ])
        .arg(&prefix)
        .arg(format!("rust-src={release}"))
        .run()?;
    Ok(fs::rename(
        prefix.join("lib/rustlib/src"),
        rustlib.join("src"),
    )?)
}

fn rustup(arguments: [&str; 3]) -> bool {
    println!("rustup {}", arguments.join(" "));
    succeeds(Command::new("rustup").args(arguments))
}

fn succeeds(command: &mut Command) -> bool {
    let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status();
    status.is_ok_and(|status| status.success())
}
