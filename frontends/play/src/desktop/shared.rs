//! Games that other machines have a part in, as stages.

use std::error::Error;
use std::io;

use truestep_game::Input;
use truestep_host::Journal;
use truestep_levels::BuiltIn;
use truestep_net::{Match, Pass, Viewer};
use truestep_render::Effects;

use super::tell;
use crate::{OwnedGame, Stage};

/// A match, which ticks once for each step of the play loop. When it ends, its last step stays on the screen with the reason.
pub(super) struct Networked<'a> {
    pub game: &'a mut Match,
    pub journal: &'a mut Journal,
    pub notice: String,
}

impl Stage for Networked<'_> {
    fn game(&self) -> &OwnedGame {
        self.game.game()
    }

    fn step(&mut self, inputs: &[Input], effects: &mut Effects) -> Result<(), Box<dyn Error>> {
        self.game.tick(inputs[0], &mut |game, pass| match pass {
            Pass::First => effects.observe(game),
            Pass::Again => effects.observe_again(game),
        });
        self.journal.follow(self.game.recorded_so_far());
        self.game
            .departures()
            .iter()
            .for_each(|departure| tell("note", departure));
        let turn = self.game().turn().zip(self.seat());
        self.notice = match (self.game.ending(), self.game.awaited().next()) {
            (Some(ending), _) => ending.to_string(),
            (None, Some(peer)) => format!("Waiting for {peer}"),
            _ if turn.is_some_and(|(turn, seat)| turn != seat)
                && self.game().message().is_none() =>
            {
                "Not your turn".into()
            }
            _ => String::new(),
        };
        Ok(())
    }

    fn can_restart(&self) -> bool {
        false
    }

    fn seat(&self) -> Option<usize> {
        self.game.seat()
    }

    fn notice(&self) -> Option<&str> {
        Some(self.notice.as_str()).filter(|notice| !notice.is_empty())
    }
}

/// A server's game. If that is lost, its last frame stays on the screen with the reason.
pub(super) struct Remote<'a> {
    pub viewer: &'a mut Viewer,
    pub fault: &'a mut Option<io::Error>,
    pub notice: Option<String>,
}

impl Stage for Remote<'_> {
    fn game(&self) -> &OwnedGame {
        self.viewer.game()
    }

    fn step(&mut self, inputs: &[Input], effects: &mut Effects) -> Result<(), Box<dyn Error>> {
        if self.fault.is_none() {
            *self.fault = self
                .viewer
                .tick(inputs[0], &mut |game| effects.observe(game))
                .err();
            self.notice = self.fault.as_ref().map(io::Error::to_string);
        }
        Ok(())
    }

    fn start(&mut self, _: Option<&'static BuiltIn>) -> bool {
        self.viewer.restart();
        true
    }

    fn can_restart(&self) -> bool {
        self.seat().is_some()
    }

    fn seat(&self) -> Option<usize> {
        self.viewer.seat()
    }

    fn notice(&self) -> Option<&str> {
        self.notice.as_deref()
    }
}
