//! What is on the screen: the scene, the HUD and the menus.

use truestep::{Body, Real};
use truestep_game::Outcome;
use truestep_render::glam::Vec2;
use truestep_render::{Button, Hud, Moment, Scene};

use super::{Menu, NOT_SAVED, Play};
use crate::help::{self, Device, Help};
use crate::menu::{Effect, Layout, Placed};
use crate::{Command, Frame, Pane, Picture, Stage, photographer, split};

/// A larger window shows a smaller frame, enlarged by a whole number, so that it stays smooth.
const MAX_FRAME_PIXELS: u64 = 1366 * 768;

/// The keys show for this long, unless the player asks otherwise.
const HELP_SECONDS: u64 = 10;

/// How far the picture is darkened behind the levels, and at the end of a game.
const LEVELS_SHADE: f32 = 0.7;
const OUTCOME_SHADE: f32 = 0.25;

impl<S: Stage> Play<S> {
    /// Lends `show` the present instant, for a window of this size.
    pub fn present<T>(&mut self, window_size: [u32; 2], show: impl FnOnce(Picture<'_>) -> T) -> T {
        let size = frame_size(window_size);
        self.size = size.map(|side| side as f32).into();
        let menu = self.menu();
        if menu == Some(Menu::Levels) {
            self.draw_a_tile(self.buttons().0[0].0.size);
        }
        // A pause shows a step whole, as the debug view does.
        let alpha = if self.is_held() {
            Real::ONE
        } else {
            self.clock.alpha()
        };
        let (game, count) = (self.stage.game(), self.drivers.len());
        let seats: Vec<_> = (0..count).map(|driver| self.seat_of(driver)).collect();
        let moments: Vec<_> = (seats.iter())
            .map(|&seat| Moment::between(&self.past, game, alpha).seen_from(seat))
            .collect();
        let seconds = std::mem::take(&mut self.undrawn).as_secs_f32();
        let views: Vec<_> = (self.drivers.iter_mut().zip(&moments))
            .map(|(driver, moment)| driver.camera.follow(moment, seconds))
            .collect();
        let mut painter = std::mem::take(&mut self.painter);

        let (buttons, keys) = (self.shown_buttons(), self.keys());
        let hints: Vec<_> = (0..count).map(|driver| self.hint(driver)).collect();
        let readouts: Vec<_> = self.stage.game().readouts().collect();
        let own_huds = (moments.iter().zip(&views).zip(&hints)).map(|((moment, view), hint)| {
            let mut hud = Hud::default();
            if menu != Some(Menu::Levels) {
                hud = Hud::new(moment, view);
                (hud.hint, hud.readouts) = (*hint, &readouts);
                hud.banner = hud.banner.filter(|_| !self.has_seen_outcome);
                hud.speed = hud.speed.filter(|_| menu.is_none());
            }
            hud
        });
        let own_huds: Vec<_> = own_huds.collect();
        let mut hud = if count == 1 {
            own_huds[0]
        } else {
            Hud::default()
        };
        (hud.buttons, hud.shade) = (&buttons, LEVELS_SHADE);
        if menu != Some(Menu::Levels) {
            hud.rates = (self.meter.rates)
                .filter(|_| menu.is_none() && !self.controls().is_touched && count == 1);
            hud.progress = self
                .seekable()
                .map(|length| self.seek.unwrap_or(game.steps()) as f32 / length as f32);
            hud.keys = &keys;
            if menu == Some(Menu::Pause) {
                hud.message = Some(game.level().description());
            }
            hud.banner = (self.pause.filter(|&why| why == NOT_SAVED))
                .or(hud.banner)
                .or(self.pause);
            hud.has_pedals = !buttons.is_empty();
            hud.shade = OUTCOME_SHADE * f32::from(menu == Some(Menu::Outcome));
        }

        let ghost = self.ghost.as_ref().filter(|_| count == 1 && seats[0] == 0);
        let ghost = |part: &Body<'_>| ghost?.pose(part.id().index(), game.steps(), alpha);
        let scenes = moments.iter().zip(views).map(|(moment, view)| {
            let scene = Scene::new(moment, view).with_effects(&self.effects);
            scene.with_ghost(&ghost).with_debug_view(self.is_debug)
        });
        let scenes: Vec<_> = scenes.collect();
        let panes = (0..count).filter(|_| count > 1).map(|driver| {
            let (corner, size) = split::pane(driver, count, size);
            Pane {
                list: &scenes[driver],
                hud: &own_huds[driver],
                corner,
                size,
            }
        });
        let shown = show(Picture {
            list: &scenes[0],
            panes: &panes.collect::<Vec<_>>(),
            hud: &hud,
            size,
            edition: self.edition,
            painter: &mut painter,
        });
        self.painter = painter;
        shown
    }

    /// The same, drawn by software.
    pub fn draw(&mut self, window_size: [u32; 2]) -> &Frame {
        self.present(window_size, |picture| _ = picture.paint());
        self.painter.frame()
    }

    /// One in a frame, so that the menu opens at once.
    fn draw_a_tile(&mut self, button: Vec2) {
        let size = (button * Vec2::new(0.95, 0.96 - Button::CAPTION)).to_array();
        let size = size.map(|side| (side as u32).max(1));
        let is_due = |index: usize| {
            self.tiles
                .get(index)
                .is_none_or(|tile| tile.width() < size[0])
        };
        let mut levels = truestep_levels::all().iter().enumerate();
        if let Some((index, level)) = levels.find(|&(index, _)| is_due(index)) {
            self.tiles
                .resize_with(self.tiles.len().max(index + 1), Frame::default);
            self.tiles[index] = photographer::tile(level, size);
        }
    }

    /// The buttons as they are drawn: lit if held or chosen, and with the levels' pictures.
    fn shown_buttons(&self) -> Vec<Button<'_>> {
        let menu = self.menu();
        (self.buttons().0.into_iter().enumerate())
            .map(|(index, (mut button, effect))| {
                button.is_lit = match effect {
                    Effect::Pedal(pedal) => self.controls().pointers.holds(pedal),
                    Effect::Command(_) => menu.is_some() && index == self.choice,
                };
                let tile = self.tiles.get(index).filter(|_| menu == Some(Menu::Levels));
                button.picture = tile.map(|tile| (tile.pixels(), tile.width()));
                button
            })
            .collect()
    }

