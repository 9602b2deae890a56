//! Levels, rules and replays for the Truestep physics engine.
//!
//! Like the engine, this crate needs no standard library, heap or floating point. A [`Level`] and a
//! [`Replay`] are checked views of bytes that may stay in flash. A [`Game`] is a world plus the
//! level's rules, and its next state depends only on its present one and an [`Input`].
//!
//! ```
//! use truestep::{BodyDef, Shape};
//! use truestep_game::{Game, Input, Level, LevelDef, Recorder, Replay, jeep::JEEP};
//!
//! let ground = [BodyDef::fixed(Shape::plane())];
//! let mut def = LevelDef::default();
//! def.bodies = &ground;
//! def.vehicles = &[JEEP];
//! let baked = def.write(Vec::new());
//!
//! let capacity = Level::parse(&baked)?.capacity();
//! let start = || Game::new(&baked, capacity, vec![0u64; capacity.words()]);
//!
//! let mut game = start()?;
//! let mut recorder = Recorder::new(&game, Vec::new());
//! let full_throttle = Input::new(i8::MAX, 0, 0);
//! for _ in 0..60 {
//!     game.step(full_throttle);
//!     recorder.record(&game, full_throttle);
//! }
//! let recording = recorder.finish(&game);
//!
//! // Passes on every device.
//! Replay::parse(&recording)?.check(&mut start()?)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![no_std]
#![deny(missing_debug_implementations)]

mod action;
pub mod art;
mod character;
mod contact_rules;
mod container;
mod deformable;
mod game;
mod input;
pub mod jeep;
mod layout;
mod level;
pub mod logic;
mod packed_pose;
mod probe;
mod recovery;
mod replay;
mod rules;
mod saved;
mod wire;

pub use action::{Action, BodyChange, JointChange, Reshape, Schedule, Timed};
pub use character::CharacterDef;
pub use contact_rules::ContactRule;
pub use container::{FileKind, FormatError, Tag};
pub use deformable::{DeformableChange, Tie};
pub use game::{Game, GameError, Item, Refusal, Seat};
pub use input::{Input, Inputs, MAX_PLAYERS};
pub use level::{
    Cue, Expiry, GeometryDef, Label, Level, LevelDef, PoolLimits, TerrainDef, Waypoint,
};
pub use probe::{Hits, Probe, Query, Reading};
pub use replay::{CheckError, PoseKey, PosePlayer, Recorder, Replay, ReplayLevel, Step};
pub use rules::{Goal, Outcome, Rules};
pub use saved::{LoadError, SavedGame};
/// The engine, in the version that this crate uses.
pub use truestep;

/// The rate at which a game steps unless its level sets another, in hertz. See [`Game::rate`].
pub const STEPS_PER_SECOND: u32 = 60;

/// Names the behaviour of the engine and the rules together. Any change that moves a golden
/// replay's hashes raises it, so that an older replay is told apart from a fault.
pub const SIMULATION_REVISION: u32 = 2;
