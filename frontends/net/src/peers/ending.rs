//! How a match ends.

use std::net::SocketAddr;
use std::time::Duration;
use std::{error, fmt};

use serde::{Deserialize, Serialize};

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
    /// It answers, but has not started in this long.
    NotStarted(Duration),
    /// It answers, but the match has not moved on for this long.
    Stalled(Duration),
    /// Its state differs after this step, and perhaps since some steps before.
    Desync(u64),
    /// It has ended the match over somebody else.
    Tells(Trouble),
}

/// What one peer tells the others of a third.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Trouble {
    /// That one chose to go.
    Left(Role),
    /// Nothing more comes from that one.
    Gone(Role),
    /// The states of those two differ after this step.
    Desync([Role; 2], u64),
}

impl Ending {
    /// Whether the peers' states differ.
    pub fn is_desync(&self) -> bool {
        matches!(
            self,
            Self::Broken(_, Cause::Desync(_) | Cause::Tells(Trouble::Desync(..)))
        )
    }

    /// Whether somebody chose to go.
    pub fn is_leaving(&self) -> bool {
        matches!(
            self,
            Self::Broken(_, Cause::Left | Cause::Tells(Trouble::Left(_)))
        )
    }

    /// What the others should be told by one who has this role, if not just that it leaves.
    pub(super) fn trouble(&self, own: Role) -> Option<Trouble> {
        let Self::Broken(peer, cause) = self else {
            return None;
        };
        match *cause {
            Cause::Tells(trouble) => Some(trouble),
            Cause::Desync(step) => Some(Trouble::Desync([own, peer.role?], step)),
            Cause::Left => peer.role.map(Trouble::Left),
            Cause::Silent(_) | Cause::Stalled(_) => peer.role.map(Trouble::Gone),
            _ => None,
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Player(number) => write!(f, "player {number}"),
            Self::Spectator => f.write_str("the spectator"),
        }
    }
}

impl fmt::Display for Peer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.role {
            Some(role) => write!(f, "{role} at {}", self.address),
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
            Cause::NotStarted(wait) => write!(
                f,
                "{peer} has not started in {} s, and may be waiting for another; --wait gives it longer",
                wait.as_secs()
            ),
            Cause::Tells(Trouble::Left(role)) => write!(f, "{role} has left, says {peer}"),
            Cause::Tells(Trouble::Gone(role)) => write!(f, "{role} is gone, says {peer}"),
            Cause::Tells(Trouble::Desync([one, other], step)) => {
                write!(
                    f,
                    "desync: {one} and {other} have different states at step {step}, says {peer}"
                )
            }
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
