//! A match with no window, for `truestep run`.

use std::thread;
use std::time::Duration;

use truestep_game::Input;
use truestep_host::{Journal, Session};
use truestep_levels::rival_input;
use truestep_net::{Ending, MatchOptions};
use truestep_play::{Pace, leave_match};

use crate::{Result, console};

/// While the others are being waited for.
const NAP: Duration = Duration::from_micros(500);

/// Plays it, as fast as the others allow. The session is then at the start of its confirmed steps, so that no trace or
/// picture shows a guess. If the match was cut short after it began, that is returned.
pub fn play(
    session: &mut Session,
    options: &MatchOptions,
    steps: Option<u64>,
    drives: bool,
    journal: &mut Journal,
) -> Result<Option<Ending>> {
    let mut game = options.join(session.fresh_game()?, session.history().replay(), steps)?;
    for peer in game.awaited() {
        console::tell("note", format_args!("waiting for {peer}"));
    }
    let mut pace = Pace::new(game.game().rate())?;
    while game.ending().is_none() && !pace.is_interrupted() {
        let input = (game.seat().filter(|_| drives))
            .map_or(Input::NONE, |seat| rival_input(game.game(), seat));
        let has_moved = game.tick(input, &mut |_, _| {});
        journal.follow(game.recorded_so_far().filter(|_| has_moved));
        game.departures()
            .iter()
            .for_each(|departure| console::tell("note", departure));
        if game.has_spectators() {
            pace.wait();
        } else if !has_moved {
            thread::sleep(NAP);
        }
    }
    let repeated = game.repeated_steps();
    match leave_match(game)? {
        (None, ending) => {
            Err(ending.map_or("interrupted before the match began".into(), Into::into))
        }
        (_, Some(ending)) if ending.is_desync() => Err(ending.into()),
        (Some(recording), ending) => {
            console::tell("note", format_args!("rollbacks ran {repeated} steps again"));
            session.follow(recording)?;
            Ok(ending)
        }
    }
}
