//! What the play loop asks of a window.

use std::{error, fmt};

use crate::{Frame, Gamepad, Key};

/// A place to show frames, and a source of events.
pub trait Window {
    /// What has happened since the last call, in order.
    fn events(&mut self) -> Vec<Event>;

    /// The width and height of the area that shows the frame, in pixels.
    fn size(&self) -> [u32; 2];

    /// Shows a frame, stretched to fill the window.
    ///
    /// # Errors
    /// If the window can no longer be drawn to.
    fn show(&mut self, frame: &Frame) -> Result<(), WindowError>;
}

/// Something that the player did.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A key went down. Repeats while it is held do no harm.
    Pressed(Key),
    /// A key came up.
    Released(Key),
    /// The window lost the keyboard, and will not be told when held keys come up.
    FocusLost,
    /// The gamepad's state changed; `None` when there is no longer one.
    Gamepad(Option<Gamepad>),
    /// A command from a gamepad's button or the window's frame.
    Command(Command),
}

/// A request to the play loop itself. None reaches the simulation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Command {
    /// Pause, or go on.
    Pause,
    /// Start the level again.
    Restart,
    /// Move the camera to its next place.
    Camera,
    /// Show or hide the keys.
    Help,
    /// Leave the game.
    Quit,
}

/// Why a window did not open, or stopped working.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WindowError(pub String);

impl fmt::Display for WindowError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl error::Error for WindowError {}
