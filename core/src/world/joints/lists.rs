//! Each body's list of joints.

use crate::dynamics::{BodyIx, BodyState};
use crate::features;
use crate::joint::{JointIx, JointState};
use crate::math::Fx;
use crate::world::store::{Store, View};

/// Walks a body's joints, broken ones too, without borrowing them.
pub(super) struct JointsOf {
    body: BodyIx,
    next: JointIx,
}

impl JointsOf {
    #[inline]
    pub fn new(body: BodyIx, bodies: &[BodyState]) -> Self {
        Self {
            body,
            next: JointIx(bodies[body].first_joint),
        }
    }

    #[inline]
    pub fn next(&mut self, joints: &[JointState]) -> Option<JointIx> {
        let index = self.next.some()?;
        self.next = joints[index].next[joints[index].side_of(self.body)];
        Some(index)
    }

    /// The next joint that is not broken, and the body at its other end.
    #[inline]
    pub fn next_sound(&mut self, joints: &[JointState]) -> Option<(JointIx, BodyIx)> {
        loop {
            let index = self.next(joints)?;
            let joint = &joints[index];
            if joint.is_broken == 0 {
                return Some((index, joint.bodies[1 - joint.side_of(self.body)]));
            }
        }
    }
}

/// Walks the bodies at the other ends of a body's joints, without borrowing them.
pub(in crate::world) struct JoinedTo(JointsOf);

impl JoinedTo {
    #[inline]
    pub fn new(body: BodyIx, bodies: &[BodyState]) -> Self {
        Self(JointsOf::new(body, bodies))
    }

    #[inline]
    pub fn next(&mut self, joints: &[JointState]) -> Option<BodyIx> {
        loop {
            if let Some(other) = self.0.next_sound(joints)?.1.some() {
                return Some(other);
            }
        }
    }

    /// The next whose joint is a part of an assembly that is solved whole.
    #[inline]
    pub fn next_held_whole(&mut self, joints: &[JointState]) -> Option<BodyIx> {
        loop {
            let (joint, other) = self.0.next_sound(joints)?;
            if let Some(other) = other.some().filter(|_| !joints[joint].was_loose()) {
                return Some(other);
            }
        }
    }
}

impl View<'_> {
    /// A copy of a body, with the inertia that its joints turned it with in the last step, but for their tension.
    pub(in crate::world) fn as_joints_turn(&self, index: BodyIx) -> BodyState {
        let (mut body, mut joints) = (self.bodies[index], JointsOf::new(index, self.bodies));
        let (mut count, mut longest_arm, mut is_loose) = (0, Fx::ZERO, false);
        while features::JOINTS
            && let Some((joint, _)) = joints.next_sound(self.joints)
        {
            let joint = &self.joints[joint];
            longest_arm = longest_arm.max(joint.arm_length(joint.side_of(index), &body));
            (count, is_loose) = (count + 1, is_loose || joint.was_loose());
        }
        if is_loose && count > 1 {
            body.turn_as_knot(longest_arm);
        }
        body
    }

    /// Whether a joint between the two keeps them from colliding.
    pub(in crate::world) fn are_joined_apart(&self, both: [BodyIx; 2]) -> bool {
        // The ground may have thousands of joints.
        let side = usize::from(!self.bodies[both[0]].is_dynamic());
        let mut joints = JointsOf::new(both[side], self.bodies);
        while let Some((joint, other)) = joints.next_sound(self.joints) {
            if other == both[1 - side] && !self.joints[joint].settings.collide_connected() {
                return true;
            }
        }
        false
    }
}

impl Store<'_> {
    pub(super) fn enlist_joint(&mut self, index: JointIx) {
        let joint = &mut self.joints[index];
        for (body, next) in joint.bodies.into_iter().zip(&mut joint.next) {
            if let Some(body) = body.some() {
                next.0 = core::mem::replace(&mut self.bodies[body].first_joint, index.0);
            }
        }
    }

    pub(super) fn delist_joint(&mut self, index: JointIx) {
        let JointState { bodies, next, .. } = self.joints[index];
        for (body, next) in bodies.into_iter().zip(next) {
            if body == BodyIx::NONE {
                continue;
            }
            let mut link = &mut self.bodies[body].first_joint;
            while *link != index.0 {
                let earlier = JointIx(*link);
                let earlier = &mut self.joints[earlier];
                link = &mut earlier.next[earlier.side_of(body)].0;
            }
            *link = next.0;
        }
    }
}
