//! A level's logic, ready to be written.

use truestep::{BodyDef, Pose, Real};

use super::{Checkpoint, Deed, Op, ShowDef};
use crate::wire::{
    Sink, Wire, read, wire_enum, write_all, write_blobs, write_parts, write_records, write_sized,
};

/// A level's logic. The default is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LogicDef<'a> {
    /// Of [`Op::Random`].
    pub seed: u64,
    /// The first value of each variable.
    pub variables: &'a [Real],
    /// Sets of bodies: a bit for each slot, from the low bit of the first byte.
    pub groups: &'a [&'a [u8]],
    /// Kinds of body that triggers add.
    pub spawners: &'a [Spawner],
    /// Where the player returns to before the first checkpoint.
    pub start: Pose,
    /// The goal counts only once the player has passed these, in order.
    pub checkpoints: &'a [Checkpoint],
    /// And only while this holds. Empty is always.
    pub goal_condition: &'a [Op],
    /// They are tried in this order.
    pub triggers: &'a [TriggerDef<'a>],
    /// How many play, and whether by turns.
    pub players: super::Players,
    /// What the player is told. It does not affect the simulation.
    pub show: ShowDef<'a>,
}

/// A kind of body that [`Deed::Spawn`] adds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Spawner {
    /// What it adds. The game sets its user data.
    pub body: BodyDef,
    /// A slot past those of the level's bodies, by which its own have a name, a look and groups.
    pub slot: u32,
    /// With so many in the world, the oldest makes way for the next.
    pub most: u32,
}

impl Spawner {
    /// A spawner from its parts.
    pub const fn new(body: BodyDef, slot: u32, most: u32) -> Self {
        Self { body, slot, most }
    }
}

/// Something that happens, and what is then done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TriggerDef<'a> {
    /// What sets it off.
    pub cause: Cause,
    /// The formula of [`Cause::When`] or [`Cause::While`].
    pub watch: &'a [Op],
    /// It goes off only if this holds too. Empty is always.
    pub condition: &'a [Op],
    /// Whether it goes off only once.
    pub once: bool,
    /// What it does, in order.
    pub statements: &'a [Statement<'a>],
}

/// What sets off a trigger. A pair of groups is those of [`Sense::It`](super::Sense::It) and
/// [`Sense::Other`](super::Sense::Other).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// A formula holds that did not after the step before.
    When,
    /// A formula holds.
    While,
    /// The time has come.
    Clock {
        /// How many steps have run the first time: at least 1.
        start: u32,
        /// The steps from one time to the next. With zero there is only one.
        period: u32,
    },
    /// A body has entered a sensor.
    Enters([u16; 2]),
    /// A body has left one.
    Leaves([u16; 2]),
    /// Two bodies have begun to touch. One of them must report its contacts.
    Touches([u16; 2]),
}

wire_enum!(Cause {
    0 => When,
    1 => While,
    2 => Clock { start, period },
    3 => Enters(groups),
    4 => Leaves(groups),
    5 => Touches(groups),
});

/// One thing that a trigger does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statement<'a> {
    /// It is done only if this holds. Empty is always.
    pub condition: &'a [Op],
    /// The formulas of its deed's arguments, one after another.
    pub arguments: &'a [Op],
    /// What is done.
    pub deed: Deed,
}

impl<'a> TriggerDef<'a> {
    /// With no formulas, and as often as its cause comes.
    pub const fn new(cause: Cause, statements: &'a [Statement<'a>]) -> Self {
        Self {
            cause,
            watch: &[],
            condition: &[],
            once: false,
            statements,
        }
    }

    fn write(&self, sink: &mut Sink) {
        self.cause.write(sink);
        self.once.write(sink);
        write_formula(self.watch, sink);
        write_formula(self.condition, sink);
        for statement in self.statements {
            write_sized(sink, &|sink| {
                write_formula(statement.condition, sink);
                write_formula(statement.arguments, sink);
                statement.deed.write(sink);
            });
        }
    }
}

impl Statement<'_> {
    /// With no condition and no arguments.
    pub const fn new(deed: Deed) -> Self {
        Self {
            condition: &[],
            arguments: &[],
            deed,
        }
    }
}

pub(super) fn write_formula(formula: &[Op], sink: &mut Sink) {
    write_sized(sink, &|sink| write_all(formula, sink));
}

impl Wire for Spawner {
    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let (slot, most, body) = (read(bytes)?, read(bytes)?, read(bytes)?);
        Some(Self { body, slot, most })
    }

    fn write(&self, sink: &mut Sink) {
        [self.slot, self.most].write(sink);
        self.body.write(sink);
    }
}

impl LogicDef<'_> {
    /// In the order of [`Field`](super::stored::Field). Nothing, if it changes no game.
    pub(crate) fn write(&self, sink: &mut Sink) {
        let lengths = [
            self.variables.len(),
            self.groups.len(),
            self.checkpoints.len(),
            self.goal_condition.len(),
            self.triggers.len(),
        ];
        let has_players = self.players != super::Players::default();
        if lengths == [0; 5] && !has_players {
            return;
        }
        let parts: [&dyn Fn(&mut Sink); 9] = [
            &|sink| self.seed.write(sink),
            &|sink| write_all(self.variables, sink),
            &|sink| write_blobs(self.groups, |bits, sink| sink(bits), sink),
            &|sink| write_records(self.spawners, sink),
            &|sink| self.start.write(sink),
            &|sink| write_all(self.checkpoints, sink),
            &|sink| write_all(self.goal_condition, sink),
            &|sink| write_blobs(self.triggers, TriggerDef::write, sink),
            &|sink| self.players.write(sink),
        ];
        write_parts(&parts[..parts.len() - usize::from(!has_players)], sink);
    }
}
