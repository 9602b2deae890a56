//! Joints in a world: adding, finding and removing them.

mod assembling;
mod changes;
mod lists;
mod plan;
mod solve;
mod view;

use bytemuck::{Pod, Zeroable};

pub(super) use self::lists::JoinedTo;
pub(super) use self::plan::Plan;
pub use self::view::Joint;
use super::World;
use super::store::{Store, View};
use crate::dynamics::{BodyIx, BodyState};
use crate::joint::{JointIx, JointState, ROWS_PER_JOINT, Settings};
use crate::limits::{JOINT_ARM, JOINT_TRAVEL};
use crate::slots::{BitSet, Slots};
use crate::{BodyId, Error, Freedom, JointDef, JointId, Pool, Pose, features, limits};

/// The part of the world's header that is about joints. All zeros is no joints.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct JointHeader {
    pub slots: Slots,
    /// How many rows they have in all.
    rows: u32,
}

impl<M: AsRef<[u64]> + AsMut<[u64]>, G: AsRef<[u8]>> World<M, G> {
    /// Adds a joint. It goes when either of its bodies does. See [`JointDef`] for an example.
    ///
    /// # Errors
    /// Those of [`JointDef::validate`], [`Error::StaleHandle`], [`Error::OutOfRange`] for an anchor
    /// beyond [`limits::JOINT_ARM`], or [`Error::Full`]. Each joint of the capacity brings room for
    /// eight locks, limits and motors, which all joints share.
    pub fn add_joint(&mut self, def: JointDef) -> Result<JointId, Error> {
        self.store().add_joint(&def)
    }

    /// Removes a joint, and wakes its bodies.
    ///
    /// # Errors
    /// [`Error::StaleHandle`].
    pub fn remove_joint(&mut self, id: JointId) -> Result<(), Error> {
        let mut store = self.store();
        let index = store.view().find_joint(id)?;
        store.remove_joint(index);
        Ok(())
    }

    /// A joint, to read.
    ///
    /// # Errors
    /// [`Error::StaleHandle`].
    pub fn joint(&self, id: JointId) -> Result<Joint<'_>, Error> {
        let view = self.view();
        Ok(view.joint(view.find_joint(id)?))
    }

    /// Every joint, by rising [`JointId::index`]. Broken ones are among them.
    pub fn joints(&self) -> impl Iterator<Item = Joint<'_>> {
        let view = self.view();
        (0..view.header.joints.slots.reached)
            .map(JointIx)
            .filter(move |&index| view.joints[index].is_alive())
            .map(move |index| view.joint(index))
    }

    /// The joints of one body, newest first.
    ///
    /// # Errors
    /// [`Error::StaleHandle`].
    pub fn joints_of(&self, body: BodyId) -> Result<impl Iterator<Item = Joint<'_>>, Error> {
        let view = self.view();
        let mut joints = lists::JointsOf::new(view.find_body(body)?, view.bodies);
        Ok(core::iter::from_fn(move || joints.next(view.joints))
            .map(move |index| view.joint(index)))
    }
}

impl<'a> View<'a> {
    fn find_joint(&self, id: JointId) -> Result<JointIx, Error> {
        let slot = self
            .header
            .joints
            .slots
            .used(self.joints)
            .get(id.index as usize);
        slot.filter(|joint| joint.is_alive() && joint.generation == id.generation)
            .map(|_| JointIx(id.index))
            .ok_or(Error::StaleHandle)
    }

    /// `None` is the world.
    fn ends(&self, bodies: [BodyIx; 2]) -> [Option<&'a BodyState>; 2] {
        bodies.map(|body| body.some().map(|body| &self.bodies[body]))
    }

