//! From a command line to a game in a window, and what is written afterwards.

use std::error::Error;
use std::path::{Path, PathBuf};

use truestep_game::{MAX_PLAYERS, Outcome};
use truestep_history::RECORDING_IS_FULL;
use truestep_host::{Journal, Options, Session, Shelf, first_level, unused_path, write_whole};
use truestep_net::{Ending, Match, MatchOptions, Viewer, resolve};

use super::shared::{Networked, Remote};
use super::{run_play, tell, tell_of};
use crate::{Play, Window, title};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// What to play, in any window.
#[derive(Clone, Debug, Default, clap::Args)]
#[non_exhaustive]
pub struct PlayArgs {
    /// A built-in level's name, a .toml source or its folder, a baked level or a replay [default: the first level]
    #[arg(conflicts_with = "connect")]
    level: Option<PathBuf>,
    /// How it is driven and recorded.
    #[command(flatten)]
    pub options: Options,
    /// Share the screen among 1 to 4 players, on a level such as `race`
    #[arg(long, value_name = "N", conflicts_with_all = ["role", "connect"])]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=MAX_PLAYERS as i64))]
    split: Option<u8>,
    /// Draw the game that `truestep serve` simulates there, and send it inputs
    #[arg(long, value_name = "ADDR:PORT", conflicts_with_all = ["role", "demo", "replay", "inputs_only", "record", "load"])]
    connect: Option<String>,
    #[command(flatten)]
    network: MatchOptions,
}

impl PlayArgs {
    /// The level that is named, or else the first.
    pub fn level(&self) -> &Path {
        self.level.as_deref().unwrap_or(first_level().as_ref())
    }

    /// Plays until the player quits, and writes any recording. `open_level` is given the level and the options, and
    /// `open_window` a title.
    ///
    /// # Errors
    /// If either fails, the game parts from its replay, or a match or a server is lost.
    pub fn play(
        &self,
        open_level: impl FnOnce(&Path, &Options) -> Result<Session>,
        open_window: impl FnOnce(&str) -> Result<Box<dyn Window>>,
    ) -> Result {
        if let Some(address) = &self.connect {
            let (viewer, mut fault) = (&mut Viewer::connect(resolve(address, None)?)?, None);
            let mut window = open_window(&title(viewer.game()))?;
            run_play(
                &mut *window,
                Play::new(Remote {
                    viewer,
                    fault: &mut fault,
                    notice: None,
                }),
            )?;
            return fault.map_or(Ok(()), |fault| Err(fault.into()));
        }
        let mut session = open_level(self.level(), &self.options)?;
        session.notes().iter().for_each(|note| tell("note", note));
        if self.network.is_asked() {
            let mut game =
                self.network
                    .join(session.fresh_game()?, session.history().replay(), None)?;
            let mut window = open_window(&title(game.game()))?;
            let mut journal = Journal::of_match(self.options.record.as_deref());
            let stage = Networked {
                game: &mut game,
                journal: &mut journal,
                notice: String::new(),
            };
            let played = run_play(&mut *window, Play::new(stage));
            return self.end_match(game, journal).and(played);
        }
        let (players, most) = (
            usize::from(self.split.unwrap_or(1)),
            session.game().level().seat_count(),
        );
        if players > most {
            let cause = format!(
                "--split {players} needs a level for so many at once, such as `race`; this is for {most}"
            );
            return Err(truestep_host::Error::new(self.level(), cause).into());
        }
        let mut window = open_window(&title(session.game()))?;
        session.shelf = Shelf::of_user();
        let played = run_play(&mut *window, Play::split(&mut session, players));
        // The drive is worth keeping even if it ended badly.
        if played.is_ok() || session.game().steps() > 0 {
            tell_of(session.finish()?);
        }
        played
    }

    fn end_match(&self, game: Match, mut journal: Journal) -> Result {
        let (recording, ending) = leave_match(game)?;
        if let Some((path, recording)) = self.options.record.as_ref().zip(recording) {
            journal.end_with(path, &recording)?;
            tell_of(Some(path.clone()));
        }
        journal.discard();
        ending.map_or(Ok(()), |ending| Err(ending.into()))
    }
}

/// Returns the replay of its confirmed steps, if it has any, and what cut it short, if anything did. After a desync, it first writes this
/// side's inputs and states to the working folder, and says so.
///
/// # Errors
/// If that file cannot be written.
pub fn leave_match(game: Match) -> Result<(Option<Vec<u8>>, Option<Ending>)> {
    let (ending, seat) = (game.ending().cloned(), game.seat());
    let has_steps = game.confirmed_steps() > 0 || ending == Some(Ending::Finished);
    let is_decided = game.game().outcome() != Outcome::Playing;
    if game.is_recording_full() {
        tell("note", RECORDING_IS_FULL);
    }
    let recording = game.into_recording();
    let mut ending = ending.filter(|ending| *ending != Ending::Finished);
    if let Some(leaving) = ending.take_if(|ending| ending.is_leaving() && is_decided) {
        tell("note", leaving);
    }
    if let Some(ending) = ending.as_ref().filter(|ending| ending.is_desync()) {
        let side = seat.map_or("spectator".into(), |seat| format!("seat{}", seat + 1));
        let path = unused_path(format!("desync-{side}.replay").as_ref());
        write_whole(&path, &recording).map_err(|error| format!("{ending}; {error}"))?;
        let advice = "`truestep diff` compares it with the other side's";
        tell(
            "note",
            format_args!(
                "{} has this side's inputs and states; {advice}",
                path.display()
            ),
        );
    }
    Ok((has_steps.then_some(recording), ending))
}
