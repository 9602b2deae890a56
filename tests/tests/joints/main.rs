//! Joints against mechanics.

mod api;
mod breaking;
mod chains;
mod extremes;
mod kinds;
mod machines;
mod motors;
mod nets;
mod random;
mod readings;
mod rig;
mod springs;
mod tension;
mod whirling;
