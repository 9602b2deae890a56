//! Joints against mechanics.

mod api;
mod breaking;
mod chains;
mod kinds;
mod machines;
mod motors;
mod nets;
mod random;
mod rig;
mod springs;
mod whirling;
