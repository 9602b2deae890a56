//! The public items of the crates that are for users, from rustdoc's JSON.

use std::env;
use std::process::Command;

use anyhow::{Context, Result};

use super::Items;
use crate::shell::{Run, cargo, target_dir};

const CRATES: [&str; 5] = [
    "truestep",
    "truestep-game",
    "truestep-assets",
    "truestep-levels",
    "truestep-render",
];

/// Set when cargo runs this program in place of rustdoc.
pub const AS_RUSTDOC: &str = "TRUESTEP_AS_RUSTDOC";

/// The JSON is unstable. Allowing that for all of cargo would have it build every dependency again.
pub fn be_rustdoc() -> Result<()> {
    Command::new("rustdoc")
        .args(env::args_os().skip(1))
        .env("RUSTC_BOOTSTRAP", "1")
        .run()
}

pub fn items() -> Result<Vec<(&'static str, Items)>> {
    // With the packages of `cargo test`, the levels that it baked will do.
    cargo()
        .args(["doc", "--no-deps", "--lib", "--locked"])
        .arg("--features=truestep/defmt,truestep/mint,truestep/serde")
        .env("RUSTDOC", env::current_exe()?)
        .env(AS_RUSTDOC, "1")
        .env(
            "RUSTDOCFLAGS",
            "--deny warnings -Zunstable-options --output-format json",
        )
        .run()?;
    let read = |name: &'static str| {
        let json = target_dir()
            .join("doc")
            .join(name.replace('-', "_"))
            .with_extension("json");
        let api = public_api::Builder::from_rustdoc_json(json)
            .omit_blanket_impls(true)
            .build()
            .context("the crate public-api cannot read this compiler's JSON: update it in xtask/Cargo.toml")?;
        Ok((
            name,
            api.items()
                .map(|item| item.to_string())
                .filter(|item| is_promised(item))
                .map(|item| shortened(&item, name))
                .collect(),
        ))
    };
    CRATES.into_iter().map(read).collect()
}

/// Some lines only repeat the `impl` before them, or name traits that no stable program can.
fn is_promised(item: &str) -> bool {
    const UNSTABLE: [&str; 3] = ["Freeze", "UnsafeUnpin", "StructuralPartialEq"];
    const DERIVED: [&str; 8] = [
        "::clone(",
        "::eq(",
        "::fmt(",
        "::hash<",
        "::serialize<",
        "::deserialize<",
        "::format(",
        "::partial_cmp(",
    ];
    match item.starts_with("impl") {
        true => !UNSTABLE
            .iter()
            .any(|name| item.contains(&format!("::{name} for"))),
        false => !DERIVED.iter().any(|name| item.contains(name)),
    }
}

/// Other crates' items come with the private modules that they lie in, which may move.
fn shortened(item: &str, own_crate: &str) -> String {
    let own = format!("{}::", own_crate.replace('-', "_"));
    let words =
        item.split_inclusive(|letter: char| !(letter.is_alphanumeric() || "_:".contains(letter)));
    words
        .map(
            |word| match word.starts_with(char::is_lowercase) && !word.starts_with(&own) {
                true => word.rsplit("::").next().unwrap_or(word),
                false => word,
            },
        )
        .collect()
}
