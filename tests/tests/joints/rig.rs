//! What the joints' tests share.

use truestep::{Axis, BodyDef, BodyId, Capacity, Joint, JointDef, JointId, Shape, Vec3, WorldDef};
use truestep_tests::*;

/// A scene with room for joints.
pub fn rig_with(def: WorldDef) -> Scene {
    let capacity = Capacity::new().bodies(256).joints(512).vehicles(1);
    Scene::empty(def, capacity, Vec::new())
}

/// Sleep is off.
pub fn rig() -> Scene {
    rig_with(WorldDef::new().sleep(false))
}

pub fn weightless() -> Scene {
    rig_with(WorldDef::new().sleep(false).gravity(Vec3::ZERO))
}

/// A dynamic box.
pub fn bar(size: Vec3, mass: impl Into<f64>) -> BodyDef {
    BodyDef::dynamic(Shape::cuboid(size)).mass(r(mass))
}

pub fn length(vector: Vec3) -> f64 {
    vector.length().to_num()
}

/// The mean time between a signal's rising crossings of zero, in seconds.
pub fn period(signal: &[f64]) -> f64 {
    let crossings: Vec<f64> = (1..signal.len())
        .filter(|&i| signal[i - 1] < 0.0 && signal[i] >= 0.0)
        .map(|i| i as f64 - signal[i] / (signal[i] - signal[i - 1]))
        .collect();
    (crossings[crossings.len() - 1] - crossings[0]) / (crossings.len() - 1) as f64 / RATE
}

pub trait Joined {
    fn join(&mut self, def: JointDef) -> JointId;
    fn joint(&self, id: JointId) -> Joint<'_>;
    fn position(&self, id: JointId, axis: Axis) -> f64;
    fn angle(&self, id: JointId) -> f64;
    fn broken_count(&self) -> usize;
    /// The distance between each joint's anchors.
    fn gaps(&self) -> Vec<f64>;
    /// Steps for a time, and returns what `read` gives after each step.
    fn sample(&mut self, seconds: f64, read: impl FnMut(&Self) -> f64) -> Vec<f64>;
    /// A figure of eleven parts that stands on `feet`, pelvis first.
    fn add_ragdoll(&mut self, feet: Vec3, friction: f64) -> Vec<BodyId>;
}

impl Joined for Scene {
    fn join(&mut self, def: JointDef) -> JointId {
        self.world.add_joint(def).expect("the joint is valid")
    }

    fn joint(&self, id: JointId) -> Joint<'_> {
        self.world.joint(id).expect("the joint exists")
    }

    fn position(&self, id: JointId, axis: Axis) -> f64 {
        self.joint(id).position(axis).to_num()
    }

    fn angle(&self, id: JointId) -> f64 {
        self.position(id, Axis::AboutX)
    }

    fn broken_count(&self) -> usize {
        self.world.joints().filter(Joint::is_broken).count()
    }

    fn gaps(&self) -> Vec<f64> {
        let gap = |[first, second]: [Vec3; 2]| length(second - first);
        self.world
            .joints()
            .map(|joint| gap(joint.anchors()))
            .collect()
    }

    fn sample(&mut self, seconds: f64, mut read: impl FnMut(&Self) -> f64) -> Vec<f64> {
        (0..steps_in(seconds))
            .map(|_| {
                self.step();
                read(self)
            })
            .collect()
    }

    fn add_ragdoll(&mut self, feet: Vec3, friction: f64) -> Vec<BodyId> {
        let at = |y: f64, z: f64| feet + v(0, y, z);
        let mut parts = vec![
            self.add(bar(v(0.2, 0.18, 0.32), 11).at(at(1.0, 0.0))),
            self.add(bar(v(0.2, 0.4, 0.34), 24).at(at(1.3, 0.0))),
            self.add(ball(0.11).mass(r(5)).at(at(1.65, 0.0))),
        ];
        let socket = |parent, child, anchor, axis, cone: f64| {
            JointDef::ball(parent, child, anchor)
                .axis(axis)
                .cone(r(cone))
                .limits(r(-0.5), r(0.5))
        };
        let mut joints = vec![
            socket(parts[0], parts[1], at(1.1, 0.0), Vec3::Y, 0.5),
            socket(parts[1], parts[2], at(1.52, 0.0), Vec3::Y, 0.7),
        ];
        for side in [-1.0, 1.0] {
            for (parent, top, z, span, mass) in
                [(0, 0.9, 0.1, 0.44, 7.0), (1, 1.45, 0.25, 0.3, 2.0)]
            {
                let limb = Shape::capsule(r(0.055), r(span - 0.11));
                let [upper, lower] = [(0.5, 1.0), (1.5, 0.6)].map(|(down, share)| {
                    self.add(
                        BodyDef::dynamic(limb)
                            .mass(r(mass * share))
                            .at(at(top - down * span, z * side)),
                    )
                });
                joints.push(socket(
                    parts[parent],
                    upper,
                    at(top, z * side),
                    -Vec3::Y,
                    1.3,
                ));
                joints.push(
                    JointDef::hinge(upper, lower, at(top - span, z * side), Vec3::Z)
                        .limits(r(-2.3), r(0)),
                );
                parts.extend([upper, lower]);
            }
        }
        for joint in joints {
            self.join(if friction > 0.0 {
                joint.friction(r(friction))
            } else {
                joint
            });
        }
        parts
    }
}
