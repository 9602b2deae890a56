//! Joints against mechanics.

mod api;
mod breaking;
mod chains;
mod kinds;
mod machines;
mod motors;
mod random;
mod rig;
mod springs;
