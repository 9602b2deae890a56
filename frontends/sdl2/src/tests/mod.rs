//! Tests that open a window. SDL starts on only one thread, so `cargo xtask windows` runs each alone, under Xvfb.

mod controls;
mod renderers;
