//! Bodies and geometry to build scenes from.

use truestep::{BodyDef, HeightFieldDef, Pose, Shape, Vec3};

use crate::floats::{most, r, turn, v};

/// A dynamic cube.
pub fn cube(side: impl Into<f64> + Copy) -> BodyDef {
    BodyDef::dynamic(Shape::cuboid(v(side, side, side)))
}

/// A dynamic sphere.
pub fn ball(radius: impl Into<f64>) -> BodyDef {
    BodyDef::dynamic(Shape::sphere(r(radius)))
}

/// A static box.
pub fn block(size: Vec3, centre: Vec3) -> BodyDef {
    BodyDef::fixed(Shape::cuboid(size)).at(centre)
}

/// A static slab whose top is y = 0.
pub fn ground() -> BodyDef {
    block(v(600, 2, 600), v(0, -1, 0))
}

/// The pose `height` above a plane through the origin that falls toward +x.
pub fn on_slope(degrees: f64, height: f64) -> Pose {
    let rotation = turn(Vec3::Z, -degrees);
    Pose::new(rotation.rotate(v(0, height, 0)), rotation)
}

/// A body with another pose.
pub fn posed(def: BodyDef, pose: Pose) -> BodyDef {
    def.at(pose.position).rotated(pose.rotation)
}

/// A static slab whose top is that plane.
pub fn slope(degrees: f64) -> BodyDef {
    posed(ground(), on_slope(degrees, -1.0))
}

/// The surface y = `height(x, z)`, as a definition and its samples.
pub fn terrain(
    [columns, rows]: [u32; 2],
    cell: [f64; 2],
    height: impl Fn(f64, f64) -> f64,
) -> (HeightFieldDef, Vec<u8>) {
    let along =
        |index: u32, count: u32, cell: f64| (f64::from(index) - f64::from(count - 1) / 2.0) * cell;
    let heights: Vec<f64> = (0..rows * columns)
        .map(|i| {
            height(
                along(i % columns, columns, cell[0]),
                along(i / columns, rows, cell[1]),
            )
        })
        .collect();
    let low = -most(heights.iter().map(|y| -y));
    let high = most(heights.iter().copied()).max(low + 1e-3);
    let samples = heights
        .iter()
        .flat_map(|y| (((y - low) / (high - low) * 65535.0).round() as u16).to_le_bytes());
    (
        HeightFieldDef::new(0, columns, rows)
            .cell(r(cell[0]), r(cell[1]))
            .heights(r(low), r(high)),
        samples.collect(),
    )
}

/// The corners and triangles of a box, facing out. The first two triangles are its side at -x.
pub fn box_surface(half: [f64; 3]) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let side = |corner: u32, axis: usize| half[axis] * (f64::from(corner >> axis & 1) * 2.0 - 1.0);
    let corners = (0..8).map(|i| v(side(i, 0), side(i, 1), side(i, 2)));
    let quads = [
        [0, 4, 6, 2],
        [1, 3, 7, 5],
        [0, 1, 5, 4],
        [2, 6, 7, 3],
        [0, 2, 3, 1],
        [4, 5, 7, 6],
    ];
    let triangles = quads
        .iter()
        .flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]);
    (corners.collect(), triangles.collect())
}
