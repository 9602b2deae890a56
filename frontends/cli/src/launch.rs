//! `truestep play`, and `truestep` alone.

use std::path::PathBuf;

use truestep_host::Session;
use truestep_minifb::MinifbWindow;
use truestep_play::PlayArgs;

use crate::{Result, console, progress, run};

/// Fails, or else returns why no window opened, if none did.
fn in_a_window(arguments: &PlayArgs) -> Result<Option<String>> {
    let mut refusal = None;
    let played = arguments.play(
        |level, options| {
            Ok(progress::showing(|progress| {
                Session::open_showing(level, options, progress)
            })?)
        },
        |title| match MinifbWindow::open(title) {
            Ok(window) => Ok(Box::new(window)),
            Err(why) => Err(refusal.insert(why.to_string()).clone().into()),
        },
    );
    match refusal {
        None => played.map(|()| None),
        why => Ok(why),
    }
}

/// Plays a level in a window.
pub fn level(arguments: &PlayArgs) -> Result {
    match in_a_window(arguments)? {
        None => Ok(()),
        Some(why) => {
            Err(format!("no window opened: {why}; `truestep run` simulates without one").into())
        }
    }
}

/// Plays the first level, or runs its demo where no window can open.
pub fn first_level() -> Result {
    let Some(why) = in_a_window(&PlayArgs::default())? else {
        return Ok(());
    };
    let level = truestep_host::first_level();
    console::tell("note", format_args!("no window opened: {why}"));
    console::tell("note", format_args!("running the demo of {level} instead"));
    let screenshot = PathBuf::from(format!("truestep-{level}.png"));
    run::run(&run::Arguments::demo(level.into(), screenshot))
}
