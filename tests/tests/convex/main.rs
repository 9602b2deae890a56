//! Convex shapes and force fields, against mechanics.

mod air;
mod hulls;
mod mass;
mod radial;
mod resting;
mod rolling;
mod support;
mod water;
