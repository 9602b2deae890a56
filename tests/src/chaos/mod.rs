//! Calls a world's API at random, with values from the whole of each range and beyond it.

mod bodies;
mod forces;
mod geometry;
mod joints;
mod queries;
mod values;
mod vehicles;

use truestep::{
    BodyDef, BodyPair, Capacity, ContactEdit, Error, Hooks, Lanes, Rng, Shape, StepReport, Vec3,
    World, WorldDef,
};

use crate::{TestWorld, r, terrain, v};

/// No more bodies than this are alive at once.
const CROWD: usize = 48;

/// Room for the crowd, if all of it touches.
pub const CAPACITY: Capacity = Capacity::new()
    .bodies(64)
    .pairs(2048)
    .contacts(4096)
    .vehicles(2)
    .joints(64)
    .force_fields(4)
    .geometries(16)
    .geometry_bytes(1 << 18)
    .events(4096);

/// Several times that.
pub const ROOMY: Capacity = Capacity::new()
    .bodies(256)
    .pairs(8192)
    .contacts(16384)
    .vehicles(2)
    .joints(256)
    .force_fields(16)
    .geometries(64)
    .geometry_bytes(1 << 19)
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
    /// What the queries of the last step answered.
    pub answers: String,
    /// All that the user remembers.
    pub rng: Rng,
    temper: Temper,
}

/// Makes ghosts, one-way platforms and belts of a few bodies.
struct ByUserData;

impl Hooks for ByUserData {
    fn allows_pair(&mut self, pair: &BodyPair<'_>) -> bool {
        pair.bodies()
            .iter()
            .map(|body| body.user_data())
            .sum::<u64>()
            != 9
    }

    fn edit_contact(&mut self, contact: &mut ContactEdit<'_>) {
        if contact.put_first(|body| body.user_data() == 1)
            && (contact.normal().y < 0 || contact.separation() < -1)
        {
            contact.discard();
        } else if contact.put_first(|body| body.user_data() == 2) {
            // The fastest belt is as hard on the sums as any.
            let speed = if contact.closing_speed() > 100 {
                500
            } else {
                2
            };
            contact
                .set_surface_velocity(v(speed, 0, 0))
                .expect("the speed is in range");
        }
    }
}

impl Chaos {
    /// A rough valley, with nothing in it yet.
    pub fn new(seed: u64, temper: Temper, capacity: Capacity, lanes: Lanes, origin: Vec3) -> Self {
        let mut rng = Rng::new(seed);
        let (mut def, mut cell, mut relief) = (WorldDef::new(), [1.0, 1.5], 1.0);
        if temper == Temper::Wild {
            def.rate = [30, 60, 60, 480][rng.below(4) as usize];
            def.substeps = [2, 4, 4, 3][rng.below(4) as usize];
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
            World::with_baked(def, capacity, memory, samples).expect("the settings are valid");
        world.set_lanes(lanes);
        let field = world.add_height_field(field).expect("the field is valid");
        world
            .add_body(BodyDef::fixed(Shape::geometry(field)).at(origin))
            .expect("there is room");
        Self {
            world,
            origin,
            answers: String::new(),
            rng,
            temper,
        }
    }

    /// Makes a few calls, then steps.
    pub fn step(&mut self) -> StepReport {
        self.answers.clear();
        while self.one_in(3) {
            self.act();
        }
        if self.one_in(50) {
            self.world.step()
        } else {
            self.world.step_with(&mut ByUserData)
        }
    }

    /// Makes one call.
    pub fn act(&mut self) {
        // Refusals are part of the test: they must leave the world whole.
        _ = self.call();
    }

    fn call(&mut self) -> Result<(), Error> {
        let (body, has_room) = (self.any_body(), self.world.bodies().count() < CROWD);
        // The first body is the valley, which stays.
        let is_loose = body.index() > 0;
        match self.rng.below(32) {
            0..=5 if has_room => self.add_body(),
            6 if has_room => self.add_vehicle(),
            0..=7 if is_loose => self.world.remove_body(body),
            8 if self.one_in(4) => {
                let vehicle = self.any_vehicle();
                self.world.remove_vehicle(vehicle)
            }
            9..=12 if is_loose => self.change_body(body),
            13..=16 => self.push(body),
            17..=19 => self.add_joint(body),
            20 | 21 => self.change_joint(),
            22..=24 => self.change_geometry(),
            25 => self.change_forces(),
            26..=28 => self.query(body),
            _ => self.drive(),
        }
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
            (wide.step(), wide.world.hash(), &wide.answers),
            (report, scalar.world.hash(), &scalar.answers),
            "seed {seed}, step {step}"
        );
        contacts = contacts.max(report.contacts);
    }
    contacts
}
