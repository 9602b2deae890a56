//! The pose track: enough of a replay to watch it when its simulation no longer exists.

use truestep::{BodyKind, Pose, Real};

use super::{POSES, Replay};
use crate::container::{Cursor, FormatError};
use crate::game::Game;
use crate::packed_pose::PackedPose;
use crate::rules::Outcome;
use crate::wire::{Sink, Table, Wire, read};

/// The poses of all moving bodies at one step of a replay, to about a millimetre.
#[derive(Clone, Copy)]
pub struct PoseKey<'a> {
    step: u64,
    outcome: Outcome,
    poses: Table<'a, PackedPose>,
}

impl core::fmt::Debug for PoseKey<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("PoseKey")
            .field("step", &self.step)
            .field("bodies", &self.poses.len())
            .finish_non_exhaustive()
    }
}

impl<'a> PoseKey<'a> {
    /// How many steps had run.
    pub fn step(&self) -> u64 {
        self.step
    }

    /// The slot and the pose of each body, in order of slot.
    pub fn poses(&self) -> impl Iterator<Item = (u32, Pose)> + use<'a> {
        self.poses.iter().map(|pose| (pose.slot, pose.unpack()))
    }

    pub(super) fn write<M, B>(game: &Game<M, B>, sink: &mut Sink)
    where
        M: AsRef<[u64]> + AsMut<[u64]>,
        B: AsRef<[u8]>,
    {
        game.steps().write(sink);
        game.outcome().write(sink);
        for body in game.world().bodies() {
            if body.kind() != BodyKind::Static {
                PackedPose::pack(body.id().index(), body.pose()).write(sink);
            }
        }
    }

    pub(super) fn read(mut payload: &'a [u8]) -> Option<Self> {
        Some(Self {
            step: read(&mut payload)?,
            outcome: read(&mut payload)?,
            poses: Table::new(payload),
        })
    }

    pub(super) fn is_sound_at(&self, step: u64) -> bool {
        self.step == step
            && self.poses.is_valid()
            && self.poses.iter().is_sorted_by_key(|pose| pose.slot)
    }

    /// That of the body in one slot.
    pub fn pose_of(&self, slot: u32) -> Option<Pose> {
        let index = self.poses.partition_point(|pose| pose.slot < slot);
        let pose = self.poses.get(index).filter(|pose| pose.slot == slot)?;
        Some(pose.unpack())
    }

    /// The first key at or after `cursor`, which moves past it.
    fn next(cursor: &mut Cursor, file: &'a [u8]) -> Option<Self> {
        let mut sections = core::iter::from_fn(|| cursor.next(file));
        Self::read(sections.find(|section| section.tag == POSES)?.payload)
    }
}

/// Plays a replay by putting a game's bodies where they were recorded, without simulating.
///
/// This is how a replay from another simulation revision is watched. The game's hash then means
/// nothing, and spins stay as the level set them.
#[derive(Clone, Debug)]
pub struct PosePlayer<R> {
    replay: R,
    /// Leads to the last key before the game's next step.
    cursor: Cursor,
}

impl<R: AsRef<[u8]>> PosePlayer<R> {
    /// A player of the bytes of a replay, for a game at step 0.
    ///
    /// # Errors
    ///
    /// As for [`Replay::parse`].
    pub fn new(replay: R) -> Result<Self, FormatError> {
        Replay::parse(replay.as_ref())?;
        let cursor = Cursor::START;
        Ok(Self { replay, cursor })
    }

    /// Takes `game` one step along the replay. Past the end, the bodies stay where they are.
    pub fn step<M, B>(&mut self, game: &mut Game<M, B>)
    where
        M: AsRef<[u64]> + AsMut<[u64]>,
        B: AsRef<[u8]>,
    {
        // For the changes of shape, which the track does not hold.
        game.follow_timeline();
        let step = game.steps() + 1;
        let Some((from, to)) = keys_around(step, &mut self.cursor, self.replay.as_ref()) else {
            return game.conclude_step(Outcome::Playing);
        };
        // Not zero, since `from.step < step <= to.step`.
        let span = i64::try_from(to.step - from.step).unwrap_or(i64::MAX);
        let share = Real::saturating_from_num(step - from.step) / span;
        let keys_per_second = Real::from_num(game.rate()) / span;
        for packed in from.poses.iter() {
            let Some(body) = game.body_in(packed.slot) else {
                continue;
            };
            let start = packed.unpack();
            let end = to.pose_of(packed.slot).unwrap_or(start);
            // The engine refuses to move a mounted wheel, which rides along with its chassis.
            let world = &mut game.world;
            _ = world.set_pose(body, start.interpolate(end, share));
            _ = world.set_velocity(body, (end.position - start.position) * keys_per_second);
        }
        game.conclude_step(if step == to.step {
            to.outcome
        } else {
            from.outcome
        });
    }
}

/// The last key before `step` and the one after it. Moves `cursor` up to the first of them.
fn keys_around<'a>(
    step: u64,
    cursor: &mut Cursor,
    file: &'a [u8],
) -> Option<(PoseKey<'a>, PoseKey<'a>)> {
    loop {
        let mut after_from = *cursor;
        let from = PoseKey::next(&mut after_from, file).filter(|key| key.step < step)?;
        let to = PoseKey::next(&mut { after_from }, file)?;
        if to.step >= step {
            return Some((from, to));
        }
        *cursor = after_from;
    }
}
