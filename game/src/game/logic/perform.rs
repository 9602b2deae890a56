//! Doing a deed.

use truestep::{Error, Quat, Real, Vec3, math};

use super::evaluate::{Occasion, id_of, is_turn, value_of};
use crate::action::Phase;
use crate::logic::{Deed, radians};
use crate::{Action, BodyChange, Game, JointChange, Outcome};

impl<M: AsRef<[u64]> + AsMut<[u64]>, B: AsRef<[u8]>> Game<M, B> {
    /// Arguments that are missing count as zero.
    #[inline(never)]
    pub(super) fn perform(
        &mut self,
        deed: Deed,
        arguments: &[Real],
        occasion: &mut Occasion,
    ) -> Result<(), Error> {
        let number = |index: usize| arguments.get(index).copied().unwrap_or_default();
        let vector = |first: usize| [first, first + 1, first + 2].map(number);
        let change =
            |game: &mut Self, change| game.change_body(id_of(number(0)), change, Phase::SINGLE);
        let in_level = |game: &Self, first| game.place(&vector(first)) - game.site.offset;
        match deed {
            Deed::Block(_) => {}
            Deed::Set(index) => {
                if let Some(variable) = self.logic.variables.get_mut(usize::from(index)) {
                    *variable = number(0);
                }
            }
            Deed::Act(action) => self.act_visibly(action)?,
            Deed::Change(own) => change(self, own)?,
            Deed::Vary(own) => change(self, varied(own, vector(1).into()))?,
            Deed::Place {
                moves,
                turns,
                glides,
            } => {
                let position = moves.then(|| in_level(self, 1));
                let starts = (if moves { 4 } else { 1 }..).step_by(4).take(turns.into());
                let turns = starts
                    .map(|at| Quat::from_axis_angle(vector(at).into(), radians(number(at + 3))));
                let rotation = turns
                    .flatten()
                    .reduce(|so_far, next| next * so_far)
                    .and_then(Quat::normalized);
                let place = if glides {
                    BodyChange::MoveTo
                } else {
                    BodyChange::Place
                };
                change(self, place(position, rotation))?;
            }
            Deed::Motor(joint, axis, mut motor) => {
                motor.target = if is_turn(axis) {
                    math::radians(number(0))
                } else {
                    number(0)
                };
                motor.speed = number(1);
                self.act(Action::Joint(joint, JointChange::Motor(axis, Some(motor))))?;
            }
            Deed::Blast(mut blast) => {
                blast.centre = in_level(self, 0);
                self.act_visibly(Action::Blast(blast))?;
            }
            Deed::Gravity => self.act(Action::Gravity(vector(0).into()))?,
            Deed::Spawn(spawner) => {
                occasion.new = Real::ZERO;
                occasion.new = value_of(self.spawn_one(spawner)?);
            }
            Deed::Message { index, steps } => {
                (self.logic.message, self.logic.message_until) =
                    (index, self.steps() + u64::from(steps));
            }
            Deed::Win | Deed::Lose if occasion.verdict != Outcome::Playing => {}
            Deed::Win => occasion.verdict = Outcome::Won,
            Deed::Lose => occasion.verdict = Outcome::Lost,
            Deed::Return => self.return_player(0)?,
            Deed::Wreck => self.wreck_player()?,
        }
        Ok(())
    }

    fn act_visibly(&mut self, action: Action) -> Result<(), Error> {
        self.act(action)?;
        if let Action::Blast(mut blast) = action {
            blast.centre += self.site.offset;
            _ = self.logic.blasts.push(blast);
        }
        Ok(())
    }
}

fn varied(change: BodyChange, vector: Vec3) -> BodyChange {
    match change {
        BodyChange::Force(_, point) => BodyChange::Force(vector, point),
        BodyChange::Impulse(_, point) => BodyChange::Impulse(vector, point),
        BodyChange::Torque(_) => BodyChange::Torque(vector),
        BodyChange::AngularImpulse(_) => BodyChange::AngularImpulse(vector),
        BodyChange::Velocity(_) => BodyChange::Velocity(vector),
        BodyChange::Spin(_) => BodyChange::Spin(vector),
        other => other,
    }
}
