//! Starts a game of a level, so that none is baked that would be refused later, on a device.

use truestep::{Error, JointError};
use truestep_game::{Action, BodyChange, DeformableChange, Game, GameError, Item, Level, Refusal};

use super::{Probes, Scene, Timeline, body, deformable, field, joint};
use crate::error::{BakeError, Result};
use crate::source::Table;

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
        .capacity();
    // No step is taken, so the only pairs are those with a rule.
    let is_pair = |timed: &&truestep_game::Timed| matches!(timed.action, Action::Pair(..));
    let rules = timeline.actions.iter().filter(is_pair).count() as u32;
    let capacity = capacity
        .pairs(capacity.max_pairs().min(rules + 1))
        .contacts(1);
    let game = Game::new(baked, capacity, vec![0; capacity.words()]);
    let mut game = game.map_err(|error| match error {
        GameError::Refused(refusal) => blame(refusal, root, scene),
        _ => root.file_error(error),
    })?;
    for (probe, index) in probes.probes.iter().zip(0..) {
        let reading = game.read(probe);
        reading.map_err(|error| body::blame(error, &probes.names.table(index)))?;
    }
    try_triggered(&mut game, [timeline, triggered])?;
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
    timelines @ [_, triggered]: [&Timeline<'_>; 2],
) -> Result<()> {
    let mut all = timelines.iter().flat_map(|timeline| &timeline.actions);
    let kinds_change =
        all.any(|timed| matches!(timed.action, Action::Body(_, BodyChange::Kind(_))));
    for (index, timed) in triggered.actions.iter().enumerate() {
        match undone(game, |game| rehearse(game, timed.action)) {
            Err(Error::WrongBodyKind) if kinds_change => {}
            tried => tried.map_err(|error| triggered.blame(index, error))?,
        }
    }
    Ok(())
}

fn undone(
    game: &mut Trial<'_>,
    act: impl FnOnce(&mut Trial<'_>) -> std::result::Result<(), Error>,
) -> std::result::Result<(), Error> {
    let mut before = vec![0; game.snapshot_len()];
    game.snapshot(&mut before)?;
    let done = act(game);
    game.restore(&before).and(done)
}

/// Does an action in a world where no time passes, so as not to refuse what time would allow.
fn rehearse(game: &mut Trial<'_>, action: Action) -> std::result::Result<(), Error> {
    use BodyChange::{AngularImpulse, Force, Impulse, MoveTo, Torque};
    match action {
        Action::Body(slot, MoveTo(..)) => game.act(Action::Body(slot, MoveTo(None, None))),
        Action::Blast(blast) => blast.validate(),
        Action::Body(_, Force(..) | Impulse(..) | Torque(_) | AngularImpulse(_))
        | Action::Deformable(_, DeformableChange::Force(..)) => {
            undone(game, |game| game.act(action))
        }
        _ => game.act(action),
    }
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
