//! The loop: events in, steps at the game's own rate, a frame out.

use std::error::Error;
use std::f32::consts::FRAC_PI_2;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use signal_hook::consts::TERM_SIGNALS;
use truestep::{Clock, Vehicle};
use truestep_game::Outcome;
use truestep_host::{HostGame, Reload, Session};
use truestep_render::{Camera, Hud, Moment, PastPose, Scene};

use crate::controls::Controls;
use crate::meter::Meter;
use crate::{Command, Event, Frame, Painter, Window};

/// The least time between frames: 60 a second.
const FRAME_TIME: Duration = Duration::from_micros(16_667);

/// A larger window shows a smaller frame, enlarged by a whole number, so that it stays smooth.
const MAX_FRAME_PIXELS: u64 = 1366 * 768;

/// The keys show for this long, unless the player asks otherwise.
const HELP_SECONDS: u64 = 10;

/// The game catches up by at most 1/8 of a second in one frame.
const CATCH_UP_PER_SECOND: u32 = 8;

/// The camera's places, in radians: behind, at the rear quarter, beside, and ahead.
pub(crate) const ORBITS: [f32; 4] = [0.0, 0.55, FRAC_PI_2, 2.6];

/// The one pause whose banner matters more than the outcome's.
const NOT_SAVED: &str = "Recording not saved";

type KeyHelp = [(&'static str, &'static str)];

/// In each list the controls that drive come first.
const DRIVING_KEYS: usize = 4;
const KEYBOARD_HELP: &KeyHelp = &[
    ("Up W", "accelerate"),
    ("Down S", "brake, reverse"),
    ("Left Right A D", "steer"),
    ("Space", "lock the wheels"),
    ("C", "camera"),
    ("R", "restart"),
    ("P", "pause"),
    ("H", "hide this"),
    ("Esc", "quit"),
];
const GAMEPAD_HELP: &KeyHelp = &[
    ("Right trigger", "accelerate"),
    ("Left trigger", "brake, reverse"),
    ("Left stick", "steer"),
    ("B", "lock the wheels"),
    ("Right bumper", "camera"),
    ("Back", "restart"),
    ("Start", "pause"),
    ("Y", "hide this"),
    ("Esc", "quit"),
];
const WALKING_KEYBOARD_HELP: &KeyHelp = &for_walking::<9>(KEYBOARD_HELP);
const WALKING_GAMEPAD_HELP: &KeyHelp = &for_walking::<9>(GAMEPAD_HELP);
const HIDDEN_HELP: &KeyHelp = &[("H", "keys")];

/// The same controls, as they move a character.
const fn for_walking<const N: usize>(driving: &KeyHelp) -> [(&'static str, &'static str); N] {
    let mut help = *driving.first_chunk().unwrap();
    [help[0].1, help[1].1, help[2].1, help[3].1] = ["walk on", "walk back", "walk aside", "jump"];
    help
}

/// The title for a session's window.
pub fn title(session: &Session) -> String {
    // A level's name is its author's text, and a window system takes no NUL.
    let name = session.game().level().name().replace(char::is_control, " ");
    format!("Truestep: {name}")
}

/// Plays until the player quits. The caller then finishes the session, whatever the result.
///
/// Ctrl-C and other requests to terminate count as quitting, so they lose no recording. A second
/// one ends the process at once.
///
/// # Errors
/// If the window fails, or the game parts from its replay.
pub fn run(window: &mut dyn Window, session: &mut Session) -> Result<(), Box<dyn Error>> {
    let interrupted = watch_for_signals()?;
    let mut play = Play::new(session);
    let mut last = Instant::now();
    let mut due = last;
    while !interrupted.load(Ordering::Relaxed) {
        window
            .events()
            .into_iter()
            .for_each(|event| play.handle(event));
        if play.has_quit() {
            break;
        }
        let now = Instant::now();
        play.advance(now - last)?;
        last = now;
        window.show(play.draw(window.size()))?;

        // Kept to a schedule, so that oversleeping once does not slow every later frame.
        due = (due + FRAME_TIME).max(now);
        thread::sleep(due.saturating_duration_since(Instant::now()));
    }
    Ok(())
}

