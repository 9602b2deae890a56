//! **Internal to Truestep's programs: any release may change it.**
//!
//! What Truestep's desktop programs share: opening a level, following or recording a replay, and
//! writing files whole or not at all.
//!
//! ```
//! use truestep_game::{Input, Outcome};
//! use truestep_host::{Options, Session};
//!
//! let demo = Options { demo: true, ..Options::default() };
//! let mut session = Session::open("minnesota".as_ref(), &demo)?;
//! while session.remaining() > Some(0) {
//!     session.step(&[Input::NONE])?;
//! }
//! assert_eq!(session.game().outcome(), Outcome::Won);
//! # Ok::<(), truestep_host::Error>(())
//! ```

mod diff;
mod error;
mod folder;
mod journal;
mod load;
mod nodes;
mod options;
mod output;
mod session;
mod shelf;
mod watch;

pub use diff::{BodyDifference, DeformableDifference, Difference};
pub use error::Error;
pub use folder::OutputFolder;
pub use journal::Journal;
pub use load::{HostGame, LoadedLevel, LoadedReplay, Opened, first_level, read_file};
pub use nodes::nodes_of;
pub use options::{LaneChoice, Options};
pub use output::{Output, refuse_overwriting, unused_path, write_whole};
pub use session::{Reload, Session};
pub use shelf::Shelf;
