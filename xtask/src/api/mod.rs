//! `cargo xtask api`: holds what programs are written against to the record in api/, which has a line for each item.

mod command_line;
mod header;
mod rust;

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Result, bail, ensure};

use crate::shell::{all_of, root};

pub use rust::{AS_RUSTDOC, be_rustdoc};

type Items = BTreeSet<String>;

/// Check the Rust API, the C header and the command line against the record in api/
#[derive(clap::Args)]
pub struct Options {
    /// Add new items to the record
    #[arg(long)]
    record: bool,
    /// Also drop those that have changed or gone, if they were never released
    #[arg(long, requires = "record")]
    unreleased: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let mut surfaces = rust::items()?;
    surfaces.push(("c", header::items(&fs::read_to_string(crate::c::header())?)));
    surfaces.push(("command-line", command_line::items()?));
    all_of(surfaces.iter().map(|(name, items)| {
        let path = root().join("api").join(name).with_extension("txt");
        let recorded = fs::read_to_string(&path).unwrap_or_default();
        judge(name, &recorded, items, options)?;
        if options.record {
            fs::write(
                path,
                items
                    .iter()
                    .flat_map(|item| [item, "\n"])
                    .collect::<String>(),
            )?;
        }
        println!("{name}: {} items", items.len());
        Ok(())
    }))
}

fn judge(name: &str, recorded: &str, items: &Items, options: &Options) -> Result<()> {
    ensure!(!items.is_empty(), "{name}: no item was found");
    let recorded: Items = recorded.lines().map(str::to_owned).collect();
    let [gone, new] = [recorded.difference(items), items.difference(&recorded)]
        .map(|lines| lines.flat_map(|line| ["\n    ", line]).collect::<String>());
    if !gone.is_empty() && !options.unreleased {
        bail!("{name}: these have changed or gone, which breaks programs that use them:{gone}");
    }
    ensure!(
        new.is_empty() || options.record,
        "{name}: these are new, and `cargo xtask api --record` promises them:{new}"
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_item_needs_recording_and_a_changed_one_is_refused_even_then() {
        let passes = |items: &[&str]| {
            let items = items.iter().map(|&item| item.to_owned()).collect();
            [(false, false), (true, false), (true, true)].map(|(record, unreleased)| {
                judge(
                    "",
                    "fn a(u8)\nfn b()\n",
                    &items,
                    &Options { record, unreleased },
                )
                .is_ok()
            })
        };
        assert_eq!(passes(&["fn a(u8)", "fn b()"]), [true; 3]);
        assert_eq!(
            passes(&["fn a(u8)", "fn b()", "fn c()"]),
            [false, true, true]
        );
        assert_eq!(passes(&["fn a(u16)", "fn b()"]), [false, false, true]);
        assert_eq!(passes(&["fn b()"]), [false, false, true]);
        assert_eq!(passes(&[]), [false; 3]);
    }
}
