//! Calls a world's API at random, with values from the whole of each range and beyond it.

use truestep::{
    AxleDef, BodyDef, BodyId, BodyKind, Capacity, Controls, Differential, GeometryId, Lanes, Pose,
    Quat, Real, Rng, Shape, StepReport, TorquePoint, Vec3, VehicleDef, VehicleId, World, WorldDef,
};
use truestep_game::jeep::JEEP;

use crate::{TestWorld, r, terrain, v};

/// No more bodies than this are alive at once.
const CROWD: usize = 48;

/// Room for the crowd, if all of it touches.
pub const CAPACITY: Capacity = Capacity::new()
    .bodies(64)
    .pairs(2048)
    .contacts(4096)
    .vehicles(2)
    .geometries(1)
    .events(4096);

/// Several times that.
pub const ROOMY: Capacity = Capacity::new()
    .bodies(256)
    .pairs(8192)
    .contacts(16384)
    .vehicles(2)
    .geometries(4)
    .events(8192);

/// How far the values stray from those of a game.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Temper {
    /// Sizes and speeds of everyday things.
    Mild,
    /// Anything that the engine takes, and some that it must refuse.
    Wild,
}

/// A world, and the seeded user who abuses it. The calls depend only on the seed and the world's state.
#[derive(Clone)]
pub struct Chaos {
    /// The world.
    pub world: TestWorld,
    /// Where the scene is centred.
    origin: Vec3,
    field: GeometryId,
    /// All that the user remembers.
    pub rng: Rng,
    temper: Temper,
}

impl Chaos {
    /// A rough valley, with nothing in it yet.
    pub fn new(seed: u64, temper: Temper, capacity: Capacity, lanes: Lanes, origin: Vec3) -> Self {
        let mut rng = Rng::new(seed);
        let (mut def, mut cell, mut relief) = (WorldDef::new(), [1.0, 1.5], 1.0);
        if temper == Temper::Wild {
            def.rate = [30, 60, 60, 480][rng.below(4) as usize];
            def.gravity.y = -r([9.81, 9.81, 0.0, 1000.0][rng.below(4) as usize]);
            cell = [0; 2].map(|_| [0.01, 0.3, 1.0, 500.0][rng.below(4) as usize]);
            relief = [0.0, 1.0, 1.0, 500.0][rng.below(4) as usize];
        }
        // Not from `sin`, whose last bit depends on the platform.
        let bumps = |x: f64, z: f64| {
            ((x / cell[0] * 7.0 + z / cell[1] * 13.0).rem_euclid(11.0) / 22.0
                + (x / cell[0]).abs() / 8.0)
                * relief
        };
        let (field, samples) = terrain([33, 21], cell, bumps);
        // Memory starts as rubbish that differs with the capacity, so that reading it shows.
        let memory = vec![
            0xa5c3_u64
                .wrapping_mul(capacity.words() as u64)
                .wrapping_mul(0x1234_5678_9abc_def1);
            capacity.words()
        ];
        let mut world =
            World::with_geometry(def, capacity, memory, samples).expect("the settings are valid");
        world.set_lanes(lanes);
        let field = world.add_height_field(field).expect("the field is valid");
        world
            .add_body(BodyDef::fixed(Shape::geometry(field)).at(origin))
            .expect("there is room");
        Self {
            world,
            origin,
            field,
            rng,
            temper,
        }
    }

    /// Makes a few calls, then steps.
    pub fn step(&mut self) -> StepReport {
        while self.one_in(4) {
            self.act();
        }
        self.world.step()
    }

    /// Makes one call.
    pub fn act(&mut self) {
        // Refusals are part of the test: they must leave the world whole.
        _ = self.call();
    }