fn watch_for_signals() -> io::Result<Arc<AtomicBool>> {
    let interrupted = Arc::default();
    for &signal in TERM_SIGNALS {
        signal_hook::flag::register_conditional_default(signal, Arc::clone(&interrupted))?;
        signal_hook::flag::register(signal, Arc::clone(&interrupted))?;
    }
    // A closing terminal may send this more than once.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGHUP, Arc::clone(&interrupted))?;
    Ok(interrupted)
}

/// The state of the loop, for a frontend that cannot give up its thread to [`run`].
pub struct Play<'a> {
    session: &'a mut Session,
    controls: Controls,
    clock: Clock,
    meter: Meter,
    past: Vec<PastPose>,
    camera: Camera,
    /// The time that the camera has yet to follow.
    undrawn: Duration,
    painter: Painter,
    /// The banner of the pause, if there is one.
    pause: Option<&'static str>,
    /// Whether the player has asked for the keys, or to hide them.
    help: Option<bool>,
    has_quit: bool,
    /// Whether the level's files have changed to something that does not bake.
    is_outdated: bool,
}

impl<'a> Play<'a> {
    /// Starts from wherever the session is.
    pub fn new(session: &'a mut Session) -> Self {
        let (controls, (clock, past)) =
            (Controls::new(session.game().rate()), fresh(session.game()));
        Self {
            session,
            controls,
            clock,
            meter: Meter::default(),
            past,
            camera: Camera::new(),
            undrawn: Duration::ZERO,
            painter: Painter::default(),
            pause: None,
            help: None,
            has_quit: false,
            is_outdated: false,
        }
    }

    /// The session being played.
    pub fn session(&self) -> &Session {
        self.session
    }

    /// Whether the player has asked to leave.
    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    /// Takes note of what the player did.
    pub fn handle(&mut self, event: Event) {
        match event {
            Event::Pressed(key) => {
                if let Some(command) = self.controls.press(key) {
                    self.obey(command);
                }
            }
            Event::Released(key) => self.controls.release(key),
            Event::FocusLost => self.controls.release_all(),
            Event::Gamepad(state) => self.controls.gamepad = state,
            Event::Command(command) => self.obey(command),
        }
    }

    fn obey(&mut self, command: Command) {
        match command {
            Command::Pause => {
                self.pause = self.pause.xor(Some("Paused"));
                self.controls.settle();
            }
            Command::Restart => self.restart(),
            Command::Camera => {
                let next = ORBITS.into_iter().find(|&orbit| orbit > self.camera.orbit);
                self.camera.orbit = next.unwrap_or(ORBITS[0]);
            }
            Command::Help => self.help = Some(!self.shows_help()),
            Command::Quit => self.has_quit = true,
        }
    }

    fn restart(&mut self) {
        match self.session.restart() {
            Ok(recording) => {
                self.begin_again(recording);
                self.pause = None;
            }
            // The attempt is still in memory, and the player can make room and try again.
            Err(error) => {
                let _ = writeln!(io::stderr(), "error: {error}");
                self.pause = Some(NOT_SAVED);
            }
        }
    }

    fn begin_again(&mut self, recording: Option<PathBuf>) {
        if let Some(path) = recording {
            let _ = writeln!(io::stdout(), "recorded {}", path.display());
        }
        (self.clock, self.past) = fresh(self.session.game());
        self.controls.rate = self.session.game().rate() as f32;
        self.controls.settle();
        self.camera.cut();
    }

    fn follow_files(&mut self, elapsed: Duration) {
        let Some(reload) = self.session.reload_if_changed(elapsed) else {
            return;
        };
        self.is_outdated = matches!(reload, Reload::Failed(_));
        match reload {
            Reload::Failed(error) => return drop(writeln!(io::stderr(), "error: {error}")),
            Reload::Restarted(recording) => self.begin_again(recording),
            _ => {}
        }
        for note in self
            .session
            .notes()
            .into_iter()
            .chain(["the level is reloaded".into()])
        {
            let _ = writeln!(io::stderr(), "note: {note}");
        }
    }

