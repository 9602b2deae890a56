//! Each body's list of joints.

use crate::dynamics::{BodyIx, BodyState};
use crate::joint::{JointIx, JointState};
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
}

impl View<'_> {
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
