//! The play loop of Truestep, written once for every window.
//!
//! A frontend implements [`Window`]: it reports keys and a gamepad, and shows a [`Frame`]. [`run`]
//! does the rest: it keeps time, turns controls into the game's inputs, pauses, restarts and draws.

mod controls;
mod frame;
mod meter;
mod play;
mod window;

pub use controls::{Gamepad, Key};
pub use frame::{Frame, Painter, screenshot};
pub use play::{Play, run, title};
pub use window::{Command, Event, Window, WindowError};

/// The width and height of a new window and of a screenshot, in pixels.
pub const DEFAULT_SIZE: [u32; 2] = [960, 540];
