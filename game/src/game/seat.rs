//! A game as one of its seats sees it.

use core::cmp::Reverse;
use core::fmt;

use truestep::{Body, Real, Vehicle, VehicleId};

use super::Game;
use super::logic::Standing;
use crate::{Goal, Outcome, recovery};

/// One of [those who play a level at once](crate::Level::seat_count). A [`Game`] answers for the first.
pub struct Seat<'a, M, B> {
    game: &'a Game<M, B>,
    number: usize,
}

impl<M: AsRef<[u64]> + AsMut<[u64]>, B: AsRef<[u8]>> Game<M, B> {
    /// The seat of that number, from 0, or `None` past the level's last.
    pub fn seat(&self, number: usize) -> Option<Seat<'_, M, B>> {
        Some(self.seat_or_first(number)).filter(|seat| seat.number == number)
    }

    /// Seat 0, which every game has.
    pub fn first_seat(&self) -> Seat<'_, M, B> {
        self.seat_or_first(0)
    }

    pub(crate) fn seat_or_first(&self, number: usize) -> Seat<'_, M, B> {
        let is_rival = self.is_race() && number < self.logic.standings.len();
        Seat {
            game: self,
            number: if is_rival { number } else { 0 },
        }
    }

    /// Every seat, in order.
    pub fn seats(&self) -> impl Iterator<Item = Seat<'_, M, B>> {
        (0..self.logic.standings.len().max(1)).map(|number| self.seat_or_first(number))
    }
}

impl<'a, M: AsRef<[u64]> + AsMut<[u64]>, B: AsRef<[u8]>> Seat<'a, M, B> {
    pub(crate) fn vehicle_id(&self) -> Option<VehicleId> {
        Some(VehicleId::from_bits(
            self.game.player?.to_bits() + self.number as u64,
        ))
    }

    /// What it drives, unless that is a wreck.
    pub fn vehicle(&self) -> Option<Vehicle<'a>> {
        self.game.world.vehicle(self.vehicle_id()?).ok()
    }

    /// The body that its inputs move: a chassis, or else the first character.
    pub fn body(&self) -> Option<Body<'a>> {
        let game = self.game;
        if game.player.is_none() {
            let character = game.level().characters().iter().next()?;
            return game.world.body(game.site.body(character.slot)).ok();
        }
        (self.vehicle()).map_or_else(|| game.wreck(), |vehicle| Some(vehicle.chassis()))
    }

    fn standing(&self) -> Standing {
        let own = self.game.logic.standings.get(self.number);
        own.copied().unwrap_or_default()
    }

    /// How many checkpoints it has passed.
    pub fn checkpoints_passed(&self) -> usize {
        self.standing().checkpoints as usize
    }

    /// Its next checkpoint, or else the goal.
    pub fn destination(&self) -> Option<Goal> {
        let next = self.game.checkpoints().nth(self.checkpoints_passed());
        next.or(self.game.goal())
    }

    /// Whether it lies turned over. Holding the throttle for a second then rights it. Only a level with a goal or with
    /// triggers does that.
    pub fn is_stranded(&self) -> bool {
        (self.game.goal().is_some() || self.game.level().logic().trigger_count() > 0)
            && (self.vehicle()).is_some_and(|vehicle| recovery::is_stranded(&vehicle.chassis()))
    }

    fn is_race_won(&self) -> bool {
        let mut standings = self.game.logic.standings.iter();
        self.game.is_race() && standings.any(|standing| standing.finished_at.is_some())
    }

    /// The game's outcome. But once a race has a winner, each other driver plays on, and loses on reaching the goal.
    pub fn outcome(&self) -> Outcome {
        match self.standing().finished_at {
            _ if !self.is_race_won() => self.game.outcome(),
            None => Outcome::Playing,
            own if own == self.game.finished_at() => Outcome::Won,
            Some(_) => Outcome::Lost,
        }
    }

    /// The step that decided that outcome.
    pub fn finished_at(&self) -> Option<u64> {
        match self.is_race_won() {
            true => self.standing().finished_at,
            false => self.game.finished_at(),
        }
    }

    /// Its place in a race, from 1: by when it finished, or else by how far it has come. A dead heat shares a place.
    pub fn place(&self) -> Option<usize> {
        let own = self.game.is_race().then(|| self.rank())?;
        Some(1 + self.game.seats().filter(|other| other.rank() < own).count())
    }

    fn rank(&self) -> (u64, Reverse<u32>, Option<Real>) {
        let standing = self.standing();
        let way = self.destination().zip(self.body());
        let way = way.filter(|_| standing.finished_at.is_none());
        (
            standing.finished_at.unwrap_or(u64::MAX),
            Reverse(standing.checkpoints),
            way.map(|(goal, body)| (goal.position - body.position()).length()),
        )
    }
}

// Derived ones would ask the same of the game's memory.
impl<M, B> Clone for Seat<'_, M, B> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M, B> Copy for Seat<'_, M, B> {}

impl<M, B> fmt::Debug for Seat<'_, M, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Seat").field(&self.number).finish()
    }
}
