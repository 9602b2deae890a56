//! What a game could not do.

use core::fmt;

use crate::container::FormatError;

/// Why a game cannot start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GameError {
    /// The bytes are not a baked level.
    Format(FormatError),
    /// The engine refuses the level's settings, or the capacity or the memory is too small.
    World(truestep::Error),
    /// The engine refuses something in the level.
    Refused(Refusal),
}

/// Something of a level's that the engine refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Refusal {
    /// What it was.
    pub item: Item,
    /// The engine's reason.
    pub error: truestep::Error,
}

/// A thing in a level, by its index in its list of the [`LevelDef`](crate::LevelDef).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is an entry of the list of that name")]
pub enum Item {
    Terrain,
    Geometry(u32),
    Body(u32),
    Vehicle(u32),
    Joint(u32),
    Field(u32),
    Deformable(u32),
    Tie(u32),
    Character(u32),
    Action(u32),
    Trigger(u32),
    Probe(u32),
}

impl Refusal {
    pub(crate) fn new(item: Item, error: truestep::Error) -> Self {
        Self { item, error }
    }
}

impl GameError {
    /// A full pool is no fault of the item that finds it so.
    pub(crate) fn of(item: Item) -> impl Fn(truestep::Error) -> Self {
        move |error| match error {
            truestep::Error::Full(_) => Self::World(error),
            _ => Self::Refused(Refusal { item, error }),
        }
    }
}

impl From<FormatError> for GameError {
    fn from(error: FormatError) -> Self {
        Self::Format(error)
    }
}

impl From<truestep::Error> for GameError {
    fn from(error: truestep::Error) -> Self {
        Self::World(error)
    }
}

impl fmt::Display for GameError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Format(error) => error.fmt(f),
            Self::World(error) => write!(f, "the level cannot be built: {error}"),
            Self::Refused(refusal) => write!(f, "the level cannot be built: {refusal}"),
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (list, index) = match self.item {
            Item::Terrain => return write!(f, "the terrain: {}", self.error),
            Item::Geometry(index) => ("geometry", index),
            Item::Body(index) => ("body", index),
            Item::Vehicle(index) => ("vehicle", index),
            Item::Joint(index) => ("joint", index),
            Item::Field(index) => ("field", index),
            Item::Deformable(index) => ("deformable", index),
            Item::Tie(index) => ("tie", index),
            Item::Character(index) => ("character", index),
            Item::Action(index) => ("action", index),
            Item::Trigger(index) => ("part of trigger", index),
            Item::Probe(index) => ("probe", index),
        };
        write!(f, "{list} {index}: {}", self.error)
    }
}

impl core::error::Error for GameError {}

impl core::error::Error for Refusal {}