    fn call(&mut self) -> Result<(), truestep::Error> {
        let (body, vehicle, crowd) = (
            self.any_body(),
            self.any_vehicle(),
            self.world.bodies().count(),
        );
        match self.rng.below(16) {
            0..=4 if crowd < CROWD => {
                let def = self.body_def();
                self.world.add_body(def).map(drop)
            }
            5 if crowd < CROWD => self.add_vehicle(),
            0..=6 if body.index() > 0 => self.world.remove_body(body),
            7 if self.one_in(4) => self.world.remove_vehicle(vehicle),
            8 if body.index() > 0 => {
                let pose = self.pose();
                self.world.set_pose(body, pose)
            }
            9..=13 => self.push(body),
            _ => {
                let brake = if self.one_in(4) {
                    self.between(0.0, 2.0).min(Real::ONE)
                } else {
                    Real::ZERO
                };
                let controls =
                    Controls::new(self.between(-1.0, 1.0), brake, self.between(-1.0, 1.0));
                self.world.set_controls(vehicle, controls)
            }
        }
    }

    fn push(&mut self, body: BodyId) -> Result<(), truestep::Error> {
        let (vector, point) = (self.vector(8.0, 500.0), self.pose().position);
        let scaled = vector * self.world.body(body)?.mass();
        match self.rng.below(6) {
            0 => self.world.set_velocity(body, vector),
            1 => self.world.set_spin(body, vector + vector),
            2 => self.world.apply_force(body, scaled * r(30)),
            3 => self.world.apply_torque(body, scaled),
            4 => self.world.apply_impulse_at(body, scaled * r(0.01), point),
            _ => self.world.apply_impulse(body, scaled),
        }
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.rng.below(count) == 0
    }

    fn between(&mut self, low: f64, high: f64) -> Real {
        self.rng.between(r(low), r(high))
    }

    /// A mild value, or when wild, often one of the ends of the full range or one between them.
    fn value(&mut self, mild: [f64; 2], [least, most]: [f64; 2]) -> Real {
        match if self.temper == Temper::Wild {
            self.rng.below(40)
        } else {
            u32::MAX
        } {
            0 => [Real::MIN, Real::MAX, Real::ZERO][self.rng.below(3) as usize],
            1..=5 => r(least),
            6..=10 => r(most),
            11..=20 => (self.between(least, most) >> self.rng.below(12)).max(r(least)),
            _ => self.between(mild[0], mild[1]),
        }
    }

    fn vector(&mut self, mild: f64, most: f64) -> Vec3 {
        let length = self.value([0.0, mild], [0.0, most]);
        let direction = match self.rng.below(4) {
            0 => [Vec3::X, -Vec3::X, -Vec3::Y, Vec3::Z][self.rng.below(4) as usize],
            _ => Vec3::from([0; 3].map(|_| self.between(-1.0, 1.0))),
        };
        direction.normalized().unwrap_or(Vec3::X) * length
    }

    fn pose(&mut self) -> Pose {
        let far = if self.one_in(30) { 4e6 } else { 1500.0 };
        let (position, axis) = (
            self.origin + v(0, 4, 0) + self.vector(4.0, far),
            self.vector(1.0, 1.0),
        );
        let turn = Quat::from_axis_angle(axis, self.between(-4.0, 4.0));
        Pose::new(
            position,
            turn.filter(|_| !self.one_in(3)).unwrap_or_default(),
        )
    }

    fn body_def(&mut self) -> BodyDef {
        let kind = [BodyKind::Static, BodyKind::Kinematic]
            .get(self.rng.below(12) as usize)
            .copied()
            .unwrap_or(BodyKind::Dynamic);
        let sizes = if kind == BodyKind::Static {
            [0.001, 2000.0]
        } else {
            [0.01, 100.0]
        };
        let size = Vec3::from([0; 3].map(|_| self.value([0.3, 1.6], sizes)));
        let shape = match self
            .rng
            .below(if self.temper == Temper::Wild { 8 } else { 6 })
        {
            0 | 1 => Shape::sphere(size.x / 2),
            2 => Shape::wheel(size.x / 2, size.y),
            6 => Shape::plane(),
            7 => Shape::geometry(self.field),
            _ => Shape::cuboid(size),
        };
        let mut def = BodyDef::new(kind, shape)
            .friction(self.value([0.0, 1.0], [0.0, 10.0]))
            .lock_rotation(self.one_in(12));
        def.pose = self.pose();
        def.report_contacts = self.one_in(2);
        if kind != BodyKind::Static && self.one_in(2) {
            (def.velocity, def.spin) = (self.vector(4.0, 500.0), self.vector(6.0, 1000.0));
        }
        if self.one_in(2) {
            def.mass = Some(self.value([100.0, 1000.0], [0.0001, 1e9]));
        }
        if self.one_in(3) {
            def.restitution = self.value([0.0, 0.8], [0.0, 1.0]);
        }
        def
    }

