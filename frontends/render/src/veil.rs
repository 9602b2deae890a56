//! What is seen through: treads, dust, fire, rain and lines.

use glam::{Vec2, Vec3};

use crate::{Colour, View};

/// A translucent quadrilateral, seen from both sides. It is not lit, and hides nothing from later ones.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Veil {
    /// Those of its stamp: top left, bottom left, bottom right and top right.
    pub corners: [Vec3; 4],
    /// Its picture.
    pub stamp: Stamp,
    /// Multiplies the stamp's brightness.
    pub colour: Colour,
    /// Multiplies the stamp's opacity. Fog has already thinned it.
    pub opacity: f32,
    /// The share of its distance by which it counts as nearer, so that it shows on what it lies on.
    pub lift: f32,
}

/// A small grey picture. [`shading::stamps`](crate::shading::stamps) has their texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stamp {
    /// Even all over.
    Solid,
    /// Round, with a soft edge.
    Disc,
    /// A ragged cloud.
    Puff,
    /// The same, dense, and bright in the middle.
    Flame,
    /// A groove from top to bottom, with raised sides: a [`Rut`](crate::Rut) from far away.
    Rut,
    /// The marks of lugs, for the floor of a [`Rut`](crate::Rut).
    Tread,
}

impl Veil {
    /// With a colour and an opacity.
    pub(crate) fn new(corners: [Vec3; 4], stamp: Stamp, (colour, opacity): (Colour, f32)) -> Self {
        Self {
            corners,
            stamp,
            colour,
            opacity,
            lift: 0.0,
        }
    }

    /// A square of some centre and radius that faces the eye, turned by `turn` radians.
    pub(crate) fn billboard(
        view: &View,
        (centre, radius): (Vec3, f32),
        turn: f32,
        stamp: Stamp,
        look: (Colour, f32),
    ) -> Self {
        let arm = if turn == 0.0 {
            Vec2::X
        } else {
            Vec2::from_angle(turn)
        } * radius;
        let [right, up] = [arm, arm.perp()].map(|arm| view.right() * arm.x + view.up() * arm.y);
        Self::new(
            [up - right, -up - right, right - up, right + up].map(|corner| centre + corner),
            stamp,
            look,
        )
    }

    /// A strip between two points, `half_width` radians to each side.
    pub(crate) fn line(
        [from, to]: [Vec3; 2],
        half_width: f32,
        stamp: Stamp,
        look: (Colour, f32),
    ) -> Self {
        let side = from.cross(to).normalize_or_zero() * half_width;
        let [near, far] = [from, to].map(|end| side * end.length());
        Self::new([from - near, to - far, to + far, from + near], stamp, look)
    }

    /// A corner, moved toward the eye by its lift. It stays on the same pixel.
    ///
    /// # Panics
    /// If `corner` is over 3.
    pub fn lifted(&self, corner: usize) -> Vec3 {
        self.corners[corner] * (1.0 - self.lift)
    }

    /// Whether ice shows it. What is lifted is right only from the eye.
    pub fn is_mirrored(&self) -> bool {
        self.lift == 0.0
    }
}
