//! Scenes whose right answers follow from mechanics, and the promises of the API.

mod api;
mod bats;
mod changes;
mod determinism;
mod events;
mod filters;
mod impacts;
mod interop;
mod maths;
mod motion;
mod readers;
mod resting;
mod restraints;
mod sleep;
mod snapshots;
mod spinning;
mod sweeps;
mod terrain;
mod vehicle;
