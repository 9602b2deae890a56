//! The datagrams of a match: a mark, a version, the sender's token, a body, and an XXH64 of all that.

use bincode::Options;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh64::xxh64;

use super::{Role, Trouble};

const MAGIC: &[u8; 4] = b"TSNP";
/// Any change to a body, to GGRS's messages or to what rivals do raises it. The mark, this and the checksum keep their places.
pub(super) const VERSION: u8 = 1;
/// The longest is two seconds of four players' inputs, for a spectator that has not answered.
pub(super) const MAX_BYTES: usize = 3000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Body {
    Card(Card),
    /// A message of GGRS's, still to be vetted.
    Rollback(Vec<u8>),
}

/// What each tells each other ten times a second, from before the start to after the end.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Card {
    pub role: Role,
    pub terms: Terms,
    /// Whether GGRS has met all its peers there.
    pub is_running: bool,
    /// The fewest steps that any player is known to ask for.
    pub limit: Option<u64>,
    /// How many steps are confirmed, and the hash after them.
    pub confirmed: (u64, u64),
    pub farewell: Option<Farewell>,
}

/// What all must agree on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Terms {
    pub revision: u32,
    pub level: u64,
    /// Only for a message.
    pub level_name: String,
    pub start_hash: u64,
    pub players: u8,
    /// A hash of the script, if that drives any seat that nobody has taken.
    pub script: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Farewell {
    Leaving,
    Over(Trouble),
    /// To a spectator, without whom the match goes on.
    Dropped,
}

pub(super) enum Received {
    /// With the sender's token, which is new each time that it starts.
    Sound(u64, Body),
    OtherVersion(u8),
}

fn format() -> impl Options {
    bincode::options().with_limit(MAX_BYTES as u64)
}

pub(super) fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    format().serialize(value).unwrap_or_default()
}

pub(super) fn from_bytes<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    format().deserialize(bytes).ok()
}

pub(super) fn seal(token: u64, body: &Body) -> Vec<u8> {
    let mut bytes = [
        &MAGIC[..],
        &[VERSION],
        &token.to_le_bytes(),
        &to_bytes(body),
    ]
    .concat();
    bytes.extend(xxh64(&bytes, 0).to_le_bytes());
    bytes
}

pub(super) fn open(bytes: &[u8]) -> Option<Received> {
    let (content, checksum) = bytes
        .split_last_chunk()
        .filter(|_| bytes.len() <= MAX_BYTES)?;
    let rest = content
        .strip_prefix(MAGIC)
        .filter(|_| xxh64(content, 0).to_le_bytes() == *checksum)?;
    match rest.split_first()? {
        (&VERSION, rest) => {
            let (token, body) = rest.split_first_chunk()?;
            Some(Received::Sound(
                u64::from_le_bytes(*token),
                from_bytes(body)?,
            ))
        }
        (&other, _) => Some(Received::OtherVersion(other)),
    }
}

impl Card {
    /// What is wrong with another's card, as the end of a sentence about it.
    pub fn disagreement(&self, other: &Self) -> Option<String> {
        let (own, theirs) = (&self.terms, &other.terms);
        let name = |terms: &Terms| format!("{:?} ({:016x})", terms.level_name, terms.level);
        let both_play = self.role != Role::Spectator && other.role != Role::Spectator;
        Some(if own.revision != theirs.revision {
            format!(
                "has simulation revision {}, and this build has {}: use the same version of Truestep",
                theirs.revision, own.revision
            )
        } else if own.level != theirs.level {
            format!(
                "has another level: {}, and this is {}",
                name(theirs),
                name(own)
            )
        } else if own.start_hash != theirs.start_hash {
            "builds the same level to another state: use the same version of Truestep".into()
        } else if both_play && own.players != theirs.players {
            format!(
                "expects {} players, and this one {}: each needs a --peer for every other",
                theirs.players, own.players
            )
        } else if self.role == other.role {
            "has the same role and number as this one".into()
        } else if both_play && own.script != theirs.script {
            OTHER_SCRIPT.into()
        } else {
            return None;
        })
    }
}

pub(super) const OTHER_SCRIPT: &str =
    "would drive the empty seats otherwise: give all the same --demo or --replay, or none";
