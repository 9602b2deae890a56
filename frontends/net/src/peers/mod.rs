//! A match between peers, each of which simulates.

mod ending;
mod packet;
mod rollback;
mod roster;
mod setup;
mod simulation;
mod verdict;
mod vetting;

use std::time::Duration;

use ggrs::GgrsEvent;
use truestep_game::{Input, MAX_PLAYERS, SIMULATION_REVISION};
use truestep_history::OwnedGame;
use xxhash_rust::xxh64::xxh64;

pub use ending::{Cause, Ending, Peer, Trouble};
pub(crate) use setup::MAX_INPUT_DELAY;
pub use setup::{Role, Setup, SetupError};
pub use simulation::Pass;

use crate::Link;
use packet::{Body, Card, Farewell, OTHER_SCRIPT, Terms};
use rollback::Rollback;
use roster::{Entry, Roster};
use simulation::Simulation;

/// A flood cannot hold a tick up for longer than it takes to drop so many.
const MAX_DATAGRAMS: usize = 1024;
/// A match in which all answer, and no frame is confirmed, ends after this long.
const STALL: Duration = Duration::from_secs(10);
/// A player who is ahead sits out one tick in so many, which is hardly seen.
const EASING: u64 = 8;
/// A spectator stays up to the first of these many frames behind, against jitter, and never the second.
const SPECTATOR_LAG: [i32; 2] = [6, 20];

/// One peer's side of a match. Call [`tick`](Self::tick) at the game's rate until it has an [`ending`](Self::ending).
/// Dropping it tells the others that this peer has left.
pub struct Match {
    setup: Setup,
    roster: Roster,
    simulation: Simulation,
    /// There is none until all have come.
    rollback: Option<Rollback>,
    ending: Option<Ending>,
    departures: Vec<Ending>,
    ticks: u64,
    confirmed_frames: i32,
    /// When the match is given up, unless more frames are confirmed by then.
    stalls_at: Duration,
}

impl Match {
    /// Starts to look for the others.
    ///
    /// # Errors
    ///
    /// If the level is not for so many, or the game is not at step 0.
    pub fn new(game: OwnedGame, setup: Setup, link: Box<dyn Link>) -> Result<Self, SetupError> {
        setup.check(&game.level(), game.steps())?;
        let players = setup.peers.len() + 1;
        let card = Card {
            role: setup.role,
            terms: Terms {
                revision: SIMULATION_REVISION,
                level: game.level().simulation_id(),
                level_name: game.level().name().chars().take(32).collect(),
                start_hash: game.hash(),
                players: players as u8,
                script: script_hash(&setup, players, &game),
            },
            is_running: false,
            limit: setup.steps,
            confirmed: (0, game.hash()),
            farewell: None,
        };
        Ok(Self {
            roster: Roster::new(link, card, &setup),
            simulation: Simulation::new(game, &setup),
            setup,
            rollback: None,
            ending: None,
            departures: Vec::new(),
            ticks: 0,
            confirmed_frames: 0,
            stalls_at: Duration::MAX,
        })
    }

    /// Talks to the others, and takes a step if it may. `watch` sees the game after each step that runs, those of a
    /// rollback too. Returns whether the match moved on.
    pub fn tick(&mut self, input: Input, watch: &mut dyn FnMut(&OwnedGame, Pass)) -> bool {
        if self.ending.is_some() {
            return false;
        }
        let frame = self.simulation.frame;
        self.ticks += 1;
        self.listen(watch);
        if self.rollback.is_none() {
            self.begin();
        }
        self.advance(input, watch);
        self.talk();
        self.ending = self.judge();
        if let Some(ending) = &self.ending {
            self.wind_up(
                ending
                    .trouble(self.setup.role)
                    .map_or(Farewell::Leaving, Farewell::Over),
            );
        }
        self.simulation.frame != frame
    }

