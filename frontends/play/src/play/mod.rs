//! The state of the loop: events in, steps at the game's own rate, a picture out.

mod events;
mod screen;
mod time;

use std::error::Error;
use std::time::Duration;

use truestep::Clock;
use truestep_game::{Input, MAX_PLAYERS, Outcome, Seat};
use truestep_levels::BuiltIn;
use truestep_render::glam::Vec2;
use truestep_render::{Block, Effects, PastPose};

use crate::controls::Controls;
use crate::ghost::Ghost;
use crate::meter::Meter;
use crate::split::Driver;
use crate::{DEFAULT_SIZE, Frame, OwnedGame, Painter, Pointer, Reloaded, Stage};

/// The game catches up by at most 1/8 of a second in one frame.
const CATCH_UP_PER_SECOND: u32 = 8;

/// Radians a second by which a stick turns the camera.
const LOOK_SPEED: f32 = 2.5;
/// The least and the most radians by which the player can pitch it.
const PITCHES: [f32; 2] = [-0.5, 1.5];

/// The one pause whose banner matters more than the outcome's.
const NOT_SAVED: &str = "Recording not saved";
const END_OF_REPLAY: &str = "End of the replay";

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
    /// There is at least one. The first has the mouse, touch and the menus.
    drivers: Vec<Driver>,
    /// How many want to share the screen, where the level has seats for them.
    players: usize,
    /// The seat that is followed by one who only watches.
    followed: usize,
    clock: Clock,
    meter: Meter,
    past: Vec<PastPose>,
    effects: Box<Effects>,
    ghost: Option<Ghost>,
    /// The step that a seek is on its way to.
    seek: Option<u64>,
    /// What is dragging the seek bar.
    seeker: Option<Pointer>,
    /// A few words, and how much longer they show.
    remark: Option<(&'static str, Duration)>,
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
        Self::split(stage, 1)
    }

    /// The same for up to four players at one screen, in each level that has seats for them.
    pub fn split(stage: S, players: usize) -> Self {
        let mut play = Self {
            stage,
            drivers: Driver::all(1),
            players: players.clamp(1, MAX_PLAYERS),
            followed: 0,
            clock: Clock::new(1),
            meter: Meter::default(),
            past: Vec::new(),
            effects: Box::default(),
            ghost: None,
            seek: None,
            seeker: None,
            remark: None,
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

    /// Lets `change` put another game on the stage, and plays that from wherever it is.
    ///
    /// # Errors
    /// Its own. It must then have left the stage as it was.
    pub fn change_stage<E>(
        &mut self,
        change: impl FnOnce(&mut S) -> Result<(), E>,
    ) -> Result<(), E> {
        change(&mut self.stage)?;
        (self.pause, self.is_choosing_level) = (None, false);
        self.begin_again();
        Ok(())
    }

    fn controls(&self) -> &Controls {
        &self.drivers[0].controls
    }

    fn is_shared(&self) -> bool {
        self.stage.history().is_none()
    }

    /// The seat that a driver's camera follows.
    fn seat_of(&self, driver: usize) -> usize {
        let is_watching = self.drivers.len() == 1 && self.seekable().is_some();
        self.stage
            .seat()
            .filter(|_| !is_watching)
            .unwrap_or(self.followed)
            + driver
    }

    /// The game from that seat. Those who play by turns share the first.
    fn seen_by(&self, driver: usize) -> Seat<'_, impl Block, impl AsRef<[u8]>> {
        let game = self.stage.game();
        game.seat(self.seat_of(driver)).unwrap_or(game.first_seat())
    }

    /// The first driver's, once it is decided for all at this screen.
    fn outcome(&self) -> Outcome {
        let of = |driver| self.seen_by(driver).outcome();
        match (0..self.drivers.len()).any(|driver| of(driver) == Outcome::Playing) {
            true => Outcome::Playing,
            false => of(0),
        }
    }

    /// Whether the player has asked to leave.
    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    fn menu(&self) -> Option<Menu> {
        let is_over = self.outcome() != Outcome::Playing;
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
        let count = self.players.min(game.level().seat_count());
        if count != self.drivers.len() {
            self.drivers = Driver::all(count);
        }
        for Driver { controls, .. } in &mut self.drivers {
            controls.rate = rate as f32;
            controls.settle();
        }
        self.cut();
        self.effects.clear();
        (self.has_seen_outcome, self.choice, self.owed) = (false, 0, 0);
        (self.followed, self.seek, self.remark) = (0, None, None);
        self.edition += 1;
        self.keep_history();
    }

    /// Makes the next frame follow from no earlier one.
    fn cut(&mut self) {
        PastPose::remember(&mut self.past, self.stage.game());
        self.drivers
            .iter_mut()
            .for_each(|driver| driver.camera.cut());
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
        for driver in 0..self.drivers.len() {
            self.turn_camera(
                driver,
                self.drivers[driver].controls.look() * (LOOK_SPEED * seconds),
            );
        }
        self.remark =
            (self.remark).and_then(|(text, left)| Some((text, left.checked_sub(elapsed)?)));
        if let Some(target) = self.seek {
            return self.seek_on(target);
        }
        if self.controls().is_rewinding() && !self.is_choosing_level && !self.is_shared() {
            self.undrawn += elapsed;
            let ticks = self.clock.advance(elapsed);
            self.rewind(ticks);
            return Ok(());
        }

        let mut steps = std::mem::take(&mut self.owed);
        for _ in 0..steps {
            self.undrawn += Duration::from_secs(1) / self.stage.game().rate();
            self.step()?;
        }
        if !self.is_held() && !self.is_choosing_level {
            self.undrawn += elapsed;
            let due = steps + self.clock.advance(elapsed);
            while steps < due && !self.is_held() {
                self.step()?;
                steps += 1;
            }
        }
        self.meter.count(elapsed, steps);
        Ok(())
    }

    /// A pause only opens the menu of a game that others share.
    fn is_held(&self) -> bool {
        self.pause.is_some() && !self.is_shared()
    }

    fn input_of(&mut self, driver: usize) -> Input {
        let vehicle = self.seen_by(driver).vehicle();
        let speed = vehicle.map(|vehicle| vehicle.speed());
        let is_in_menu =
            self.menu() == Some(Menu::Outcome) || self.menu().is_some() && self.is_shared();
        let controls = &mut self.drivers[driver].controls;
        match speed {
            _ if is_in_menu => controls.idle(speed.is_some()),
            Some(speed) => controls.step(speed.to_num()),
            None => controls.walk(),
        }
    }

    fn step(&mut self) -> Result<(), Box<dyn Error>> {
        let inputs: Vec<_> = (0..self.drivers.len())
            .map(|driver| self.input_of(driver))
            .collect();
        PastPose::remember(&mut self.past, self.stage.game());
        if self.stage.remaining() == Some(1) {
            self.pause = Some(END_OF_REPLAY);
        }
        let stepped = self.stage.step(&inputs, &mut self.effects);
        self.keep_if_best();
        stepped.inspect_err(|_| self.pause = Some("The replay differs"))
    }

    fn turn_camera(&mut self, driver: usize, turn: Vec2) {
        let camera = &mut self.drivers[driver].camera;
        camera.orbit -= turn.x;
        camera.pitch = (camera.pitch + turn.y).clamp(PITCHES[0], PITCHES[1]);
    }
}
