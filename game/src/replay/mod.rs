//! Replays: a level, the inputs and the hash of every step, and a sparse track of poses.

mod check;
mod poses;
mod recorder;

pub use check::CheckError;
pub use poses::{PoseKey, PosePlayer};
pub use recorder::Recorder;

use crate::container::{self, FileKind, FormatError, Section, Tag};
use crate::input::{Input, Inputs, MAX_PLAYERS};
use crate::level::Level;
use crate::wire::{Fixed, Sink, Wire, read, read_whole, write_all};

const HEAD: Tag = Tag(*b"HEAD");
const LEVEL: Tag = Tag(*b"LEVL");
const BUILT_IN: Tag = Tag(*b"NAME");
const STEPS: Tag = Tag(*b"STEP");
const POSES: Tag = Tag(*b"POSE");
const STATE: Tag = Tag(*b"stat");

#[derive(Clone, Copy, Debug)]
struct Head {
    revision: u32,
    simulation_id: u64,
    start_hash: u64,
    /// The inputs in a step. One is not written.
    drivers: u8,
}

impl Wire for Head {
    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let head = Self {
            revision: read(bytes)?,
            simulation_id: read(bytes)?,
            start_hash: read(bytes)?,
            drivers: read(bytes).unwrap_or(1),
        };
        (1..=MAX_PLAYERS)
            .contains(&usize::from(head.drivers))
            .then_some(head)
    }

    fn write(&self, sink: &mut Sink) {
        self.revision.write(sink);
        [self.simulation_id, self.start_hash].write(sink);
        if self.drivers > 1 {
            self.drivers.write(sink);
        }
    }
}

/// One recorded step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// What the players did.
    pub inputs: Inputs,
    /// The game's hash afterwards.
    pub hash: u64,
}

impl Step {
    fn size(drivers: u8) -> usize {
        usize::from(drivers) * Input::SIZE + u64::SIZE
    }

    fn all_in(payload: &[u8], drivers: u8) -> impl Iterator<Item = Self> {
        payload
            .chunks_exact(Self::size(drivers))
            .filter_map(|record| {
                let (inputs, &hash) = record.split_last_chunk()?;
                Some(Self {
                    inputs: inputs
                        .as_chunks()
                        .0
                        .iter()
                        .copied()
                        .map(Input::from_bytes)
                        .collect(),
                    hash: u64::from_le_bytes(hash),
                })
            })
    }

    fn write(&self, drivers: u8, sink: &mut Sink) {
        write_all(&self.inputs[..drivers.into()], sink);
        self.hash.write(sink);
    }
}

/// The level on which a replay was recorded.
#[derive(Clone, Copy, Debug)]
#[allow(clippy::large_enum_variant, reason = "there is no heap to box it in")]
#[non_exhaustive]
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

    /// Appends to `output` all of a replay that is whole, closed as if it had ended there: for one whose recorder crashed,
    /// or whose link broke. What comes out [parses](Self::parse) if the level is within that part.
    ///
    /// # Errors
    ///
    /// If the bytes do not start as a replay of a version that this build reads.
    pub fn salvage<W: Extend<u8>>(bytes: &[u8], mut output: W) -> Result<W, FormatError> {
        container::salvage(
            bytes,
            FileKind::Replay,
            &mut container::append_to(&mut output),
        )?;
        Ok(output)
    }

    fn scan(&mut self, section: &Section<'_>) -> Result<(), FormatError> {
        let sound = match section.tag {
            STEPS => {
                for step in Step::all_in(section.payload, self.head.drivers) {
                    (self.length, self.final_hash) = (self.length + 1, step.hash);
                }
                section
                    .payload
                    .len()
                    .is_multiple_of(Step::size(self.head.drivers))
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

    /// The whole file.
    pub fn as_bytes(&self) -> &'a [u8] {
        self.bytes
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
    pub fn iter(&self) -> impl Iterator<Item = Step> + use<'a> {
        let drivers = self.head.drivers;
        container::sections(self.bytes)
            .filter(|section| section.tag == STEPS)
            .flat_map(move |section| Step::all_in(section.payload, drivers))
            .take(self.length.try_into().unwrap_or(usize::MAX))
    }

    /// Its start: no more than so many steps.
    #[must_use]
    pub fn truncated(mut self, steps: u64) -> Self {
        if steps < self.length {
            self.length = steps;
            self.final_hash = self
                .iter()
                .last()
                .map_or(self.start_hash(), |step| step.hash);
        }
        self
    }

    /// The [save](crate::Game::save) of the game after so many steps, if the replay keeps one, as that of a desync does.
    pub fn state_at(&self, steps: u64) -> Option<&'a [u8]> {
        let mut states = container::sections(self.bytes).filter(|section| section.tag == STATE);
        states.find_map(|section| section.payload.strip_prefix(&steps.to_le_bytes()))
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
