//! `cargo xtask licences`: every dependency has a permissive licence, and every data file a stated origin.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use spdx::{Expression, ParseMode};

use crate::firmware;
use crate::shell::{Run, all_of, cargo, root};

/// None asks for more than that its notice is kept.
const PERMITTED: [&str; 9] = [
    "MIT",
    "Apache-2.0",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "BSL-1.0",
    "CC0-1.0",
    "ISC",
    "Unicode-3.0",
    "Zlib",
];
const DATA: [&str; 9] = [
    "png", "jpg", "svg", "obj", "mtl", "glb", "tif", "asc", "hgt",
];
const CREDITS: &str = "docs/credits.md";

pub fn run() -> Result<()> {
    all_of([
        dependencies(root()),
        dependencies(&firmware::folder()),
        data(),
    ])
}

fn is_permitted(licence: &str) -> bool {
    Expression::parse_mode(licence, ParseMode::LAX).is_ok_and(|expression| {
        expression.evaluate(|need| {
            need.license
                .id()
                .is_some_and(|id| PERMITTED.contains(&id.name))
        })
    })
}

/// Those that go into a program for users, on any system. Tools and tests may use others.
fn dependencies(workspace: &Path) -> Result<()> {
    let listed = cargo()
        .current_dir(workspace)
        .args([
            "tree",
            "--workspace",
            "--locked",
            "--all-features",
            "--target=all",
            "--edges=normal",
        ])
        .args(["--prefix=none", "--format={p}|{l}|"])
        .args((workspace == root()).then_some("--exclude=xtask"))
        .read()?;
    let mut users = BTreeMap::<&str, BTreeSet<&str>>::new();
    for (package, rest) in listed.lines().filter_map(|line| line.split_once('|')) {
        users
            .entry(rest.split('|').next().unwrap_or_default())
            .or_default()
            .insert(package);
    }
    let count: usize = users.values().map(BTreeSet::len).sum();
    ensure!(count > 0, "`cargo tree` lists nothing");
    users.retain(|licence, _| !is_permitted(licence));
    ensure!(
        users.is_empty(),
        "these licences are not permitted: {users:#?}"
    );
    println!("{count} crates have permitted licences");
    Ok(())
}

fn data() -> Result<()> {
    let credits = fs::read_to_string(root().join(CREDITS)).context(CREDITS)?;
    let files = Command::new("git")
        .arg("ls-files")
        .current_dir(root())
        .read()?;
    let is_data = |file: &&Path| {
        file.extension()
            .is_some_and(|own| DATA.iter().any(|kind| own == *kind))
    };
    let is_credited = |file: &Path| {
        file.parent()
            .is_some_and(|folder| credits.contains(&format!("`{}/`", folder.display())))
    };
    let strays: Vec<_> = files
        .lines()
        .map(Path::new)
        .filter(is_data)
        .filter(|file| !is_credited(file))
        .collect();
    ensure!(
        strays.is_empty(),
        "{CREDITS} does not name the folder of {strays:?}"
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::is_permitted;

    #[test]
    fn a_choice_needs_one_permitted_licence_and_a_sum_needs_all() {
        assert!(
            [
                "MIT/Apache-2.0",
                "MIT OR GPL-3.0-only",
                "(MIT OR Apache-2.0) AND Unicode-3.0"
            ]
            .into_iter()
            .all(is_permitted)
        );
        assert!(
            !["", "MPL-2.0", "MIT AND GPL-3.0-only"]
                .into_iter()
                .any(is_permitted)
        );
    }
}
