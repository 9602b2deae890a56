//! Queries and the character controller, against geometry and mechanics.

mod character;
mod debug;
mod extremes;
mod impacts;
mod jumps;
mod pairs;
mod platforms;
mod rays;
mod support;
mod sweeps;
mod tree;
mod walker;
mod wandering;
mod world;
