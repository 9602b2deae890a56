//! The machines that Truestep is cross-compiled for, and how cargo builds for each.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::shell::{Run, cargo, root, target_dir};

/// A Linux machine, whose programs QEMU runs in user mode.
pub struct Linux {
    pub triple: &'static str,
    /// The prefix of Debian's cross compiler, and the folder of its C library under /usr.
    pub gnu: &'static str,
    pub qemu: &'static str,
    /// The lanes that the engine must choose there, if they are wider than scalar.
    pub wide_lanes: Option<&'static str>,
}

/// A microcontroller, which QEMU emulates whole.
pub struct Chip {
    pub triple: &'static str,
    pub name: &'static str,
    pub qemu: &'static str,
    /// QEMU's arguments for a board with at least the memory of the linker script.
    pub machine: &'static [&'static str],
}

pub const AARCH64: Linux = Linux {
    triple: "aarch64-unknown-linux-gnu",
    gnu: "aarch64-linux-gnu",
    qemu: "qemu-aarch64",
    wide_lanes: Some("neon"),
};

pub const ARMV7: Linux = Linux {
    triple: "armv7-unknown-linux-gnueabihf",
    gnu: "arm-linux-gnueabihf",
    qemu: "qemu-arm",
    wide_lanes: None,
};

pub const CORTEX_M4: Chip = Chip {
    triple: "thumbv7em-none-eabi",
    name: "Cortex-M4",
    qemu: "qemu-system-arm",
    machine: &["-M", "mps2-an386"],
};

/// `microbit` is a true Cortex-M0: it faults on a misaligned load, which the mps2 boards forgive.
pub const CORTEX_M0: Chip = Chip {
    triple: "thumbv6m-none-eabi",
    name: "Cortex-M0",
    qemu: "qemu-system-arm",
    machine: &[
        "-M",
        "microbit",
        "-global",
        "nrf51-soc.sram-size=196608",
        "-global",
        "nrf51-soc.flash-size=4194304",
    ],
};

/// The same board with its own memory, which is too little for any replay.
pub const MICROBIT: Chip = Chip {
    name: "micro:bit",
    machine: &["-M", "microbit"],
    ..CORTEX_M0
};

/// The processor has no FPU, so that an instruction for one would fault.
pub const RISCV32: Chip = Chip {
    triple: "riscv32imac-unknown-none-elf",
    name: "RV32IMAC",
    qemu: "qemu-system-riscv32",
    machine: &["-M", "virt", "-cpu", "sifive-e31", "-bios", "none"],
};

pub const WASM32: &str = "wasm32-unknown-unknown";

pub const LINUXES: [&Linux; 2] = [&AARCH64, &ARMV7];
pub const CHIPS: [&Chip; 3] = [&CORTEX_M4, &CORTEX_M0, &RISCV32];

/// Every target but the host.
pub fn triples() -> impl Iterator<Item = &'static str> {
    let linuxes = LINUXES.into_iter().map(|linux| linux.triple);
    linuxes.chain(CHIPS.map(|chip| chip.triple)).chain([WASM32])
}

/// `cargo SUBCOMMAND` for a browser.
pub fn wasm_cargo(subcommand: &str) -> Result<Command> {
    cargo_for(WASM32, "std,panic_abort", subcommand)
}

impl Linux {
    /// `cargo SUBCOMMAND` for this machine, with its linker, and QEMU to run tests.
    pub fn cargo(&self, subcommand: &str) -> Result<Command> {
        let prefix = self.triple.to_uppercase().replace('-', "_");
        let runner = format!("{} -L {}", self.qemu, self.libraries());
        let mut command = cargo_for(self.triple, "std", subcommand)?;
        command
            .env(format!("CARGO_TARGET_{prefix}_LINKER"), self.tool("gcc"))
            .env(format!("CARGO_TARGET_{prefix}_RUNNER"), runner);
        Ok(command)
    }

    /// QEMU, ready for a program and its arguments.
    pub fn emulator(&self) -> Command {
        let mut command = Command::new(self.qemu);
        command.args(["-L", &self.libraries()]);
        command
    }

    /// The name of one of the GNU cross tools.
    pub fn tool(&self, name: &str) -> String {
        format!("{}-{name}", self.gnu)
    }

    fn libraries(&self) -> String {
        format!("/usr/{}", self.gnu)
    }
}

impl Chip {
    /// `cargo SUBCOMMAND` for this chip.
    pub fn cargo(&self, subcommand: &str) -> Result<Command> {
        // With `alloc` at hand, as in a prebuilt target, both routes accept the same programs.
        let mut command = cargo_for(self.triple, "core,alloc", subcommand)?;
        // Results arrive as log lines, so the user's own filter must not hide them.
        command.env("DEFMT_LOG", "info");
        Ok(command)
    }
}

/// Uses the prebuilt standard library if there is one, and else builds `libraries` from source.
fn cargo_for(triple: &str, libraries: &str, subcommand: &str) -> Result<Command> {
    let mut command = cargo();
    command.args([subcommand, "--target", triple]);
    if !is_prebuilt(triple)? {
        ensure!(
            has_rust_source()?,
            "{triple} is not installed: run `cargo xtask setup`"
        );
        // A folder apart, because build scripts that watch RUSTC_BOOTSTRAP would rebuild the host.
        command
            .arg(format!("-Zbuild-std={libraries}"))
            .env("RUSTC_BOOTSTRAP", "1")
            .env("CARGO_TARGET_DIR", target_dir().join("build-std"));
    }
    Ok(command)
}

/// Whether the toolchain has a compiled standard library for `triple`.
pub fn is_prebuilt(triple: &str) -> Result<bool> {
    Ok(rustlib()?.join(triple).join("lib").is_dir())
}

/// Whether the toolchain has the source of the standard library.
pub fn has_rust_source() -> Result<bool> {
    Ok(rustlib()?.join("src/rust/library/Cargo.toml").is_file())
}

/// The folder of the toolchain that holds its targets and source.
pub fn rustlib() -> Result<PathBuf> {
    let sysroot = rustc().args(["--print", "sysroot"]).read()?;
    Ok(PathBuf::from(sysroot.trim()).join("lib/rustlib"))
}

/// A field of `rustc -vV`, such as `host` or `release`.
pub fn rustc_fact(field: &str) -> Result<String> {
    let facts = rustc().arg("-vV").read()?;
    let mut values = facts
        .lines()
        .filter_map(|line| line.strip_prefix(field)?.strip_prefix(": "));
    let value = values.next().map(str::to_owned);
    value.ok_or_else(|| anyhow::anyhow!("`rustc -vV` names no {field}"))
}

fn rustc() -> Command {
    let mut command = Command::new("rustc");
    command.current_dir(root());
    command
}
