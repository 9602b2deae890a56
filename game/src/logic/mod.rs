//! A level's own rules: variables, formulas, triggers, spawners and checkpoints.
//!
//! After each step the game tries every trigger once, in order. A trigger is a straight list of
//! [`Statement`]s, which can skip ahead and never back, so a step always ends. All that they keep is
//! part of the game's hash and snapshot.
//!
//! ```
//! use truestep_game::logic::{Cause, Deed, Statement, TriggerDef};
//! use truestep_game::{Game, Input, Level, LevelDef, Outcome};
//!
//! let win = [Statement::new(Deed::Win)];
//! let triggers = [TriggerDef::new(Cause::Clock { start: 2, period: 0 }, &win)];
//! let mut def = LevelDef::default();
//! def.logic.triggers = &triggers;
//! let baked = def.write(Vec::new());
//!
//! let capacity = Level::parse(&baked)?.capacity();
//! let mut game = Game::new(&baked, capacity, vec![0u64; capacity.words()])?;
//! game.step(Input::NONE);
//! assert_eq!(game.outcome(), Outcome::Playing);
//! game.step(Input::NONE);
//! assert_eq!(game.outcome(), Outcome::Won);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod checkpoints;
mod deed;
mod def;
mod formula;
mod operator;
mod players;
mod show;
mod stored;

pub use checkpoints::Checkpoint;
pub use deed::Deed;
pub use def::{Cause, LogicDef, Spawner, Statement, TriggerDef};
pub use formula::{Gauge, Op, Sense};
pub use operator::Operator;
pub(crate) use operator::{degrees, radians};
pub use players::Players;
pub use show::{ControlLabels, Readout, ReadoutDef, Shot, ShowDef};
pub(crate) use show::{Shown, text};
pub(crate) use stored::{Formula, Logic, StoredStatement};

/// The most variables in a level. A later version may raise it.
pub const MAX_VARIABLES: usize = 64;
/// The most triggers in a level. A later version may raise it.
pub const MAX_TRIGGERS: usize = 256;
/// The most values that a formula may have in hand at once. A later version may raise it.
pub const MAX_DEPTH: usize = 24;

/// Every way into a level's logic tests it, so that the linker can drop the rest.
pub(crate) const IS_BUILT: bool = cfg!(feature = "triggers");
