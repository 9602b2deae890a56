//! A level being played.

mod actions;
mod characters;
mod deformables;
mod error;
mod logic;
mod mirror;
mod observe;
mod probes;
mod referee;
mod reshaping;
mod seat;
mod site;
mod slots;
mod snapshot;
mod spawn;

use core::fmt;

use truestep::{Body, BodyId, Capacity, Controls, Lanes, Real, StepReport, Vec3, VehicleId, World};
use xxhash_rust::xxh64::Xxh64;

pub use error::{GameError, Item, Refusal};
pub use seat::Seat;

use crate::input::{Input, Inputs};
use crate::layout::Layout;
use crate::level::Level;
use crate::logic::IS_BUILT as HAS_LOGIC;
use crate::recovery;
use crate::rules::{Goal, Outcome, Progress, Rules};
use crate::wire::Wire;
use referee::Referee;
use site::Site;

/// A world made from a baked level, and that level's rules.
///
/// `M` is the world's memory block and `B` holds the level's bytes. Either may be owned or borrowed.
pub struct Game<M, B> {
    pub(crate) world: World<M, B>,
    pub(crate) site: Site,
    layout: Layout,
    pub(crate) rules: Rules,
    pub(crate) logic: logic::State,
    player: Option<VehicleId>,
    progress: Progress,
    refusal: Option<Refusal>,
}

impl<M: AsRef<[u64]> + AsMut<[u64]>, B: AsRef<[u8]>> Game<M, B> {
    /// Checks a baked level and builds its world at step 0.
    ///
    /// # Errors
    ///
    /// If `baked` is not a sound level, the level does not fit `capacity`, or `memory` is shorter
    /// than `capacity` needs.
    pub fn new(baked: B, capacity: Capacity, memory: M) -> Result<Self, GameError> {
        Self::moved_by(baked, capacity, memory, [0; 3])
    }

    /// As [`new`](Self::new), with the whole scene moved by whole metres along x, y and z. Every
    /// velocity and rotation stays the same.
    ///
    /// # Errors
    ///
    /// Those of [`new`](Self::new), and also if that takes a body out of the engine's range.
    pub fn moved_by(
        baked: B,
        capacity: Capacity,
        memory: M,
        metres: [i32; 3],
    ) -> Result<Self, GameError> {
        let [x, y, z] = metres.map(Real::from);
        let offset = Vec3::new(x, y, z);
        let level = Level::parse(baked.as_ref())?;
        let (layout, rules) = (level.layout(), level.rules().moved_by(offset));
        let mut game = Self {
            logic: logic::State::new(level.logic()),
            world: World::with_baked(level.world(), capacity, memory, baked)?,
            layout,
            rules,
            site: Site {
                offset,
                ..Site::default()
            },
            player: None,
            progress: Progress::START,
            refusal: None,
        };
        game.spawn()?;
        Ok(game)
    }

    /// Advances the game by one step.
    ///
    /// It takes one [`Input`], or [`Inputs`] for each of the level's [seats](Level::seat_count). The first drives the
    /// first vehicle, or if there is none the first character. While it is [`Input::NONE`], the level's script does.
    /// The level's triggers are tried last, and hear the first alone.
    ///
    /// The report does not show an action that the engine refused: [`refusal`](Self::refusal) does.
    pub fn step(&mut self, inputs: impl Into<Inputs>) -> StepReport {
        // No stage is inlined, so that none of their frames lies on the stack under the world's step.
        let inputs = inputs.into();
        let input = inputs[0];
        self.refusal = None;
        self.follow_timeline();
        self.drive(input);
        if self.is_race() {
            self.drive_rivals(&inputs);
        }
        let report = match self.level().contact_rules().len() {
            0 => self.world.step(),
            _ => self.world.step_with(&mut Referee(&self.layout, &self.site)),
        };
        let has_logic = HAS_LOGIC && self.logic.is_used;
        let script = (has_logic && input.with_buttons(0) == Input::NONE)
            .then(|| self.level().scripted_controls(self.progress.steps));
        let input = script.flatten().map_or(input, |own| {
            Input::from_controls(own).with_buttons(input.buttons)
        });
        let verdict = if self.is_race() {
            self.judge_race()
        } else {
            let goal_counts = !has_logic || self.follow_checkpoints(0);
            let player = self.player_body().map(|body| body.position());
            self.rules
                .judge(self.progress.steps + 1, player, goal_counts)
        };
        self.conclude_step(verdict);
        if has_logic {
            let verdict = self.run_triggers(input);
            self.progress.decide(verdict);
        }
        self.observe();
        report
    }

