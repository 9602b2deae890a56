//! Shapes of every kind, and random places.

use truestep::query::{Posed, Ray};
use truestep::*;
use truestep_tests::*;

pub const ALL: QueryFilter<'static> = QueryFilter::new();

pub fn f(value: Real) -> f64 {
    value.to_num()
}

pub fn apart(a: Vec3, b: Vec3) -> f64 {
    f((a - b).length())
}

pub fn ray(origin: Vec3, direction: Vec3, length: f64) -> Ray {
    Ray::new(origin, direction, r(length)).unwrap()
}

pub fn at(shape: Shape, position: Vec3) -> Posed<'static> {
    Posed::at(shape, position).unwrap()
}

pub struct Dice(pub Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Rng::new(seed))
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        f(self.0.between(r(low), r(high)))
    }

    pub fn point(&mut self, reach: f64) -> Vec3 {
        [(); 3].map(|()| r(self.between(-reach, reach))).into()
    }

    pub fn direction(&mut self) -> Vec3 {
        self.point(1.0).normalized().unwrap()
    }

    pub fn rotation(&mut self) -> Quat {
        turn(self.direction(), self.between(-180.0, 180.0))
    }

    pub fn pose(&mut self, reach: f64) -> Pose {
        Pose::new(self.point(reach), self.rotation())
    }
}

/// A sheet of `cells` by `cells` squares, with a corner at `place(column, row)`.
pub fn sheet(cells: u32, place: impl Fn(f64, f64) -> Vec3) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let side = cells + 1;
    let corners = (0..side * side).map(|i| place(f64::from(i % side), f64::from(i / side)));
    let first = (0..cells * cells).map(|i| i / cells * side + i % cells);
    let triangles = first.flat_map(|a| [[a, a + side, a + 1], [a + side + 1, a + 1, a + side]]);
    (corners.collect(), triangles.collect())
}

/// A world with room for geometry. `baked` is for the samples of a height field.
pub fn roomy(def: WorldDef, baked: Vec<u8>) -> Scene {
    let capacity = Capacity::new()
        .bodies(512)
        .geometries(16)
        .geometry_bytes(1 << 20);
    Scene::empty(def, capacity, baked)
}

pub fn add_mesh(scene: &mut Scene, (corners, triangles): (Vec<Vec3>, Vec<[u32; 3]>)) -> Shape {
    Shape::Geometry(
        scene
            .world
            .add_mesh(MeshDef::new(&corners, &triangles))
            .unwrap(),
    )
}

/// A shape, and its exact signed distance.
pub struct Sample {
    pub name: &'static str,
    pub shape: Shape,
    pub distance: fn([f64; 3]) -> f64,
    /// How far the shape may be from that.
    pub error: f64,
    pub is_solid: bool,
}

const BRICK: [f64; 3] = [0.5, 0.3, 0.4];

/// One shape of every kind, each about a metre across but for the plane and the ground, and the world
/// that holds their geometry.
pub fn samples() -> (Scene, Vec<Sample>) {
    let (field, heights) = terrain([9, 9], [2.0, 2.0], |_, _| 0.0);
    let mut scene = roomy(WorldDef::new(), heights);
    let mesh = add_mesh(&mut scene, box_surface(BRICK));
    let world = &mut scene.world;
    let ground = world.add_height_field(field).unwrap();
    let hull = world.add_hull(&box_surface(BRICK).0[..]).unwrap();
    let children = [
        Child::new(Shape::sphere(r(0.3))).at(v(-0.3, 0, 0)),
        Child::new(Shape::cuboid(v(0.6, 0.4, 0.5)))
            .at(v(0.35, 0, 0))
            .rotated(turn(Vec3::X, 90)),
    ];
    let compound = world.add_compound(&children).unwrap();
    let grid = DistanceFieldDef::new([17; 3], r(0.08));
    let blob = world
        .add_distance_field(grid, |point| point.length() - r(0.5))
        .unwrap();
    let exact = |name, shape, distance| Sample {
        name,
        shape,
        distance,
        error: 1e-5,
        is_solid: true,
    };
    let size = v(1, 0.6, 0.8);
    let samples = vec![
        exact("sphere", Shape::sphere(r(0.5)), |p| {
            distance(p, [0.0; 3]) - 0.5
        }),
        exact("box", Shape::cuboid(size), |p| box_distance(p, BRICK)),
        exact("rounded box", Shape::cuboid(size).rounded(r(0.1)), |p| {
            box_distance(p, BRICK.map(|half| half - 0.1)) - 0.1
        }),
        exact("capsule", Shape::capsule(r(0.25), r(0.6)), |p| {
            distance(p, [0.0, p[1].clamp(-0.3, 0.3), 0.0]) - 0.25
        }),
        exact("cylinder", Shape::cylinder(r(0.4), r(1)), |[x, y, z]| {
            corner_distance([x.hypot(z) - 0.4, y.abs() - 0.5])
        }),
        exact("wheel", Shape::wheel(r(0.5), r(0.4)), |[x, y, z]| {
            corner_distance([x.hypot(z) - 0.4, y.abs() - 0.1]) - 0.1
        }),
        exact("cone", Shape::cone(r(0.5), r(1)), |p| {
            cone_distance([0.5, -0.5, 0.5], p)
        }),
        exact("hull", Shape::Geometry(hull), |p| box_distance(p, BRICK)),
        exact("compound", Shape::Geometry(compound), |[x, y, z]| {
            let ball = distance([x, y, z], [-0.3, 0.0, 0.0]) - 0.3;
            ball.min(box_distance([x - 0.35, y, z], [0.3, 0.25, 0.2]))
        }),
        Sample {
            is_solid: false,
            ..exact("mesh", mesh, |p| box_distance(p, BRICK))
        },
        Sample {
            error: 0.007,
            ..exact("distance field", Shape::Geometry(blob), |p| {
                distance(p, [0.0; 3]) - 0.5
            })
        },
        exact("plane", Shape::plane(), |p| p[1]),
        Sample {
            is_solid: false,
            ..exact("height field", Shape::Geometry(ground), |p| p[1])
        },
    ];
    (scene, samples)
}

impl Sample {
    pub fn is_ground(&self) -> bool {
        matches!(self.name, "plane" | "height field")
    }

    pub fn distance_at(&self, pose: Pose, point: Vec3) -> f64 {
        (self.distance)(floats(
            pose.rotation.inverse().rotate(point - pose.position),
        ))
    }
}
