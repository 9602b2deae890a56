//! A level's logic, read in place.

use truestep::{Pose, Real};

use super::{Cause, Checkpoint, Deed, MAX_TRIGGERS, MAX_VARIABLES, Op, Players, Spawner};
use crate::wire::{List, Table, blob, blob_count, read, read_bytes, read_whole};

/// The parts of its section, in order.
#[derive(Clone, Copy)]
pub(super) enum Field {
    Seed,
    Variables,
    Groups,
    Spawners,
    Start,
    Checkpoints,
    GoalCondition,
    Triggers,
    Players,
}

#[derive(Clone, Copy)]
pub(crate) struct Logic<'a>(pub &'a [u8]);

/// The bytes of a formula's steps.
#[derive(Clone, Copy)]
pub(crate) struct Formula<'a>(pub &'a [u8]);

#[derive(Clone, Copy)]
pub(crate) struct Trigger<'a> {
    pub cause: Cause,
    pub once: bool,
    pub watch: Formula<'a>,
    pub condition: Formula<'a>,
    pub statements: &'a [u8],
}

pub(crate) struct StoredStatement<'a> {
    pub condition: Formula<'a>,
    pub arguments: Formula<'a>,
    deed: &'a [u8],
}

impl<'a> Logic<'a> {
    /// Whether it has more than the groups that readouts and the camera use.
    pub(crate) fn has_rules(self) -> bool {
        let fields = [
            Field::Variables,
            Field::Checkpoints,
            Field::GoalCondition,
            Field::Triggers,
            Field::Players,
        ];
        !self.0.is_empty()
            && fields
                .into_iter()
                .any(|field| !self.field(field).is_empty())
    }

    fn field(self, field: Field) -> &'a [u8] {
        blob(self.0, field as u32).unwrap_or_default()
    }

    pub(crate) fn seed(self) -> u64 {
        read_whole(self.field(Field::Seed)).unwrap_or_default()
    }

    pub(crate) fn variables(self) -> Table<'a, Real> {
        Table::new(self.field(Field::Variables))
    }

    /// Tells whether a slot is in a group.
    pub(crate) fn group(self, index: u16) -> impl Fn(u32) -> bool + use<'a> {
        let bits = blob(self.field(Field::Groups), index.into()).unwrap_or_default();
        move |slot| (bits.get(slot as usize / 8)).is_some_and(|byte| byte >> (slot % 8) & 1 == 1)
    }

    pub(crate) fn spawners(self) -> List<'a, Spawner> {
        List::new(self.field(Field::Spawners))
    }

    pub(crate) fn players(self) -> Players {
        read_whole(self.field(Field::Players)).unwrap_or_default()
    }

    pub(crate) fn start(self) -> Pose {
        read_whole(self.field(Field::Start)).unwrap_or_default()
    }

    pub(crate) fn checkpoints(self) -> Table<'a, Checkpoint> {
        Table::new(self.field(Field::Checkpoints))
    }

    pub(crate) fn goal_condition(self) -> Formula<'a> {
        Formula(self.field(Field::GoalCondition))
    }

    pub(crate) fn trigger_count(self) -> u32 {
        blob_count(self.field(Field::Triggers))
    }

    pub(crate) fn trigger(self, index: u32) -> Option<Trigger<'a>> {
        let bytes = &mut blob(self.field(Field::Triggers), index)?;
        Some(Trigger {
            cause: read(bytes)?,
            once: read(bytes)?,
            watch: Formula(read_bytes(bytes)?),
            condition: Formula(read_bytes(bytes)?),
            statements: bytes,
        })
    }

    /// Those of every trigger.
    pub(crate) fn deeds(self) -> impl Iterator<Item = Deed> + use<'a> {
        let triggers = (0..self.trigger_count()).filter_map(move |index| self.trigger(index));
        triggers.flat_map(|Trigger { mut statements, .. }| {
            core::iter::from_fn(move || StoredStatement::take(&mut statements)?.deed())
        })
    }

    pub(crate) fn is_sound(self) -> bool {
        let count = self.trigger_count();
        self.0.is_empty()
            || blob(self.0, Field::Triggers as u32).is_some()
                && self.variables().is_valid()
                && self.variables().len() <= MAX_VARIABLES
                && (self.field(Field::Players).is_empty() || self.players() != Players::default())
                && self.players().is_sound(self.variables().len())
                && self.spawners().all(|spawner| spawner.is_sound())
                && truestep::limits::POSITION.contains(&reach(self.start()))
                && self.checkpoints().is_valid()
                && (self.checkpoints().iter())
                    .all(|point| truestep::limits::POSITION.contains(&reach(point.pose)))
                && self.goal_condition().is_sound()
                && count as usize <= MAX_TRIGGERS
                && (0..count).all(|index| self.trigger(index).is_some_and(Trigger::is_sound))
    }
}

/// How far a pose is from the origin, along the axis on which that is most.
fn reach(pose: Pose) -> Real {
    let parts = pose.position.to_array().map(Real::saturating_abs);
    parts.into_iter().fold(Real::ZERO, Real::max)
}

impl Spawner {
    fn is_sound(&self) -> bool {
        truestep::limits::POOL.contains(&self.slot)
            && truestep::limits::POOL.contains(&self.most)
            && self.body.validate().is_ok()
    }
}

impl Formula<'_> {
    fn is_sound(mut self) -> bool {
        while !self.0.is_empty() {
            if read::<Op>(&mut self.0).is_none() {
                return false;
            }
        }
        true
    }
}

impl Trigger<'_> {
    fn is_sound(mut self) -> bool {
        while !self.statements.is_empty() {
            let is_sound = |own: StoredStatement<'_>| {
                own.condition.is_sound() && own.arguments.is_sound() && own.deed().is_some()
            };
            if !StoredStatement::take(&mut self.statements).is_some_and(is_sound) {
                return false;
            }
        }
        self.watch.is_sound() && self.condition.is_sound()
    }
}

impl<'a> StoredStatement<'a> {
    /// Takes one off the front of `bytes`.
    pub fn take(bytes: &mut &'a [u8]) -> Option<Self> {
        let own = &mut read_bytes(bytes)?;
        Some(Self {
            condition: Formula(read_bytes(own)?),
            arguments: Formula(read_bytes(own)?),
            deed: own,
        })
    }

    /// It is read only when it is asked for, so that skipping a block is cheap.
    pub fn deed(&self) -> Option<Deed> {
        read_whole(self.deed)
    }
}
