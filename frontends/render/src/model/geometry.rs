//! Hulls, meshes and distance fields, read in place from the engine's own bytes.

use glam::Vec3;
use truestep::{DistanceField, Hull, Material, Mesh};

use super::Paint;
use super::build::Builder;
use crate::colour::hex;
use crate::view::{float, to_float};

/// Ground that grips less than the first of these looks like ice, and more than the second like
/// rubber.
const FRICTIONS: [f32; 2] = [0.2, 1.0];

/// A distance field is drawn from fewer samples until a cell spans this many pixels.
const CELL_PIXELS: f32 = 1.5;
/// But never from so few that a wall of this many cells is lost.
const MAX_STRIDE: u32 = 2;

/// How a child, a triangle or a cell with a material of its own is told from the rest.
pub(crate) fn paint(material: Option<Material>) -> Paint {
    match material.map(|material| float(material.friction)) {
        None => Paint::Part(1.0),
        Some(friction) if friction < FRICTIONS[0] => Paint::Own(hex(0xc4e2f0)),
        Some(friction) if friction > FRICTIONS[1] => Paint::Own(hex(0x4a4440)),
        Some(_) => Paint::Part(0.78),
    }
}

/// A rounded one has each corner moved out along the mean of its faces' normals.
pub(super) fn hull(builder: &mut Builder, hull: Hull<'_>) {
    let rounding = float(hull.rounding());
    let corner = |index: u32| {
        let vertex = to_float(hull.vertex(index).unwrap_or_default());
        if rounding == 0.0 {
            return vertex;
        }
        let faces = hull
            .faces()
            .filter(|face| face.corners().any(|other| other == index));
        let normals = faces.map(|face| to_float(face.normal()));
        vertex + normals.sum::<Vec3>().normalize_or_zero() * rounding
    };
    for face in hull.faces() {
        let (normal, mut corners) = (to_float(face.normal()), face.corners().map(corner));
        let (Some(first), Some(mut last)) = (corners.next(), corners.next()) else {
            continue;
        };
        for next in corners {
            builder.smooth([first, last, next, next], [normal; 4], Paint::Part(1.0));
            last = next;
        }
    }
}

/// Both sides of an open mesh collide, so both are drawn.
pub(super) fn mesh(builder: &mut Builder, mesh: Mesh<'_>) {
    let is_open = !mesh.is_closed();
    for index in 0..mesh.triangle_count() {
        let Some((corners, normal)) = mesh.triangle(index).zip(mesh.normal(index)) else {
            continue;
        };
        let ([a, b, c], normal) = (corners.map(to_float), to_float(normal));
        let paint = paint(mesh.material(index));
        builder.smooth([a, b, c, c], [normal; 4], paint);
        if is_open {
            builder.smooth([a, c, b, b], [-normal; 4], paint);
        }
    }
}

/// By Gibson's surface nets: a point in each cell that the surface crosses, and a face around each
/// edge of the grid that it crosses.
pub(super) fn distance_field(builder: &mut Builder, field: DistanceField<'_>) {
    let is_fine = builder.shows(float(field.cell()) / CELL_PIXELS);
    let net = Net {
        field,
        stride: if is_fine { 1 } else { MAX_STRIDE },
    };
    let [columns, rows, layers] = field.counts().map(|count| count / net.stride + 1);
    for index in 0..columns * rows * layers {
        let node = [
            index % columns,
            index / columns % rows,
            index / columns / rows,
        ];
        let is_inside = net.sample(node) < 0.0;
        for axis in 0..3 {
            let [across, up] = [(axis + 1) % 3, (axis + 2) % 3];
            if (net.sample(moved(node, axis, 1)) < 0.0) == is_inside {
                continue;
            }
            let behind = moved(node, across, -1);
            let mut cells = [moved(behind, up, -1), moved(node, up, -1), node, behind];
            if !is_inside {
                cells.reverse();
            }
            let points = cells.map(|cell| net.point(cell));
            builder.smooth(
                points.map(|at| at.0),
                points.map(|at| at.1),
                Paint::Part(1.0),
            );
        }
    }
}

/// It stops at the grid's first node.
fn moved(mut node: [u32; 3], axis: usize, steps: i32) -> [u32; 3] {
    node[axis] = node[axis].saturating_add_signed(steps);
    node
}

struct Net<'a> {
    field: DistanceField<'a>,
    stride: u32,
}

impl Net<'_> {
    fn sample(&self, node: [u32; 3]) -> f32 {
        float(self.field.sample(node.map(|index| index * self.stride)))
    }

    /// The mean of the places where the surface crosses a cell's edges, and the normal there.
    fn point(&self, cell: [u32; 3]) -> (Vec3, Vec3) {
        let corner = |index: usize| [0, 1, 2].map(|axis| cell[axis] + (index as u32 >> axis & 1));
        let values: [f32; 8] = core::array::from_fn(|index| self.sample(corner(index)));
        let (mut sum, mut count, mut gradient) = (Vec3::ZERO, 0.0, Vec3::ZERO);
        for (index, axis) in (0..8).flat_map(|index| (0..3).map(move |axis| (index, axis))) {
            if index >> axis & 1 == 0 {
                let (from, to) = (values[index], values[index | 1 << axis]);
                gradient[axis] += to - from;
                if (from < 0.0) != (to < 0.0) {
                    let start = Vec3::from(corner(index).map(|index| index as f32));
                    sum += start + Vec3::AXES[axis] * (from / (from - to));
                    count += 1.0;
                }
            }
        }
        let size = float(self.field.cell()) * self.stride as f32;
        let position = to_float(self.field.origin()) + sum / count * size;
        (position, gradient.normalize_or(Vec3::Y))
    }
}
