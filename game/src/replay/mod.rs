//! Replays: a level, the inputs and the hash of every step, and a sparse track of poses.

mod check;
mod poses;
mod recorder;

pub use check::CheckError;
pub use poses::{PoseKey, PosePlayer};
pub use recorder::Recorder;

use crate::container::{self, FileKind, FormatError, Section, Tag};
use crate::input::Input;
use crate::level::Level;
use crate::wire::{Table, read_whole, wire_struct};

const HEAD: Tag = Tag(*b"HEAD");
const LEVEL: Tag = Tag(*b"LEVL");
const BUILT_IN: Tag = Tag(*b"NAME");
const STEPS: Tag = Tag(*b"STEP");
const POSES: Tag = Tag(*b"POSE");

#[derive(Clone, Copy, Debug)]
struct Head {
    revision: u32,
    simulation_id: u64,
    start_hash: u64,
}

wire_struct!(Head {
    revision: u32,
    simulation_id: u64,
    start_hash: u64
});

/// One recorded step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// What the player did.
    pub input: Input,
    /// The game's hash afterwards.
    pub hash: u64,
}

wire_struct!(Step {
    input: Input,
    hash: u64
});

/// The level on which a replay was recorded.
#[derive(Clone, Copy, Debug)]
#[allow(clippy::large_enum_variant, reason = "there is no heap to box it in")]
pub enum ReplayLevel<'a> {
    /// The replay holds the level, without its own name and description.
    Embedded(Level<'a>),
    /// The replay is a golden one, and names a built-in level.
    BuiltIn(&'a str),
}

/// A checked view of a replay.
#[derive(Clone, Copy)]
pub struct Replay<'a> {
    bytes: &'a [u8],
    head: Head,
    level: ReplayLevel<'a>,
    length: u64,
    final_hash: u64,
}

impl<'a> Replay<'a> {
    /// Checks that a replay is whole, without simulating it. One from any simulation revision opens.
    ///
    /// # Errors
    ///
    /// If the bytes are foreign, truncated, damaged or from a newer format.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, FormatError> {
        container::check(bytes, FileKind::Replay)?;
        let mut sections = container::sections(bytes);
        let head = sections.next().filter(|section| section.tag == HEAD);
        let head = head.ok_or(FormatError::MissingSection(HEAD))?;
        let head: Head = read_whole(head.payload).ok_or(FormatError::Malformed(HEAD))?;
        let mut replay = Self {
            bytes,
            head,
            level: read_level(sections.next(), head.simulation_id)?,
            length: 0,
            final_hash: head.start_hash,
        };
        for section in sections {
            replay.scan(&section)?;
        }
        Ok(replay)
    }

    fn scan(&mut self, section: &Section<'_>) -> Result<(), FormatError> {
        let sound = match section.tag {
            STEPS => {
                let steps = Table::<Step>::new(section.payload);
                self.length += steps.len() as u64;
                self.final_hash = steps
                    .iter()
                    .last()
                    .map_or(self.final_hash, |step| step.hash);
                steps.is_valid()
            }
            POSES => PoseKey::read(section.payload).is_some_and(|key| key.is_sound_at(self.length)),
            HEAD | LEVEL | BUILT_IN => false,
            tag if tag.is_essential() => return Err(FormatError::UnknownSection(tag)),
            _ => true,
        };
        sound
            .then_some(())
            .ok_or(FormatError::Malformed(section.tag))
    }

    /// The level on which it was recorded.
    pub fn level(&self) -> ReplayLevel<'a> {
        self.level
    }

    /// The [`Level::simulation_id`] of that level.
    pub fn simulation_id(&self) -> u64 {
        self.head.simulation_id
    }

    /// The [`SIMULATION_REVISION`](crate::SIMULATION_REVISION) that recorded it.
    pub fn revision(&self) -> u32 {
        self.head.revision
    }

    /// How many steps it holds.
    pub fn len(&self) -> u64 {
        self.length
    }

    /// Whether it holds only the start.
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// The game's hash at step 0.
    pub fn start_hash(&self) -> u64 {
        self.head.start_hash
    }

    /// The game's hash after the last step.
    pub fn final_hash(&self) -> u64 {
        self.final_hash
    }

    /// The steps, in order.
    pub fn steps(&self) -> impl Iterator<Item = Step> + use<'a> {
        container::sections(self.bytes)
            .filter(|section| section.tag == STEPS)
            .flat_map(|section| Table::new(section.payload).iter())
            .take(self.length.try_into().unwrap_or(usize::MAX))
    }

    /// Its start: no more than so many steps.
    #[must_use]
    pub fn first(mut self, steps: u64) -> Self {
        if steps < self.length {
            self.length = steps;
            self.final_hash = self
                .steps()
                .last()
                .map_or(self.start_hash(), |step| step.hash);
        }
        self
    }

    /// The keys of the pose track, in order.
    pub fn keys(&self) -> impl Iterator<Item = PoseKey<'a>> + use<'a> {
        container::sections(self.bytes)
            .filter(|section| section.tag == POSES)
            .filter_map(|section| PoseKey::read(section.payload))
    }
}

impl core::fmt::Debug for Replay<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Replay")
            .field("level", &self.level)
            .field("revision", &self.revision())
            .field("length", &self.length)
            .finish_non_exhaustive()
    }
}

fn read_level(section: Option<Section<'_>>, id: u64) -> Result<ReplayLevel<'_>, FormatError> {
    let section = section.ok_or(FormatError::MissingSection(LEVEL))?;
    let level = match section.tag {
        LEVEL => Some(Level::parse(section.payload)?)
            .filter(|level| level.simulation_id() == id)
            .map(ReplayLevel::Embedded),
        BUILT_IN => str::from_utf8(section.payload)
            .ok()
            .map(ReplayLevel::BuiltIn),
        _ => return Err(FormatError::MissingSection(LEVEL)),
    };
    level.ok_or(FormatError::Malformed(section.tag))
}
