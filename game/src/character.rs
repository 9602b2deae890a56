//! Characters: bodies that walk where an input or the timeline sends them.

use truestep::{Character, Real, real};

use crate::wire::wire_fields;

/// Makes a character of a kinematic capsule or sphere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CharacterDef {
    /// The body's slot.
    pub slot: u32,
    /// How it moves.
    pub character: Character,
    /// How fast a player makes it walk, in metres a second. Default: 4.
    pub speed: Real,
    /// How fast a player makes it leave the ground. Default: 5, which clears 1.27 m.
    pub jump: Real,
    /// How fast the steering turns it, in radians a second. With the default, 0, the steering steps aside.
    pub turn: Real,
}

wire_fields!(CharacterDef, from CharacterDef::new(0), {
    1 => slot, 2 => character, 3 => speed, 4 => jump, 5 => turn,
});

impl CharacterDef {
    /// A person.
    pub const fn new(slot: u32) -> Self {
        Self {
            slot,
            character: Character::new(),
            speed: real!(4),
            jump: real!(5),
            turn: Real::ZERO,
        }
    }
}
