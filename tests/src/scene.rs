//! Builds scenes from floats, runs them, and reads the results as floats.

use truestep::{
    Body, BodyDef, BodyId, Capacity, Event, HeightFieldDef, Hooks, Pose, Quat, Real, Rng, Shape,
    Vec3, World, WorldDef,
};

/// Gravity, in metres a second squared.
pub const G: f64 = 9.81;
/// Steps a second.
pub const RATE: f64 = 60.0;

/// A world that owns its memory and its geometry.
pub type TestWorld = World<Vec<u64>, Vec<u8>>;

/// Fails unless `$got` is within `$tolerance` of `$want`.
#[macro_export]
macro_rules! assert_near {
    ($got:expr, $want:expr, $tolerance:expr $(, $($context:tt)+)?) => {{
        let (got, want, tolerance): (f64, f64, f64) = ($got, $want, $tolerance);
        let context = [$(format!($($context)+),)? stringify!($got).to_owned()].join(": ");
        assert!((got - want).abs() <= tolerance, "{context} is {got}, should be {want} ± {tolerance}");
    }};
}

/// Fails unless `$got` is at most `$limit`.
#[macro_export]
macro_rules! assert_below {
    ($got:expr, $limit:expr $(, $($context:tt)+)?) => {{
        let (got, limit): (f64, f64) = ($got, $limit);
        let context = [$(format!($($context)+),)? stringify!($got).to_owned()].join(": ");
        assert!(got <= limit, "{context} is {got}, should be at most {limit}");
    }};
}

/// The nearest [`Real`].
pub fn r(value: impl Into<f64>) -> Real {
    Real::from_num(value.into())
}

/// The nearest [`Vec3`].
pub fn v(x: impl Into<f64>, y: impl Into<f64>, z: impl Into<f64>) -> Vec3 {
    Vec3::new(r(x), r(y), r(z))
}

/// A random vector, with each component within ±`size`.
pub fn any_vector(rng: &mut Rng, size: f64) -> Vec3 {
    [0; 3].map(|_| rng.between(r(-size), r(size))).into()
}

/// A vector's components.
pub fn floats(vector: Vec3) -> [f64; 3] {
    vector.to_array().map(Real::to_num)
}

/// The distance between two points.
pub fn distance(a: [f64; 3], b: [f64; 3]) -> f64 {
    (0..3).map(|i| (a[i] - b[i]).powi(2)).sum::<f64>().sqrt()
}

/// The largest of some values.
pub fn most(values: impl IntoIterator<Item = f64>) -> f64 {
    values
        .into_iter()
        .reduce(f64::max)
        .expect("there is a value")
}

/// A turn about an axis.
pub fn turn(axis: Vec3, degrees: impl Into<f64>) -> Quat {
    Quat::from_axis_angle(axis, r(degrees.into().to_radians())).expect("the axis is not zero")
}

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

/// Hooks that change nothing.
pub struct NoHooks;

impl Hooks for NoHooks {}

/// One body at one step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct State {
    /// Position.
    pub p: [f64; 3],
    /// Velocity.
    pub v: [f64; 3],
    /// Spin.
    pub w: [f64; 3],
    /// Rotation.
    pub q: Quat,
    /// Whether it sleeps.
    pub asleep: bool,
}

impl State {
    /// The length of its velocity.
    pub fn speed(&self) -> f64 {
        distance(self.v, [0.0; 3])
    }

    /// Degrees between its own y and the world's.
    pub fn tilt(&self) -> f64 {
        let [x, y, z] = floats(self.q.rotate(Vec3::Y));
        x.hypot(z).atan2(y).to_degrees()
    }
}

/// A world in which no step may be flagged.
pub struct Scene {
    /// The world, for all that the scene does not wrap.
    pub world: TestWorld,
}

impl Scene {
    const CAPACITY: Capacity = Capacity::new()
        .bodies(1024)
        .vehicles(4)
        .joints(16)
        .geometries(4)
        .geometry_bytes(1 << 16);

    /// Sleep is off, so that it hides nothing.
    pub fn new(bodies: impl IntoIterator<Item = BodyDef>) -> Self {
        Self::with(WorldDef::new().sleep(false), bodies)
    }

    /// A scene with other settings.
    pub fn with(def: WorldDef, bodies: impl IntoIterator<Item = BodyDef>) -> Self {
        let mut scene = Self::with_baked(def, Vec::new());
        for body in bodies {
            scene.add(body);
        }
        scene
    }

    /// A scene with no gravity.
    pub fn weightless(bodies: impl IntoIterator<Item = BodyDef>) -> Self {
        Self::with(WorldDef::new().sleep(false).gravity(Vec3::ZERO), bodies)
    }