    fn listen(&mut self, watch: &mut dyn FnMut(&OwnedGame, Pass)) {
        for _ in 0..MAX_DATAGRAMS {
            let Some(datagram) = self.roster.receive() else {
                break;
            };
            if let Some(((index, bytes), rollback)) = datagram.zip(self.rollback.as_mut()) {
                let entry = &self.roster.entries[index];
                rollback.deliver(
                    entry.address,
                    entry.is_spectator,
                    &bytes,
                    self.simulation.frame,
                );
                self.catch_up(SPECTATOR_LAG[1], watch);
            }
        }
        let players = self
            .roster
            .entries
            .iter()
            .filter(|entry| !entry.is_spectator);
        let limits = players.filter_map(|entry| entry.card()?.limit);
        self.simulation.limit = limits.chain(self.simulation.limit).min();
        self.roster.own.limit = self.simulation.limit;
    }

    fn begin(&mut self) -> Option<()> {
        let (seats, game) = (self.roster.seating()?, self.simulation.history.game());
        let started = match self.setup.role {
            Role::Player(_) => {
                let seats: Vec<_> = seats.into_iter().map(|(_, address)| address).collect();
                let spectators = self
                    .roster
                    .entries
                    .iter()
                    .filter(|entry| entry.is_spectator);
                Rollback::playing(
                    &seats,
                    &spectators.map(|entry| entry.address).collect::<Vec<_>>(),
                    game.rate(),
                    self.setup.input_delay,
                )
            }
            Role::Spectator => {
                let host = self.roster.entries.first_mut()?;
                let Terms {
                    players, script, ..
                } = host.card()?.terms;
                let players = usize::from(players).clamp(2, MAX_PLAYERS);
                if script != script_hash(&self.setup, players, game) {
                    host.fault = Some(Cause::Disagrees(OTHER_SCRIPT.into()));
                    return None;
                }
                Rollback::watching(host.address, players, game.rate())
            }
        };
        self.rollback = Some(started.expect("the setup was checked"));
        self.roster.is_closed = true;
        // Another player may still be waiting for a spectator of its own.
        self.stalls_at = self.roster.now().saturating_add(self.setup.wait.max(STALL));
        self.roster.send_cards();
        Some(())
    }

    fn advance(&mut self, input: Input, watch: &mut dyn FnMut(&OwnedGame, Pass)) {
        let Some(rollback) = &mut self.rollback else {
            return;
        };
        self.roster.own.is_running = rollback.is_running();
        // GGRS would start once it has met a spectator, who may need longer to meet it, and would then be too far behind.
        let is_late =
            |entry: &Entry| entry.is_spectator && entry.card().is_none_or(|card| !card.is_running);
        let is_early = self.simulation.frame == 0 && self.roster.entries.iter().any(is_late);
        if is_early || rollback.frames_ahead() > 1 && self.ticks.is_multiple_of(EASING) {
            return rollback.poll();
        }
        let due = self.simulation.frame + i32::from(self.setup.input_delay);
        let scripted = rollback
            .seat()
            .and_then(|seat| self.simulation.scripted(due, seat));
        let is_behind = rollback.seat().is_none() && rollback.frames_ahead() < -SPECTATOR_LAG[0];
        for _ in 0..=u8::from(is_behind) {
            self.run_frame(scripted.unwrap_or(input), watch);
        }
        if self
            .roster
            .entries
            .iter()
            .any(|entry| matches!(entry.fault, Some(Cause::Left | Cause::Tells(_))))
        {
            self.catch_up(0, watch);
        }
    }

    fn catch_up(&mut self, lag: i32, watch: &mut dyn FnMut(&OwnedGame, Pass)) {
        let spectating = self.rollback.as_ref().filter(|own| own.seat().is_none());
        for _ in lag..spectating.map_or(0, |own| -own.frames_ahead()) {
            self.run_frame(Input::NONE, watch);
        }
    }

    fn run_frame(&mut self, input: Input, watch: &mut dyn FnMut(&OwnedGame, Pass)) -> Option<()> {
        let rollback = self.rollback.as_mut()?;
        for request in rollback.advance(input) {
            self.simulation.obey(request, watch);
        }
        let frames = rollback.confirmed_frames();
        if frames > self.confirmed_frames {
            self.confirmed_frames = frames;
            self.stalls_at = self.roster.now() + STALL;
        }
        let steps = self.simulation.steps_by(frames);
        self.simulation.confirmed = steps;
        self.roster.own.confirmed = (steps, self.simulation.hash_after(steps)?);
        Some(())
    }

