//! The commands of `truestep`, their options and the values that those list, from its help.

use std::process::Command;

use anyhow::Result;

use super::Items;
use crate::programs;
use crate::shell::Run;

pub fn items() -> Result<Items> {
    let program = programs::command_line(true)?;
    let overview = Command::new(&program).arg("-h").read()?;
    let listed = overview
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1);
    let mut items = Items::new();
    for command in listed
        .map_while(|line| line.split_whitespace().next())
        .filter(|name| *name != "help")
    {
        items.insert(command.to_owned());
        let help = Command::new(&program).args([command, "-h"]).read()?;
        let mut option = "";
        for line in help.lines().map(str::trim) {
            if line.starts_with(['-', '<']) {
                // A description follows two spaces.
                option = line.split("  ").next().unwrap_or(line);
                items.insert(format!("{command} {option}"));
            }
            let values = line
                .split_once("[possible values: ")
                .and_then(|(_, rest)| rest.split_once(']'));
            let values = values
                .into_iter()
                .flat_map(|(values, _)| values.split(", "));
            items.extend(values.map(|value| format!("{command} {option}: {value}")));
        }
    }
    Ok(items)
}
