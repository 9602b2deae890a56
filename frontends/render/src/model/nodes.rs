//! The faces of things that are made of nodes: ropes, sheets, soft bodies and particles.

use glam::{Vec2, Vec3};
use truestep_game::art::SkinVertex;

use super::build::{Builder, CIRCLE, Rim, direction};
use super::{Face, Paint};
use crate::Colour;
use crate::colour::hex;
use crate::math::smoothstep;

/// A mesh of more nodes is shaded flat, as their normals are summed on the stack.
const SMOOTH_NODES: usize = if cfg!(target_os = "none") { 128 } else { 4096 };

/// An edge of a solid stays sharp if a face's normal and its corner's make a lesser cosine than this.
const CREASE: f32 = 0.85;

/// A sheet's chequer has about this many squares across, and the darker ones are this bright.
const SQUARES: u32 = 10;
const DARK_SQUARE: f32 = 0.9;

/// No thread is drawn with a lesser radius, in pixels, so that none falls between them.
const THINNEST: f32 = 0.6;

/// A particle is drawn this much larger than it is, which closes the gaps to its neighbours.
const PLUMPNESS: f32 = 1.35;
/// It takes on the colour of foam between these speeds, in metres a second.
const FROTHING: [f32; 2] = [0.3, 4.0];
const FOAM: Colour = hex(0xe4f2fa);

/// Where a node is, by its number.
pub(crate) type Places<'a> = &'a dyn Fn(u32) -> Vec3;

/// Draws nodes, in metres.
pub(crate) struct Sketch<'a> {
    pub pixels: f32,
    pub visit: &'a mut dyn FnMut(&Face),
}

