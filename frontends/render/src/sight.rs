//! A view fitted to a screen: what it can see, and how large.

use core::ops::Range;

use glam::{Mat3A, Vec2, Vec3, Vec3A};

use crate::{Mirror, Part, View};

/// A pinhole and a screen. Positions are metres from the [`View`]'s eye, as in the draw list.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Sight {
    /// Zero, unless it is [`mirrored`](Self::mirrored).
    pub eye: Vec3A,
    /// The screen's right and down, and the way into it.
    pub axes: Mat3A,
    /// Pixels that a metre covers from a metre away.
    pub focal_length: f32,
    /// The middle of the screen, in pixels.
    pub centre: Vec2,
    /// Inward unit normals of the four planes through the eye and the edges of what is drawn.
    sides: [Vec3A; 4],
}

impl Sight {
    /// For a screen of this width and height.
    pub fn new(view: &View, size: [u32; 2]) -> Self {
        let centre = Vec2::from(size.map(|side| side as f32)) / 2.0;
        let [right, down, ahead] = [view.right(), -view.up(), view.forward()].map(Vec3A::from);
        let whole = Self {
            eye: Vec3A::ZERO,
            axes: Mat3A::from_cols(right, down, ahead),
            focal_length: centre.min_element() / libm::tanf(view.field_of_view / 2.0),
            centre,
            sides: [Vec3A::ZERO; 4],
        };
        whole.of_rows(0..size[1] as i32)
    }

    /// The same, seeing only some rows.
    pub(crate) fn of_rows(self, rows: Range<i32>) -> Self {
        let (focal_length, centre) = (self.focal_length, self.centre);
        let sides = [
            Vec3A::new(focal_length, 0.0, centre.x),
            Vec3A::new(-focal_length, 0.0, centre.x),
            Vec3A::new(0.0, focal_length, centre.y - rows.start as f32),
            Vec3A::new(0.0, -focal_length, rows.end as f32 - centre.y),
        ];
        Self {
            sides: sides.map(|side| self.axes * side.normalize()),
            ..self
        }
    }

    /// From behind a mirror. Its picture is the reflection with left and right swapped, so that faces keep their fronts.
    #[must_use]
    pub fn mirrored(self, mirror: &Mirror) -> Self {
        let normal = Vec3A::from(mirror.normal);
        let Mat3A {
            x_axis,
            y_axis,
            z_axis,
        } = self.axes;
        let [right, down, ahead] = [-x_axis, y_axis, z_axis].map(|axis| axis.reflect(normal));
        Self {
            eye: self.eye - normal * (2.0 * mirror.height_of(self.eye.into())),
            axes: Mat3A::from_cols(right, down, ahead),
            sides: self.sides.map(|side| side.reflect(normal)),
            ..self
        }
    }

    /// Whether it could show any point within `radius` of a line segment.
    #[inline]
    pub fn may_see(&self, from: Vec3, to: Vec3, radius: f32) -> bool {
        let [from, to] = [from, to].map(|end| Vec3A::from(end) - self.eye);
        (self.sides.iter()).all(|side| side.dot(from).max(side.dot(to)) >= -radius)
    }

    /// The radius in pixels of a sphere, or the focal length if the eye is inside it.
    pub(crate) fn apparent_radius(&self, centre: Vec3, radius: f32) -> f32 {
        self.focal_length * radius / self.eye.distance(centre.into()).max(radius)
    }

    /// What to ask of [`Model::faces`](crate::Model::faces) for a part.
    pub fn pixels_per_unit(&self, part: &Part<'_>) -> f32 {
        self.apparent_radius(part.transform.translation.into(), part.size())
    }
}
