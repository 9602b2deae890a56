//! Geometry to test with, and a scene that has room for it.

use std::f64::consts::{PI, TAU};

use truestep::{
    BodyDef, BodyId, Capacity, Child, DistanceFieldDef, GeometryId, HeightField, MeshDef, Rng,
    Shape, Vec3, WorldDef,
};
use truestep_tests::*;

/// A scene with room for geometry. Sleep is off.
pub fn stage() -> Scene {
    stage_with(WorldDef::new().sleep(false))
}

pub fn stage_with(def: WorldDef) -> Scene {
    let capacity = Capacity::new()
        .bodies(128)
        .contacts(2048)
        .geometries(32)
        .geometry_bytes(1 << 21);
    Scene::empty(def, capacity, Vec::new())
}

#[derive(Clone, Default)]
pub struct Model {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Model {
    /// The surface `place(u, v)`, each from 0 to 1.
    pub fn patch([columns, rows]: [u32; 2], place: impl Fn(f64, f64) -> Vec3) -> Self {
        let mut model = Self::default();
        for row in 0..=rows {
            for column in 0..=columns {
                model.vertices.push(place(
                    f64::from(column) / f64::from(columns),
                    f64::from(row) / f64::from(rows),
                ));
                if column < columns && row < rows {
                    let (a, b) = (
                        row * (columns + 1) + column,
                        (row + 1) * (columns + 1) + column,
                    );
                    model.triangles.extend([[a, b, a + 1], [a + 1, b, b + 1]]);
                }
            }
        }
        model
    }

    /// The surface y = `height(x, z)`, about the origin.
    pub fn ground(cells: u32, cell: f64, height: impl Fn(f64, f64) -> f64) -> Self {
        let size = f64::from(cells) * cell;
        Self::patch([cells; 2], |u, w| {
            let (x, z) = ((u - 0.5) * size, (w - 0.5) * size);
            v(x, height(x, z), z)
        })
    }

    /// A box whose faces are each `cells` by `cells`.
    pub fn cuboid(size: [f64; 3], cells: u32) -> Self {
        let face = |index: usize| {
            let (axis, sign) = (index / 2, [1.0, -1.0][index % 2]);
            Self::patch([cells; 2], |u, w| {
                let mut point = [0.0; 3];
                (point[axis], point[(axis + 1) % 3], point[(axis + 2) % 3]) =
                    (sign / 2.0, w - 0.5, (u - 0.5) * sign);
                snapped([0, 1, 2].map(|i| point[i] * size[i]))
            })
        };
        (0..6).map(face).fold(Self::default(), Self::and)
    }

    /// The surface that `outline(t)`, a radius and a height, sweeps about y.
    pub fn turned(steps: [u32; 2], outline: impl Fn(f64) -> [f64; 2]) -> Self {
        Self::patch(steps, |u, w| {
            let [radius, y] = outline(w);
            snapped([radius * (u * TAU).cos(), y, radius * (u * TAU).sin()])
        })
    }

    /// The triangles at its poles have no area.
    pub fn ball(radius: f64, rings: u32) -> Self {
        Self::turned([2 * rings, rings], |t| {
            [radius * (t * PI).sin(), -radius * (t * PI).cos()]
        })
    }

    pub fn ring(major: f64, minor: f64, steps: [u32; 2]) -> Self {
        Self::turned(steps, |t| {
            [major + minor * (t * TAU).cos(), minor * (t * TAU).sin()]
        })
    }

    pub fn and(mut self, other: Self) -> Self {
        let first = self.vertices.len() as u32;
        self.vertices.extend(other.vertices);
        self.triangles.extend(
            other
                .triangles
                .iter()
                .map(|corners| corners.map(|corner| corner + first)),
        );
        self
    }

    pub fn moved(mut self, by: Vec3) -> Self {
        self.vertices.iter_mut().for_each(|vertex| *vertex += by);
        self
    }

    /// Each triangle has vertices of its own, up to `noise` out of place, and is wound either way.
    pub fn scrambled(&self, noise: f64) -> Self {
        let mut rng = Rng::new(7);
        let mut soup = Self::default();
        for corners in &self.triangles {
            let first = soup.vertices.len() as u32;
            for &corner in corners {
                let shake = any_vector(&mut rng, noise);
                soup.vertices.push(self.vertices[corner as usize] + shake);
            }
            let flip = rng.below(2);
            soup.triangles
                .push([first, first + 1 + flip, first + 2 - flip]);
        }
        soup
    }

    pub fn def(&self) -> MeshDef<'_> {
        MeshDef::new(&self.vertices, &self.triangles)
    }
}

/// On a grid of 2⁻²⁴ m, so that points that should coincide do.
fn snapped(point: [f64; 3]) -> Vec3 {
    Vec3::from(point.map(|part| r((part * 16_777_216.0).round() / 16_777_216.0)))
}