    /// Checks a definition against its bodies. `old_rows` are those of the joint that it replaces.
    fn settings_for(
        &self,
        def: &JointDef,
        bodies: [BodyIx; 2],
        old_rows: u32,
    ) -> Result<Settings, Error> {
        def.validate()?;
        let mut local = *def;
        let mut anchors = [crate::Vec3::ZERO; 2];
        for (side, body) in self.ends(bodies).into_iter().enumerate() {
            let pose = body.map_or(Pose::IDENTITY, BodyState::pose);
            let frame = &mut local.frames[side];
            if !def.local_frames {
                let back = pose.rotation.inverse();
                let rotation = frame.rotation.normalized().unwrap_or_default();
                *frame = Pose::new(back.rotate(frame.position - pose.position), back * rotation);
            }
            frame.rotation = frame.rotation.normalized().unwrap_or_default();
            if body.is_some_and(|body| !body.is_static()) {
                limits::check_length("anchor's distance from its body", frame.position, JOINT_ARM)?;
            }
            anchors[side] = pose.transform(frame.position);
        }
        if def.kind.is_radial() && def.freedoms[0] == Freedom::Locked {
            let length = (anchors[1] - anchors[0]).length();
            limits::check("length", length, JOINT_TRAVEL)?;
            local.freedoms[0] = Freedom::between(length, length);
        }
        let settings = Settings::new(&local);
        if self.header.joints.rows - old_rows + settings.row_count()
            > self.joints.len() as u32 * ROWS_PER_JOINT
        {
            return Err(Error::Full(Pool::Joints));
        }
        Ok(settings)
    }
}

impl Store<'_> {
    fn add_joint(&mut self, def: &JointDef) -> Result<JointId, Error> {
        features::require(features::JOINTS, "joints")?;
        let view = self.view();
        let [first, second] = def
            .bodies
            .map(|body| body.map_or(Ok(BodyIx::NONE), |id| view.find_body(id)));
        let bodies = [first?, second?];
        let settings = view.settings_for(def, bodies, 0)?;
        let slot = self.header.joints.slots.take(self.joints);
        let index = JointIx(slot.ok_or(Error::Full(Pool::Joints))?);
        let joint = &mut self.joints[index];
        let generation = joint.generation.wrapping_add(1);
        *joint = JointState::zeroed();
        (joint.bodies, joint.generation) = (bodies, generation);
        (joint.settings, joint.user_data) = (settings, def.user_data);
        self.header.joints.rows += settings.row_count();
        self.enlist_joint(index);
        self.forget_plan();
        // Bodies that were added asleep can be joined without waking.
        if bodies
            .iter()
            .any(|body| body.some().is_some_and(|body| self.awake.has(body.0)))
        {
            self.disturb_ends(bodies);
        }
        self.pair_again(bodies);
        Ok(JointId {
            index: index.0,
            generation,
        })
    }

    fn remove_joint(&mut self, index: JointIx) {
        let JointState {
            bodies, is_broken, ..
        } = self.joints[index];
        self.delist_joint(index);
        self.forget_plan();
        let joint = &mut self.joints[index];
        joint.generation = joint.generation.wrapping_add(1);
        self.header.joints.rows -= joint.settings.row_count();
        self.header.joints.slots.release(self.joints, index.0);
        if is_broken == 0 {
            self.disturb_ends(bodies);
            self.pair_again(bodies);
        }
    }

    fn disturb_ends(&mut self, bodies: [BodyIx; 2]) {
        for body in bodies.into_iter().filter_map(BodyIx::some) {
            if self.bodies[body].is_dynamic() {
                self.disturb(body);
            }
        }
    }

    /// Looks again at whether two bodies collide.
    fn pair_again(&mut self, bodies: [BodyIx; 2]) {
        if !bodies.contains(&BodyIx::NONE) {
            self.reconsider_between(bodies);
        }
    }

    /// Called before a body goes.
    pub(super) fn remove_joints_of(&mut self, body: BodyIx) {
        while let Some(joint) = JointIx(self.bodies[body].first_joint).some() {
            self.remove_joint(joint);
        }
    }

    /// Called after a body's kind, mass or centre of mass has changed. Anchors are kept from the origin,
    /// so only the impulses are out of date.
    pub(super) fn refit_joints_of(&mut self, body: BodyIx) {
        let mut joints = lists::JointsOf::new(body, self.bodies);
        while let Some(joint) = joints.next(self.joints) {
            self.joints[joint].forget_impulses(&self.header.timing);
            self.forget_plan();
            self.disturb_ends(self.joints[joint].bodies);
        }
    }
}