    #[inline(never)]
    fn drive(&mut self, input: Input) {
        let controls: Option<Controls> = match input.with_buttons(0) {
            Input::NONE => self.level().scripted_controls(self.progress.steps),
            _ => Some(input.controls()),
        };
        if self.player.is_none() {
            return self.walk_characters(controls);
        }
        self.drive_vehicle(0, controls.unwrap_or_else(|| input.controls()));
        self.walk_characters(None);
    }

    pub(crate) fn drive_vehicle(&mut self, seat: usize, controls: Controls) -> Option<()> {
        let vehicle = self.seat_or_first(seat).vehicle_id()?;
        let accepted = self.world.set_controls(vehicle, controls);
        debug_assert!(
            matches!(accepted, Ok(()) | Err(truestep::Error::StaleHandle)),
            "parsing checks the script's ranges"
        );
        let is_trying = controls.throttle != 0 && self.seat_or_first(seat).is_stranded();
        let stranded = match seat {
            0 => &mut self.progress.stranded_steps,
            _ => &mut self.logic.standings.get_mut(seat)?.stranded_steps,
        };
        *stranded = if is_trying { *stranded + 1 } else { 0 };
        if *stranded >= recovery::SECONDS_TO_RECOVER * self.world.rate() {
            *stranded = 0;
            let chassis = self.world.vehicle(vehicle).ok()?.chassis();
            let (id, pose) = (chassis.id(), recovery::righted(&chassis));
            self.world.set_pose(id, pose).ok()?;
            self.world.set_velocity(id, Vec3::ZERO).ok()?;
            self.world.set_spin(id, Vec3::ZERO).ok()?;
        }
        Some(())
    }

    pub(crate) fn note(&mut self, refusal: Refusal) {
        self.refusal.get_or_insert(refusal);
    }

    /// The first action, character, trigger or probe that the engine refused in the last step, such as an
    /// impulse that would have made a body too fast. The step went on without it.
    pub fn refusal(&self) -> Option<Refusal> {
        self.refusal
    }

    /// Counts the step and removes the bodies whose time is up.
    #[inline(never)]
    pub(crate) fn conclude_step(&mut self, verdict: Outcome) {
        self.progress.steps += 1;
        self.progress.decide(verdict);
        for index in self.level().expiring(self.progress.steps) {
            let expiry = self.level().expiries().get(index);
            if let Some(body) = expiry.and_then(|expiry| self.body_in(expiry.slot)) {
                let removed = self.world.remove_body(body);
                debug_assert!(removed.is_ok(), "parsing keeps vehicles from expiring");
            }
        }
    }

    pub(crate) fn body_in(&self, slot: u32) -> Option<BodyId> {
        let id = self.site.body(slot);
        self.world.body(id).is_ok().then_some(id)
    }

    /// A hash of everything that can affect a later step: the world and the rules' state. It also
    /// covers every event and every probe's reading so far.
    pub fn hash(&self) -> u64 {
        let mut hasher = Xxh64::new(self.world.hash());
        self.progress.write(&mut |bytes| hasher.update(bytes));
        self.logic.write(&mut |bytes| hasher.update(bytes));
        hasher.digest()
    }

    /// The world, to draw or to measure.
    pub fn world(&self) -> &World<M, B> {
        &self.world
    }

    /// Forces the solver on to narrower lanes. No result changes.
    pub fn set_lanes(&mut self, lanes: Lanes) {
        self.world.set_lanes(lanes);
    }

    /// The level. This is cheap: nothing is checked again.
    pub fn level(&self) -> Level<'_> {
        Level::from_layout(self.world.baked().as_ref(), self.layout)
    }

    /// The vehicle that inputs drive: the level's first. Its handle is stale once it is a [wreck](Self::wreck).
    pub fn player_vehicle(&self) -> Option<VehicleId> {
        self.player
    }

    /// The body that inputs move: the first vehicle's chassis, or else the first character.
    pub fn player_body(&self) -> Option<Body<'_>> {
        self.first_seat().body()
    }

    /// Steps a second.
    pub fn rate(&self) -> u32 {
        self.world.rate()
    }

    /// The flag, where it stands in this world.
    pub fn goal(&self) -> Option<Goal> {
        self.rules.goal
    }

    /// Whether the player [lies turned over](Seat::is_stranded).
    pub fn is_stranded(&self) -> bool {
        self.first_seat().is_stranded()
    }

    /// Whether the game has been won or lost.
    pub fn outcome(&self) -> Outcome {
        self.progress.outcome
    }

    /// The step that won or lost the game.
    pub fn finished_at(&self) -> Option<u64> {
        self.progress.finished_at
    }

    /// How many steps have run.
    pub fn steps(&self) -> u64 {
        self.progress.steps
    }
}

impl<M, B> fmt::Debug for Game<M, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Game")
            .field("steps", &self.progress.steps)
            .field("outcome", &self.progress.outcome)
            .field("world", &self.world)
            .finish_non_exhaustive()
    }
}
