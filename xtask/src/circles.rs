//! Holds the top-level modules of each crate to depending on each other one way. A folder counts as one module.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Result, bail};
use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::modules::{self, Module};
use crate::shell::{all_of, root};

/// What may stand between `pub` and an item's name.
const ITEM_KEYWORDS: [&str; 11] = [
    "const", "enum", "extern", "\"C\"", "fn", "static", "struct", "trait", "type", "union",
    "unsafe",
];

/// For each module, the ones that it uses, each with a file that does so.
type Uses = BTreeMap<String, BTreeMap<String, String>>;

pub fn run() -> Result<()> {
    let mut folders =
        Vec::from(["core", "game", "assets", "levels", "xtask"].map(|name| root().join(name)));
    for entry in fs::read_dir(root().join("frontends"))? {
        folders.push(entry?.path());
    }
    let roots = folders
        .iter()
        .flat_map(|folder| ["src/lib.rs", "src/main.rs"].map(|file| folder.join(file)));
    all_of(roots.filter(|file| file.is_file()).map(|file| check(&file)))
}

fn check(crate_root: &Path) -> Result<()> {
    let uses = uses_among(&modules::of(crate_root)?);
    let mut trail = Vec::new();
    let mut cleared = BTreeSet::new();
    let Some(circle) = uses
        .keys()
        .find_map(|start| circle_from(start, &uses, &mut trail, &mut cleared))
    else {
        return Ok(());
    };
    let steps: Vec<_> = circle
        .windows(2)
        .map(|step| format!("\n    {} uses {}", uses[step[0]][step[1]], step[1]))
        .collect();
    bail!(
        "modules depend on each other in a circle:{}",
        steps.concat()
    )
}

/// The circle ends with the module that it starts with.
fn circle_from<'a>(
    module: &'a str,
    uses: &'a Uses,
    trail: &mut Vec<&'a str>,
    cleared: &mut BTreeSet<&'a str>,
) -> Option<Vec<&'a str>> {
    if let Some(start) = trail.iter().position(|&own| own == module) {
        return Some([&trail[start..], &[module]].concat());
    }
    if !cleared.insert(module) {
        return None;
    }
    trail.push(module);
    let circle = uses.get(module).and_then(|used| {
        used.keys()
            .find_map(|next| circle_from(next, uses, trail, cleared))
    });
    trail.pop();
    circle
}

fn uses_among(modules: &[Module]) -> Uses {
    let homes = homes(modules);
    let mut uses = Uses::new();
    for Module { path, file, tokens } in &modules[1..] {
        let to_root = [vec!["crate"], vec!["super"; path.len()]];
        for used in paths(tokens.clone(), &[]) {
            let used: Vec<_> = used.iter().map(String::as_str).collect();
            let Some(&name) = to_root
                .iter()
                .find_map(|start| used.strip_prefix(&start[..])?.first())
            else {
                continue;
            };
            let named = homes.iter().filter(|(own, _)| name == *own || name == "*");
            for (_, &home) in named.filter(|(_, home)| **home != path[0]) {
                let own = uses.entry(path[0].clone()).or_default();
                own.insert(home.to_owned(), file.display().to_string());
            }
        }
    }
    uses
}

/// The top-level module of each name at the crate's root.
fn homes(modules: &[Module]) -> BTreeMap<String, &str> {
    let tops: BTreeSet<&str> = modules[1..].iter().map(|module| &*module.path[0]).collect();
    let mut homes = BTreeMap::new();
    for path in paths(modules[0].tokens.clone(), &[]) {
        let (Some(&top), Some(name)) = (tops.get(&*path[0]), path.last()) else {
            continue;
        };
        homes.insert(name.clone(), top);
        if name == "*" {
            let inside = modules[1..].iter().filter(|module| module.path[0] == top);
            homes.extend(inside.flat_map(public_items).map(|name| (name, top)));
        }
    }
    homes.extend(tops.into_iter().map(|top| (top.to_owned(), top)));
    homes
}

fn public_items(module: &Module) -> Vec<String> {
    let words: Vec<_> = module
        .tokens
        .clone()
        .into_iter()
        .map(|token| token.to_string())
        .collect();
    let is_keyword = |word: &&String| ITEM_KEYWORDS.contains(&word.as_str());
    let items = words.split(|word| word == "pub").skip(1);
    items
        .filter_map(|item| item.iter().find(|word| !is_keyword(word)).cloned())
        .collect()
}

/// Every path among the tokens, with the braces of a `use` multiplied out.
fn paths(tokens: TokenStream, start: &[String]) -> Vec<Vec<String>> {
    let (mut found, mut path) = (Vec::new(), start.to_vec());
    let mut colons = 0;
    for token in tokens {
        if matches!(&token, TokenTree::Punct(punct) if punct.as_char() == ':') {
            colons += 1;
            continue;
        }
        if std::mem::take(&mut colons) != 2 && path != start {
            found.push(std::mem::replace(&mut path, start.to_vec()));
        }
        match token {
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
                found.extend(paths(
                    group.stream(),
                    &std::mem::replace(&mut path, start.to_vec()),
                ));
            }
            TokenTree::Group(group) => found.extend(paths(group.stream(), &[])),
            TokenTree::Punct(punct) if punct.as_char() != '*' => {}
            token => path.push(token.to_string()),
        }
    }
    found.extend((path != start).then_some(path));
    found
}

#[cfg(test)]
mod tests {
    /// Of a crate in which `a` uses `b`, and `b` has this code.
    fn verdict(code: &str) -> Result<(), String> {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join("lib.rs");
        let text = format!(
            "pub use a::{{Named, Also}}; pub use a::*; pub use c::Other;
            mod a {{ use crate::b; mod deep {{ pub struct Starred; pub const fn made() {{}} }} }} mod b {{ {code} }} mod c {{}}"
        );
        std::fs::write(&root, text).unwrap();
        super::check(&root).map_err(|error| error.to_string())
    }

    #[test]
    fn a_circle_is_found_however_it_is_spelt() {
        for code in [
            "use crate::a::Named;",
            "use crate::{Other, Named};",
            "use crate::{c::{x, y}, a::{self}};",
            "use crate::*;",
            "const C: () = crate::made();",
            "fn f(x: &crate::Starred) {}",
            "fn f() { g(super::a::h()) }",
            "mod deep { use super::super::Named; }",
        ] {
            let error = verdict(code).expect_err(code);
            assert!(
                error.contains("uses a") && error.contains("uses b"),
                "{error}"
            );
        }
    }

    #[test]
    fn docs_tests_and_namesakes_make_none() {
        for code in [
            "use crate::{Other, c::a};",
            "/// See [crate::a].\nstruct S;",
            "#[cfg(test)] mod tests { use crate::a; }",
            "mod deep { use super::a; }",
        ] {
            assert_eq!(verdict(code), Ok(()), "{code}");
        }
    }
}
