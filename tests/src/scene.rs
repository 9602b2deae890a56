//! Runs a world, and reads the results as floats.

use truestep::{
    Body, BodyDef, BodyId, Capacity, Event, Flags, HeightFieldDef, Hooks, Quat, Shape, Vec3, World,
    WorldDef,
};

use crate::floats::{distance, floats, r};

/// Gravity, in metres a second squared.
pub const G: f64 = 9.81;
/// Steps a second.
pub const RATE: f64 = 60.0;

/// A world that owns its memory and its geometry.
pub type TestWorld = World<Vec<u64>, Vec<u8>>;

/// The nearest number of steps to a time, at [`RATE`].
pub fn steps_in(seconds: impl Into<f64>) -> u32 {
    (seconds.into() * RATE).round() as u32
}

/// A snapshot, in a buffer of just its length.
pub fn snapshot_of(world: &TestWorld) -> Vec<u8> {
    let mut bytes = vec![0; world.snapshot_len()];
    assert_eq!(world.snapshot(&mut bytes), Ok(bytes.len()));
    bytes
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
#[derive(Clone)]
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
        let mut scene = Self::empty(def, Self::CAPACITY, Vec::new());
        for body in bodies {
            scene.add(body);
        }
        scene
    }

    /// A scene with no gravity.
    pub fn weightless(bodies: impl IntoIterator<Item = BodyDef>) -> Self {
        Self::with(WorldDef::new().sleep(false).gravity(Vec3::ZERO), bodies)
    }

    /// A scene on what [`terrain`](crate::terrain) made. Sleep is off.
    pub fn on((field, samples): (HeightFieldDef, Vec<u8>), friction: f64) -> Self {
        let mut scene = Self::empty(WorldDef::new().sleep(false), Self::CAPACITY, samples);
        let field = scene
            .world
            .add_height_field(field)
            .expect("the field is valid");
        scene.add(BodyDef::fixed(Shape::geometry(field)).friction(r(friction)));
        scene
    }

    /// A scene with other room, and read-only bytes for its geometry.
    pub fn empty(def: WorldDef, capacity: Capacity, baked: Vec<u8>) -> Self {
        let world = World::with_baked(def, capacity, vec![0; capacity.words()], baked);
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
        self.assert_unflagged(flags);
    }

    fn assert_unflagged(&self, flags: Flags) {
        assert!(
            flags.is_empty(),
            "step {} raised {flags:?}",
            self.world.steps()
        );
    }

    /// Steps for a time at 60 Hz with hooks, and returns each event with the step that it came in.
    pub fn watch(&mut self, hooks: &mut dyn Hooks, seconds: impl Into<f64>) -> Vec<(u64, Event)> {
        let mut events = Vec::new();
        for _ in 0..steps_in(seconds) {
            let flags = self.world.step_with(hooks).flags;
            self.assert_unflagged(flags);
            events.extend(self.world.events().map(|event| (self.world.steps(), event)));
        }
        events
    }

    /// Steps for a time at 60 Hz.
    pub fn run(&mut self, seconds: impl Into<f64>) {
        for _ in 0..steps_in(seconds) {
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

    /// The kinetic energy of all bodies, plus their potential energy under the default gravity.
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
        for _ in 0..steps_in(seconds) {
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
