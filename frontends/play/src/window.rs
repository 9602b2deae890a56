//! What the play loop asks of a window.

use std::{error, fmt};

use crate::{Gamepad, Key, Picture, Pointer};

/// A place to show frames, and a source of events.
pub trait Window {
    /// What has happened since the last call, in order.
    fn events(&mut self) -> Vec<Event>;

    /// The width and height of the area that shows the frame, in pixels.
    fn size(&self) -> [u32; 2];

    /// Gives it another title, when the level has changed.
    fn set_title(&mut self, _title: &str) {}

    /// Draws a picture, to fill the window.
    ///
    /// # Errors
    /// If the window can no longer be drawn to.
    fn show(&mut self, picture: Picture<'_>) -> Result<(), WindowError>;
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
    /// The same for one of several, numbered from 0 in the order in which they were plugged in. A split screen heeds only this.
    NumberedGamepad(usize, Option<Gamepad>),
    /// A finger or a button of the mouse went down. Places run from 0 at the top left to 1 at the bottom right.
    PointerDown(Pointer, [f32; 2]),
    /// It moved. The mouse may do so with no button down.
    PointerMoved(Pointer, [f32; 2]),
    /// It came up.
    PointerUp(Pointer),
    /// The mouse's wheel turned by so many notches away from the player.
    Wheel(f32),
    /// Which way is up, in the screen's axes: to the right, to the top, and toward the player. Its length is free.
    Tilt([f32; 3]),
    /// The screen is for touching, so its buttons show before the first touch.
    TouchScreen,
    /// A command from a gamepad's button or the window's frame.
    Command(Command),
}

/// A request to the play loop itself. None reaches the simulation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Command {
    /// Pause, or go on.
    Pause,
    /// Pause, and take one step.
    Step,
    /// Start the level again.
    Restart,
    /// Go five seconds back.
    Back,
    /// Keep the game as it stands.
    Save,
    /// Go on from there.
    Load,
    /// Open or close the menu of levels.
    Levels,
    /// Start the built-in level of this number.
    Level(usize),
    /// Close the screen at the end of a game, and go on playing.
    DriveOn,
    /// Go right and down in a menu.
    Move([i8; 2]),
    /// Press the chosen button of a menu.
    Accept,
    /// Show or hide the debug view.
    Debug,
    /// Change between pedals and pitch for the throttle.
    Scheme,
    /// Take the way that the tablet is held now as its rest.
    SetNeutral,
    /// Move the camera to its next place.
    Camera,
    /// Show or hide the keys.
    Help,
    /// Leave the game.
    Quit,
}

impl Command {
    /// Whether it would hold, wind or replace a game, which others may not share then.
    pub(crate) fn needs_own_game(self) -> bool {
        matches!(
            self,
            Self::Step | Self::Levels | Self::Level(_) | Self::Back | Self::Save | Self::Load
        )
    }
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
