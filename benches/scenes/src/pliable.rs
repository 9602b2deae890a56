//! The parts of scenes that are not rigid. Lengths are millimetres.

use crate::{METRE, Scene};

/// A level square of cloth, centred over the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sheet {
    /// Nodes along each edge.
    pub nodes: u32,
    /// The length of an edge.
    pub side: i32,
    /// How high it starts.
    pub height: i32,
    /// In kilograms.
    pub mass: i32,
}

/// A soft cube of density 1000 kg/m³ and a Poisson's ratio of 0.3, centred over the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Jelly {
    /// Nodes along each edge.
    pub nodes: u32,
    /// The length of an edge.
    pub side: i32,
    /// How high its centre starts.
    pub height: i32,
    /// Young's modulus, in pascals.
    pub young: i32,
}

impl Scene {
    /// Its cloth, if it has one that a peer can build too.
    pub fn sheet(self) -> Option<Sheet> {
        (self == Self::Drape).then_some(Sheet {
            nodes: 32,
            side: 2 * METRE,
            height: 1500,
            mass: 1,
        })
    }

    /// Its soft cube.
    pub fn jelly(self) -> Option<Jelly> {
        (self == Self::Jelly).then_some(Jelly {
            nodes: 6,
            side: METRE,
            height: 600,
            young: 100_000,
        })
    }
}