    /// All that can be pressed now, and how many are in a row.
    pub(super) fn buttons(&self) -> (Vec<Placed<'_>>, usize) {
        let (layout, controls) = (Layout::new(self.size), self.controls());
        let mut column = match self.menu() {
            Some(Menu::Levels) => {
                let names = truestep_levels::all()
                    .iter()
                    .enumerate()
                    .map(|(index, level)| (level.name, Command::Level(index)));
                return layout.tiles(&names.collect::<Vec<_>>());
            }
            Some(Menu::Pause) => self.pause_entries(),
            Some(Menu::Outcome) => self.outcome_entries(),
            None if controls.is_touched => {
                let (game, has_pedals) = (self.stage.game(), !controls.pitch_drives);
                let mut buttons = layout.touch_controls(
                    has_pedals,
                    game.player_vehicle().is_none(),
                    game.level().control_labels(),
                );
                buttons.retain(|(_, effect)| {
                    self.is_steered() || matches!(effect, Effect::Command(_))
                });
                return (buttons, 1);
            }
            None => return (Vec::new(), 1),
        };
        if self.is_shared() {
            column.retain(|(_, command)| match command {
                Command::Restart => self.stage.can_restart(),
                other => !other.needs_own_game(),
            });
            column.push(("Quit", Command::Quit));
        }
        (layout.column(&column), 1)
    }

    fn pause_entries(&self) -> Vec<(&'static str, Command)> {
        let controls = self.controls();
        let scheme = if controls.pitch_drives {
            "Use pedals"
        } else {
            "Use tilt"
        };
        let tilting = [
            (scheme, Command::Scheme),
            ("Set neutral", Command::SetNeutral),
        ];
        let entries = [
            ("Go on", Command::Pause),
            ("One step", Command::Step),
            ("Restart", Command::Restart),
            ("Levels", Command::Levels),
            ("Camera", Command::Camera),
            ("Debug view", Command::Debug),
            ("Help", Command::Help),
            ("Back 5 s", Command::Back),
            ("Save", Command::Save),
            ("Load", Command::Load),
        ];
        entries
            .into_iter()
            .chain(tilting.into_iter().filter(|_| controls.tilt.is_present()))
            .collect()
    }

    fn outcome_entries(&self) -> Vec<(&'static str, Command)> {
        let has_won = self.outcome() == Outcome::Won;
        let next = self
            .level_number()
            .map(|own| own + 1)
            .filter(|&next| has_won && next < truestep_levels::all().len());
        let next = next.map(|next| ("Next level", Command::Level(next)));
        let entries = [
            ("Again", Command::Restart),
            ("Levels", Command::Levels),
            ("Look around", Command::DriveOn),
        ];
        next.into_iter().chain(entries).collect()
    }

    fn device(&self) -> Device {
        match self.controls() {
            controls if controls.pitch_drives => Device::Tilt,
            controls if controls.is_touched => Device::Pedals,
            controls if controls.gamepad.is_some() => Device::Gamepad,
            _ => Device::Keyboard,
        }
    }

    fn hint(&self, driver: usize) -> Option<&str> {
        let is_stranded = self.seen_by(driver).is_stranded();
        let hint = match self.menu() {
            _ if self.is_outdated => Some("Not reloaded: see the terminal"),
            None if is_stranded && self.is_steered() => Some("Hold the throttle to right the jeep"),
            _ => None,
        };
        self.remark
            .map(|(text, _)| text)
            .or(self.stage.notice())
            .or(hint)
    }

    pub(super) fn shows_help(&self) -> bool {
        let game = self.stage.game();
        let is_early = game.steps() < HELP_SECONDS * u64::from(game.rate());
        self.help.unwrap_or(self.pause.is_some() || is_early)
    }

    fn keys(&self) -> Help<'_> {
        let (game, is_steered) = (self.stage.game(), self.is_steered());
        let walks =
            (is_steered && game.player_body().is_some()).then(|| game.player_vehicle().is_none());
        let labels = if is_steered {
            game.level().control_labels()
        } else {
            Default::default()
        };
        match self.device() {
            // The brake is where they would be.
            Device::Pedals if self.menu().is_none() => Vec::new(),
            _ if self.drivers.len() > 1 && self.shows_help() && self.menu().is_none() => {
                help::SPLIT.into()
            }
            device if self.shows_help() => {
                let mut keys = help::controls(device, walks, labels);
                if device == Device::Keyboard && !is_steered {
                    keys.extend(self.seekable().map(|_| help::SEEKING));
                    keys.extend((game.level().seat_count() > 1).then_some(help::FOLLOWING));
                }
                keys.retain(|(key, _)| !self.is_shared() || !help::ALONE.contains(key));
                keys
            }
            Device::Keyboard => vec![("H", "keys")],
            _ => Vec::new(),
        }
    }
}

fn frame_size(window: [u32; 2]) -> [u32; 2] {
    let pixels = u64::from(window[0]) * u64::from(window[1]);
    let divisor = (pixels as f64 / MAX_FRAME_PIXELS as f64)
        .sqrt()
        .ceil()
        .max(1.0) as u32;
    window.map(|side| side.div_ceil(divisor).max(1))
}
