//! All that a level's logic keeps from one step to the next.

use truestep::{Blast, Real, Rng};

use super::Standing;
use crate::MAX_PLAYERS;
use crate::logic::{IS_BUILT, Logic, MAX_TRIGGERS, MAX_VARIABLES};
use crate::wire::{Sink, Wire, read, write_all};

/// The most blasts of one step that are drawn.
const MAX_BLASTS: usize = 2;

/// A build without triggers gives them no room.
const fn room(count: usize) -> usize {
    if IS_BUILT { count } else { 0 }
}

/// A bit for each trigger.
#[derive(Clone, Debug)]
pub(super) struct Marks([u64; room(MAX_TRIGGERS / 64)]);

impl Marks {
    pub fn has(&self, trigger: u32) -> bool {
        (self.0.get(trigger as usize / 64)).is_some_and(|word| word >> (trigger % 64) & 1 == 1)
    }

    pub fn set(&mut self, trigger: u32, is_marked: bool) {
        if let Some(word) = self.0.get_mut(trigger as usize / 64) {
            *word = *word & !(1 << (trigger % 64)) | u64::from(is_marked) << (trigger % 64);
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct State {
    /// Whether the level has logic. If not, none of this is hashed or stored.
    pub is_used: bool,
    pub(super) variables: heapless::Vec<Real, { room(MAX_VARIABLES) }>,
    /// The triggers whose formula held after the last step.
    pub(super) held: Marks,
    /// Those that go off once, and have.
    pub(super) spent: Marks,
    /// How many bodies have been spawned.
    pub(super) births: u64,
    pub(super) rng: Rng,
    /// One for each driver. Of a single one, only the checkpoints are stored.
    pub standings: heapless::Vec<Standing, { room(MAX_PLAYERS) }>,
    pub(super) message: u16,
    /// The steps that will have run when the message is taken down.
    pub(super) message_until: u64,
    /// The bits of the player's loose chassis, or zero.
    pub(super) wreck: u64,
    /// Those of the last step. They are only for drawing, and are not stored.
    pub blasts: heapless::Vec<Blast, { room(MAX_BLASTS) }>,
}

impl State {
    pub fn new(logic: Logic<'_>) -> Self {
        Self {
            is_used: logic.has_rules(),
            variables: logic.variables().iter().take(room(MAX_VARIABLES)).collect(),
            held: Marks([0; _]),
            spent: Marks([0; _]),
            births: 0,
            rng: Rng::new(logic.seed()),
            standings: core::iter::repeat_n(Standing::default(), room(logic.players().drivers()))
                .collect(),
            message: 0,
            message_until: 0,
            wreck: 0,
            blasts: heapless::Vec::new(),
        }
    }

    pub fn write(&self, sink: &mut Sink) {
        if IS_BUILT && self.is_used {
            write_all(&self.variables, sink);
            [self.held.0, self.spent.0].write(sink);
            [
                self.rng.state(),
                self.message_until,
                self.wreck,
                self.births,
            ]
            .write(sink);
            match &self.standings[..] {
                [alone] => alone.checkpoints.write(sink),
                several => write_all(several, sink),
            }
            self.message.write(sink);
        }
    }

    /// Another state of the same level.
    pub fn read_like(&self, bytes: &mut &[u8]) -> Option<Self> {
        let mut state = self.clone();
        if IS_BUILT && self.is_used {
            for variable in &mut state.variables {
                *variable = read(bytes)?;
            }
            [state.held.0, state.spent.0] = read(bytes)?;
            state.rng = Rng::new(read(bytes)?);
            [state.message_until, state.wreck, state.births] = read(bytes)?;
            match &mut state.standings[..] {
                [alone] => alone.checkpoints = read(bytes)?,
                several => {
                    for standing in several {
                        *standing = read(bytes)?;
                    }
                }
            }
            state.message = read(bytes)?;
            state.blasts.clear();
        }
        Some(state)
    }
}
