//! **Internal to Truestep's programs: any release may change it.**
//!
//! The play loop of Truestep, written once for every window and for the web page.
//!
//! A frontend reports [`Event`]s and shows a [`Picture`]. [`Play`] does the rest: it keeps time, turns every control
//! into the game's inputs, and runs the menus. With the default feature, `desktop`, `PlayArgs` drives it from a [`Window`].

mod controls;
#[cfg(feature = "desktop")]
mod desktop;
mod devices;
mod frame;
#[cfg(feature = "desktop")]
mod framing;
mod ghost;
mod help;
mod menu;
mod meter;
mod photographer;
mod play;
mod pointers;
mod split;
mod stage;
mod tilt;
mod window;

#[cfg(feature = "desktop")]
pub use desktop::{Pace, PlayArgs, leave_match, run, tell};
pub use devices::{Gamepad, Key, Pointer};
pub use frame::{Frame, Painter, Pane, Picture};
#[cfg(feature = "desktop")]
pub use framing::Framing;
pub use photographer::Photographer;
pub use play::{Play, title};
pub use stage::{OwnedGame, Reloaded, Stage, start_built_in};
pub use window::{Command, Event, Window, WindowError};

/// The width and height of a new window and of a screenshot, in pixels.
pub const DEFAULT_SIZE: [u32; 2] = [960, 540];