    fn add_vehicle(&mut self) -> Result<(), truestep::Error> {
        let mut axles = JEEP.axles.to_vec();
        let mut def: VehicleDef<'_> = JEEP;
        let curve = [
            TorquePoint::new(Real::ZERO, self.value([0.0, 4000.0], [0.0, 9e5])),
            TorquePoint::new(self.value([5.0, 30.0], [0.001, 500.0]), r(100)),
        ];
        if self.one_in(2) {
            axles.resize(1 + self.rng.below(4) as usize, AxleDef::new(Real::ZERO));
            axles.iter_mut().for_each(|axle| self.vary(axle));
            def.chassis_mass = self.value([500.0, 3000.0], [40.0, 1e9]);
            def.chassis_size.y = self.value([0.4, 0.8], [0.01, 100.0]);
            def.centre_differential = Differential::Locked;
            (def.axles, def.torque_curve) = (&axles, &curve);
        }
        (def.pose, def.velocity) = (self.pose(), self.vector(10.0, 390.0));
        self.world.add_vehicle(&def).map(drop)
    }

    /// Changes one thing, so that most definitions stay valid.
    fn vary(&mut self, axle: &mut AxleDef) {
        match self.rng.below(9) {
            0 => axle.offset = self.value([-2.0, 2.0], [-15.0, 15.0]),
            1 => axle.track = self.value([1.0, 2.0], [0.0, 30.0]),
            2 => axle.wheel_radius = self.value([0.3, 0.5], [0.005, 15.0]),
            3 => axle.wheel_width = self.value([0.1, 0.5], [0.01, 100.0]),
            4 => axle.wheel_mass = self.value([20.0, 60.0], [2.5, 640.0]),
            5 => {
                (axle.stiffness, axle.anti_roll) = (
                    self.value([2e4, 6e4], [0.0, 2.4e6]),
                    self.value([0.0, 2e4], [0.0, 2.4e6]),
                )
            }
            6 => axle.damping = self.value([1e3, 4e3], [0.0, 2.4e6]),
            7 => {
                (axle.bump_travel, axle.droop_travel) = (
                    self.value([0.1, 0.3], [0.0, 10.0]),
                    self.value([0.1, 0.3], [0.0, 10.0]),
                )
            }
            _ => {
                (axle.steering, axle.differential) = (
                    self.value([-0.5, 0.5], [-1.047, 1.047]),
                    Differential::Locked,
                )
            }
        }
    }

    fn any_body(&mut self) -> BodyId {
        let pick = self.rng.below(self.world.bodies().count() as u32 + 1);
        self.world
            .bodies()
            .nth(pick as usize)
            .map_or(BodyId::from_bits(self.rng.next_u64()), |body| body.id())
    }

    fn any_vehicle(&mut self) -> VehicleId {
        let pick = self.rng.below(2);
        self.world
            .vehicles()
            .nth(pick as usize)
            .map_or(VehicleId::from_bits(0), |vehicle| vehicle.id())
    }
}

/// Steps one seeded scene on the widest lanes, and on the scalar lane with four times the room, and fails
/// at the first step at which they differ. Returns the most contacts that a step had.
///
/// The scalar lane checks for overflow, where the build does, so this also tests the bounds of the sums.
pub fn assert_twins_agree(seed: u64, temper: Temper, steps: u64) -> u32 {
    let mut wide = Chaos::new(seed, temper, CAPACITY, Lanes::widest(), Vec3::ZERO);
    let mut scalar = Chaos::new(seed, temper, ROOMY, Lanes::Scalar, Vec3::ZERO);
    let mut contacts = 0;
    for step in 0..steps {
        let report = scalar.step();
        assert_eq!(
            (wide.step(), wide.world.hash()),
            (report, scalar.world.hash()),
            "seed {seed}, step {step}"
        );
        contacts = contacts.max(report.contacts);
    }
    contacts
}