    /// A scene on what [`terrain`] made. Sleep is off.
    pub fn on((field, samples): (HeightFieldDef, Vec<u8>), friction: f64) -> Self {
        let mut scene = Self::with_baked(WorldDef::new().sleep(false), samples);
        let field = scene
            .world
            .add_height_field(field)
            .expect("the field is valid");
        scene.add(BodyDef::fixed(Shape::geometry(field)).friction(r(friction)));
        scene
    }

    fn with_baked(def: WorldDef, geometry: Vec<u8>) -> Self {
        let world = World::with_baked(
            def,
            Self::CAPACITY,
            vec![0; Self::CAPACITY.words()],
            geometry,
        );
        Self {
            world: world.expect("the settings are valid"),
        }
    }

    /// Adds a body.
    pub fn add(&mut self, def: BodyDef) -> BodyId {
        self.world.add_body(def).expect("the body is valid")
    }

    /// One step.
    pub fn step(&mut self) {
        let flags = self.world.step().flags;
        assert!(
            flags.is_empty(),
            "step {} raised {flags:?}",
            self.world.steps()
        );
    }

    /// Steps for a time at 60 Hz with hooks, and returns each event with the step that it came in.
    pub fn watch(&mut self, hooks: &mut dyn Hooks, seconds: impl Into<f64>) -> Vec<(u64, Event)> {
        let mut events = Vec::new();
        for _ in 0..(seconds.into() * RATE).round() as u32 {
            let flags = self.world.step_with(hooks).flags;
            assert!(
                flags.is_empty(),
                "step {} raised {flags:?}",
                self.world.steps()
            );
            events.extend(self.world.events().map(|event| (self.world.steps(), event)));
        }
        events
    }

    /// Steps for a time at 60 Hz.
    pub fn run(&mut self, seconds: impl Into<f64>) {
        for _ in 0..(seconds.into() * RATE).round() as u32 {
            self.step();
        }
    }

    /// A body as it is now.
    pub fn state(&self, id: BodyId) -> State {
        let body = self.world.body(id).expect("the body exists");
        State {
            p: floats(body.position()),
            v: floats(body.velocity()),
            w: floats(body.spin()),
            q: body.rotation(),
            asleep: body.is_asleep(),
        }
    }

    /// The kinetic energy of all bodies, in joules.
    pub fn kinetic_energy(&self) -> f64 {
        let energy = |body: Body<'_>| {
            let twice =
                body.velocity().dot(body.velocity()) + body.spin().dot(own_momentum_per_mass(body));
            body.mass().to_num::<f64>() * twice.to_num::<f64>() / 2.0
        };
        self.world.bodies().map(energy).sum()
    }

    /// The momentum of all bodies, and their angular momentum about the origin.
    pub fn momenta(&self) -> [[f64; 3]; 2] {
        let mut sums = [[0.0; 3]; 2];
        for body in self.world.bodies() {
            let angular =
                body.centre_of_mass().cross(body.velocity()) + own_momentum_per_mass(body);
            for (sum, own) in sums.iter_mut().zip([body.velocity(), angular]) {
                for (sum, part) in sum.iter_mut().zip(floats(own)) {
                    *sum += body.mass().to_num::<f64>() * part;
                }
            }
        }
        sums
    }

    /// The same, plus their potential energy under the default gravity.
    pub fn energy(&self) -> f64 {
        let moments = self
            .world
            .bodies()
            .map(|body| (body.centre_of_mass() * body.mass()).y.to_num::<f64>());
        self.kinetic_energy() + G * moments.sum::<f64>()
    }

    /// Runs, and returns a body's state now and after each step.
    pub fn track(&mut self, id: BodyId, seconds: impl Into<f64>) -> Vec<State> {
        let mut track = vec![self.state(id)];
        for _ in 0..(seconds.into() * RATE).round() as u32 {
            self.step();
            track.push(self.state(id));
        }
        track
    }

    /// Adds a body and tracks it.
    pub fn follow(&mut self, def: BodyDef, seconds: impl Into<f64>) -> Vec<State> {
        let id = self.add(def);
        self.track(id, seconds)
    }

    /// Runs, and returns a body's state at the end.
    pub fn after(&mut self, id: BodyId, seconds: impl Into<f64>) -> State {
        self.run(seconds);
        self.state(id)
    }
}

/// A body's angular momentum about its centre of mass, over its mass, in world axes.
fn own_momentum_per_mass(body: Body<'_>) -> Vec3 {
    let axes = body.rotation() * body.inertia_axes();
    let (spin, inertia) = (
        floats(axes.inverse().rotate(body.spin())),
        floats(body.inertia_per_mass()),
    );
    axes.rotate([0, 1, 2].map(|i| r(inertia[i] * spin[i])).into())
}

/// The last state of a track.
pub fn last(track: &[State]) -> State {
    track[track.len() - 1]
}

/// How far a body ended from where it began.
pub fn moved(track: &[State]) -> f64 {
    distance(track[0].p, last(track).p)
}
