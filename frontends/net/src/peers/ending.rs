//! How a match ends.

use std::net::SocketAddr;
use std::time::Duration;
use std::{error, fmt};

use super::Role;

/// Somebody else in a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Peer {
    /// Where it is.
    pub address: SocketAddr,
    /// Unknown until it is heard from.
    pub role: Option<Role>,
}

/// Why a match is over, or why it goes on without a spectator.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// It has run its steps, and all of them are confirmed.
    Finished,
    /// Because of that peer.
    Broken(Peer, Cause),
}

/// What a peer did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// Nothing was heard from it in this long.
    NeverCame(Duration),
    /// It has another level, revision or idea of the match, as the text says.
    Disagrees(String),
    /// It said that it was leaving.
    Left,
    /// It stopped answering for this long.
    Silent(Duration),
    /// It answers, but the match has not moved on for this long.
    Stalled(Duration),
    /// Its state differs after this step, and perhaps since some steps before.
    Desync(u64),
}

impl Ending {
    /// Whether the peers' states differ.
    pub fn is_desync(&self) -> bool {
        matches!(self, Self::Broken(_, Cause::Desync(_)))
    }

    /// Whether somebody chose to go.
    pub fn is_leaving(&self) -> bool {
        matches!(self, Self::Broken(_, Cause::Left))
    }
}

impl fmt::Display for Peer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.role {
            Some(Role::Player(number)) => write!(f, "player {number} at {}", self.address),
            Some(Role::Spectator) => write!(f, "the spectator at {}", self.address),
            None => write!(f, "the peer at {}", self.address),
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::Broken(peer, cause) = self else {
            return f.write_str("the match is over");
        };
        match cause {
            Cause::NeverCame(wait) => write!(
                f,
                "{peer} did not come in {} s: check its address, that it names this one, and any firewall; --wait gives it longer",
                wait.as_secs()
            ),
            Cause::Disagrees(how) => write!(f, "{peer} {how}"),
            Cause::Left => write!(f, "{peer} has left"),
            Cause::Silent(time) => write!(
                f,
                "{peer} is gone: nothing came from it for {} s",
                time.as_secs()
            ),
            Cause::Stalled(time) => write!(
                f,
                "{peer} answers, but the match has not moved on for {} s",
                time.as_secs()
            ),
            Cause::Desync(step) => write!(f, "desync: {peer} has another state at step {step}"),
        }
    }
}

impl error::Error for Ending {}
