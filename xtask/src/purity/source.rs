//! Finds floats and allocation in a crate's tokens. Comments, strings and tests do not count.

use std::path::Path;

use anyhow::Result;
use proc_macro2::{TokenStream, TokenTree};

use crate::modules::{self, Module};

/// x86 intrinsics that have float types but only move bits about.
const BIT_MOVES: [&str; 6] = ["blend", "cast", "movemask", "permute", "shuffle", "unpack"];

/// Checks every module that `src/lib.rs` in `folder` declares, for whatever target or feature.
pub fn check(folder: &Path) -> Result<Vec<String>> {
    let mut findings = Vec::new();
    for Module { file, tokens, .. } in modules::of(&folder.join("src/lib.rs"))? {
        Scope {
            file: &file,
            in_macro: false,
        }
        .check(tokens, &mut findings);
    }
    Ok(findings)
}

#[derive(Clone, Copy)]
struct Scope<'a> {
    file: &'a Path,
    /// A decimal in a macro, as in `real!(1.5)`, may be only text. The MIR shows whether it is.
    in_macro: bool,
}

impl Scope<'_> {
    fn check(self, tokens: TokenStream, findings: &mut Vec<String>) {
        // The two tokens before this one. A group counts as "".
        let mut before = [String::new(), String::new()];
        for token in tokens {
            let mut text = String::new();
            if let TokenTree::Group(group) = &token {
                let in_macro = self.in_macro || before[1] == "!";
                Scope { in_macro, ..self }.check(group.stream(), findings);
            } else {
                text = token.to_string();
                if self.is_impure(&token, &text, before.each_ref().map(String::as_str)) {
                    let line = token.span().start().line;
                    findings.push(format!("{}:{line}: `{text}`", self.file.display()));
                }
            }
            before.swap(0, 1);
            before[1] = text;
        }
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
