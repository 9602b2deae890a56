//! **Internal to Truestep's programs: any release may change it.**
//!
//! Truestep over a network. Nothing here is encrypted or authenticated.
//!
//! In a [`Match`] every peer simulates, only inputs cross the wire, and [GGRS](ggrs) rolls back. A [`Server`] simulates
//! alone, and a [`Viewer`] only draws.
//!
//! For rollback in a game of your own, start from `examples/rollback.rs`, which needs nothing of this crate.

mod link;
mod options;
mod peers;
mod remote;

use truestep_game::{Input, Inputs, MAX_PLAYERS};
use truestep_history::OwnedGame;
use truestep_levels::rival_input;

pub use link::{Link, Udp};
pub use options::{MatchOptions, resolve};
pub use peers::{Cause, Ending, Match, Pass, Peer, Role, Setup, SetupError, Trouble};
pub use remote::{Server, Viewer};

/// What a step is given, out of what each player who is there does.
fn inputs_of(game: &OwnedGame, given: impl Fn(usize) -> Option<Input>) -> Inputs {
    match game.turn() {
        Some(turn) => given(turn)
            .or_else(|| (0..MAX_PLAYERS).find_map(&given))
            .unwrap_or_default()
            .into(),
        None => (0..game.level().seat_count())
            .map(|seat| given(seat).unwrap_or_else(|| rival_input(game, seat)))
            .collect(),
    }
}
