//! The course and its rules. Nothing here knows of windows, time or floats, so the same inputs
//! give the same game on every machine.

use truestep::{
    BodyDef, BodyId, Capacity, Character, Error, Event, Pose, Real, Shape, Stride, Vec3, World,
    WorldDef, math, real, vec3,
};

pub const STEPS_PER_SECOND: u32 = 60;
const CAPACITY: Capacity = Capacity::new().bodies(16);

/// Real gravity feels floaty in a platformer.
const HERO: Character = Character::new()
    .gravity_scale(real!(2))
    .air_control(real!(30));
const RUN_SPEED: Real = real!(5);
const JUMP_SPEED: Real = real!(8);
const START: Vec3 = vec3!(0, 0.91, 2);
const RESPAWN_BELOW: Real = real!(-10);

/// The centre and size of each. The last is too high to reach but from a crate.
const PLATFORMS: [(Vec3, Vec3); 4] = [
    (vec3!(0, -0.5, 0), vec3!(8, 1, 8)),
    (vec3!(0, 0, -8.5), vec3!(4, 1, 5)),
    (vec3!(0, 0, -25), vec3!(8, 1, 8)),
    (vec3!(0, 1.4, -31), vec3!(4, 2.8, 4)),
];
const CRATES: [Vec3; 2] = [vec3!(-2, 0.5, -1), vec3!(0, 1, -25)];
const COINS: [Vec3; 4] = [
    vec3!(2, 1, -1),
    vec3!(0, 2.5, -5),
    vec3!(0, 1.5, -16),
    vec3!(0, 3.8, -30),
];
const GOAL: Vec3 = vec3!(0, 3.8, -32.3);
const FERRY_MIDPOINT: Vec3 = vec3!(0, 0.25, -16);
const FERRY_SWING: Vec3 = vec3!(0, 0, 3.2);

/// What the player does in one step.
#[derive(Clone, Copy, Default)]
pub struct Input {
    /// The level direction to run in, of any length. Zero stands still.
    pub heading: Vec3,
    pub jump: bool,
}

pub struct Game {
    pub world: World<Vec<u64>>,
    pub hero: BodyId,
    /// Those that are still to be collected.
    pub coins: Vec<BodyId>,
    pub goal: BodyId,
    pub falls: u32,
    pub is_won: bool,
    ferry: BodyId,
    crates: Vec<BodyId>,
}

impl Game {
    pub fn new() -> Result<Self, Error> {
        let settings = WorldDef::new().rate(STEPS_PER_SECOND);
        let mut world = World::new(settings, CAPACITY, vec![0; CAPACITY.words()])?;
        for (centre, size) in PLATFORMS {
            world.add_body(BodyDef::fixed(Shape::cuboid(size)).at(centre))?;
        }
        // At the default density a crate would weigh a tonne, and the hero could not push it.
        let light_crate = BodyDef::dynamic(Shape::cube(real!(1))).mass(real!(20));
        let coin = BodyDef::fixed(Shape::sphere(real!(0.3))).sensor(true);
        let goal = BodyDef::fixed(Shape::cone(real!(0.5), real!(2))).sensor(true);
        let ferry = BodyDef::kinematic(Shape::cuboid(vec3!(3, 0.5, 3)));
        let hero = BodyDef::kinematic(Shape::capsule(real!(0.3), real!(1.2)));
        let mut add_at = |def: BodyDef, centres: &[Vec3]| -> Result<Vec<_>, _> {
            centres
                .iter()
                .map(|&at| world.add_body(def.at(at)))
                .collect()
        };
        Ok(Self {
            crates: add_at(light_crate, &CRATES)?,
            coins: add_at(coin, &COINS)?,
            goal: world.add_body(goal.at(GOAL))?,
            ferry: world.add_body(ferry.at(FERRY_MIDPOINT))?,
            hero: world.add_body(hero.at(START))?,
            falls: 0,
            is_won: false,
            world,
        })
    }

    pub fn step(&mut self, input: Input) -> Result<(), Error> {
        // The ferry goes first, as the hero's move is planned from the velocity of its ground.
        self.move_ferry()?;
        let velocity = input.heading.normalized().unwrap_or_default() * RUN_SPEED;
        let jump = if input.jump { JUMP_SPEED } else { Real::ZERO };
        self.world
            .move_character(self.hero, &HERO, Stride::walk(velocity).jump(jump))?;
        let report = self.world.step();
        debug_assert!(report.flags.is_empty(), "{report:?}");
        self.visit_sensors()?;
        self.respawn_fallen()
    }

