//! Finds floats and allocation in code compiled for the Cortex-M0.
//!
//! That chip has no FPU, so each float operation is a call to a routine with a well-known name.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use object::{Object, ObjectSymbol};
use tempfile::TempDir;

use crate::shell::Run;
use crate::target::CORTEX_M0;

/// Compiles the library in `folder` without optimizing, and checks its MIR and its object code.
pub fn check_crate(folder: &Path) -> Result<Vec<String>> {
    // A new path makes cargo compile again, so that these are never an earlier run's files.
    let out = TempDir::new()?;
    let (mir, object) = (out.path().join("lib.mir"), out.path().join("lib.o"));
    CORTEX_M0
        .cargo("rustc")?
        .arg("--manifest-path")
        .arg(folder.join("Cargo.toml"))
        .args(["--lib", "--all-features", "--release", "--quiet"])
        .args(["--config", "profile.release.lto='off'", "--"])
        .args(["-Copt-level=0", "-Ccodegen-units=1"])
        .arg(format!(
            "--emit=mir={},obj={}",
            mir.display(),
            object.display()
        ))
        .run()?;
    let mut findings = check_mir(&fs::read_to_string(mir)?);
    findings.extend(check_symbols(&object)?);
    Ok(findings)
}

/// Names each function or constant that has a float in it.
fn check_mir(mir: &str) -> Vec<String> {
    let mut findings = Vec::new();
    let mut item = "";
    for line in mir.lines() {
        if !line.starts_with(' ') {
            item = line.trim_end_matches([' ', '=', '{']);
        }
        // The bytes of a constant are dumped with their text after a bar.
        let code = line.split('│').next().unwrap_or(line);
        if code.split('"').step_by(2).any(names_a_float) {
            findings.push(format!("a float in `{item}`"));
        }
    }
    findings.dedup();
    findings
}

/// Finds the type alone, or at the end of a literal such as `1.5f32`.
fn names_a_float(code: &str) -> bool {
    code.split(|c: char| !c.is_alphanumeric() && c != '_')
        .map(|word| word.trim_start_matches(|c: char| c.is_ascii_digit()))
        .any(|word| word == "f32" || word == "f64")
}

/// Names each float routine and allocator entry that an ELF file holds or calls.
pub fn check_symbols(file: &Path) -> Result<Vec<String>> {
    let bytes = fs::read(file).with_context(|| file.display().to_string())?;
    let elf = object::File::parse(&*bytes)?;
    let names: Vec<_> = elf
        .symbols()
        .filter_map(|symbol| symbol.name().ok())
        .collect();
    ensure!(
        !names.is_empty(),
        "{} has no symbols to check",
        file.display()
    );
    let findings = names.into_iter().filter_map(|name| {
        let kind = is_float_routine(name).then_some("float routine");
        let kind = kind.or(is_allocator(name).then_some("allocator entry"))?;
        Some(format!("the {kind} `{name}`"))
    });
    Ok(findings.collect())
}

/// By the names of Arm's run-time ABI (`__aeabi_fmul`, `__aeabi_i2d`) or of libgcc (`__mulsf3`).
fn is_float_routine(name: &str) -> bool {
    let (routine, starts, ends): (_, &[_], &[_]) = match name.strip_prefix("__aeabi_") {
        Some(routine) => (routine, &["f", "d", "cf", "cd"], &["2f", "2d"]),
        None => (name, &["__float", "__fix"], &["sf2", "sf3", "df2", "df3"]),
    };
    starts.iter().any(|start| routine.starts_with(start))
        || (name.starts_with("__") && ends.iter().any(|end| routine.ends_with(end)))
}

fn is_allocator(name: &str) -> bool {
    let entries = [
        "__rust_alloc",
        "__rust_realloc",
        "__rust_dealloc",
        "__rust_no_alloc_shim",
    ];
    entries.iter().any(|entry| name.contains(entry)) || name == "malloc"
}
