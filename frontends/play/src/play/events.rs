//! What each event and each command does.

use truestep_render::Hud;
use truestep_render::glam::Vec2;

use super::{Menu, Play};
use crate::menu::{Effect, Pedal};
use crate::pointers::Role;
use crate::split::Driver;
use crate::{Command, Event, Key, Pointer, Stage};

/// Radians by which a drag across the screen's shorter side turns the camera.
const DRAG_TURN: f32 = 2.4;
/// How far the camera zooms for a notch of the wheel, and at most, in doublings.
const NOTCH: f32 = 0.15;
const ZOOMS: [f32; 2] = [-1.0, 3.0];

impl<S: Stage> Play<S> {
    /// Takes note of what the player did.
    pub fn handle(&mut self, event: Event) {
        let count = self.drivers.len();
        for driver in &mut self.drivers[1..] {
            match event {
                Event::Pressed(key) => _ = driver.controls.press(key),
                Event::Released(key) => driver.controls.release(key),
                Event::FocusLost => driver.controls.release_all(),
                _ => {}
            }
        }
        let Driver { controls, camera } = &mut self.drivers[0];
        match event {
            Event::Pressed(key) => match controls.press(key) {
                Some(Command::Quit) if key == Key::Escape && self.is_choosing_level => {
                    self.obey(Command::Levels)
                }
                Some(command) => self.obey(command),
                None => {}
            },
            Event::Released(key) => controls.release(key),
            Event::FocusLost => controls.release_all(),
            Event::Gamepad(state) if count == 1 => controls.gamepad = state,
            Event::NumberedGamepad(number, state) if count > 1 && number < count => {
                self.drivers[count - 1 - number].controls.gamepad = state;
            }
            Event::Gamepad(_) | Event::NumberedGamepad(..) => {}
            Event::PointerDown(pointer, at) => self.press(pointer, Vec2::from(at) * self.size),
            Event::PointerMoved(pointer, at) => self.drag(pointer, Vec2::from(at) * self.size),
            Event::PointerUp(pointer) => {
                controls.pointers.release(pointer);
                self.seeker.take_if(|own| *own == pointer);
            }
            Event::Wheel(notches) => {
                camera.zoom = (camera.zoom - NOTCH * notches).clamp(ZOOMS[0], ZOOMS[1])
            }
            Event::Tilt(up) => controls.tilt.read(up),
            Event::TouchScreen => controls.is_touched = true,
            Event::Command(command) => self.obey(command),
        }
    }

    /// How far along the seek bar a pixel is, and whether it is on it.
    fn along_seek_bar(&self, at: Vec2) -> (f32, bool) {
        let ([start, end], reach) = Hud::seek_bar(self.size);
        let is_shown = self.seekable().is_some() && !self.is_choosing_level;
        (
            (at.x - start.x) / (end.x - start.x),
            is_shown && at.distance(at.clamp(start, end)) <= reach,
        )
    }

    /// The button at a pixel, by its number and its effect.
    fn button_at(&self, at: Vec2) -> Option<(usize, Effect)> {
        let mut buttons = self.buttons().0.into_iter().enumerate();
        buttons.find_map(|(index, (button, effect))| button.holds(at).then_some((index, effect)))
    }

    fn press(&mut self, pointer: Pointer, at: Vec2) {
        let (under, place) = (self.button_at(at), at / self.size.min_element());
        self.drivers[0].controls.is_touched |= matches!(pointer, Pointer::Finger(_));
        let (share, is_on_bar) = self.along_seek_bar(at);
        let role = match under {
            _ if pointer == Pointer::SecondButton => Role::Camera,
            Some((index, Effect::Command(command))) => {
                self.choice = if self.menu().is_some() { index } else { 0 };
                return self.obey(command);
            }
            Some((_, Effect::Pedal(pedal))) => Role::Foot(Some(pedal)),
            None if is_on_bar => {
                self.seeker = Some(pointer);
                return self.seek_to(share);
            }
            None if self.is_choosing_level => return self.obey(Command::Levels),
            None if self.menu().is_some() || !self.is_steered() => Role::Camera,
            None => Role::Stick(place),
        };
        self.drivers[0]
            .controls
            .pointers
            .press(pointer, role, place);
    }

