//! Doing an action.

use truestep::{Blast, BodyId, Error, JointError, JointId, Pose, Quat, Real, Vec3};

use super::{Game, Item, Refusal};
use crate::action::{Action, BodyChange, JointChange, Phase, Schedule};
use crate::wire::{Place, read};

impl<M: AsRef<[u64]> + AsMut<[u64]>, B: AsRef<[u8]>> Game<M, B> {
    /// Does an action now, as one that lasts a single step.
    ///
    /// A replay holds only inputs, so it does not repeat this.
    ///
    /// # Errors
    ///
    /// If the engine refuses it. Nothing has then changed.
    pub fn act(&mut self, action: Action) -> Result<(), Error> {
        self.apply(action, Phase::SINGLE)
    }

    /// Does what the level's timeline has before the next step.
    #[inline(never)]
    pub(crate) fn follow_timeline(&mut self) {
        let mut place = Place::START;
        for index in 0.. {
            let Some(record) = self.level().timeline().next_bytes(&mut place) else {
                break;
            };
            let Some((action, phase)) = due(record, self.steps()) else {
                continue;
            };
            match self.apply(action, phase) {
                Ok(()) | Err(Error::StaleHandle | Error::Joint(JointError::Broken)) => {}
                Err(error) => self.note(Refusal::new(Item::Action(index), error)),
            }
        }
    }

    /// The blasts that the level set off in the last step, in the world's coordinates.
    pub fn blasts(&self) -> impl Iterator<Item = Blast> {
        let done = self
            .steps()
            .checked_sub(1)
            .map(|steps| self.actions_after(steps));
        done.into_iter()
            .flatten()
            .filter_map(|action| match action {
                Action::Blast(mut blast) => {
                    blast.centre += self.site.offset;
                    Some(blast)
                }
                _ => None,
            })
            .chain(self.logic.blasts.iter().copied())
    }

    /// The actions that are due before the next step.
    pub(crate) fn due_actions(&self) -> impl Iterator<Item = Action> {
        self.actions_after(self.steps())
    }

    fn actions_after(&self, steps: u64) -> impl Iterator<Item = Action> {
        let (timeline, mut place) = (self.level().timeline(), Place::START);
        let records = core::iter::from_fn(move || timeline.next_bytes(&mut place));
        records.filter_map(move |record| Some(due(record, steps)?.0))
    }

    #[inline(never)]
    fn apply(&mut self, action: Action, phase: Phase) -> Result<(), Error> {
        let site = self.site;
        match action {
            Action::Body(slot, change) => self.change_body(site.body(slot), change, phase),
            Action::Joint(index, change) => self.change_joint(site.joint(index), change),
            Action::Field(index, Some(field)) => {
                let field = site.place_field(field);
                self.world.set_force_field(site.field(index), field)
            }
            Action::Field(index, None) => self.world.remove_force_field(site.field(index)),
            Action::Geometry(index, change) => self.reshape(index, change, phase),
            Action::Pair([a, b], rule) => {
                self.world.set_pair_rule(site.body(a), site.body(b), rule)
            }
            Action::Blast(mut blast) => {
                blast.centre += site.offset;
                self.world.blast(blast).map(drop)
            }
            Action::Gravity(gravity) => self.world.set_gravity(gravity),
            // Each character looks this up for itself, as it may move only once in a step.
            Action::Walk(_, stride) => stride.validate(),
            Action::Deformable(index, change) => self.change_deformable(index, change),
        }
    }

