//! A deterministic 3D physics engine.

#![no_std]
