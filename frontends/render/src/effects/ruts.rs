//! The dents of the tracks, as an item of a draw list.

use super::Tracks;
use crate::{Rut, View};

/// The dents near the eye. In a draw list they come after all that they may be pressed into, and before the rest.
#[derive(Clone, Copy)]
pub struct Ruts<'a> {
    pub(crate) tracks: &'a Tracks,
    pub(crate) view: &'a View,
}

impl core::fmt::Debug for Ruts<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Ruts").finish_non_exhaustive()
    }
}

impl Ruts<'_> {
    /// The ground that is cut away counts as this many times as far, so a rut's open end keeps the ground's colour.
    pub const SETBACK: f32 = 2.0;

    /// Visits each length. Ruts cross, so cut every mouth before you draw any face.
    pub fn for_each(&self, visit: &mut dyn FnMut(&Rut)) {
        self.tracks.dents(self.view, visit);
    }
}