    /// Runs the steps that fall due in the time since the last call, on the level as its files now have it.
    ///
    /// # Errors
    /// If the game parts from its replay.
    pub fn advance(&mut self, elapsed: Duration) -> Result<(), truestep_host::Error> {
        self.follow_files(elapsed);
        let mut steps = 0;
        if self.pause.is_none() {
            self.undrawn += elapsed;
            let due = self.clock.advance(elapsed);
            while steps < due && self.pause.is_none() {
                self.step()?;
                steps += 1;
            }
        }
        self.meter.count(elapsed, steps);
        Ok(())
    }

    fn step(&mut self) -> Result<(), truestep_host::Error> {
        let game = self.session.game();
        let input = match player(game) {
            Some(vehicle) => self.controls.step(vehicle.speed().to_num()),
            None => self.controls.walk(),
        };
        PastPose::remember(&mut self.past, game);
        if self.session.remaining() == Some(1) {
            self.pause = Some("End of the replay");
        }
        self.session.step(input).map(drop)
    }

    /// Draws the present instant for a window of this size.
    pub fn draw(&mut self, window_size: [u32; 2]) -> &Frame {
        let game = self.session.game();
        let moment = Moment::between(&self.past, game, self.clock.alpha());
        let view = self
            .camera
            .follow(&moment, std::mem::take(&mut self.undrawn).as_secs_f32());

        let mut hud = Hud::new(&moment, &view);
        hud.rates = self.meter.rates;
        hud.keys = self.keys();
        hud.banner = self
            .pause
            .filter(|&why| why == NOT_SAVED)
            .or(hud.banner)
            .or(self.pause);
        hud.hint = self.hint();
        self.painter.paint(
            &Scene::new(&moment, view),
            Some(&hud),
            frame_size(window_size),
        )
    }

    fn hint(&self) -> Option<&'static str> {
        let game = self.session.game();
        let is_over = game.outcome() != Outcome::Playing;
        match (self.pause, self.controls.gamepad) {
            _ if self.is_outdated => Some("Not reloaded: see the terminal"),
            (Some(_), None) => Some("P goes on, R restarts"),
            (Some(_), Some(_)) => Some("Start goes on, Back restarts"),
            (None, _) if game.is_stranded() && !is_over => {
                Some("Hold the throttle to right the jeep")
            }
            (None, None) => is_over.then_some("R plays again"),
            (None, Some(_)) => is_over.then_some("Back plays again"),
        }
    }

    fn shows_help(&self) -> bool {
        let game = self.session.game();
        let is_early = game.steps() < HELP_SECONDS * u64::from(game.rate());
        self.help.unwrap_or(self.pause.is_some() || is_early)
    }

    fn keys(&self) -> &'static KeyHelp {
        let game = self.session.game();
        let all = match (game.player(), self.controls.gamepad) {
            (Some(_), None) => KEYBOARD_HELP,
            (Some(_), Some(_)) => GAMEPAD_HELP,
            (None, None) => WALKING_KEYBOARD_HELP,
            (None, Some(_)) => WALKING_GAMEPAD_HELP,
        };
        let is_replaying = self.session.remaining() > Some(0);
        if !self.shows_help() {
            HIDDEN_HELP
        } else if is_replaying || game.player_body().is_none() {
            &all[DRIVING_KEYS..]
        } else {
            all
        }
    }
}

/// What depends on a level's rate and size.
fn fresh(game: &HostGame) -> (Clock, Vec<PastPose>) {
    let (rate, slots) = (
        game.rate(),
        game.level().host_capacity().max_bodies() as usize,
    );
    let clock = Clock::new(rate).max_catch_up(rate.div_ceil(CATCH_UP_PER_SECOND));
    (clock, vec![PastPose::default(); slots])
}

fn player(game: &HostGame) -> Option<Vehicle<'_>> {
    game.world().vehicle(game.player()?).ok()
}

fn frame_size(window: [u32; 2]) -> [u32; 2] {
    let pixels = u64::from(window[0]) * u64::from(window[1]);
    let divisor = (pixels as f64 / MAX_FRAME_PIXELS as f64)
        .sqrt()
        .ceil()
        .max(1.0) as u32;
    window.map(|side| side.div_ceil(divisor))
}
