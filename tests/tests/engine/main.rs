//! Scenes whose right answers follow from mechanics, and the promises of the API.

mod api;
mod determinism;
mod impacts;
mod motion;
mod resting;
mod sleep;
mod terrain;
mod vehicle;