fn normal_of([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

impl Sketch<'_> {
    /// A normal that is zero stands for the triangle's own. One with no area is left out.
    pub fn triangle(&mut self, corners: [Vec3; 3], normals: [Vec3; 3], paint: Paint) {
        if let Some(own) = normal_of(corners).try_normalize() {
            let ([a, b, c], [l, m, n]) = (corners, normals.map(|at| at.normalize_or(own)));
            (self.visit)(&Face {
                corners: [a, b, c, c],
                normals: [l, m, n, n],
                paint,
            });
        }
    }

    fn both_sides(&mut self, [a, b, c]: [Vec3; 3], [l, m, n]: [Vec3; 3], paint: Paint) {
        self.triangle([a, b, c], [l, m, n], paint);
        self.triangle([a, c, b], [-l, -n, -m], paint);
    }

    /// A sheet of `count` nodes that are numbered row by row.
    pub fn grid(
        &mut self,
        [columns, count]: [u32; 2],
        triangles: impl Iterator<Item = [u32; 3]>,
        at: Places<'_>,
    ) {
        let normal = |node: u32| {
            let (column, below) = (node % columns, node + columns);
            let along = at(node + u32::from(column + 1 < columns)) - at(node - column.min(1));
            let down = at(if below < count { below } else { node })
                - at(node.checked_sub(columns).unwrap_or(node));
            along.cross(down)
        };
        let square = (columns.max(count / columns) / SQUARES).max(1);
        for nodes in triangles {
            let corners = nodes.map(at);
            let own = normal_of(corners);
            let normals = nodes.map(normal).map(|at| at * at.dot(own).signum());
            let least = |[a, b, c]: [u32; 3]| a.min(b).min(c) / square;
            let place = least(nodes.map(|n| n % columns)) + least(nodes.map(|n| n / columns));
            let paint = Paint::Part([1.0, DARK_SQUARE][place as usize % 2]);
            self.both_sides(corners, normals, paint);
        }
    }

    /// Any triangles. Those of a closed mesh are seen only from outside.
    #[inline(never)]
    pub fn mesh(
        &mut self,
        count: u32,
        triangles: impl Iterator<Item = [u32; 3]> + Clone,
        is_closed: bool,
        at: Places<'_>,
    ) {
        let mut sums = [Vec3::ZERO; SMOOTH_NODES];
        if count as usize <= SMOOTH_NODES {
            for nodes in triangles.clone() {
                let own = normal_of(nodes.map(at));
                for node in nodes {
                    // The triangles of a sheet may be wound either way.
                    let sum = &mut sums[node as usize];
                    *sum += if is_closed || sum.dot(own) >= 0.0 {
                        own
                    } else {
                        -own
                    };
                }
            }
        }
        for nodes in triangles {
            let corners = nodes.map(at);
            let own = normal_of(corners).normalize_or_zero();
            let sum = |node: u32| {
                sums.get(node as usize)
                    .map_or(own, |sum| sum.normalize_or(own))
            };
            let normals = nodes.map(sum);
            if is_closed {
                let normals = normals.map(|at| if at.dot(own) < CREASE { own } else { at });
                self.triangle(corners, normals, Paint::Part(1.0));
            } else {
                let normals = normals.map(|at| at * at.dot(own).signum());
                self.both_sides(corners, normals, Paint::Part(1.0));
            }
        }
    }

    /// Tubes, of which every other one is darker, so that a rope is seen to run.
    pub fn threads(
        &mut self,
        threads: impl Iterator<Item = [u32; 2]>,
        radius: f32,
        at: Places<'_>,
    ) {
        let radius = radius.max(THINNEST / self.pixels);
        let mut builder = Builder::new(self.pixels, self.visit);
        for (index, ends) in threads.enumerate() {
            let [from, to] = ends.map(at);
            // They overlap, which fills the wedge on the outside of a bend.
            if let Some(lap) = (to - from)
                .try_normalize()
                .map(|axis| axis * (radius / 3.0))
            {
                let paint = Paint::Part([1.0, DARK_SQUARE][index % 2]);
                builder.tube(from - lap, to + lap, radius, paint);
            }
        }
    }

    /// Balls, from the position and the speed of each.
    pub fn particles(
        &mut self,
        all: impl Iterator<Item = (Vec3, f32)>,
        radius: f32,
        colour: Colour,
    ) {
        let radius = PLUMPNESS * radius;
        let stride = match radius * self.pixels {
            ..3.0 => CIRCLE / 4,
            ..20.0 => CIRCLE / 8,
            _ => CIRCLE / 16,
        };
        let rim = |latitude: usize| {
            let normal: Vec2 = -direction(latitude).perp();
            let at = normal * radius;
            Rim { at, normal }
        };
        for (centre, speed) in all {
            let froth = smoothstep(FROTHING[0], FROTHING[1], speed);
            let paint = Paint::Own(colour.lerp(FOAM, 0.7 * froth));
            let mut moved = |face: &Face| {
                let corners = face.corners.map(|corner| corner + centre);
                (self.visit)(&Face { corners, ..*face });
            };
            let mut builder = Builder::new(self.pixels, &mut moved);
            for latitude in (0..CIRCLE / 2).step_by(stride) {
                builder.lathe(rim(latitude), rim(latitude + stride), stride, |_| paint);
            }
        }
    }

    /// A skin's vertex and its normal. [`SkinVertex::position`] says the same in fixed point, at many times the cost.
    pub fn in_cell(vertex: &SkinVertex, corners: &[Vec3; 8]) -> (Vec3, Vec3) {
        let shares =
            (vertex.place).map(|units| f32::from(units) / SkinVertex::UNITS_PER_CELL as f32);
        // The ends of the line through it along each edge.
        let lines = [[0, 1, 2], [1, 2, 0], [2, 0, 1]].map(|[i, j, k]: [usize; 3]| {
            let side = |first: usize| corners[first].lerp(corners[first | 1 << j], shares[j]);
            [0, 1 << i].map(|end| side(end).lerp(side(end | 1 << k), shares[k]))
        });
        let ([a, b, c], [x, y, z]) = (
            lines.map(|[from, to]| to - from),
            vertex.normal.map(f32::from),
        );
        (
            lines[0][0] + a * shares[0],
            b.cross(c) * x + c.cross(a) * y + a.cross(b) * z,
        )
    }

    /// How far past its centre a node of this radius may be drawn, when it is near.
    pub fn reach(radius: f32) -> f32 {
        2.0 * radius
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::view::{to_fixed, to_float};

    #[test]
    fn a_skin_is_where_the_level_puts_it_in_a_twisted_cell() {
        let corners = core::array::from_fn(|index| {
            let [x, y, z] = [0, 1, 2].map(|axis| (index >> axis & 1) as f32);
            Vec3::new(2.0 * x + 0.3 * y * z, y - 0.2 * x, 0.5 * z + 0.4 * x * y)
        });
        let vertex = SkinVertex {
            cell: 0,
            place: [1000, -500, 3500],
            normal: [9000, -20_000, 24_000],
        };
        let ((position, normal), exact) =
            (Sketch::in_cell(&vertex, &corners), corners.map(to_fixed));
        assert!(position.distance(to_float(vertex.position(&exact))) < 1e-5);
        assert!(
            normal
                .normalize()
                .distance(to_float(vertex.direction(&exact).unwrap()))
                < 1e-5
        );
    }
}