/// The signed distance to a box about the origin.
pub fn to_box(point: [f64; 3], size: [f64; 3]) -> f64 {
    box_distance(point, size.map(|edge| edge / 2.0))
}

pub trait Stage {
    fn mesh(&mut self, model: &Model) -> Shape;
    fn compound(&mut self, children: &[Child<'_>]) -> Shape;
    /// Sampled over a box of `size`, and two cells beyond.
    fn field(&mut self, size: [f64; 3], cell: f64, distance: impl Fn([f64; 3]) -> f64) -> Shape;
    fn heights(
        &mut self,
        count: [u32; 2],
        cell: f64,
        height: impl Fn(f64, f64) -> f64,
    ) -> GeometryId;
    fn add_model(&mut self, model: &Model, friction: f64) -> BodyId;
}

impl Stage for Scene {
    fn mesh(&mut self, model: &Model) -> Shape {
        Shape::geometry(self.world.add_mesh(model.def()).unwrap())
    }

    fn compound(&mut self, children: &[Child<'_>]) -> Shape {
        Shape::geometry(self.world.add_compound(children).unwrap())
    }

    fn field(&mut self, size: [f64; 3], cell: f64, distance: impl Fn([f64; 3]) -> f64) -> Shape {
        let def = DistanceFieldDef::new(size.map(|edge| (edge / cell).ceil() as u32 + 5), r(cell));
        Shape::geometry(
            self.world
                .add_distance_field(def, |point| r(distance(floats(point))))
                .unwrap(),
        )
    }

    fn heights(
        &mut self,
        count: [u32; 2],
        cell: f64,
        height: impl Fn(f64, f64) -> f64,
    ) -> GeometryId {
        let (def, samples) = terrain(count, [cell; 2], height);
        self.world
            .add_geometry(HeightField::new(def, &samples).unwrap())
            .unwrap()
    }

    fn add_model(&mut self, model: &Model, friction: f64) -> BodyId {
        let shape = self.mesh(model);
        self.add(BodyDef::fixed(shape).friction(r(friction)))
    }
}

/// Every kind of shape that can move.
pub const MOVERS: [&str; 13] = [
    "point",
    "sphere",
    "box",
    "rounded box",
    "capsule",
    "cylinder",
    "cone",
    "wheel",
    "hull",
    "compound",
    "mesh",
    "open mesh",
    "distance field",
];

/// A body of that kind, half a metre wide or so, that stands on y = 0.
pub fn mover(scene: &mut Scene, kind: &str) -> BodyDef {
    let size = [0.5; 3];
    let shape = match kind {
        // On a triangle itself, it would be on neither side.
        "point" => return BodyDef::dynamic(Shape::point()).at(v(0, 0.001, 0)),
        "sphere" => Shape::sphere(r(0.25)),
        "box" => Shape::cuboid(v(0.5, 0.5, 0.5)),
        "rounded box" => Shape::cuboid(v(0.5, 0.5, 0.5)).rounded(r(0.05)),
        "capsule" => {
            return BodyDef::dynamic(Shape::capsule(r(0.25), r(0.3)))
                .rotated(turn(Vec3::X, 90))
                .at(v(0, 0.25, 0));
        }
        "cylinder" => Shape::cylinder(r(0.25), r(0.5)),
        "cone" => Shape::cone(r(0.3), r(0.5)),
        "wheel" => {
            return BodyDef::dynamic(Shape::wheel(r(0.25), r(0.3)))
                .rotated(turn(Vec3::X, 90))
                .at(v(0, 0.25, 0));
        }
        "hull" => Shape::geometry(
            scene
                .world
                .add_hull(&Model::cuboid(size, 1).vertices[..])
                .unwrap(),
        ),
        "compound" => scene.compound(
            &[-0.125, 0.125].map(|x| Child::new(Shape::cuboid(v(0.25, 0.5, 0.5))).at(v(x, 0, 0))),
        ),
        "mesh" => scene.mesh(&Model::cuboid(size, 2)),
        "open mesh" => {
            let mut tray = Model::cuboid(size, 1);
            tray.triangles.drain(4..6);
            scene.mesh(&tray)
        }
        "distance field" => scene.field(size, 0.0625, |point| to_box(point, size)),
        _ => unreachable!("{kind}"),
    };
    BodyDef::dynamic(shape).at(v(0, 0.25, 0))
}

/// A body that starts farther along by `offset`.
pub fn shifted(def: BodyDef, offset: Vec3) -> BodyDef {
    def.at(def.pose.position + offset)
}

/// The most that a track's velocity strays from its first, once the body has settled in.
pub fn worst_bump(track: &[State]) -> f64 {
    most(
        track[10..]
            .iter()
            .map(|state| distance(state.v, track[0].v)),
    )
}
