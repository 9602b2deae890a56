//! From positions about the eye to the screen: perspective and clipping.

use glam::{Mat3A, Vec2, Vec3, Vec3A, Vec4};

use super::Band;
use super::scan::{Scissor, Snapped, Triangle};
use crate::{Mirror, Sight};

/// Metres from the eye to the near plane. Depth is stored as a reciprocal in floating point, so a
/// close plane costs no precision far away.
const NEAR: f32 = 0.02;

/// Triangles are cut where they pass this many times the distance ahead to one side. It is far
/// off the screen, so few need cutting, and near enough for the snapping grid.
const GUARD: f32 = 8.0;

/// A point `p` of the lens's frame is kept where `plane.dot((p, 1))` is not negative.
const CLIP_PLANES: [Vec4; 5] = [
    Vec4::new(0.0, 0.0, 1.0, -NEAR),
    Vec4::new(1.0, 0.0, GUARD, 0.0),
    Vec4::new(-1.0, 0.0, GUARD, 0.0),
    Vec4::new(0.0, 1.0, GUARD, 0.0),
    Vec4::new(0.0, -1.0, GUARD, 0.0),
];

/// Each plane can add one corner to a triangle.
type Polygon = heapless::Vec<Vertex, { 4 + CLIP_PLANES.len() }>;

/// A corner of a triangle, ready to draw.
#[derive(Clone, Copy, Default)]
pub(super) struct Vertex {
    /// In the lens's frame: x right, y down, z ahead.
    position: Vec3A,
    /// Whatever is interpolated across the triangle.
    pub shade: Vec4,
    /// With a texture: its two coordinates, and the share of the sky that is mirrored over it.
    pub mapping: Vec3,
    /// 1 / z, which is linear on the screen. It and `screen` mean nothing while `clipped`.
    pub nearness: f32,
    screen: Snapped,
    clipped: bool,
}

/// A sight, and the band of its screen that is being drawn.
pub(super) struct Lens {
    pub sight: Sight,
    from_world: Mat3A,
    pub scissor: Scissor,
    /// One more plane to clip by.
    floor: Option<Vec4>,
}

impl Lens {
    pub fn new(sight: Sight, band: &Band) -> Self {
        let (width, rows) = (band.screen.width as i32, band.rows.clone());
        Self {
            sight: sight.of_rows(rows.clone()),
            from_world: sight.axes.transpose(),
            scissor: Scissor { width, rows },
            floor: None,
        }
    }

    /// The same, blind to what lies under a mirror.
    pub fn above(self, mirror: &Mirror) -> Self {
        let normal = self.from_world * Vec3A::from(mirror.normal);
        let offset = mirror.height_of(self.sight.eye.into()) - Mirror::CLEARANCE;
        Self {
            floor: Some(normal.extend(offset)),
            ..self
        }
    }

    pub fn is_mirrored(&self) -> bool {
        self.floor.is_some()
    }

    /// The way, in world axes, to what a pixel shows at a depth of one metre.
    pub fn ray(&self, column: i32, row: i32) -> Vec3A {
        let pixel = Vec2::new(column as f32 + 0.5, row as f32 + 0.5) - self.sight.centre;
        self.sight.axes * Vec3A::from((pixel / self.sight.focal_length, 1.0))
    }

    /// How `ray` changes from one column to the next.
    pub fn ray_step(&self) -> Vec3A {
        self.sight.axes.x_axis / self.sight.focal_length
    }

    /// Prepares a position of the draw list.
    #[inline]
    pub fn vertex(&self, position: Vec3A, shade: Vec4) -> Vertex {
        self.project(self.from_world * (position - self.sight.eye), shade)
    }

    #[inline]
    fn project(&self, position: Vec3A, shade: Vec4) -> Vertex {
        let nearness = 1.0 / position.z;
        let aside = position.x.abs().max(position.y.abs());
        let is_sunk = (self.floor).is_some_and(|floor| floor.dot(position.extend(1.0)) < 0.0);
        Vertex {
            position,
            shade,
            mapping: Vec3::ZERO,
            nearness,
            screen: Snapped::new(
                self.sight.centre + position.truncate() * nearness * self.sight.focal_length,
            ),
            clipped: position.z < NEAR || aside > GUARD * position.z || is_sunk,
        }
    }

    /// Calls `fill` with each piece of a triangle that faces the eye and is in view.
    #[inline]
    pub fn triangle(&self, corners: [&Vertex; 3], fill: &mut impl FnMut(&Triangle, [&Vertex; 3])) {
        let mut emit = |corners: [&Vertex; 3]| {
            if let Some(triangle) = Triangle::new(corners.map(|v| v.screen), &self.scissor) {
                fill(&triangle, corners);
            }
        };
        if corners.iter().all(|corner| !corner.clipped) {
            return emit(corners);
        }
        let mut polygon: Polygon = corners.into_iter().copied().collect();
        for plane in self.floor.into_iter().chain(CLIP_PLANES) {
            polygon = self.clip(&polygon, plane);
            if polygon.is_empty() {
                return;
            }
        }
        for index in 2..polygon.len() {
            emit([&polygon[0], &polygon[index - 1], &polygon[index]]);
        }
    }

    /// One stage of Sutherland and Hodgman's clipper.
    fn clip(&self, polygon: &Polygon, plane: Vec4) -> Polygon {
        let height = |vertex: &Vertex| plane.dot(vertex.position.extend(1.0));
        // Always from the kept end, so both triangles on an edge cut it at the very same point.
        let cut = |kept: &Vertex, lost: &Vertex| {
            let along = height(kept) / (height(kept) - height(lost));
            let mut position = kept.position + (lost.position - kept.position) * along;
            position.z = position.z.max(NEAR);
            Vertex {
                mapping: kept.mapping.lerp(lost.mapping, along),
                ..self.project(position, kept.shade.lerp(lost.shade, along))
            }
        };
        let mut result = Polygon::new();
        for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let corners = match (height(from) >= 0.0, height(to) >= 0.0) {
                (true, true) => [Some(*from), None],
                (true, false) => [Some(*from), Some(cut(from, to))],
                (false, true) => [Some(cut(to, from)), None],
                (false, false) => [None, None],
            };
            for corner in corners.into_iter().flatten() {
                // Only rounding can overfill it, and then the corner bounds no area.
                let _ = result.push(corner);
            }
        }
        result
    }
}