    fn talk(&mut self) {
        self.roster.keep_time();
        let Some(rollback) = &mut self.rollback else {
            return;
        };
        for (to, message) in rollback.outgoing() {
            self.roster
                .send(to, &Body::Rollback(packet::to_bytes(&message)));
        }
        for event in rollback.events() {
            let (address, cause) = match event {
                GgrsEvent::DesyncDetected { frame, addr, .. } => {
                    (addr, Cause::Desync(self.simulation.steps_by(frame)))
                }
                // A spectator that has acknowledged nothing for two seconds.
                GgrsEvent::Disconnected { addr } => {
                    (addr, Cause::Disagrees("has fallen too far behind".into()))
                }
                _ => continue,
            };
            if let Some(entry) = self
                .roster
                .entries
                .iter_mut()
                .find(|entry| entry.address == address)
            {
                entry.fault.get_or_insert(cause);
            }
        }
    }

    fn wind_up(&mut self, farewell: Farewell) {
        self.simulation.return_to(self.simulation.confirmed);
        self.roster.bid_farewell(farewell, None);
    }

    /// The game as it is guessed to be, or once the match is over, at its last confirmed step.
    pub fn game(&self) -> &OwnedGame {
        self.simulation.history.game()
    }

    /// One's own, once all have come. A spectator has none.
    pub fn seat(&self) -> Option<usize> {
        self.rollback.as_ref()?.seat()
    }

    /// Those who have not come yet.
    pub fn awaited(&self) -> impl Iterator<Item = Peer> {
        let entries = self.roster.entries.iter();
        entries
            .filter(|entry| entry.heard.is_none())
            .map(Entry::peer)
    }

    /// Whether anybody watches through this player. Such a match must not run faster than it can be watched.
    pub fn has_spectators(&self) -> bool {
        self.roster.entries.iter().any(|entry| entry.is_spectator)
    }

    /// The steps that rest on no guess.
    pub fn confirmed_steps(&self) -> u64 {
        self.simulation.confirmed
    }

    /// How many steps rollbacks have run again.
    pub fn repeated_steps(&self) -> u64 {
        self.simulation.repeated
    }

    /// Why it is over, if it is.
    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    /// The spectators that it has gone on without, since the last call.
    pub fn departures(&mut self) -> Vec<Ending> {
        std::mem::take(&mut self.departures)
    }

    /// As [`History::is_recording_full`](truestep_history::History::is_recording_full).
    pub fn is_recording_full(&self) -> bool {
        self.simulation.history.is_recording_full()
    }

    /// As [`History::recorded_so_far`](truestep_history::History::recorded_so_far). Its last steps may be guesses.
    pub fn recorded_so_far(&self) -> Option<&[u8]> {
        self.simulation.history.recorded_so_far()
    }

    /// Leaves, and returns the replay of every confirmed step. After a desync it also holds the states of the last three
    /// seconds, for `truestep diff`.
    pub fn into_recording(mut self) -> Vec<u8> {
        self.simulation.return_to(self.simulation.confirmed);
        let recording = match self.ending.as_ref().is_some_and(Ending::is_desync) {
            true => self.simulation.recording_with_states(),
            false => self.simulation.history.recording(),
        };
        recording.expect("a match is recorded from step 0")
    }
}

impl Drop for Match {
    fn drop(&mut self) {
        if self.ending.is_none() {
            self.wind_up(Farewell::Leaving);
        }
    }
}

fn script_hash(setup: &Setup, players: usize, game: &OwnedGame) -> Option<u64> {
    let inputs = setup
        .script
        .iter()
        .flat_map(|inputs| inputs.iter().flat_map(|input| input.to_bytes()));
    (players < game.level().seat_count() && !setup.script.is_empty())
        .then(|| xxh64(&inputs.collect::<Vec<_>>(), 0))
}
