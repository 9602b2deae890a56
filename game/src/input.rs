//! What the players do in one step.

use core::ops::{Deref, DerefMut};

use truestep::{Controls, Real};

use crate::wire::wire_struct;

/// The most players of one game. A later version may raise it.
pub const MAX_PLAYERS: usize = 4;

/// The controls for one step. Every keyboard, gamepad and test driver is reduced to this record
/// before the simulation sees it, and a replay stores nothing else of the player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Input {
    /// From -127, full reverse, to 127, full ahead. -128 counts as -127.
    pub throttle: i8,
    /// From 0 to 255, which locks the wheels.
    pub brake: u8,
    /// From -127, full left, to 127, full right. -128 counts as -127.
    pub steer: i8,
    /// A bit for each button that is held, from the lowest. Only a level's triggers heed them.
    pub buttons: u8,
}

wire_struct!(Input {
    throttle: i8,
    brake: u8,
    steer: i8,
    buttons: u8
});

impl Input {
    /// Hands off.
    pub const NONE: Self = Self::new(0, 0, 0);

    /// How many buttons there are. A later version may raise it.
    pub const BUTTONS: usize = 4;

    /// An input with no button held.
    pub const fn new(throttle: i8, brake: u8, steer: i8) -> Self {
        Self {
            throttle,
            brake,
            steer,
            buttons: 0,
        }
    }

    /// The same with these [`buttons`](Self::buttons).
    #[must_use]
    pub const fn with_buttons(self, buttons: u8) -> Self {
        Self { buttons, ..self }
    }

    /// As a replay stores it, and as it crosses a network.
    #[doc(hidden)]
    pub const fn to_bytes(self) -> [u8; 4] {
        [
            self.throttle as u8,
            self.brake,
            self.steer as u8,
            self.buttons,
        ]
    }

    /// Undoes [`to_bytes`](Self::to_bytes). Any bytes are an input.
    #[doc(hidden)]
    pub const fn from_bytes([throttle, brake, steer, buttons]: [u8; 4]) -> Self {
        Self::new(throttle as i8, brake, steer as i8).with_buttons(buttons)
    }

    /// The nearest input to `controls`, which are clamped to their ranges.
    pub fn from_controls(controls: Controls) -> Self {
        let signed = |share: Real| (share.clamp(-Real::ONE, Real::ONE) * 127).round().to_num();
        let brake = (controls.brake.clamp(Real::ZERO, Real::ONE) * 255).round();
        Self::new(
            signed(controls.throttle),
            brake.to_num(),
            signed(controls.steer),
        )
    }

    /// The input as shares of full scale. Zero and full scale are exact, and left mirrors right.
    pub fn controls(self) -> Controls {
        let signed = |value: i8| Real::from(value.max(-i8::MAX)) / 127;
        let brake = Real::from(self.brake) / 255;
        Controls::new(signed(self.throttle), brake, signed(self.steer))
    }
}

/// An [`Input`] for each [seat](crate::Seat). A single one converts to this, as the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Inputs([Input; MAX_PLAYERS]);

impl From<Input> for Inputs {
    fn from(first: Input) -> Self {
        Self([first, Input::NONE, Input::NONE, Input::NONE])
    }
}

impl FromIterator<Input> for Inputs {
    /// Those that are missing are [`Input::NONE`], and any past [`MAX_PLAYERS`] are left.
    fn from_iter<I: IntoIterator<Item = Input>>(inputs: I) -> Self {
        let mut inputs = inputs.into_iter();
        Self(core::array::from_fn(|_| inputs.next().unwrap_or_default()))
    }
}

impl Deref for Inputs {
    type Target = [Input];

    fn deref(&self) -> &[Input] {
        &self.0
    }
}

impl DerefMut for Inputs {
    fn deref_mut(&mut self) -> &mut [Input] {
        &mut self.0
    }
}
