//! What the engine's tests share: scenes written in floats, and a world that is abused at random.

pub mod chaos;
mod checks;
mod floats;
mod parts;
mod random;
mod scene;
mod solids;

pub use checks::Faults;
pub use floats::*;
pub use parts::*;
pub use random::*;
pub use scene::*;
pub use solids::*;
