//! **Internal to Truestep's programs: any release may change it.**
//!
//! A game with its past. It touches no file, so a desktop, a browser and a network match all share it.
//!
//! ```
//! use truestep_game::Input;
//! use truestep_history::{History, start};
//!
//! let mut history = History::new(start(truestep_levels::DUNES.baked.into())?);
//! history.keep_past();
//! let mut hashes = Vec::new();
//! for _ in 0..100 {
//!     hashes.push(history.game().hash());
//!     history.step(&[Input::new(127, 0, 0)])?;
//! }
//! history.go_back_to(37);
//! assert_eq!(history.game().hash(), hashes[37]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod history;
mod marks;
mod playback;
mod start;

pub use history::{History, RECORDING_IS_FULL};
pub use marks::Mark;
pub use start::{Bytes, OwnedGame, StartError, start, start_in};
