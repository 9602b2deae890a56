//! The instant that a frame shows, which usually lies between two steps.

use truestep::{Body, BodyId, Pose, Real};
use truestep_game::{Game, Seat};

use crate::view::float;

/// What a [`Game`] needs of its memory block.
pub trait Block: AsRef<[u64]> + AsMut<[u64]> {}

impl<M: AsRef<[u64]> + AsMut<[u64]>> Block for M {}

/// Where the body in one slot was before the last step.
#[derive(Clone, Copy, Debug, Default)]
pub struct PastPose(Option<(BodyId, Pose)>);

impl PastPose {
    /// Notes every pose; call it before each step. A body beyond the end of `slots` is drawn
    /// without interpolation.
    pub fn remember<M: Block, B: AsRef<[u8]>>(slots: &mut [Self], game: &Game<M, B>) {
        for body in game.world().bodies() {
            if let Some(slot) = slots.get_mut(body.id().index() as usize) {
                *slot = Self(Some((body.id(), body.pose())));
            }
        }
    }
}

/// A game at the instant to be drawn. It holds the game by shared reference, so nothing that draws
/// can change the simulation.
pub struct Moment<'a, M, B> {
    pub(crate) game: &'a Game<M, B>,
    past: &'a [PastPose],
    alpha: Real,
    seat: usize,
}

impl<'a, M: Block, B: AsRef<[u8]>> Moment<'a, M, B> {
    /// The game as its last step left it.
    pub fn latest(game: &'a Game<M, B>) -> Self {
        Self::between(&[], game, Real::ONE)
    }

    /// The instant `alpha` of the way through the last step, as [`truestep::Clock::alpha`] gives it.
    pub fn between(past: &'a [PastPose], game: &'a Game<M, B>, alpha: Real) -> Self {
        Self {
            game,
            past,
            alpha,
            seat: 0,
        }
    }

    /// As another [seat](Game::seat) than the first sees it: the camera, the HUD and the flags go by that one.
    /// Past the level's last, it is the first.
    #[must_use]
    pub fn seen_from(self, seat: usize) -> Self {
        Self { seat, ..self }
    }

    /// Where a body is to be drawn.
    pub fn pose(&self, body: &Body<'_>) -> Pose {
        let now = body.pose();
        match self.past.get(body.id().index() as usize) {
            Some(&PastPose(Some((id, then)))) if id == body.id() && then != now => {
                then.interpolate(now, self.alpha)
            }
            _ => now,
        }
    }

    /// The seconds of the game at this instant, past the last multiple of `period`.
    pub(crate) fn seconds_into(&self, period: u32) -> f32 {
        let rate = self.game.rate();
        let steps = self.game.steps() % u64::from(period * rate);
        (steps as f32 + float(self.alpha)) / rate as f32 % period as f32
    }

    /// The seconds from the start of the step that made so many, to this instant.
    pub(crate) fn age(&self, steps: u64) -> f32 {
        (self.game.steps().saturating_sub(steps) as f32 + float(self.alpha))
            / self.game.rate() as f32
    }

    /// The seconds from this instant to the end of the last step.
    pub(crate) fn lag(&self) -> f32 {
        (1.0 - float(self.alpha)) / self.game.rate() as f32
    }

    pub(crate) fn seat(&self) -> Seat<'a, M, B> {
        (self.game.seat(self.seat)).unwrap_or(self.game.first_seat())
    }
}

// Derived ones would ask the same of the game's memory.
impl<M, B> Clone for Moment<'_, M, B> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M, B> Copy for Moment<'_, M, B> {}

impl<M, B> core::fmt::Debug for Moment<'_, M, B> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Moment")
            .field("game", &self.game)
            .field("alpha", &self.alpha)
            .field("seat", &self.seat)
            .finish_non_exhaustive()
    }
}
