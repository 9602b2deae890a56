//! The messages, readouts and camera of a level, as they stand now.

use truestep::Real;

use super::evaluate::{Occasion, Values};
use crate::logic::{Formula, Readout, Shot, Shown, text};
use crate::wire::{blob, blob_count, read, read_bytes};
use crate::{Game, Input};

impl<M: AsRef<[u64]> + AsMut<[u64]>, B: AsRef<[u8]>> Game<M, B> {
    /// The message that a trigger has put up, until its time is over.
    pub fn message(&self) -> Option<&str> {
        let is_up = self.steps() < self.logic.message_until;
        is_up.then(|| {
            text(
                self.level().shown(Shown::Messages),
                self.logic.message.into(),
            )
        })?
    }

    /// The name and the value of each variable that has a name.
    pub fn variables(&self) -> impl Iterator<Item = (&str, Real)> {
        let names = self.level().shown(Shown::VariableNames);
        (self.logic.variables.iter().zip(0..))
            .filter_map(move |(&value, index)| Some((text(names, index)?, value)))
    }

    /// The value of the variable of that name.
    pub fn variable(&self, name: &str) -> Option<Real> {
        self.variables()
            .find_map(|(own, value)| (own == name).then_some(value))
    }

    /// The readouts that show now.
    pub fn readouts(&self) -> impl Iterator<Item = Readout<'_>> {
        let all = self.level().shown(Shown::Readouts);
        (0..blob_count(all))
            .map_while(|index| blob(all, index))
            .filter_map(|bytes| self.readout(bytes))
    }

    fn readout<'a>(&self, mut bytes: &'a [u8]) -> Option<Readout<'a>> {
        let bytes = &mut bytes;
        let is_shown = self
            .observed(read_bytes(bytes)?)?
            .iter()
            .all(|&value| value != 0);
        let value = *self
            .observed(read_bytes(bytes).filter(|_| is_shown)?)?
            .last()?;
        Some(Readout {
            label: str::from_utf8(read_bytes(bytes)?).ok()?,
            unit: str::from_utf8(read_bytes(bytes)?).ok()?,
            value,
            decimals: read(bytes)?,
            word: value.checked_to_num().and_then(|index| text(bytes, index)),
        })
    }

    /// Where the level wants the camera, if it says.
    pub fn shot(&self) -> Option<Shot> {
        let formulas = Some(self.level().shown(Shown::Camera)).filter(|bytes| !bytes.is_empty())?;
        let [is_wanted, x, y, z, heading, pitch, distance] =
            self.observed(formulas)?.into_array().ok()?;
        (is_wanted != 0).then(|| Shot {
            target: self.place(&[x, y, z]),
            heading,
            pitch,
            distance,
        })
    }

    fn observed(&self, formula: &[u8]) -> Option<Values> {
        self.evaluate(
            Formula(formula),
            &mut Occasion::new(Input::NONE, self.logic.rng),
        )
    }
}
