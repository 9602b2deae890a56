//! Five dice thrown into a tray. The firmware and the desktop both run this scene.

#![no_std]

use core::fmt;

use truestep::{
    Body, BodyDef, BodyId, Capacity, Error, Flags, Memory, Rng, Shape, Vec3, World, WorldDef, real,
    vec3,
};

const DICE: usize = 5;
/// A body or a contact takes about 0.7 KiB on a chip.
const CAPACITY: Capacity = Capacity::new()
    .bodies(5 + DICE as u32)
    .contacts(24)
    .pairs(40)
    .events(0);
/// A die of 2 cm tumbles too far in a sixtieth of a second.
const SETTINGS: WorldDef = WorldDef::new().rate(240).substeps(2);
const DIE: BodyDef = BodyDef::dynamic(Shape::cube(real!(0.02))).restitution(real!(0.4));

/// All the memory that a roll needs, besides the stack.
pub type Tray = Memory<{ CAPACITY.bytes() }>;

/// How a throw ended.
pub struct Roll {
    faces: [u8; DICE],
    flags: Flags,
    hash: u64,
}

/// Throws the dice, and steps until they sleep, or for five seconds.
pub fn roll(seed: u64, memory: &mut Tray) -> Result<Roll, Error> {
    let mut world = World::new(SETTINGS, CAPACITY, memory)?;
    let dice = throw(&mut world, &mut Rng::new(seed))?;
    let mut flags = world.step().flags;
    while !world.is_at_rest() && world.seconds() < 5 {
        flags |= world.step().flags;
    }
    let mut faces = [0; DICE];
    for (face, die) in faces.iter_mut().zip(dice) {
        *face = face_up(world.body(die)?);
    }
    Ok(Roll {
        faces,
        flags,
        hash: world.hash(),
    })
}

fn throw(world: &mut World<&mut Tray>, rng: &mut Rng) -> Result<[BodyId; DICE], Error> {
    world.add_body(BodyDef::fixed(Shape::plane()))?;
    // Four blocks around a square of 30 cm are the walls.
    let wall = BodyDef::fixed(Shape::cuboid(vec3!(0.3, 0.6, 0.3)));
    for side in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        world.add_body(wall.at(side * real!(0.3)))?;
    }
    let (mut dice, mut hand) = ([BodyId::NONE; DICE], vec3!(-0.1, 0.1, -0.08));
    for die in &mut dice {
        let velocity = vec3!(0.8, 0, 0) + rng.direction() * real!(0.3);
        let spin = rng.direction() * real!(30);
        *die = world.add_body(
            DIE.at(hand)
                .rotated(rng.rotation())
                .velocity(velocity)
                .spin(spin),
        )?;
        hand.z += real!(0.04);
    }
    Ok(dice)
}

/// Opposite faces add up to seven.
fn face_up(die: Body<'_>) -> u8 {
    let up = die.rotation().inverse().rotate(Vec3::Y);
    let heights = [up.x, up.y, up.z, -up.z, -up.y, -up.x];
    (1..=6)
        .zip(heights)
        .max_by_key(|&(_, height)| height)
        .map_or(1, |(face, _)| face)
}

impl fmt::Display for Roll {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "faces {:?}, hash {:016x}", self.faces, self.hash)?;
        self.flags
            .names()
            .try_for_each(|name| write!(f, ", {name}"))
    }
}
