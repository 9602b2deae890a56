//! `truestep levels`.

use serde_json::{Value, json};

use crate::{Result, console};

#[derive(clap::Args)]
pub struct Arguments {
    /// Print a JSON array
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result {
    let levels = truestep_levels::all()
        .iter()
        .map(|built_in| built_in.level());
    if arguments.json {
        let entries = levels.map(|level| {
            json!({
                "name": level.name(),
                "description": level.description(),
                "has_goal": level.can_be_won(),
            })
        });
        return console::print(entries.collect::<Value>());
    }
    let width = levels
        .clone()
        .map(|level| level.name().len())
        .max()
        .unwrap_or(0);
    for level in levels {
        console::print(format_args!(
            "{:width$}  {}",
            level.name(),
            level.description()
        ))?;
    }
    Ok(())
}
