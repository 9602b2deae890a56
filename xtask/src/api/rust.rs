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
                .map(|item| with_lifetimes_elided(shortened(&item, name)))
                .collect(),
        ))
    };
    CRATES.into_iter().map(read).collect()
}

/// Some lines only repeat the `impl` before them, name traits that no stable program can, or say what a type lacks.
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
        true => {
            !item.contains(" !")
                && !UNSTABLE
                    .iter()
                    .any(|name| item.contains(&format!("::{name} for")))
        }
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

/// A lifetime that a method or an `impl` uses once has a name only if its neighbours need one.
fn with_lifetimes_elided(mut item: String) -> String {
    let is_impl = item.starts_with("impl<");
    if !is_impl && !item.contains("fn ") {
        return item;
    }
    let is_in_word = |letter: char| letter.is_alphanumeric() || "_'".contains(letter);
    let words: Vec<String> = item
        .split(|letter| !is_in_word(letter))
        .map(str::to_owned)
        .collect();
    for name in words
        .iter()
        .filter(|word| word.starts_with('\'') && *word != "'static")
    {
        if words.iter().filter(|word| *word == name).count() > 1 + usize::from(is_impl) {
            continue;
        }
        if is_impl {
            item = item
                .replace(&format!("impl<{name}>"), "impl")
                .replace(&format!("impl<{name}, "), "impl<");
        }
        for end in ['>', ','] {
            item = item.replace(&format!("{name}{end}"), &format!("'_{end}"));
        }
    }
    item
}

#[cfg(test)]
mod tests {
    use super::with_lifetimes_elided;

    #[test]
    fn a_lifetime_counts_only_where_it_ties_two_things() {
        for (named, elided) in [
            ("impl<'a> Mesh<'a>", "impl Mesh<'_>"),
            (
                "impl<'a, T> Sync for Items<'a, T>",
                "impl<T> Sync for Items<'_, T>",
            ),
            (
                "pub fn Mesh<'a>::len(&self) -> u32",
                "pub fn Mesh<'_>::len(&self) -> u32",
            ),
        ] {
            assert_eq!(with_lifetimes_elided(named.into()), elided);
            assert_eq!(with_lifetimes_elided(elided.into()), elided);
        }
        for kept in [
            "pub fn Level<'a>::name(&self) -> &'a str",
            "pub fn Hull<'static>::leak(&self)",
            "impl<'a> From<Hull<'a>> for Piece<'a>",
            "pub Child::piece: Piece<'a>",
        ] {
            assert_eq!(with_lifetimes_elided(kept.into()), kept);
        }
    }
}