    pub(crate) fn change_body(
        &mut self,
        id: BodyId,
        change: BodyChange,
        phase: Phase,
    ) -> Result<(), Error> {
        let (site, world) = (self.site, &mut self.world);
        let pose = world.body(id)?.pose();
        let target = |position: Option<Vec3>, rotation: Option<Quat>| {
            let position = position.map_or(pose.position, |position| position + site.offset);
            Pose::new(position, rotation.unwrap_or(pose.rotation))
        };
        match change {
            BodyChange::Force(force, None) => world.apply_force(id, force),
            BodyChange::Force(force, Some(at)) => {
                world.apply_force_at(id, force, pose.transform(at))
            }
            BodyChange::Impulse(impulse, None) => world.apply_impulse(id, impulse),
            BodyChange::Impulse(impulse, Some(at)) => {
                world.apply_impulse_at(id, impulse, pose.transform(at))
            }
            BodyChange::Torque(torque) => world.apply_torque(id, torque),
            BodyChange::AngularImpulse(impulse) => world.apply_angular_impulse(id, impulse),
            BodyChange::MoveTo(position, rotation) => {
                let left = i64::from(phase.total).saturating_sub_unsigned(phase.done);
                world.move_kinematic(id, toward(pose, target(position, rotation), left.max(1)))
            }
            BodyChange::Place(position, rotation) => world.set_pose(id, target(position, rotation)),
            BodyChange::Velocity(velocity) => world.set_velocity(id, velocity),
            BodyChange::Spin(spin) => world.set_spin(id, spin),
            BodyChange::Kind(kind) => world.set_kind(id, kind),
            BodyChange::Shape(shape) => world.set_shape(id, site.shape(shape)),
            BodyChange::Mass(mass) => world.set_mass_def(id, mass),
            BodyChange::Material(material) => world.set_material(id, material),
            BodyChange::Filter(filter) => world.set_filter(id, filter),
            BodyChange::Locks(locks) => world.set_locks(id, locks),
            BodyChange::Sensor(sensor) => world.set_sensor(id, sensor),
            BodyChange::Ccd(ccd) => world.set_ccd(id, ccd),
            BodyChange::ReportContacts(report) => world.set_report_contacts(id, report),
            BodyChange::GravityScale(scale) => world.set_gravity_scale(id, scale),
            BodyChange::Damping(damping, spin) => world.set_damping(id, damping, spin),
            BodyChange::Drag(drag) => world.set_drag(id, drag),
            BodyChange::SleepSpeed(speed) => world.set_sleep_speed(id, speed),
            BodyChange::WakeSpeed(speed) => world.set_wake_speed(id, speed),
            BodyChange::UserData(user_data) => world.set_user_data(id, user_data),
            BodyChange::Wake => world.wake(id),
            BodyChange::Remove => world.remove_body(id),
        }
    }

    fn change_joint(&mut self, id: JointId, change: JointChange) -> Result<(), Error> {
        let world = &mut self.world;
        match change {
            JointChange::Freedom(axis, freedom) => world.set_joint_freedom(id, axis, freedom),
            JointChange::Lock(axis) => world.lock_joint(id, axis),
            JointChange::Motor(axis, motor) => world.set_joint_motor(id, axis, motor),
            JointChange::Cone(angle) => world.set_joint_cone(id, angle),
            JointChange::Strength(force, torque) => world.set_joint_strength(id, force, torque),
            JointChange::CollideConnected(collide) => {
                world.set_joint_collide_connected(id, collide)
            }
            JointChange::Remove => world.remove_joint(id),
        }
    }
}

/// The action in a record of the timeline, if it is due once `steps` have run.
fn due(mut record: &[u8], steps: u64) -> Option<(Action, Phase)> {
    let phase = read::<Schedule>(&mut record)?.phase(steps)?;
    Some((read(&mut record)?, phase))
}

/// One of `steps` equal steps from one pose to another, turning the shorter way.
fn toward(from: Pose, to: Pose, steps: i64) -> Pose {
    let Some(turn) = to.rotation.normalized().filter(|_| steps > 1) else {
        return to;
    };
    let turn = turn * from.rotation.inverse();
    let axis = Vec3::new(turn.x, turn.y, turn.z) * Real::from(if turn.w < 0 { -1 } else { 1 });
    let angle = truestep::math::atan2(axis.length(), turn.w.abs()) * 2;
    let turn = Quat::from_axis_angle(axis, angle / steps).unwrap_or(Quat::IDENTITY);
    let way = (to.position - from.position).to_array();
    let way = Vec3::from(way.map(|part| part / steps));
    Pose::new(from.position + way, turn * from.rotation)
}
