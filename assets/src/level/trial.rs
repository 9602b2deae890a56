//! Starts a game of a level, so that none is baked that would be refused later, on a device.

use std::collections::BTreeMap;

use truestep::{Error, JointError, Real, Vec3};
use truestep_game::{
    Action, BodyChange, DeformableChange, Game, GameError, Item, JointChange, Level, Refusal,
};

use super::{Probes, Scene, Timeline, body, deformable, field, joint};
use crate::error::{BakeError, Result};
use crate::source::Table;
use crate::{memory, work};

type Trial<'a> = Game<Vec<u64>, &'a [u8]>;

pub(super) fn try_out(
    baked: &[u8],
    root: &Table<'_>,
    scene: &Scene<'_>,
    [timeline, triggered]: [&Timeline<'_>; 2],
    probes: &Probes<'_>,
) -> Result<()> {
    let capacity = Level::parse(baked)
        .map_err(|error| root.file_error(error))?
        .starting_capacity();
    // No step is taken, so the only pairs are those with a rule.
    let is_pair = |timed: &&truestep_game::Timed| matches!(timed.action, Action::Pair(..));
    let rules = (timeline.actions.iter().chain(&triggered.actions))
        .filter(is_pair)
        .count() as u32;
    let capacity = capacity
        .pairs(capacity.max_pairs().min(rules + 1))
        .contacts(1);
    let memory = memory::for_world(capacity).map_err(|cause| root.file_error(cause))?;
    let game = Game::new(baked, capacity, memory);
    let mut game = game.map_err(|error| match error {
        GameError::Refused(refusal) => blame(refusal, root, scene),
        _ => root.file_error(error),
    })?;
    for (probe, index) in probes.probes.iter().zip(0..) {
        let reading = game.read(probe);
        reading.map_err(|error| body::blame(error, &probes.names.table(index)))?;
    }
    try_triggered(&mut game, root, [timeline, triggered])?;
    for (index, timed) in timeline.actions.iter().enumerate() {
        match rehearse(&mut game, timed.action) {
            Ok(()) | Err(Error::StaleHandle | Error::Joint(JointError::Broken)) => {}
            Err(error) => return Err(timeline.blame(index, error)),
        }
    }
    Ok(())
}

/// Tries each at step 0, since they may come in any order. A body may be of another kind by then.
fn try_triggered(
    game: &mut Trial<'_>,
    root: &Table<'_>,
    timelines @ [_, triggered]: [&Timeline<'_>; 2],
) -> Result<()> {
    if triggered.actions.is_empty() {
        return Ok(());
    }
    let mut all = timelines.iter().flat_map(|timeline| &timeline.actions);
    let kinds_change =
        all.any(|timed| matches!(timed.action, Action::Body(_, BodyChange::Kind(_))));
    let start = memory::zeros(game.snapshot_len(), "a snapshot of its world");
    let mut start = start.map_err(|cause| root.file_error(cause))?;
    (game.snapshot(&mut start)).map_err(|error| root.file_error(error))?;
    let (rounds, restoring) = (rounds(triggered), start.len() as u64 / work::COPIED_BYTES);
    triggered.tables[0]
        .once()
        .spend(work::of(rounds.len(), restoring))?;
    for round in rounds {
        for index in round {
            let action = triggered.actions[index].action;
            let mut tried = rehearse(game, action);
            // Another of its round may have got in its way.
            if tried.is_err_and(|error| error != Error::WrongBodyKind) {
                triggered.tables[index].once().spend(restoring)?;
                tried = game.restore(&start).and_then(|()| rehearse(game, action));
            }
            match tried {
                Err(Error::WrongBodyKind) if kinds_change => {}
                tried => tried.map_err(|error| triggered.blame(index, error))?,
            }
        }
        game.restore(&start)
            .map_err(|error| root.file_error(error))?;
    }
    Ok(())
}

/// The indices of actions that can be tried one after another with no going back in between: no two change one
/// thing, and what removes things comes apart from the rest.
fn rounds(timeline: &Timeline<'_>) -> Vec<Vec<usize>> {
    let (mut counts, mut rounds) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
    for (index, timed) in timeline.actions.iter().enumerate() {
        let (thing, removes) = match timed.action {
            Action::Body(slot, change) => (Some((0, slot)), change == BodyChange::Remove),
            Action::Joint(own, change) => (Some((1, own)), change == JointChange::Remove),
            Action::Field(own, field) => (Some((2, own)), field.is_none()),
            Action::Geometry(own, _) => (Some((3, own)), false),
            Action::Deformable(own, change) => (Some((4, own)), change == DeformableChange::Remove),
            _ => (None, false),
        };
        let earlier = thing.map_or(0, |thing| {
            let count = counts.entry((thing, removes)).or_insert(0);
            *count += 1;
            *count - 1
        });
        rounds.entry((removes, earlier)).or_default().push(index);
    }
    rounds.into_values().collect()
}

/// Does an action in a world where no time passes, so as not to refuse what time would allow.
fn rehearse(game: &mut Trial<'_>, action: Action) -> std::result::Result<(), Error> {
    match action {
        Action::Body(slot, BodyChange::MoveTo(..)) => {
            game.act(Action::Body(slot, BodyChange::MoveTo(None, None)))
        }
        Action::Blast(blast) => blast.validate(),
        // Pushes would add up. Taking one back is exact to a rounding, and far quicker than a snapshot.
        _ => game
            .act(action)
            .map(|()| _ = opposite(action).map(|back| game.act(back))),
    }
}

/// That of a push.
fn opposite(action: Action) -> Option<Action> {
    use BodyChange::{AngularImpulse, Force, Impulse, Torque};
    let back = |vector: Vec3| Vec3::from(vector.to_array().map(Real::saturating_neg));
    Some(match action {
        Action::Body(slot, Force(force, at)) => Action::Body(slot, Force(back(force), at)),
        Action::Body(slot, Impulse(impulse, at)) => Action::Body(slot, Impulse(back(impulse), at)),
        Action::Body(slot, Torque(torque)) => Action::Body(slot, Torque(back(torque))),
        Action::Body(slot, AngularImpulse(own)) => Action::Body(slot, AngularImpulse(back(own))),
        Action::Deformable(index, DeformableChange::Force(force, node)) => {
            Action::Deformable(index, DeformableChange::Force(back(force), node))
        }
        _ => return None,
    })
}

fn blame(refusal: Refusal, root: &Table<'_>, scene: &Scene<'_>) -> BakeError {
    let error = refusal.error;
    match refusal.item {
        Item::Body(index) => {
            let slot = index + u32::from(scene.plain_terrain().is_some());
            body::blame(error, &scene.slots.table(slot))
        }
        Item::Joint(index) => joint::blame(error, &scene.joint_names.table(index)),
        Item::Field(index) => field::blame(error, &scene.field_names.table(index)),
        Item::Deformable(index) => deformable::blame(error, &scene.deformables.names.table(index)),
        Item::Tie(index) => deformable::blame(error, &scene.deformables.tie_tables[index as usize]),
        _ => root.file_error(refusal),
    }
}
