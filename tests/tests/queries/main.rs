//! Queries and the character controller, against geometry and mechanics.

mod character;
mod extremes;
mod impacts;
mod pairs;
mod platforms;
mod rays;
mod support;
mod sweeps;
mod tree;
mod world;
