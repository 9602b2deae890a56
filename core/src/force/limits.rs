//! The ranges of force fields.
