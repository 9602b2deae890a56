//! A character controller.
