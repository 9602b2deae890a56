//! The commands of `truestep` and `truestep-sdl2`, their options and the values that those list, from their help.

use std::process::Command;

use anyhow::Result;

use super::Items;
use crate::programs;
use crate::shell::Run;

pub fn items() -> Result<Items> {
    let folder = programs::both(true)?;
    let help_of = |program: &str, command: &[&str]| {
        Command::new(folder.join(program))
            .args(command)
            .arg("-h")
            .read()
    };
    let overview = help_of("truestep", &[])?;
    let listed = overview
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1);
    let mut items = options("truestep", &overview);
    items.extend(options("truestep-sdl2", &help_of("truestep-sdl2", &[])?));
    for command in listed
        .map_while(|line| line.split_whitespace().next())
        .filter(|name| *name != "help")
    {
        items.insert(command.to_owned());
        items.extend(options(command, &help_of("truestep", &[command])?));
    }
    Ok(items)
}

fn options(command: &str, help: &str) -> Items {
    let (mut items, mut option) = (Items::new(), "");
    for line in help.lines().map(str::trim) {
        let is_optional = line
            .strip_prefix('[')
            .is_some_and(|rest| rest.starts_with(char::is_uppercase));
        if is_optional || line.starts_with(['-', '<']) {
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
    items
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_argument_option_and_value_is_an_item() {
        let help = "Usage: a [OPTIONS] <B> [C]...\n  <B>  Needed\n  [C]...  Optional\n  --d <E>  Which\n    [possible values: f, g]\n";
        assert_eq!(
            Vec::from_iter(super::options("a", help)),
            [
                "a --d <E>",
                "a --d <E>: f",
                "a --d <E>: g",
                "a <B>",
                "a [C]..."
            ]
        );
    }
}
