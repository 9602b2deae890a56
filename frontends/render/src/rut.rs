//! The shape of a dent that a tyre has pressed into the drawn ground.
//!
//! A rut is far narrower than a cell of the ground, so the ground's own points cannot carry it. A
//! renderer cuts the ground away where it sees a rut's mouth, and draws the rut's faces in the hole.

use glam::Vec3;

use crate::colour::hex;
use crate::math::smoothstep;
use crate::{Colour, Stamp, Veil};

/// What lies under grass, and under ground that has no colour.
pub(crate) const EARTH: Colour = hex(0x9c8a5c);

/// A cut across a rut: shares of its width, and of its depth. What the tyre pushed aside makes a lip on either side.
const PROFILE: [[f32; 2]; 6] = [
    [0.0, 0.0],
    [0.1, -0.35],
    [0.19, 1.0],
    [0.81, 1.0],
    [0.9, -0.35],
    [1.0, 0.0],
];
const LIPS: [usize; 2] = [1, 4];
const FLOOR: [usize; 2] = [2, 3];

/// For each face of the profile: the brightness of its earth, and the share of the ground's colour that it hides.
const STAINS: [[f32; 2]; 5] = [
    [1.05, 0.5],
    [0.5, 0.9],
    [0.75, 0.9],
    [0.5, 0.9],
    [1.05, 0.5],
];

/// A short length of a dent. Its quadrilaterals are anticlockwise from above.
#[derive(Clone, Copy, Debug)]
pub struct Rut {
    /// On the ground, as those of a [`Veil`]: along one side, and back along the other.
    pub(crate) corners: [Vec3; 4],
    /// From the ground to the floor, at either end.
    pub(crate) sags: [Vec3; 2],
    pub(crate) ground: Colour,
    /// How plain it is, from 0 to 1.
    pub(crate) strength: f32,
    pub(crate) lift: f32,
}

/// A flat part of a [`Rut`], which is lit and patterned as ground.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RutFace {
    /// Anticlockwise from the front.
    pub corners: [Vec3; 4],
    /// Of length 1.
    pub normal: Vec3,
    /// The ground's, stained.
    pub colour: Colour,
}

impl Rut {
    /// The opening in the ground, moved toward the eye so that it is just in front of that.
    pub fn mouth(&self) -> [Vec3; 4] {
        let sides = LIPS.map(|lip| [PROFILE[lip][0], 0.0]);
        self.strip(sides).map(|corner| corner * (1.0 - self.lift))
    }

    /// Its lips, its walls and its floor.
    pub fn faces(&self) -> [RutFace; 5] {
        let earth = bared(self.ground);
        core::array::from_fn(|face| {
            let corners @ [a, b, c, d] = self.strip([PROFILE[face], PROFILE[face + 1]]);
            let [brightness, cover] = STAINS[face];
            RutFace {
                corners,
                normal: (c - a).cross(d - b).normalize_or(Vec3::Y),
                colour: self.ground.lerp(earth * brightness, cover * self.strength),
            }
        })
    }

    /// The marks of the lugs, on its floor.
    pub(crate) fn tread(&self, fade: f32) -> Veil {
        let look = (bared(self.ground), self.strength * fade);
        let floor = self.strip(FLOOR.map(|point| PROFILE[point]));
        Veil {
            lift: 0.003,
            ..Veil::new(floor, Stamp::Tread, look)
        }
    }

    /// A flat picture of it, for where its depth would be under a pixel.
    pub(crate) fn ribbon(&self, fade: f32) -> Veil {
        let look = (bared(self.ground), self.strength * fade);
        Veil {
            lift: self.lift,
            ..Veil::new(self.corners, Stamp::Rut, look)
        }
    }

    fn strip(&self, [first, second]: [[f32; 2]; 2]) -> [Vec3; 4] {
        let point = |end: usize, [across, down]: [f32; 2]| {
            self.corners[end].lerp(self.corners[3 - end], across) + self.sags[end] * down
        };
        [
            point(0, first),
            point(1, first),
            point(1, second),
            point(0, second),
        ]
    }
}

/// Under grass there is earth.
pub(crate) fn bared(ground: Colour) -> Colour {
    let greenness = ground.y / ground.x.max(ground.z).max(0.01);
    ground.lerp(EARTH, smoothstep(1.0, 1.12, greenness))
}
