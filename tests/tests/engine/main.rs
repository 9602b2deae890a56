//! Scenes whose right answers follow from mechanics, and the promises of the API.

mod api;
mod changes;
mod events;
mod filters;
mod restraints;
mod snapshots;
mod spinning;
mod sweeps;
mod determinism;
mod impacts;
mod motion;
mod resting;
mod sleep;
mod terrain;
mod vehicle;
