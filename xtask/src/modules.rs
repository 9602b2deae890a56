//! The modules of a crate as tokens, for whatever target or feature, and without their tests.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

pub struct Module {
    /// From the crate's root, whose own is empty.
    pub path: Vec<String>,
    pub file: PathBuf,
    /// Without those of the modules inside it.
    pub tokens: TokenStream,
}

/// `root`, which is a `lib.rs` or a `main.rs`, comes first.
pub fn of(root: &Path) -> Result<Vec<Module>> {
    let mut modules = vec![read(root.to_owned(), Vec::new())?];
    let mut next = 0;
    while let Some(module) = modules.get_mut(next) {
        let (mut own, mut inner) = (Vec::new(), Vec::new());
        for token in without_tests(module.tokens.clone()) {
            match &own[..] {
                [.., TokenTree::Ident(keyword), TokenTree::Ident(name)] if keyword == "mod" => {
                    let path = [&module.path[..], &[name.to_string()]].concat();
                    inner.push(match token {
                        TokenTree::Group(body) => Module {
                            path,
                            file: module.file.clone(),
                            tokens: body.stream(),
                        },
                        _ => read(file_of(root, &path), path)?,
                    });
                    own.truncate(own.len() - 2);
                }
                _ => own.push(token),
            }
        }
        module.tokens = own.into_iter().collect();
        modules.append(&mut inner);
        next += 1;
    }
    Ok(modules)
}

fn file_of(root: &Path, path: &[String]) -> PathBuf {
    let folder = root.with_file_name(PathBuf::from_iter(path));
    let flat = folder.with_extension("rs");
    if flat.is_file() {
        flat
    } else {
        folder.join("mod.rs")
    }
}

fn read(file: PathBuf, path: Vec<String>) -> Result<Module> {
    let text = fs::read_to_string(&file).with_context(|| file.display().to_string())?;
    let tokens = text
        .parse()
        .map_err(|error| anyhow!("{}: {error}", file.display()))?;
    Ok(Module { path, file, tokens })
}

fn without_tests(tokens: TokenStream) -> TokenStream {
    let (mut tokens, mut kept) = (tokens.into_iter(), Vec::new());
    while let Some(token) = tokens.next() {
        match token {
            TokenTree::Group(group)
                if group.delimiter() == Delimiter::Bracket && is_cfg_test(&group) =>
            {
                tokens.find(ends_item);
            }
            TokenTree::Group(group) => {
                kept.push(Group::new(group.delimiter(), without_tests(group.stream())).into());
            }
            token => kept.push(token),
        }
    }
    kept.into_iter().collect()
}

fn is_cfg_test(attribute: &Group) -> bool {
    let text = attribute.stream().to_string().replace(' ', "");
    text == "cfg(test)" || text.starts_with("cfg(all(test,")
}

fn ends_item(token: &TokenTree) -> bool {
    match token {
        TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
        TokenTree::Punct(punct) => punct.as_char() == ';',
        _ => false,
    }
}
