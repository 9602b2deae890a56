//! The state of the loop: events in, steps at the game's own rate, a picture out.

mod events;
mod screen;

use std::error::Error;
use std::time::Duration;

use truestep::Clock;
use truestep_game::Outcome;
use truestep_levels::BuiltIn;
use truestep_render::glam::Vec2;
use truestep_render::{Camera, Effects, PastPose};

use crate::controls::Controls;
use crate::meter::Meter;
use crate::{DEFAULT_SIZE, Frame, OwnedGame, Painter, Reloaded, Stage};

/// The game catches up by at most 1/8 of a second in one frame.
const CATCH_UP_PER_SECOND: u32 = 8;

/// Radians a second by which a stick turns the camera.
const LOOK_SPEED: f32 = 2.5;

/// The one pause whose banner matters more than the outcome's.
const NOT_SAVED: &str = "Recording not saved";

/// The title for a game's window.
pub fn title(game: &OwnedGame) -> String {
    // A level's name is its author's text, and a window system takes no NUL.
    let name = game.level().name().replace(char::is_control, " ");
    format!("Truestep: {name}")
}

/// A game in play. A frontend calls [`handle`](Self::handle) for each event, and then [`advance`](Self::advance) and
/// [`present`](Self::present) for each frame.
pub struct Play<S> {
    stage: S,
    controls: Controls,
    clock: Clock,
    meter: Meter,
    past: Vec<PastPose>,
    effects: Box<Effects>,
    camera: Camera,
    /// The time that the camera has yet to follow.
    undrawn: Duration,
    painter: Painter,
    /// Of the last frame, in pixels.
    size: Vec2,
    /// See [`Picture::edition`](crate::Picture::edition).
    edition: u64,
    /// The banner of the pause, if there is one.
    pause: Option<&'static str>,
    /// Single steps that were asked for, and have not yet run.
    owed: u32,
    is_choosing_level: bool,
    /// Whether the player has chosen to drive on after the end.
    has_seen_outcome: bool,
    /// The button that Enter would press.
    choice: usize,
    /// Of the built-in levels, as far as they have been drawn.
    tiles: Vec<Frame>,
    /// Whether the player has asked for the keys, or to hide them.
    help: Option<bool>,
    is_debug: bool,
    has_quit: bool,
    /// Whether the level's files have changed to something that does not bake.
    is_outdated: bool,
}

/// What lies over the game and takes the arrow keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Menu {
    Levels,
    Pause,
    Outcome,
}

impl<S: Stage> Play<S> {
    /// Starts from wherever the stage is.
    pub fn new(stage: S) -> Self {
        let mut play = Self {
            stage,
            controls: Controls::new(1),
            clock: Clock::new(1),
            meter: Meter::default(),
            past: Vec::new(),
            effects: Box::default(),
            camera: Camera::new(),
            undrawn: Duration::ZERO,
            painter: Painter::default(),
            size: DEFAULT_SIZE.map(|side| side as f32).into(),
            edition: 0,
            pause: None,
            owed: 0,
            is_choosing_level: false,
            has_seen_outcome: false,
            choice: 0,
            tiles: Vec::new(),
            help: None,
            is_debug: false,
            has_quit: false,
            is_outdated: false,
        };
        play.begin_again();
        play
    }

    /// What is being played.
    pub fn stage(&self) -> &S {
        &self.stage
    }

    /// Plays something else, from wherever that is.
    pub fn replace(&mut self, stage: S) {
        (self.stage, self.pause, self.is_choosing_level) = (stage, None, false);
        self.begin_again();
    }

    /// Whether the player has asked to leave.
    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    fn menu(&self) -> Option<Menu> {
        let is_over = self.stage.game().outcome() != Outcome::Playing;
        match () {
            () if self.is_choosing_level => Some(Menu::Levels),
            () if self.pause.is_some() => Some(Menu::Pause),
            () => (is_over && !self.has_seen_outcome).then_some(Menu::Outcome),
        }
    }

    fn start(&mut self, level: Option<&'static BuiltIn>) {
        self.is_choosing_level = false;
        if self.stage.start(level) {
            (self.pause, self.is_outdated) = (None, self.is_outdated && level.is_none());
            self.begin_again();
        } else {
            // The attempt is still in memory, and the player can make room and try again.
            (self.pause, self.choice) = (Some(NOT_SAVED), 0);
        }
    }

    fn begin_again(&mut self) {
        let game = self.stage.game();
        let (rate, slots) = (game.rate(), game.level().host_capacity().max_bodies());
        self.clock = Clock::new(rate).max_catch_up(rate.div_ceil(CATCH_UP_PER_SECOND));
        self.past = vec![PastPose::default(); slots as usize];
        self.controls.rate = rate as f32;
        self.controls.settle();
        self.camera.cut();
        self.effects.clear();
        (self.has_seen_outcome, self.choice, self.owed) = (false, 0, 0);
        self.edition += 1;
    }

    /// Runs the steps that fall due in the time since the last call, on the level as its files now have it.
    ///
    /// # Errors
    /// If the game parts from its replay. It is then paused.
    pub fn advance(&mut self, elapsed: Duration) -> Result<(), Box<dyn Error>> {
        if let Some(reloaded) = self.stage.follow_files(elapsed) {
            self.is_outdated = reloaded == Reloaded::Failed;
            self.edition += 1;
            if reloaded == Reloaded::Restarted {
                self.begin_again();
            }
        }
        let seconds = elapsed.as_secs_f32().min(1.0 / CATCH_UP_PER_SECOND as f32);
        self.turn_camera(self.controls.look() * (LOOK_SPEED * seconds));

        let mut steps = std::mem::take(&mut self.owed);
        for _ in 0..steps {
            self.undrawn += Duration::from_secs(1) / self.stage.game().rate();
            self.step()?;
        }
        if self.pause.is_none() && !self.is_choosing_level {
            self.undrawn += elapsed;
            let due = steps + self.clock.advance(elapsed);
            while steps < due && self.pause.is_none() {
                self.step()?;
                steps += 1;
            }
        }
        self.meter.count(elapsed, steps);
        Ok(())
    }

    fn step(&mut self) -> Result<(), Box<dyn Error>> {
        let game = self.stage.game();
        let vehicle = game.player().and_then(|id| game.world().vehicle(id).ok());
        let input = match vehicle {
            _ if self.menu() == Some(Menu::Outcome) => self.controls.idle(vehicle.is_some()),
            Some(vehicle) => self.controls.step(vehicle.speed().to_num()),
            None => self.controls.walk(),
        };
        PastPose::remember(&mut self.past, game);
        if self.stage.remaining() == Some(1) {
            self.pause = Some("End of the replay");
        }
        let stepped = self.stage.step(input);
        self.effects.observe(self.stage.game());
        stepped.inspect_err(|_| self.pause = Some("The replay differs"))
    }

    fn turn_camera(&mut self, turn: Vec2) {
        self.camera.orbit -= turn.x;
        self.camera.pitch = (self.camera.pitch + turn.y).clamp(-0.5, 1.5);
    }
}
