//! All that a level's logic keeps from one step to the next.

use truestep::{Blast, Real, Rng};

use super::{IS_BUILT, Logic, MAX_TRIGGERS, MAX_VARIABLES};
use crate::wire::{Sink, Wire, read, write_all};

/// The most blasts of one step that are drawn.
const MAX_BLASTS: usize = 2;

/// A build without triggers gives them no room.
const fn room(count: usize) -> usize {
    if IS_BUILT { count } else { 0 }
}

#[derive(Clone, Debug)]
pub(crate) struct State {
    /// Whether the level has logic. If not, none of this is hashed or stored.
    pub is_used: bool,
    pub(super) variables: heapless::Vec<Real, { room(MAX_VARIABLES) }>,
    /// A bit for each trigger: whether it is spent, if it goes off once, and else whether its formula held.
    marks: [u64; room(MAX_TRIGGERS / 64)],
    pub(super) rng: Rng,
    pub(super) checkpoints: u32,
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
            is_used: !logic.is_empty(),
            variables: logic.variables().iter().take(room(MAX_VARIABLES)).collect(),
            marks: [0; _],
            rng: Rng::new(logic.seed()),
            checkpoints: 0,
            message: 0,
            message_until: 0,
            wreck: 0,
            blasts: heapless::Vec::new(),
        }
    }

    pub(super) fn is_marked(&self, trigger: u32) -> bool {
        (self.marks.get(trigger as usize / 64)).is_some_and(|word| word >> (trigger % 64) & 1 == 1)
    }

    pub(super) fn mark(&mut self, trigger: u32, is_marked: bool) {
        if let Some(word) = self.marks.get_mut(trigger as usize / 64) {
            *word = *word & !(1 << (trigger % 64)) | u64::from(is_marked) << (trigger % 64);
        }
    }

    pub fn write(&self, sink: &mut Sink) {
        if IS_BUILT && self.is_used {
            write_all(&self.variables, sink);
            write_all(&self.marks, sink);
            [self.rng.state(), self.message_until, self.wreck].write(sink);
            self.checkpoints.write(sink);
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
            state.marks = read(bytes)?;
            state.rng = Rng::new(read(bytes)?);
            [state.message_until, state.wreck] = read(bytes)?;
            (state.checkpoints, state.message) = (read(bytes)?, read(bytes)?);
            state.blasts.clear();
        }
        Some(state)
    }
}
