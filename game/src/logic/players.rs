//! Levels for several players: each in a vehicle, or by turns.

use crate::MAX_PLAYERS;
use crate::wire::wire_struct;

/// Who plays a level. The default is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Players {
    /// From 1 to [`MAX_PLAYERS`]. Unless they take turns, each drives one of the level's vehicles, in order.
    pub count: u8,
    /// The variable that holds whose turn it is, from 0.
    pub turn: Option<u8>,
}

wire_struct!(Players { count: u8, turn: Option<u8> });

impl Default for Players {
    fn default() -> Self {
        Self {
            count: 1,
            turn: None,
        }
    }
}

impl Players {
    pub(crate) fn drivers(self) -> usize {
        self.turn.map_or(self.count.into(), |_| 1)
    }

    pub(super) fn is_sound(self, variables: usize) -> bool {
        (1..=MAX_PLAYERS).contains(&usize::from(self.count))
            && self.turn.is_none_or(|turn| usize::from(turn) < variables)
    }
}
