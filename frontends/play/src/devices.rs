//! Keys, gamepads and pointers, as a frontend reports them.

use truestep_game::Input;

/// The keys that the game uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is the key of that name")]
pub enum Key {
    Up,
    Down,
    Left,
    Right,
    W,
    A,
    S,
    D,
    Space,
    C,
    H,
    M,
    N,
    P,
    R,
    X,
    Enter,
    Escape,
    E,
    F,
    Q,
    G,
    K,
    L,
    Z,
}

impl Key {
    pub(crate) fn bit(self) -> u32 {
        1 << self as u32
    }
}

/// A gamepad's driving controls as the hardware reports them, with no dead zone.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Gamepad {
    /// From -1, left, to 1.
    pub steer: f32,
    /// From 0 to 1.
    pub forward: f32,
    /// From 0 to 1: brakes, then reverses.
    pub back: f32,
    /// Locks the wheels.
    pub brake: bool,
    /// Turns the camera: to the right and down, each from -1 to 1.
    pub look: [f32; 2],
    /// A level's buttons: up and down on the cross, and the left and the right stick.
    pub buttons: [bool; Input::BUTTONS],
}

/// Something that touches the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pointer {
    /// A finger, with a number that no other has while it is down.
    Finger(i64),
    /// The mouse, and its first button.
    Mouse,
    /// Its other button, which turns the camera.
    SecondButton,
}

/// The share of the travel beyond a dead zone, so that there is no jump at its edge.
pub(crate) fn past(dead_zone: f32, value: f32) -> f32 {
    ((value.abs() - dead_zone) / (1.0 - dead_zone))
        .clamp(0.0, 1.0)
        .copysign(value)
}
