//! A character to steer, and things to put in its way.

use truestep::*;
use truestep_tests::*;

use crate::support::*;

pub fn is_still(moves: &[CharacterMove]) -> bool {
    moves
        .iter()
        .all(|moved| moved.position == moves[0].position)
}

/// A kerb whose face is x = 1.
pub fn kerb(height: f64) -> BodyDef {
    block(v(40, height, 40), v(21, height / 2.0, 0))
}

/// An upright wall through a point, that faces -x turned about y.
pub fn wall(through: Vec3, degrees: f64) -> BodyDef {
    let rotation = turn(Vec3::Y, degrees);
    block(v(1, 8, 60), through + rotation.rotate(v(0.5, 0, 0))).rotated(rotation)
}

/// A slope that rises toward +x from x = 1.
pub fn ramp(degrees: f64) -> BodyDef {
    let pose = on_slope(-degrees, -1.0);
    posed(ground(), Pose::new(pose.position + Vec3::X, pose.rotation))
}

pub const RADIUS: f64 = 0.3;
/// The height of a standing character's centre: half of its 1.8 m, and its skin.
pub const CENTRE: f64 = 0.91;

/// A character in a scene.
pub struct Walker {
    pub scene: Scene,
    pub id: BodyId,
    pub def: Character,
}

impl Walker {
    pub fn among(bodies: impl IntoIterator<Item = BodyDef>, feet: Vec3) -> Self {
        Self::new(Scene::new(bodies), feet)
    }

    pub fn new(mut scene: Scene, feet: Vec3) -> Self {
        let capsule = BodyDef::kinematic(Shape::capsule(r(RADIUS), r(1.2)));
        let id = scene.add(capsule.at(feet + v(0, CENTRE, 0)));
        Self {
            scene,
            id,
            def: Character::new(),
        }
    }

    pub fn feet(&self) -> [f64; 3] {
        floats(self.scene.world.body(self.id).unwrap().position() - v(0, CENTRE, 0))
    }

    /// One step. It must end where the move said.
    pub fn step(&mut self, stride: Stride) -> CharacterMove {
        let moved = self
            .scene
            .world
            .move_character(self.id, &self.def, stride)
            .unwrap();
        self.scene.step();
        let position = self.scene.world.body(self.id).unwrap().position();
        assert!(
            apart(position, moved.position) < 2e-6,
            "{position:?} after {moved:?}"
        );
        moved
    }

    pub fn go(&mut self, velocity: Vec3, seconds: impl Into<f64>) -> Vec<CharacterMove> {
        (0..steps_in(seconds))
            .map(|_| self.step(Stride::walk(velocity)))
            .collect()
    }

    /// The same, and it must never leave the ground.
    #[track_caller]
    pub fn walk(&mut self, velocity: Vec3, seconds: impl Into<f64>) -> Vec<CharacterMove> {
        let moves = self.go(velocity, seconds);
        let airborne = moves.iter().find(|moved| moved.ground.is_none());
        assert!(
            airborne.is_none(),
            "it left the ground at {velocity:?}: {airborne:?}"
        );
        moves
    }

    /// Waits until it has landed.
    pub fn settled(mut self) -> Self {
        assert!(self.go(Vec3::ZERO, 1).last().unwrap().ground.is_some());
        self
    }
}
