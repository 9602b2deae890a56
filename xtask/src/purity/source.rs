//! Finds floats and allocation in a crate's tokens. Comments, strings and tests do not count.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// x86 intrinsics that have float types but only move bits about.
const BIT_MOVES: [&str; 6] = ["blend", "cast", "movemask", "permute", "shuffle", "unpack"];

/// Checks every module that `src/lib.rs` in `folder` declares, for whatever target or feature.
pub fn check(folder: &Path) -> Result<Vec<String>> {
    let source = folder.join("src");
    let mut findings = Vec::new();
    check_file(&source.join("lib.rs"), &source, &mut findings)?;
    Ok(findings)
}

fn check_file(file: &Path, modules: &Path, findings: &mut Vec<String>) -> Result<()> {
    let text = fs::read_to_string(file).with_context(|| file.display().to_string())?;
    let tokens = text
        .parse()
        .map_err(|error| anyhow!("{}: {error}", file.display()))?;
    let scope = Scope {
        file,
        modules,
        in_macro: false,
    };
    scope.check(tokens, findings)
}

#[derive(Clone, Copy)]
struct Scope<'a> {
    file: &'a Path,
    /// The folder that holds the files of modules declared here.
    modules: &'a Path,
    /// A decimal in a macro, as in `real!(1.5)`, may be only text. The MIR shows whether it is.
    in_macro: bool,
}

impl Scope<'_> {
    fn check(self, tokens: TokenStream, findings: &mut Vec<String>) -> Result<()> {
        // The two tokens before this one. A group counts as "".
        let mut before = [String::new(), String::new()];
        let mut tokens = tokens.into_iter();
        while let Some(token) = tokens.next() {
            let text = match &token {
                TokenTree::Group(_) => String::new(),
                token => token.to_string(),
            };
            match (&token, before.each_ref().map(String::as_str)) {
                (TokenTree::Group(group), [_, "#"]) if is_cfg_test(group.stream()) => {
                    tokens.find(ends_item);
                }
                (TokenTree::Group(group), ["mod", name]) => {
                    let modules = &self.modules.join(name);
                    Scope { modules, ..self }.check(group.stream(), findings)?;
                }
                (TokenTree::Group(group), [_, last]) => {
                    let in_macro = self.in_macro || last == "!";
                    Scope { in_macro, ..self }.check(group.stream(), findings)?;
                }
                (_, ["mod", name]) if text == ";" => self.check_module(name, findings)?,
                (_, before) if self.is_impure(&token, &text, before) => {
                    let line = token.span().start().line;
                    findings.push(format!("{}:{line}: `{text}`", self.file.display()));
                }
                _ => {}
            }
            before.swap(0, 1);
            before[1] = text;
        }
        Ok(())
    }

    fn check_module(self, name: &str, findings: &mut Vec<String>) -> Result<()> {
        let modules = self.modules.join(name);
        let flat = modules.with_extension("rs");
        let file = if flat.is_file() {
            flat
        } else {
            modules.join("mod.rs")
        };
        check_file(&file, &modules, findings)
    }

    fn is_impure(self, token: &TokenTree, text: &str, before: [&str; 2]) -> bool {
        match token {
            TokenTree::Ident(_) if before == ["extern", "crate"] => {
                ["alloc", "std"].contains(&text)
            }
            TokenTree::Ident(_) => is_float_name(text),
            // In `pair.0.1`, the fields read as one decimal.
            TokenTree::Literal(_) => !self.in_macro && before[1] != "." && is_float_literal(text),
            _ => false,
        }
    }
}

fn is_cfg_test(attribute: TokenStream) -> bool {
    let text = attribute.to_string().replace(' ', "");
    text == "cfg(test)" || text.starts_with("cfg(all(test,")
}

fn ends_item(token: &TokenTree) -> bool {
    match token {
        TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
        TokenTree::Punct(punct) => punct.as_char() == ';',
        _ => false,
    }
}

/// A float type, a function named for one (`as_secs_f32`, `vmulq_f32`), or an x86 float intrinsic.
fn is_float_name(name: &str) -> bool {
    let has_word = |words: &[&str]| name.split('_').any(|word| words.contains(&word));
    let on_x86_floats = name.starts_with("_mm") && has_word(&["ps", "pd", "ss", "sd"]);
    has_word(&["f16", "f32", "f64", "f128"])
        || (on_x86_floats && !BIT_MOVES.iter().any(|word| name.contains(word)))
}

fn is_float_literal(literal: &str) -> bool {
    let after_digits = literal.trim_start_matches(|c: char| c.is_ascii_digit() || c == '_');
    after_digits != literal && after_digits.starts_with(['.', 'e', 'E', 'f'])
}
