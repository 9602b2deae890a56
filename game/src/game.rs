//! A level being played.

use core::fmt;

use truestep::{BodyId, Capacity, Controls, Lanes, Real, StepReport, Vec3, VehicleId, World};
use xxhash_rust::xxh64::Xxh64;

use crate::container::FormatError;
use crate::input::Input;
use crate::level::{Layout, Level};
use crate::recovery;
use crate::rules::{Goal, Outcome, Progress, Rules};
use crate::wire::Wire;

/// Why a game cannot start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GameError {
    /// The bytes are not a baked level.
    Format(FormatError),
    /// The engine refuses something in the level, or the capacity or the memory is too small.
    World(truestep::Error),
}

impl From<FormatError> for GameError {
    fn from(error: FormatError) -> Self {
        Self::Format(error)
    }
}

impl From<truestep::Error> for GameError {
    fn from(error: truestep::Error) -> Self {
        Self::World(error)
    }
}

impl fmt::Display for GameError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Format(error) => error.fmt(f),
            Self::World(error) => write!(f, "the level cannot be built: {error}"),
        }
    }
}

impl core::error::Error for GameError {}

/// A world made from a baked level, and that level's rules.
///
/// `M` is the world's memory block and `B` holds the level's bytes. Either may be owned or borrowed.
pub struct Game<M, B> {
    world: World<M, B>,
    layout: Layout,
    rules: Rules,
    first_body: Option<BodyId>,
    player: Option<VehicleId>,
    progress: Progress,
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
    /// Also if that takes a body out of the engine's range.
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
            world: World::with_geometry(level.world(), capacity, memory, baked)?,
            layout,
            rules,
            first_body: None,
            player: None,
            progress: Progress::START,
        };
        game.spawn(offset)?;
        game.first_body = game.world.bodies().next().map(|body| body.id());
        Ok(game)
    }

    /// Fills the slots in the order that [`Level`] documents.
    fn spawn(&mut self, offset: Vec3) -> Result<(), truestep::Error> {
        if let Some((field, terrain)) = self.level().terrain() {
            let field = self.world.add_height_field(field)?;
            self.world.add_body(terrain.body(field, offset))?;
        }
        for index in 0.. {
            let Some(mut body) = self.level().bodies().get(index) else {
                break;
            };
            body.pose.position += offset;
            self.world.add_body(body)?;
        }
        for index in 0.. {
            let Some(vehicle) = self.level().vehicles().get(index) else {
                break;
            };
            let mut def = vehicle.def();
            def.pose.position += offset;
            let id = self.world.add_vehicle(&def)?;
            self.player.get_or_insert(id);
        }
        Ok(())
    }

    /// Advances the game by one step.
    ///
    /// `input` drives the first vehicle. While it is [`Input::NONE`], the level's script does.
    pub fn step(&mut self, input: Input) -> StepReport {
        self.drive(input);
        let report = self.world.step();
        let verdict = self
            .rules
            .judge(self.progress.steps + 1, self.player_position());
        self.conclude_step(verdict);
        report
    }

    fn drive(&mut self, input: Input) {
        let Some(player) = self.player else { return };
        let scripted: Option<Controls> = match input {
            Input::NONE => self.level().scripted_controls(self.progress.steps),
            _ => None,
        };
        let controls = scripted.unwrap_or_else(|| input.controls());
        let accepted = self.world.set_controls(player, controls);
        debug_assert!(accepted.is_ok(), "parsing checks the script's ranges");
        self.recover(player, controls.throttle != 0 && self.is_stranded());
    }

    fn recover(&mut self, player: VehicleId, is_trying: bool) -> Option<()> {
        let stranded = &mut self.progress.stranded_steps;
        *stranded = if is_trying { *stranded + 1 } else { 0 };
        if *stranded >= recovery::STEPS_TO_RECOVER {
            *stranded = 0;
            let chassis = self.world.vehicle(player).ok()?.chassis();
            let (id, pose) = (chassis.id(), recovery::righted(&chassis));
            self.world.set_pose(id, pose).ok()?;
            self.world.set_velocity(id, Vec3::ZERO).ok()?;
            self.world.set_spin(id, Vec3::ZERO).ok()?;
        }
        Some(())
    }

    fn player_position(&self) -> Option<Vec3> {
        let vehicle = self.world.vehicle(self.player?).ok()?;
        Some(vehicle.chassis().position())
    }

    /// Counts the step and removes the bodies whose time is up.
    pub(crate) fn conclude_step(&mut self, verdict: Outcome) {
        self.progress.advance(verdict);
        for index in self.level().expiring(self.progress.steps) {
            let expiry = self.level().expiries().get(index);
            if let Some(body) = expiry.and_then(|expiry| self.body_in(expiry.slot)) {
                let removed = self.world.remove_body(body);
                debug_assert!(removed.is_ok(), "parsing keeps vehicles from expiring");
            }
        }
    }

    pub(crate) fn body_in(&self, slot: u32) -> Option<BodyId> {
        // No slot is ever used twice, so handles differ only in the index: their low bits.
        let id = BodyId::from_bits(self.first_body?.to_bits() + u64::from(slot));
        self.world.body(id).is_ok().then_some(id)
    }

    /// A hash of everything that can affect a later step: the world and the rules' state.
    pub fn hash(&self) -> u64 {
        let mut hasher = Xxh64::new(self.world.hash());
        self.progress.write(&mut |bytes| hasher.update(bytes));
        hasher.digest()
    }

    /// The world, to draw or to measure.
    pub fn world(&self) -> &World<M, B> {
        &self.world
    }

    pub(crate) fn world_mut(&mut self) -> &mut World<M, B> {
        &mut self.world
    }

    /// Forces the solver on to narrower lanes. No result changes.
    pub fn set_lanes(&mut self, lanes: Lanes) {
        self.world.set_lanes(lanes);
    }

    /// The level. This is cheap: nothing is checked again.
    pub fn level(&self) -> Level<'_> {
        Level::from_layout(self.world.geometry().as_ref(), self.layout)
    }

    /// The vehicle that inputs drive: the level's first.
    pub fn player(&self) -> Option<VehicleId> {
        self.player
    }

    /// The flag, where it stands in this world.
    pub fn goal(&self) -> Option<Goal> {
        self.rules.goal
    }

    /// Whether the player lies turned over. Holding the throttle for a second then rights it. Only a
    /// level with a goal does that.
    pub fn is_stranded(&self) -> bool {
        let vehicle = self
            .player
            .and_then(|player| self.world.vehicle(player).ok());
        self.rules.goal.is_some()
            && vehicle.is_some_and(|vehicle| recovery::is_stranded(&vehicle.chassis()))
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