    /// Its place follows from the time, so it needs no state of its own.
    fn move_ferry(&mut self) -> Result<(), Error> {
        let seconds = self.world.seconds();
        self.world.move_kinematic(
            self.ferry,
            Pose::at(FERRY_MIDPOINT + FERRY_SWING * math::sin(seconds)),
        )
    }

    fn visit_sensors(&mut self) -> Result<(), Error> {
        // The events borrow the world, so they are copied out before a coin is removed.
        for event in self.world.events().collect::<Vec<_>>() {
            if let Event::Enter {
                sensor, visitor, ..
            } = event
                && visitor.body == self.hero
            {
                if sensor.body == self.goal {
                    self.is_won |= self.coins.is_empty();
                } else {
                    self.coins.retain(|&coin| coin != sensor.body);
                    self.world.remove_body(sensor.body)?;
                }
            }
        }
        Ok(())
    }

    /// Crates come back too, since the course cannot be finished without one.
    fn respawn_fallen(&mut self) -> Result<(), Error> {
        let crates = self.crates.iter().copied().zip(CRATES);
        for (body, home) in crates.chain([(self.hero, START)]) {
            if self.world.body(body)?.position().y < RESPAWN_BELOW {
                self.world.set_pose(body, Pose::at(home))?;
                // `set_pose` keeps the motion of the fall.
                self.world.set_velocity(body, Vec3::ZERO)?;
                self.world.set_spin(body, Vec3::ZERO)?;
                self.falls += u32::from(body == self.hero);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Repeats an input until `is_done` holds for the hero's position and the ferry's.
    fn hold(game: &mut Game, heading: Vec3, is_done: impl Fn(Vec3, Vec3) -> bool) {
        for _ in 0..10 * STEPS_PER_SECOND {
            let [hero, ferry] =
                [game.hero, game.ferry].map(|id| game.world.body(id).unwrap().position());
            if is_done(hero, ferry) {
                return;
            }
            game.step(Input {
                heading,
                jump: false,
            })
            .unwrap();
        }
        panic!(
            "stuck at {:?}",
            game.world.body(game.hero).unwrap().position()
        );
    }

    /// Jumps, runs ahead as far as `z`, and waits to land.
    fn leap_to(game: &mut Game, z: Real) {
        game.step(Input {
            heading: Vec3::NEG_Z,
            jump: true,
        })
        .unwrap();
        hold(game, Vec3::NEG_Z, |hero, _| hero.z < z);
        for _ in 0..STEPS_PER_SECOND {
            game.step(Input::default()).unwrap();
        }
    }

    fn play_through() -> Game {
        let mut game = Game::new().unwrap();
        let ahead = Vec3::NEG_Z;
        hold(&mut game, vec3!(2, 0, -3), |hero, _| hero.z < -1);
        hold(&mut game, vec3!(-2, 0, -2), |hero, _| hero.x < 0);
        hold(&mut game, ahead, |hero, _| hero.z < real!(-3.5));
        leap_to(&mut game, real!(-10.5));
        hold(&mut game, Vec3::ZERO, |_, ferry| ferry.z > -13);
        hold(&mut game, ahead, |hero, ferry| hero.z < ferry.z);
        hold(&mut game, Vec3::ZERO, |_, ferry| ferry.z < -19);
        // This pushes the crate up to the last platform.
        hold(&mut game, ahead, |hero, _| hero.z < real!(-27.6));
        leap_to(&mut game, real!(-28.2));
        leap_to(&mut game, GOAL.z);
        game
    }

    #[test]
    fn a_scripted_player_collects_every_coin_and_wins() {
        let game = play_through();
        assert_eq!((game.coins.len(), game.falls, game.is_won), (0, 0, true));
    }

    #[test]
    fn two_runs_give_one_hash() {
        assert_eq!(play_through().world.hash(), play_through().world.hash());
    }

    #[test]
    fn a_fall_leads_back_to_the_start() {
        let mut game = Game::new().unwrap();
        hold(&mut game, Vec3::X, |hero, _| hero.y < 0);
        hold(&mut game, Vec3::ZERO, |hero, _| hero == START);
        assert_eq!(game.falls, 1);
    }
}
