//! The time to remove and to add a body, among cubes that stand in stacks of two.
//!
//! A pile would not do: it is one island, so taking a body out rightly wakes all of it.

use bench_desktop::world::{self, World};
use truestep::{BodyDef, BodyId, Capacity, Real, Shape, Vec3, WorldDef, real, vec3};

use crate::Fastest;

/// How many top cubes are removed and put back at once, spread evenly over the floor.
const EDITS: u32 = 100;
/// How often in a round. Each time is short, so it takes several to meet a quiet moment.
const REPEATS: u32 = 5;
/// Steps that are timed together while all sleep, because one is near the clock's resolution.
const IDLE_STEPS: u32 = 100;
/// Stacks that still move after this many steps will never sleep.
const PATIENCE: u32 = 600;

pub struct Stacks {
    world: World,
    sleep: bool,
    edited: Vec<(BodyId, BodyDef)>,
    remove: Fastest,
    add: Fastest,
    /// The first step after the edits, which does any work that they put off.
    next_step: Fastest,
    idle_step: Fastest,
}

impl Stacks {
    pub fn new(bodies: u32, sleep: bool) -> Self {
        let capacity = Capacity::new().bodies(bodies + 1).pairs(16 * bodies);
        let (def, memory) = (WorldDef::new().sleep(sleep), vec![0; capacity.words()]);
        let world = World::with_baked(def, capacity, memory, Vec::new());
        let mut world = world.expect("the pools are valid");
        let floor = BodyDef::fixed(Shape::cuboid(vec3!(120, 1, 120))).at(vec3!(0, -0.5, 0));
        add(&mut world, floor);

        let (stacks, mut edited) = (bodies / 2, Vec::new());
        let side = stacks.isqrt() + 1;
        let along = |index| (Real::from_num(index) - Real::from_num(side / 2)) * real!(1.5);
        for stack in 0..stacks {
            let [bottom, top] = [real!(0.5), real!(1.5)].map(|y| {
                let position = Vec3::new(along(stack % side), y, along(stack / side));
                BodyDef::dynamic(Shape::cuboid(vec3!(1, 1, 1))).at(position)
            });
            add(&mut world, bottom);
            let id = add(&mut world, top);
            edited.extend((stack % (stacks / EDITS) == 0).then_some((id, top)));
        }
        Self {
            world,
            sleep,
            edited,
            remove: Fastest::NEVER,
            add: Fastest::NEVER,
            next_step: Fastest::NEVER,
            idle_step: Fastest::NEVER,
        }
    }

    pub fn time(&mut self) {
        for _ in 0..REPEATS {
            world::step(&mut self.world);
            if self.sleep {
                self.fall_asleep();
                self.idle_step.time(IDLE_STEPS, || {
                    for _ in 0..IDLE_STEPS {
                        world::step(&mut self.world);
                    }
                });
            }
            self.edit();
        }
    }

    fn fall_asleep(&mut self) {
        let asleep = (0..PATIENCE).any(|_| {
            world::step(&mut self.world);
            self.world.moved_bodies().next().is_none()
        });
        assert!(asleep, "the stacks did not fall asleep");
    }

    fn edit(&mut self) {
        self.remove.time(EDITS, || {
            for &(id, _) in &self.edited {
                self.world.remove_body(id).expect("the cube is there");
            }
        });
        self.add.time(EDITS, || {
            for (id, def) in &mut self.edited {
                *id = add(&mut self.world, *def);
            }
        });
        self.next_step.time(1, || {
            world::step(&mut self.world);
        });
    }

    pub fn figures(&self, name: &str) -> String {
        let times = [
            ("remove", &self.remove),
            ("add", &self.add),
            ("next_step", &self.next_step),
            ("idle_step", &self.idle_step),
        ];
        let measured = times.iter().filter(|(_, time)| time.0.is_finite());
        let words = measured.map(|(key, time)| format!("{name}_{key}={}", time.0));
        words.collect::<Vec<_>>().join(" ")
    }
}

fn add(world: &mut World, def: BodyDef) -> BodyId {
    world
        .add_body(def)
        .expect("the body is valid, and has room")
}
