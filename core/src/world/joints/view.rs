//! A joint, to read.

use core::fmt;

use crate::dynamics::{BodyIx, BodyState, Timing};
use crate::joint::{JointIx, JointState};
use crate::world::store::View;
use crate::{Axis, BodyId, JointDef, JointId, JointKind, Pose, Real, Vec3};

/// A joint, to read.
#[derive(Clone, Copy)]
pub struct Joint<'a> {
    index: JointIx,
    state: &'a JointState,
    bodies: [Option<&'a BodyState>; 2],
    timing: &'a Timing,
}

impl<'a> View<'a> {
    pub(super) fn joint(&self, index: JointIx) -> Joint<'a> {
        let state = &self.joints[index];
        Joint {
            index,
            state,
            bodies: self.ends(state.bodies),
            timing: &self.header.timing,
        }
    }
}

impl Joint<'_> {
    /// Its handle.
    #[must_use]
    pub fn id(&self) -> JointId {
        JointId {
            index: self.index.0,
            generation: self.state.generation,
        }
    }

    /// The preset that it was made from.
    #[must_use]
    pub fn kind(&self) -> JointKind {
        self.state.settings.kind()
    }

    /// Its two bodies. `None` is the world.
    #[must_use]
    pub fn bodies(&self) -> [Option<BodyId>; 2] {
        [0, 1].map(|side| {
            let BodyIx(index) = self.state.bodies[side];
            let generation = self.bodies[side]?.generation;
            Some(BodyId { index, generation })
        })
    }

    /// All its settings as they are now, with local frames. Limits, targets and speeds are rounded to
    /// a millionth.
    #[must_use]
    pub fn def(&self) -> JointDef {
        self.state.def(self.bodies())
    }

    /// Its frame on each body, in the world.
    #[must_use]
    pub fn frames(&self) -> [Pose; 2] {
        [0, 1].map(|side| {
            let pose = self.bodies[side].map_or(Pose::IDENTITY, BodyState::pose);
            let own = self.state.settings.frame(side);
            Pose::new(pose.transform(own.position), pose.rotation * own.rotation)
        })
    }

    /// Its anchor on each body, in the world.
    #[must_use]
    pub fn anchors(&self) -> [Vec3; 2] {
        self.frames().map(|frame| frame.position)
    }

    /// Where it is on one axis, in metres or radians.
    #[must_use]
    pub fn position(&self, axis: Axis) -> Real {
        self.state.position(axis, self.bodies)
    }

    /// How fast that changes.
    #[must_use]
    pub fn speed(&self, axis: Axis) -> Real {
        self.state.speed(axis, self.bodies)
    }

    /// The angle that a cone limits, in radians.
    #[must_use]
    pub fn swing(&self) -> Real {
        self.state.swing(self.bodies)
    }

    /// The force that it gave to its second body, in newtons and world axes, with that of its limits and
    /// motors. It is the mean over the last step in which it was awake and whole.
    #[must_use]
    pub fn force(&self) -> Vec3 {
        self.state.reaction(self.timing)[0]
    }

    /// The same for the torque about the second body's anchor, in newton metres.
    #[must_use]
    pub fn torque(&self) -> Vec3 {
        self.state.reaction(self.timing)[1]
    }

    /// Whether it has broken. It then joins nothing, but keeps its slot until it is removed.
    ///
    /// ```
    /// use truestep::*;
    ///
    /// let capacity = Capacity::new().joints(1);
    /// let mut world = World::new(WorldDef::new(), capacity, vec![0; capacity.words()])?;
    /// let piano = world.add_body(BodyDef::dynamic(Shape::cuboid(vec3!(1, 1, 1))).mass(real!(300)))?;
    /// let rope = JointDef::distance(None, piano, [vec3!(0, 5, 0), Vec3::ZERO]);
    /// let rope = world.add_joint(rope.break_force(real!(2000)))?;
    /// world.step();
    /// assert!(world.joint(rope)?.is_broken());
    /// # Ok::<(), Error>(())
    /// ```
    #[must_use]
    pub fn is_broken(&self) -> bool {
        self.state.is_broken != 0
    }

    /// The user's data.
    #[must_use]
    pub fn user_data(&self) -> u64 {
        self.state.user_data
    }
}

impl fmt::Debug for Joint<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Joint")
            .field("id", &self.id())
            .field("kind", &self.kind())
            .field("bodies", &self.bodies())
            .finish_non_exhaustive()
    }
}
