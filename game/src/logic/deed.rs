//! What a trigger can do.

use truestep::{Axis, Blast, Motor};

use crate::wire::wire_enum;
use crate::{Action, BodyChange};

/// What a [`Statement`](super::Statement) does, and the arguments that it takes. Angles among those are in degrees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Deed {
    /// Nothing. If its condition fails, so many statements after it are skipped too.
    Block(u32),
    /// Gives a variable a value.
    Set(u8),
    /// Does an action, as one that lasts a step.
    Act(Action),
    /// Changes a body.
    Change(BodyChange),
    /// The same, with x, y and z after the body in place of the change's force, impulse, torque, velocity or spin.
    Vary(BodyChange),
    /// Puts a body somewhere.
    Place {
        /// Whether x, y and z follow the body.
        moves: bool,
        /// How many turns follow, each an axis of the world and an angle. With none it keeps its rotation.
        turns: u8,
        /// Whether it is kinematic, and travels there in the next step.
        glides: bool,
    },
    /// Gives a joint's axis this motor, but with a target and a speed.
    Motor(u32, Axis, Motor),
    /// Sets off this blast, but at x, y and z.
    Blast(Blast),
    /// Sets gravity to x, y and z.
    Gravity,
    /// Adds a body of this [`Spawner`](super::Spawner), which [`Sense::New`](super::Sense::New) then names.
    Spawn(u16),
    /// Shows one of [`ShowDef::messages`](super::ShowDef::messages).
    Message {
        /// Which.
        index: u16,
        /// For how long.
        steps: u32,
    },
    /// Wins the game.
    Win,
    /// Loses it.
    Lose,
    /// Puts the player back at the last checkpoint, or at the start.
    Return,
    /// Breaks the player's vehicle into a loose chassis and loose wheels.
    Wreck,
}

wire_enum!(Deed {
    0 => Block(length),
    1 => Set(variable),
    2 => Act(action),
    3 => Change(change),
    4 => Vary(change),
    5 => Place { moves, turns, glides },
    6 => Motor(joint, axis, motor),
    7 => Blast(blast),
    8 => Gravity,
    9 => Spawn(spawner),
    10 => Message { index, steps },
    11 => Win,
    12 => Lose,
    13 => Return,
    14 => Wreck,
});
