//! What a level's logic and its show say before any game starts.

use super::Level;
use crate::layout::Part;
use crate::logic::{ControlLabels, Deed, IS_BUILT, Logic, Shown, text};
use crate::wire::blob;

impl<'a> Level<'a> {
    /// Whether it has a goal, or a trigger that wins.
    pub fn can_be_won(&self) -> bool {
        self.goal().is_some() || self.logic().deeds().any(|deed| deed == Deed::Win)
    }

    pub(crate) fn logic(&self) -> Logic<'a> {
        Logic(if IS_BUILT {
            self.payload(Part::Logic)
        } else {
            &[]
        })
    }

    /// How many can play it together.
    pub fn player_count(&self) -> usize {
        self.logic().players().count.into()
    }

    /// How many of them play at once: the [`Inputs`](crate::Inputs) that a step heeds. It is 1 if they take turns.
    pub fn seat_count(&self) -> usize {
        self.logic().players().drivers()
    }

    pub(crate) fn shown(&self, field: Shown) -> &'a [u8] {
        let section = if IS_BUILT {
            self.payload(Part::Show)
        } else {
            &[]
        };
        blob(section, field as u32).unwrap_or_default()
    }

    /// What its controls do.
    pub fn control_labels(&self) -> ControlLabels<'a> {
        let labels = self.shown(Shown::Controls);
        let [throttle, steer, brake, buttons @ ..] =
            [0, 1, 2, 3, 4, 5, 6].map(|index| text(labels, index).unwrap_or_default());
        ControlLabels {
            throttle,
            steer,
            brake,
            buttons,
        }
    }
}
