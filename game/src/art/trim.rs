//! Looks that need no mesh or texture: stock models, mirrors, tracks and the weather.

use truestep::Real;

use crate::wire::{Fixed, Sink, Wire, read, wire_struct};

/// A model that every renderer has. It is stretched to the box around its body's shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Prop {
    /// A boulder, whose form comes from its body's slot.
    Rock,
    /// The same, but red in the debug view.
    Mine,
    /// A board, with its grain along its longest edge.
    Plank,
    /// A conifer. The shape is its trunk, and its crown is only drawn.
    Pine,
    /// A tree with a round crown, likewise.
    Oak,
    /// Nothing, but for its lines in the debug view.
    Hidden,
    /// A pool ball of one colour, with two spots.
    Ball,
    /// A white one with a band of colour.
    StripedBall,
}

impl Wire for Prop {
    const PADDING: usize = Self::SIZE;

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let all = [
            Self::Rock,
            Self::Mine,
            Self::Plank,
            Self::Pine,
            Self::Oak,
            Self::Hidden,
            Self::Ball,
            Self::StripedBall,
        ];
        all.get(usize::from(read::<u8>(bytes)?)).copied()
    }

    fn write(&self, sink: &mut Sink) {
        sink(&[*self as u8]);
    }
}

impl Fixed for Prop {
    const SIZE: usize = 1;
}

/// How ground answers what is on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ground {
    /// The 255ths of its colour that are the scene's reflection: one less its albedo.
    pub mirror: u8,
    /// How plain a tyre's track is, up to 255. `None` leaves the choice to the renderer.
    pub tracks: Option<u8>,
}

/// How the body in a slot looks, apart from its colour and its render mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trim {
    /// What it is drawn as, in place of its shape.
    pub prop: Option<Prop>,
    /// For its upward faces.
    pub ground: Ground,
}

/// What the air of a level looks like.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Weather {
    /// ρ, per square metre: e^(−ρd²) of a thing at a distance d is seen.
    pub fog: Real,
    /// From 0 to 255, a downpour.
    pub rain: u8,
    /// From 0 to 255, a blizzard.
    pub snow: u8,
}

wire_struct!(Ground { mirror: u8, tracks: Option<u8> });
wire_struct!(Trim { prop: Option<Prop>, ground: Ground });
wire_struct!(Weather {
    fog: Real,
    rain: u8,
    snow: u8
});
