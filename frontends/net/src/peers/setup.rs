//! What a match is to be.

use std::net::SocketAddr;
use std::time::Duration;
use std::{error, fmt};

use serde::{Deserialize, Serialize};
use truestep_game::{Inputs, Level};

/// The most steps by which a player's own input can be held back.
pub(crate) const MAX_INPUT_DELAY: u8 = 8;
/// Of one player. Each is sent every input.
const MAX_SPECTATORS: usize = 16;

/// What someone does in a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Role {
    /// Plays. Seats go in the order of these numbers.
    Player(u8),
    /// Watches, through one player.
    Spectator,
}

/// Who meets whom.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Setup {
    /// One's own.
    pub role: Role,
    /// Every other player, in any order; or for a spectator, the player that it watches through.
    pub peers: Vec<SocketAddr>,
    /// Those who watch through this player. The match waits for them, and goes on if they leave.
    pub spectators: Vec<SocketAddr>,
    /// Steps by which one's own input is held back, up to 8. Default: 2.
    pub input_delay: u8,
    /// How long the others may take to come. Default: 30 s.
    pub wait: Duration,
    /// The match ends after so many steps, or the fewest that any player asks for.
    pub steps: Option<u64>,
    /// For each step from the first, inputs in place of one's own. They also drive the seats that nobody has taken, and all
    /// must then have the same.
    pub script: Vec<Inputs>,
    /// After this step, one bit of a spin is flipped, here alone.
    pub flip_bit: Option<u64>,
}

/// Why a match cannot be as its [`Setup`] says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SetupError(String);

impl fmt::Display for SetupError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl error::Error for SetupError {}

impl Setup {
    /// With no spectator, no script and no end.
    pub fn new(role: Role, peers: Vec<SocketAddr>) -> Self {
        Self {
            role,
            peers,
            spectators: Vec::new(),
            input_delay: 2,
            wait: Duration::from_secs(30),
            steps: None,
            script: Vec::new(),
            flip_bit: None,
        }
    }

    pub(super) fn check(&self, level: &Level<'_>, steps: u64) -> Result<(), SetupError> {
        let (all, players, most) = (
            [&self.peers[..], &self.spectators].concat(),
            self.peers.len() + 1,
            level.player_count(),
        );
        let twice =
            (all.iter().enumerate()).find(|&(index, address)| all[..index].contains(address));
        Err(SetupError(match twice {
            Some((_, address)) => format!("{address} is named twice"),
            _ if most == 1 => "this level is for one player; `race` and `pool` are for more, and so is any with `rules.players`".into(),
            _ if self.role == Role::Spectator && (self.peers.len() != 1 || all.len() != 1) => "a spectator has one peer, the player that it watches through, and no spectators".into(),
            _ if !(2..=most).contains(&players) => format!("this level is for 2 to {most} players, not {players}"),
            _ if self.spectators.len() > MAX_SPECTATORS => format!("a player may have up to {MAX_SPECTATORS} spectators"),
            _ if self.input_delay > MAX_INPUT_DELAY => format!("the input delay may be up to {MAX_INPUT_DELAY} steps"),
            _ if steps > 0 => "a match starts at step 0".into(),
            _ => return Ok(()),
        }))
    }
}
