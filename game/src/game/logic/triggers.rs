//! Finding the triggers that go off after a step, and going through their statements.

use truestep::{BodyId, Error, Event, JointError, Real};

use super::evaluate::{Occasion, Values, value_of};
use crate::logic::{Cause, Deed, StoredStatement};
use crate::{Game, Input, Item, Outcome, Refusal};

impl<M: AsRef<[u64]> + AsMut<[u64]>, B: AsRef<[u8]>> Game<M, B> {
    /// Call it once the step is counted. Returns what the first trigger to end the game made of it.
    #[inline(never)]
    pub(crate) fn run_triggers(&mut self, input: Input) -> Outcome {
        self.logic.blasts.clear();
        let occasion = &mut Occasion::new(input, self.logic.rng);
        for index in 0..self.level().logic().trigger_count() {
            (occasion.parties, occasion.impact) = ([Real::ZERO; 2], Real::ZERO);
            self.try_trigger(index, occasion);
        }
        self.logic.rng = occasion.rng;
        occasion.verdict
    }

    fn try_trigger(&mut self, index: u32, occasion: &mut Occasion) -> Option<()> {
        let trigger = self.level().logic().trigger(index)?;
        let cause = trigger.cause;
        let is_due = match cause {
            _ if self.logic.spent.has(index) => false,
            Cause::While => self.holds(trigger.watch, occasion),
            Cause::When => {
                let (holds, held) = (
                    self.holds(trigger.watch, occasion),
                    self.logic.held.has(index),
                );
                self.logic.held.set(index, holds);
                holds && !held
            }
            Cause::Clock { start, period } => {
                let since = self.steps().checked_sub(start.into())?;
                since.checked_rem(period.into()).unwrap_or(since) == 0
            }
            Cause::Enters(_) | Cause::Leaves(_) | Cause::Touches(_) => {
                let mut next = 0;
                while !self.logic.spent.has(index) {
                    next = 1 + self.find_event(cause, next, occasion)?;
                    self.go_off(index, occasion);
                }
                false
            }
        };
        is_due.then(|| self.go_off(index, occasion))?
    }

    /// The number of the first event from `first` on that is this cause. Its bodies become the occasion's.
    fn find_event(&self, cause: Cause, first: usize, occasion: &mut Occasion) -> Option<usize> {
        let mut events = self.world.events().enumerate().skip(first);
        let (number, (parties, impact)) =
            events.find_map(|(number, event)| Some((number, self.parties_of(cause, event)?)))?;
        (occasion.parties, occasion.impact) = (parties.map(value_of), impact);
        Some(number)
    }

    /// With the speed at which they met. A body that has been removed sets off nothing.
    fn parties_of(&self, cause: Cause, event: Event) -> Option<([BodyId; 2], Real)> {
        let fit = |groups: [u16; 2], ids: [BodyId; 2]| {
            let fits = |side: usize| {
                self.world.body(ids[side]).is_ok() && self.is_in(groups[side], ids[side])
            };
            (fits(0) && fits(1)).then_some(ids)
        };
        match (cause, event) {
            (
                Cause::Enters(groups),
                Event::Enter {
                    sensor, visitor, ..
                },
            )
            | (
                Cause::Leaves(groups),
                Event::Leave {
                    sensor, visitor, ..
                },
            ) => Some((fit(groups, [visitor.body, sensor.body])?, Real::ZERO)),
            (Cause::Touches(groups), Event::Begin(impact)) => {
                let [a, b] = impact
                    .parties
                    .map(|party| self.chassis_of(party.body).unwrap_or(party.body));
                Some((
                    fit(groups, [a, b]).or_else(|| fit(groups, [b, a]))?,
                    impact.speed,
                ))
            }
            _ => None,
        }
    }

    fn chassis_of(&self, part: BodyId) -> Option<BodyId> {
        let vehicle = self.world.body(part).ok()?.vehicle()?;
        Some(self.world.vehicle(vehicle).ok()?.chassis().id())
    }

    fn go_off(&mut self, index: u32, occasion: &mut Occasion) -> Option<()> {
        let trigger = self.level().logic().trigger(index)?;
        occasion.new = Real::ZERO;
        self.holds(trigger.condition, occasion).then_some(())?;
        let mut left = trigger.statements.len();
        self.logic.spent.set(index, trigger.once);
        loop {
            let (deed, arguments) = self.next_deed(index, &mut left, occasion)?;
            match self.perform(deed, &arguments, occasion) {
                Ok(()) | Err(Error::StaleHandle | Error::Joint(JointError::Broken)) => {}
                Err(error) => self.note(Refusal::new(Item::Trigger(index), error)),
            }
        }
    }

    /// The next statement whose condition holds, among the last `left` bytes of a trigger. The level's bytes are
    /// the world's, so nothing can borrow them while a deed is done.
    #[inline(never)]
    fn next_deed(
        &self,
        index: u32,
        left: &mut usize,
        occasion: &mut Occasion,
    ) -> Option<(Deed, Values)> {
        let all = self.level().logic().trigger(index)?.statements;
        let rest = &mut all.get(all.len().checked_sub(*left)?..)?;
        loop {
            let statement = StoredStatement::take(rest)?;
            if self.holds(statement.condition, occasion) {
                *left = rest.len();
                return statement
                    .deed()
                    .zip(self.evaluate(statement.arguments, occasion));
            }
            if let Some(Deed::Block(length)) = statement.deed() {
                (0..length).try_for_each(|_| StoredStatement::take(rest).map(drop))?;
            }
        }
    }
}
