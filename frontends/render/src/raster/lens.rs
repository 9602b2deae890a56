//! From positions about the eye to the screen: perspective, culling and clipping.

use glam::{Mat3A, Vec2, Vec3, Vec3A, Vec4};

use super::scan::{Scissor, Snapped, Triangle};
use crate::View;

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
type Polygon = heapless::Vec<Vertex, { 3 + CLIP_PLANES.len() }>;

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

/// A view fitted to a screen, and to the band of it that is being drawn.
pub(super) struct Lens {
    from_world: Mat3A,
    to_world: Mat3A,
    /// Pixels that a metre covers from a metre away.
    pub focal_length: f32,
    centre: Vec2,
    pub scissor: Scissor,
    /// Inward unit normals, in world axes, of the four planes through the eye and the band's edges.
    sides: [Vec3A; 4],
}

impl Lens {
    pub fn new(view: &View, screen_height: i32, scissor: Scissor) -> Self {
        let to_world = Mat3A::from_cols(
            view.right().into(),
            (-view.up()).into(),
            view.forward().into(),
        );
        let centre = Vec2::new(scissor.width as f32, screen_height as f32) / 2.0;
        let focal_length = centre.min_element() / libm::tanf(view.field_of_view / 2.0);
        let (top, bottom) = (scissor.rows.start as f32, scissor.rows.end as f32);
        let sides = [
            Vec3A::new(focal_length, 0.0, centre.x),
            Vec3A::new(-focal_length, 0.0, centre.x),
            Vec3A::new(0.0, focal_length, centre.y - top),
            Vec3A::new(0.0, -focal_length, bottom - centre.y),
        ];
        Self {
            from_world: to_world.transpose(),
            to_world,
            focal_length,
            centre,
            scissor,
            sides: sides.map(|side| to_world * side.normalize()),
        }
    }

    /// The point, in world axes, that a pixel shows at a depth of one metre.
    pub fn ray(&self, column: i32, row: i32) -> Vec3A {
        let pixel = Vec2::new(column as f32 + 0.5, row as f32 + 0.5);
        self.to_world * Vec3A::from(((pixel - self.centre) / self.focal_length, 1.0))
    }

    /// How `ray` changes from one column to the next.
    pub fn ray_step(&self) -> Vec3A {
        self.to_world.x_axis / self.focal_length
    }

    /// Whether any of the band could show the points within `radius` of a line segment.
    pub fn may_see(&self, from: Vec3, to: Vec3, radius: f32) -> bool {
        let inside = |side: &Vec3A| side.dot(from.into()).max(side.dot(to.into())) >= -radius;
        self.sides.iter().all(inside)
    }

    /// The radius in pixels of a sphere, or the focal length if the eye is inside it.
    pub fn apparent_radius(&self, centre: Vec3, radius: f32) -> f32 {
        self.focal_length * radius / centre.length().max(radius)
    }

    /// Prepares a position about the eye, in world axes.
    #[inline]
    pub fn vertex(&self, position: Vec3A, shade: Vec4) -> Vertex {
        self.project(self.from_world * position, shade)
    }

    #[inline]
    fn project(&self, position: Vec3A, shade: Vec4) -> Vertex {
        let nearness = 1.0 / position.z;
        let aside = position.x.abs().max(position.y.abs());
        Vertex {
            position,
            shade,
            mapping: Vec3::ZERO,
            nearness,
            screen: Snapped::new(self.centre + position.truncate() * nearness * self.focal_length),
            clipped: position.z < NEAR || aside > GUARD * position.z,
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
        let mut polygon = corners.into_iter().copied().collect();
        for plane in CLIP_PLANES {
            polygon = self.clip(&polygon, plane);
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
