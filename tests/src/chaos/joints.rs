//! Random joints, and changes to them.

use truestep::{Axis, BodyId, Error, Freedom, JointDef, JointId, Motor, Pose, Real};

use super::Chaos;

/// No more joints than this are alive at once.
const MOST: usize = 16;

impl Chaos {
    fn strength(&mut self) -> Real {
        self.value([100.0, 1e5], [0.0, 2e9])
    }

    fn motor(&mut self) -> Motor {
        let target = self.value([-1.0, 1.0], [-2000.0, 2000.0]);
        match self.rng.below(3) {
            0 => Motor::velocity(self.value([-3.0, 3.0], [-500.0, 500.0]), self.strength()),
            1 => Motor::position(target, self.strength(), self.strength()),
            _ => Motor::tuned(
                target,
                self.value([0.5, 20.0], [0.0, 1e5]),
                self.value([0.0, 2.0], [0.0, 1000.0]),
            )
            .max_force(self.strength()),
        }
    }

    fn freedom(&mut self) -> Freedom {
        let limited = Freedom::between(
            self.value([-1.0, 0.0], [-2000.0, 0.0]),
            self.value([0.0, 1.0], [0.0, 2000.0]),
        );
        self.one_of([Freedom::Locked, Freedom::Free, limited])
    }

    pub(super) fn add_joint(&mut self, first: BodyId) -> Result<(), Error> {
        if self.world.joints().count() == MOST {
            return self.change_joint();
        }
        let second = Some(self.any_body()).filter(|_| !self.one_in(5));
        let anchor = self.world.body(first)?.position() + self.vector(1.0, 250.0);
        let other = second.map_or(Ok(anchor), |id| {
            self.world.body(id).map(|body| body.position())
        })?;
        let (anchors, axis) = (
            [anchor, other + self.vector(0.3, 250.0)],
            self.vector(1.0, 1.0),
        );
        let mut def = match self.rng.below(8) {
            0 => JointDef::ball(first, second, anchor),
            1 => JointDef::hinge(first, second, anchor, axis),
            2 => JointDef::slider(first, second, anchor, axis),
            3 => JointDef::weld(first, second, anchor),
            4 => JointDef::distance(first, second, anchors),
            5 => JointDef::spring(
                first,
                second,
                anchors,
                self.value([0.0, 3.0], [0.0, 2000.0]),
                self.strength(),
                self.strength(),
            ),
            6 => JointDef::wheel(
                first,
                second,
                anchor,
                axis,
                self.vector(1.0, 1.0),
                self.motor(),
            ),
            _ => JointDef::generic(first, second, Pose::new(anchor, self.pose().rotation)),
        };
        for _ in 0..self.rng.below(3) {
            def = def.freedom(self.one_of(Axis::ALL), self.freedom());
        }
        if self.one_in(3) {
            def = def.motor(self.motor());
        }
        if self.one_in(4) {
            def = def
                .break_force(self.strength())
                .break_torque(self.strength());
        }
        def.collide_connected = self.one_in(3);
        self.world.add_joint(def).map(drop)
    }

    pub(super) fn change_joint(&mut self) -> Result<(), Error> {
        let all: Vec<_> = self.world.joints().map(|joint| joint.id()).collect();
        let (id, axis) = (
            self.pick(&all).unwrap_or(JointId::from_bits(0)),
            self.one_of(Axis::ALL),
        );
        let (freedom, motor, cone) = (
            self.freedom(),
            self.motor(),
            self.value([0.1, 1.5], [0.0, 3.0]),
        );
        let joint = self.world.joint(id)?;
        self.answers += &format!(
            "{:?}",
            (
                joint.force(),
                joint.torque(),
                joint.position(axis),
                joint.speed(axis)
            )
        );
        match self.rng.below(7) {
            0 => self.world.set_joint_freedom(id, axis, freedom),
            1 => self.world.set_joint_motor(id, axis, motor),
            2 => self.world.lock_joint(id, axis),
            3 => self.world.set_joint_cone(id, Some(cone)),
            4 => self.world.set_joint_collide_connected(id, cone > 1),
            _ => self.world.remove_joint(id),
        }
    }
}
