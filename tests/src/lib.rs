//! What the engine's tests share: scenes written in floats, and a world that is abused at random.

pub mod chaos;
mod scene;

pub use scene::*;
