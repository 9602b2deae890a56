//! Plants a float or an allocation in a small crate, and expects the right view to find it.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use super::{compiled, source};

fn write_crate(folder: &Path, name: &str, code: &str, manifest_end: &str) {
    fs::create_dir_all(folder.join("src")).unwrap();
    let manifest = format!("[package]\nname = '{name}'\nedition = '2024'\n{manifest_end}");
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    fs::write(folder.join("src/lib.rs"), format!("#![no_std]\n{code}")).unwrap();
}

fn planted(code: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    write_crate(folder.path(), "planted", code, "[workspace]");
    folder
}

fn in_source(folder: &TempDir) -> String {
    source::check(folder.path()).unwrap().join("\n")
}

fn in_compiled(folder: &TempDir) -> String {
    compiled::check_crate(folder.path()).unwrap().join("\n")
}

#[test]
fn integer_code_passes_with_floats_in_its_text_and_tests() {
    let folder = planted(
        r#"
        macro_rules! text { ($decimal:literal) => { stringify!($decimal) }; }
        /// Within 0.5 of the f64 result.
        pub fn divide(pair: ((i64, i64), u8)) -> i64 { pair.0.0 * 0x1f32 / pair.0.1 }
        pub fn names() -> [&'static str; 2] { ["f32", text!(1.5)] }
        #[cfg(test)]
        mod tests { extern crate std; const HALF: f64 = 0.5; }
        "#,
    );
    assert_eq!(in_source(&folder), "");
    assert_eq!(in_compiled(&folder), "");
}

#[test]
fn a_float_operation_is_found_in_every_view() {
    let folder = planted("pub fn scale(x: i32) -> i32 { (x as f32 * 1.5) as i32 }");
    let (source, compiled) = (in_source(&folder), in_compiled(&folder));
    assert!(source.contains("lib.rs:2: `f32`"), "{source}");
    assert!(source.contains("lib.rs:2: `1.5`"), "{source}");
    assert!(compiled.contains("a float in `fn scale"), "{compiled}");
    assert!(compiled.contains("__aeabi_fmul"), "{compiled}");
}

#[test]
fn a_float_that_a_macro_hides_is_found_in_generic_code_that_nobody_calls() {
    let folder = planted(
        "macro_rules! same { ($value:expr) => { $value }; }
         pub fn pick<T>(_: T, x: u16) -> u16 { ([same!(0.5), same!(2.5)][x as usize] * same!(3.0)) as u16 }",
    );
    assert_eq!(in_source(&folder), "");
    assert!(in_compiled(&folder).contains("a float in `fn pick"));
}

#[test]
fn a_float_is_found_in_the_inline_code_of_a_dependency() {
    let folder = TempDir::new().unwrap();
    let inline = "#[inline] pub fn third(x: i32) -> i32 { (x as f64 / 3.0) as i32 }";
    write_crate(&folder.path().join("helper"), "helper", inline, "");
    let code = "pub fn run(x: i32) -> i32 { helper::third(x) }";
    let manifest_end = "[dependencies]\nhelper.path = 'helper'\n[workspace]";
    write_crate(folder.path(), "planted", code, manifest_end);
    assert_eq!(in_source(&folder), "");
    assert!(in_compiled(&folder).contains("__aeabi_ddiv"));
}

#[test]
fn float_lanes_are_found_in_a_module_for_another_target() {
    let folder = planted("mod lanes { #[cfg(target_arch = \"x86_64\")] mod wide; }");
    fs::create_dir(folder.path().join("src/lanes")).unwrap();
    let code = "fn f(a: V) -> V {\n_mm256_sqrt_ps(_mm256_castsi256_ps(a))\n}";
    fs::write(folder.path().join("src/lanes/wide.rs"), code).unwrap();
    assert!(in_source(&folder).ends_with("wide.rs:2: `_mm256_sqrt_ps`"));
}

#[test]
fn an_allocation_is_found_in_the_source_and_the_object_code() {
    let folder = planted(
        "extern crate alloc;
         pub fn boxed(x: u32) -> alloc::boxed::Box<u32> { alloc::boxed::Box::new(x) }",
    );
    assert!(in_source(&folder).ends_with("lib.rs:2: `alloc`"));
    let compiled = in_compiled(&folder);
    assert!(compiled.contains("allocator entry"), "{compiled}");
}
