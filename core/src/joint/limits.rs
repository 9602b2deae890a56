//! The ranges of joints.