    fn drag(&mut self, pointer: Pointer, at: Vec2) {
        if self.seeker == Some(pointer) {
            return self.seek_to(self.along_seek_bar(at).0);
        }
        let pedal: Option<Pedal> = match self.button_at(at) {
            Some((_, Effect::Pedal(pedal))) => Some(pedal),
            Some((index, _)) if pointer == Pointer::Mouse && self.menu().is_some() => {
                self.choice = index;
                None
            }
            _ => None,
        };
        let turn = (self.drivers[0].controls.pointers).move_to(
            pointer,
            at / self.size.min_element(),
            pedal,
        );
        self.turn_camera(0, turn * DRAG_TURN);
    }

    /// Whether the controls move anything.
    pub(super) fn is_steered(&self) -> bool {
        let game = self.stage.game();
        let has_own = game.level().control_labels() != Default::default();
        (has_own || game.player_body().is_some())
            && self.stage.remaining() <= Some(0)
            && self.stage.seat().is_some()
    }

    fn obey(&mut self, command: Command) {
        let (levels, menu) = (truestep_levels::all(), self.menu());
        let is_watching = !self.is_steered() && menu.is_none();
        match command {
            Command::Restart if !self.stage.can_restart() => {}
            _ if command.needs_own_game() && self.is_shared() => {}
            Command::Back => self.skip(false),
            Command::Save => self.save(),
            Command::Load => self.load(),
            Command::Move([across @ (-1 | 1), 0])
                if self.seekable().is_some() && !self.is_choosing_level =>
            {
                self.skip(across > 0)
            }
            Command::Move([0, down]) if is_watching => {
                let seats = self.stage.game().level().seat_count() as isize;
                self.followed =
                    (self.followed as isize + isize::from(down)).rem_euclid(seats) as usize;
                self.cut();
            }
            Command::Pause if self.is_choosing_level => self.is_choosing_level = false,
            Command::Pause => {
                self.pause = self
                    .pause
                    .xor(Some(if self.is_shared() { "Menu" } else { "Paused" }))
            }
            Command::Step => {
                self.pause = self.pause.or(Some("Paused"));
                self.owed += u32::from(!self.is_choosing_level);
            }
            Command::Restart => self.start(None),
            Command::Levels => self.is_choosing_level ^= true,
            Command::Level(index) => self.start(levels.get(index).copied()),
            Command::DriveOn => self.has_seen_outcome = true,
            Command::Camera => (self.drivers.iter_mut())
                .for_each(|Driver { camera, .. }| camera.move_to(camera.viewpoint().next())),
            Command::Debug => self.is_debug ^= true,
            Command::Help => self.help = Some(!self.shows_help()),
            Command::Scheme => self.drivers[0].controls.pitch_drives ^= true,
            Command::SetNeutral => self.drivers[0].controls.tilt.set_neutral(),
            Command::Move([across, down]) if menu.is_some() => {
                let (buttons, columns) = self.buttons();
                let way = isize::from(across) + isize::from(down) * columns as isize;
                let moved = self.choice.checked_add_signed(way);
                self.choice = moved
                    .filter(|&moved| moved < buttons.len())
                    .unwrap_or(self.choice);
            }
            Command::Accept if menu.is_some() => {
                if let Some(&(_, Effect::Command(chosen))) = self.buttons().0.get(self.choice) {
                    return self.obey(chosen);
                }
            }
            Command::Move(_) | Command::Accept => {}
            Command::Quit => self.has_quit = true,
        }
        if self.menu() != menu {
            // But a single step takes the keys as they are.
            if command != Command::Step {
                self.drivers
                    .iter_mut()
                    .for_each(|driver| driver.controls.settle());
            }
            let own = self
                .level_number()
                .filter(|_| self.menu() == Some(Menu::Levels));
            self.choice = own.unwrap_or(0);
        }
    }

    /// Which of the built-in levels it is, by its name.
    pub(super) fn level_number(&self) -> Option<usize> {
        let name = self.stage.game().level().name();
        truestep_levels::all()
            .iter()
            .position(|level| level.name == name)
    }
}
