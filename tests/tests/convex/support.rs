//! Shapes and scenes that the tests share.

use std::f64::consts::TAU;

use truestep::*;
use truestep_tests::*;

/// A scene with room for geometry and force fields.
pub fn scene(def: WorldDef) -> Scene {
    scene_with(def, Vec::new())
}

/// The same with read-only bytes.
pub fn scene_with(def: WorldDef, baked: Vec<u8>) -> Scene {
    let capacity = Capacity::new()
        .bodies(256)
        .geometries(64)
        .geometry_bytes(1 << 20)
        .force_fields(4);
    Scene::empty(def, capacity, baked)
}

/// The same on level ground, with sleep on or off.
pub fn on_ground(sleep: bool) -> Scene {
    let mut scene = scene(WorldDef::new().sleep(sleep));
    scene.add(ground());
    scene
}

pub fn capsule(radius: f64, length: f64) -> Shape {
    Shape::capsule(r(radius), r(length))
}

pub fn cylinder(radius: f64, height: f64) -> Shape {
    Shape::cylinder(r(radius), r(height))
}

pub fn cone(radius: f64, height: f64) -> Shape {
    Shape::cone(r(radius), r(height))
}

pub fn cuboid(x: f64, y: f64, z: f64) -> Shape {
    Shape::cuboid(v(x, y, z))
}

/// The corners of a box, with x changing fastest.
pub fn corners(x: f64, y: f64, z: f64) -> Vec<Vec3> {
    let side = |i: usize, bit: usize| [-0.5, 0.5][i >> bit & 1];
    (0..8)
        .map(|i| v(x * side(i, 0), y * side(i, 1), z * side(i, 2)))
        .collect()
}

/// The corners of an upright prism.
pub fn prism(sides: u32, radius: f64, height: f64) -> Vec<Vec3> {
    let corner = |i: u32| {
        let (sin, cos) = (f64::from(i / 2) * TAU / f64::from(sides)).sin_cos();
        v(
            radius * cos,
            height * (f64::from(i % 2) - 0.5),
            radius * sin,
        )
    };
    (0..2 * sides).map(corner).collect()
}

pub fn any(rng: &mut Rng, low: f64, high: f64) -> f64 {
    rng.between(r(low), r(high)).to_num()
}

pub fn any_direction(rng: &mut Rng) -> Vec3 {
    v(
        any(rng, -1.0, 1.0),
        any(rng, -1.0, 1.0),
        any(rng, -1.0, 1.0),
    )
    .normalized()
    .unwrap()
}

pub fn any_turn(rng: &mut Rng) -> Quat {
    turn(any_direction(rng), any(rng, 0.0, 360.0))
}

/// The turn that lays y along z.
pub fn lying() -> Quat {
    turn(Vec3::X, 90)
}

pub fn build(def: HullDef<'_>) -> Result<Hull<'static>, Error> {
    Hull::build(def, vec![0; Hull::bytes_for(def.points.len())].leak())
}

pub fn hull(scene: &mut Scene, points: &[Vec3]) -> Shape {
    add(scene, build(HullDef::new(points)).unwrap())
}

pub fn add<'a>(scene: &mut Scene, geometry: impl Into<Geometry<'a>>) -> Shape {
    Shape::geometry(scene.world.add_geometry(geometry).unwrap())
}

/// Of the triangles of a box, the first `count`. The last two are its top.
pub fn box_mesh(scene: &mut Scene, [x, y, z]: [f64; 3], count: usize) -> Shape {
    let quads = [
        [0, 1, 5, 4],
        [0, 4, 6, 2],
        [1, 3, 7, 5],
        [0, 2, 3, 1],
        [4, 5, 7, 6],
        [2, 6, 7, 3],
    ];
    let triangles = quads.map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).concat();
    Shape::geometry(
        scene
            .world
            .add_mesh(MeshDef::new(&corners(x, y, z), &triangles[..count]))
            .unwrap(),
    )
}

pub fn spin(state: &State) -> f64 {
    distance(state.w, [0.0; 3])
}
