//! A scene with room for deformable things, and measures of them.

pub use truestep::query::Bounds;
pub use truestep::*;
pub use truestep_tests::*;

pub const CAPACITY: Capacity = Capacity::new()
    .bodies(64)
    .force_fields(2)
    .geometries(8)
    .geometry_bytes(1 << 18)
    .deformable_bytes(8 << 20);

pub fn stage_with(def: WorldDef, bodies: impl IntoIterator<Item = BodyDef>) -> Scene {
    let mut scene = Scene::empty(def, CAPACITY, Vec::new());
    for body in bodies {
        scene.add(body);
    }
    scene
}

/// Sleep is off, so that it hides nothing.
pub fn stage(bodies: impl IntoIterator<Item = BodyDef>) -> Scene {
    stage_with(WorldDef::new().sleep(false), bodies)
}

pub fn weightless() -> Scene {
    stage_with(WorldDef::new().sleep(false).gravity(Vec3::ZERO), [])
}

/// A level square of cloth, centred over the origin.
pub fn sheet(side: f64, nodes: u32, height: f64) -> SoftDef<'static> {
    SoftDef::cloth([v(side, 0, 0), v(0, 0, side)], [nodes; 2]).at(v(
        -side / 2.0,
        height,
        -side / 2.0,
    ))
}

pub fn corners(nodes: u32) -> [u32; 4] {
    [0, nodes - 1, nodes * (nodes - 1), nodes * nodes - 1]
}

/// A solid of any figure, whose lattice lasts as long as the test.
pub fn solid_of(figure: Figure<'_>, spacing: f64) -> SoftDef<'static> {
    let bytes = vec![0; Lattice::bytes_needed(&figure, r(spacing)).unwrap()].leak();
    SoftDef::solid(Lattice::build(&figure, r(spacing), bytes).unwrap())
}

pub fn solid(shape: Shape, spacing: f64) -> SoftDef<'static> {
    solid_of(Figure::new(shape).unwrap(), spacing)
}

/// The vertices and triangles of a ball, from a cube whose faces have `cuts` squares each way.
pub fn globe(radius: f64, cuts: u32) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let SoftForm::Solid(lattice) = solid(Shape::cuboid(v(2, 2, 2)), 2.0 / f64::from(cuts)).form
    else {
        unreachable!()
    };
    let mut used: Vec<u32> = lattice.faces.iter().flatten().collect();
    used.sort_unstable();
    used.dedup();
    let vertex = |&node: &u32| {
        lattice
            .nodes
            .get(node as usize)
            .unwrap()
            .normalized()
            .unwrap()
            * r(radius)
    };
    let renumber = |face: [u32; 3]| face.map(|node| used.binary_search(&node).unwrap() as u32);
    (
        used.iter().map(vertex).collect(),
        lattice.faces.iter().map(renumber).collect(),
    )
}

/// A floor and four walls, of inner size `length` by `width`.
pub fn tank(length: f64, width: f64) -> Vec<BodyDef> {
    let mut parts = vec![ground()];
    for side in [-1.0, 1.0] {
        parts.push(block(
            v(0.2, 2, width + 0.4),
            v(side * (length / 2.0 + 0.1), 1, 0),
        ));
        parts.push(block(
            v(length + 0.4, 2, 0.2),
            v(0, 1, side * (width / 2.0 + 0.1)),
        ));
    }
    parts
}

/// The nodes of a web or a fluid.
#[derive(Debug)]
pub struct Nodes {
    pub at: Vec<[f64; 3]>,
    pub velocities: Vec<[f64; 3]>,
    pub masses: Vec<f64>,
}

impl Nodes {
    pub fn low(&self, axis: usize) -> f64 {
        -most(self.at.iter().map(|at| -at[axis]))
    }

    pub fn high(&self, axis: usize) -> f64 {
        most(self.at.iter().map(|at| at[axis]))
    }

    pub fn size(&self, axis: usize) -> f64 {
        self.high(axis) - self.low(axis)
    }

    pub fn mean(&self, axis: usize) -> f64 {
        self.at.iter().map(|at| at[axis]).sum::<f64>() / self.at.len() as f64
    }

    pub fn fastest(&self) -> f64 {
        most(
            self.velocities
                .iter()
                .map(|&velocity| distance(velocity, [0.0; 3])),
        )
    }

    pub fn momentum(&self, axis: usize) -> f64 {
        self.velocities
            .iter()
            .zip(&self.masses)
            .map(|(velocity, mass)| mass * velocity[axis])
            .sum()
    }
}

pub trait Pliable {
    fn put<'a>(&mut self, def: impl Into<DeformableDef<'a>>) -> DeformableId;
    fn nodes(&self, id: DeformableId) -> Nodes;

    /// Runs, and returns the nodes at the end.
    fn nodes_after(&mut self, id: DeformableId, seconds: impl Into<f64>) -> Nodes;

    fn settle<'a>(&mut self, def: impl Into<DeformableDef<'a>>, seconds: impl Into<f64>) -> Nodes {
        let id = self.put(def);
        self.nodes_after(id, seconds)
    }
}

impl Pliable for Scene {
    fn put<'a>(&mut self, def: impl Into<DeformableDef<'a>>) -> DeformableId {
        self.world.add_deformable(def).unwrap()
    }

    fn nodes(&self, id: DeformableId) -> Nodes {
        match self.world.deformable(id).unwrap() {
            Deformable::Soft(soft) => Nodes {
                at: soft.positions().map(floats).collect(),
                velocities: soft.velocities().map(floats).collect(),
                masses: (0..)
                    .map_while(|node| soft.node_mass(node))
                    .map(Real::to_num)
                    .collect(),
            },
            Deformable::Fluid(fluid) => Nodes {
                at: fluid.positions().map(floats).collect(),
                velocities: fluid.velocities().map(floats).collect(),
                masses: vec![fluid.particle_mass().to_num(); fluid.node_count() as usize],
            },
            other => panic!("{other:?} has no nodes"),
        }
    }

    fn nodes_after(&mut self, id: DeformableId, seconds: impl Into<f64>) -> Nodes {
        self.run(seconds);
        self.nodes(id)
    }
}
