//! Keeping a game that is only drawn in step with one that is simulated elsewhere.

use truestep::{BodyKind, Real, Vec3};

use super::Game;
use crate::container::append_to;
use crate::packed_pose::PackedPose;
use crate::rules::Progress;
use crate::wire::{Table, Wire, read, wire_struct};

/// Velocity units in a metre a second, which span 512 m/s either way.
const VELOCITY_SCALE: i64 = 64;

#[derive(PartialEq)]
struct Motion {
    pose: PackedPose,
    velocity: [i16; 3],
}

wire_struct!(Motion {
    pose: PackedPose,
    velocity: [i16; 3]
});

impl Motion {
    fn of(body: &truestep::Body<'_>) -> Self {
        let pack = |part: Real| (part * VELOCITY_SCALE).round().saturating_to_num();
        Self {
            pose: PackedPose::pack(body.id().index(), body.pose()),
            velocity: body.velocity().to_array().map(pack),
        }
    }
}

impl<M: AsRef<[u64]> + AsMut<[u64]>, B: AsRef<[u8]>> Game<M, B> {
    /// Appends what changes in every step to `output`: the state of the rules, and 30 bytes for each body that is
    /// not static. The bytes are for [`show_poses`](Self::show_poses) in the same version, and are not to be stored.
    #[doc(hidden)]
    pub fn write_poses<W: Extend<u8>>(&self, mut output: W) -> W {
        {
            let sink = &mut append_to(&mut output);
            self.progress.write(sink);
            self.logic.write(sink);
            for index in 0..self.logic.blasts.capacity() {
                self.logic.blasts.get(index).copied().write(sink);
            }
            for body in self
                .world
                .bodies()
                .filter(|body| body.kind() != BodyKind::Static)
            {
                Motion::of(&body).write(sink);
            }
        }
        output
    }

    /// Takes on the rules' state and the poses of another game of this level, to a millimetre. Its hash then means nothing.
    ///
    /// It must have the same bodies already: when those change, and for all that is deformable, [`load`](Self::load) the
    /// other's save. Returns whether the bytes made sense; if not, nothing has changed.
    #[must_use]
    #[doc(hidden)]
    pub fn show_poses(&mut self, bytes: &[u8]) -> bool {
        self.try_showing(bytes).is_some()
    }

    fn try_showing(&mut self, mut bytes: &[u8]) -> Option<()> {
        // No sum of steps can then overflow.
        let progress =
            read::<Progress>(&mut bytes).filter(|own| own.steps <= u64::from(u32::MAX))?;
        let mut logic = self.logic.read_like(&mut bytes)?;
        logic.blasts.clear();
        for _ in 0..logic.blasts.capacity() {
            logic
                .blasts
                .extend(read::<Option<truestep::Blast>>(&mut bytes)?);
        }
        let motions = Some(Table::<Motion>::new(bytes)).filter(Table::is_valid)?;
        (self.progress, self.logic) = (progress, logic);
        // A slot's handle is only found by walking the world, which no change may interrupt.
        let mut motions = motions.iter().peekable();
        while motions.peek().is_some() {
            let mut batch = heapless::Vec::<_, 64>::new();
            for body in self.world.bodies() {
                let slot = body.id().index();
                let Some(motion) = motions.next_if(|motion| motion.pose.slot == slot) else {
                    continue;
                };
                if motion != Motion::of(&body) {
                    _ = batch.push((body.id(), motion));
                }
                if batch.is_full() {
                    break;
                }
            }
            if !batch.is_full() {
                motions.by_ref().for_each(drop);
            }
            for (id, Motion { pose, velocity }) in batch {
                _ = self.world.show_pose(id, pose.unpack());
                let velocity = velocity.map(|part| Real::from(part) / VELOCITY_SCALE);
                _ = self.world.set_velocity(id, Vec3::from(velocity));
            }
        }
        Some(())
    }
}
