//! The tools that models are made with.

use core::f64::consts::TAU;

use glam::{Affine3A, Mat3, Vec2, Vec3};

use super::{Face, Paint};

/// The most sides that a circle is given.
pub(super) const CIRCLE: usize = 64;

/// The corners of each face of a box, and its normal.
const BOX_FACES: [[usize; 4]; 6] = [
    [0, 4, 6, 2],
    [1, 3, 7, 5],
    [0, 1, 5, 4],
    [2, 6, 7, 3],
    [0, 2, 3, 1],
    [4, 5, 7, 6],
];
const BOX_NORMALS: [Vec3; 6] = [
    Vec3::NEG_X,
    Vec3::X,
    Vec3::NEG_Y,
    Vec3::Y,
    Vec3::NEG_Z,
    Vec3::Z,
];

/// The cosine and sine of `step` 64ths of a turn.
pub(super) fn direction(step: usize) -> Vec2 {
    /// By Taylor's series, as `libm` is not `const`.
    const SINES: [f32; CIRCLE] = {
        let mut sines = [0.0; CIRCLE];
        let mut step = 1;
        while step < CIRCLE / 2 {
            let angle = TAU * step as f64 / CIRCLE as f64;
            let (mut sum, mut term, mut power) = (0.0, angle, 1.0);
            while power < 24.0 {
                sum += term;
                term *= -angle * angle / ((power + 1.0) * (power + 2.0));
                power += 2.0;
            }
            (sines[step], sines[step + CIRCLE / 2]) = (sum as f32, -sum as f32);
            step += 1;
        }
        sines
    };
    Vec2::new(SINES[(step + CIRCLE / 4) % CIRCLE], SINES[step % CIRCLE])
}

/// A point of an outline that is turned about y, as (radius, height), with its normal likewise.
#[derive(Clone, Copy)]
pub(super) struct Rim {
    pub at: Vec2,
    pub normal: Vec2,
}

pub(super) struct Builder<'a> {
    pixels: f32,
    place: Option<Affine3A>,
    visit: &'a mut dyn FnMut(&Face),
}

impl<'a> Builder<'a> {
    pub fn new(pixels: f32, visit: &'a mut dyn FnMut(&Face)) -> Self {
        Self {
            pixels,
            place: None,
            visit,
        }
    }

    /// Builds a piece in a frame of its own, stretched as a part is.
    pub fn piece(&mut self, place: Affine3A, build: impl FnOnce(&mut Builder)) {
        build(&mut Builder {
            pixels: self.pixels * place.matrix3.x_axis.length(),
            place: Some(self.place.map_or(place, |outer| outer * place)),
            visit: self.visit,
        });
    }

    /// Whether something of this size would span a pixel.
    pub fn shows(&self, size: f32) -> bool {
        size * self.pixels >= 1.0
    }

    /// 64ths of a turn in each side of a unit circle, so that it is true to half a pixel.
    pub fn stride(&self) -> usize {
        match self.pixels {
            ..7.0 => 8,
            ..26.0 => 4,
            ..104.0 => 2,
            _ => 1,
        }
    }

    pub fn smooth(&mut self, mut corners: [Vec3; 4], mut normals: [Vec3; 4], paint: Paint) {
        if let Some(place) = self.place {
            let turn_normal = crate::math::normal_matrix(place.matrix3);
            corners = corners.map(|corner| place.transform_point3(corner));
            normals = normals.map(|normal| turn_normal * normal);
        }
        (self.visit)(&Face {
            corners,
            normals,
            paint,
        });
    }

    pub fn flat(&mut self, corners: [Vec3; 4], paint: Paint) {
        let normal = (corners[2] - corners[0]).cross(corners[3] - corners[1]);
        self.smooth(corners, [normal; 4], paint);
    }

    /// Six faces. Bits 0, 1 and 2 of a corner's index say whether it is on the high side in x, y, z.
    pub fn hexahedron(&mut self, corners: [Vec3; 8], paint: Paint) {
        for face in BOX_FACES {
            self.flat(face.map(|corner| corners[corner]), paint);
        }
    }

    /// A box between two opposite corners.
    pub fn block(&mut self, one: Vec3, other: Vec3, paint: Paint) {
        let corners = box_corners(one, other);
        for (face, normal) in BOX_FACES.into_iter().zip(BOX_NORMALS) {
            self.smooth(face.map(|corner| corners[corner]), [normal; 4], paint);
        }
    }

    /// A closed cylinder.
    pub fn tube(&mut self, from: Vec3, to: Vec3, radius: f32, paint: Paint) {
        // Under a few pixels, four sides and one end look the same.
        if !self.shows(0.4 * radius) {
            let (a, b) = (to - from).normalize_or(Vec3::Y).any_orthonormal_pair();
            let normals = [a, b, -a, -b];
            let [a, b] = [a, b].map(|arm| arm * (1.2 * radius));
            let rims = [from, to].map(|end| [end + a, end + b, end - a, end - b]);
            for (this, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
                let corners = [rims[0][this], rims[0][next], rims[1][next], rims[1][this]];
                self.smooth(
                    corners,
                    [this, next, next, this].map(|side| normals[side]),
                    paint,
                );
            }
            return self.smooth(rims[1], [to - from; 4], paint);
        }
        let place = along(from, to) * Affine3A::from_scale(Vec3::new(radius, 1.0, radius));
        self.piece(place, |tube| {
            let outline = [(0.0, -0.5), (1.0, -0.5), (1.0, 0.5), (0.0, 0.5)].map(Vec2::from);
            for ends in outline.windows(2) {
                tube.cone(ends[0], ends[1], tube.stride(), |_| paint);
            }
        });
    }

    /// Turns a straight piece of outline about y. The outside is on the right, going from `from`.
    pub fn cone(&mut self, from: Vec2, to: Vec2, stride: usize, paint: impl Fn(usize) -> Paint) {
        let normal = (from - to).perp();
        self.lathe(
            Rim { at: from, normal },
            Rim { at: to, normal },
            stride,
            paint,
        );
    }

    /// Turns a piece of outline about y. `paint` is told the 64th of a turn at which a face starts.
    pub fn lathe(&mut self, from: Rim, to: Rim, stride: usize, paint: impl Fn(usize) -> Paint) {
        let turn = |outline: Vec2, step: usize| {
            let level = direction(step) * outline.x;
            Vec3::new(level.x, outline.y, level.y)
        };
        for step in (0..CIRCLE).step_by(stride) {
            let corners = [
                (from, step),
                (to, step),
                (to, step + stride),
                (from, step + stride),
            ];
            self.smooth(
                corners.map(|(rim, step)| turn(rim.at, step)),
                corners.map(|(rim, step)| turn(rim.normal, step)),
                paint(step),
            );
        }
    }
}

/// In the order of [`Builder::hexahedron`].
pub(super) fn box_corners(one: Vec3, other: Vec3) -> [Vec3; 8] {
    let ends = [one.min(other), one.max(other)];
    core::array::from_fn(|i| Vec3::new(ends[i & 1].x, ends[i >> 1 & 1].y, ends[i >> 2].z))
}

/// Carries y = -0.5 to `from` and y = 0.5 to `to`, keeping lengths across y.
pub(crate) fn along(from: Vec3, to: Vec3) -> Affine3A {
    let axis = (to - from).normalize_or(Vec3::Y);
    let across = axis.any_orthonormal_vector();
    let matrix = Mat3::from_cols(across, to - from, across.cross(axis));
    Affine3A::from_mat3_translation(matrix, from.midpoint(to))
}
