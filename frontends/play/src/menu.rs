//! Where the buttons are, and what they do.

use truestep_game::Input;
use truestep_game::logic::ControlLabels;
use truestep_render::glam::{Vec2, vec2};
use truestep_render::{Button, Hud};

use crate::Command;

/// In pixels of a HUD at full size.
const MARGIN: f32 = 16.0;
const ENTRY: Vec2 = vec2(170.0, 44.0);
const GAP: f32 = 8.0;
const PEDAL: f32 = 120.0;
/// From the top margin to a touch screen's first button.
const FIRST_BUTTON_DROP: f32 = 56.0;

/// A button is never drawn smaller than this share of that, or no finger would hit it.
const LEAST_UNIT: f32 = 0.7;
/// The width of a level's tile over its height.
const TILE_SHAPE: f32 = 1.36;

/// A button that works for as long as it is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pedal {
    Gas,
    Brake,
    Lock,
    /// One of a level's own.
    Button(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    Pedal(Pedal),
    Command(Command),
}

pub(crate) type Placed<'a> = (Button<'a>, Effect);

/// A screen of so many pixels.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    size: Vec2,
    unit: f32,
}

impl Layout {
    pub fn new(size: Vec2) -> Self {
        let unit = Hud::unit(size).max(LEAST_UNIT);
        Self { size, unit }
    }

    /// A column down the right edge. Its entries close up if the screen is low.
    pub fn column(self, entries: &[(&'static str, Command)]) -> Vec<Placed<'static>> {
        let margin = MARGIN * self.unit;
        let pitch =
            ((ENTRY.y + GAP) * self.unit).min((self.size.y - 2.0 * margin) / entries.len() as f32);
        let size = vec2(ENTRY.x * self.unit, pitch * ENTRY.y / (ENTRY.y + GAP));
        let place = |(line, &(label, command)): (usize, &(_, _))| {
            let down = pitch * (line as f32 - (entries.len() - 1) as f32 / 2.0);
            let centre = vec2(
                self.size.x - margin - size.x / 2.0,
                self.size.y / 2.0 + down,
            );
            (Button::new(centre, size, label), Effect::Command(command))
        };
        entries.iter().enumerate().map(place).collect()
    }

    /// A tile for each name, as large as all can be, and how many are in a row.
    pub fn tiles(self, names: &[(&'static str, Command)]) -> (Vec<Placed<'static>>, usize) {
        let (room, count) = (self.size - 2.0 * MARGIN * self.unit, names.len());
        let width_of = |columns: usize| {
            (room.x / columns as f32).min(TILE_SHAPE * room.y / count.div_ceil(columns) as f32)
        };
        let columns = (1..=count)
            .max_by(|&a, &b| width_of(a).total_cmp(&width_of(b)))
            .unwrap_or(1);
        let pitch = vec2(1.0, 1.0 / TILE_SHAPE) * width_of(columns);
        let last = vec2(columns as f32, count.div_ceil(columns) as f32) - 1.0;
        let place = |(index, &(label, command)): (usize, &(_, _))| {
            let cell = vec2((index % columns) as f32, (index / columns) as f32);
            let centre = self.size / 2.0 + (cell - last / 2.0) * pitch;
            (
                Button::new(centre, pitch - 0.05 * pitch.x, label),
                Effect::Command(command),
            )
        };
        (names.iter().enumerate().map(place).collect(), columns)
    }

    /// What lies over a game on a touch screen.
    pub fn touch_controls<'a>(
        self,
        has_pedals: bool,
        walks: bool,
        labels: ControlLabels<'a>,
    ) -> Vec<Placed<'a>> {
        let or = |own: &'a str, usual| if own.is_empty() { usual } else { own };
        let is_renamed = !labels.throttle.is_empty();
        // From a corner of the screen, which is 0 or 1 each way.
        let button = |corner: Vec2, inset: Vec2, size: Vec2, label, effect| {
            let inset = (MARGIN + inset + size / 2.0) * self.unit;
            (
                Button::new(
                    inset + (self.size - 2.0 * inset) * corner,
                    size * self.unit,
                    label,
                ),
                effect,
            )
        };
        let (small, pedal) = (vec2(76.0, 52.0), Vec2::splat(PEDAL));
        let above = Vec2::Y * (PEDAL + GAP) * f32::from(has_pedals);
        let mut buttons = vec![
            button(
                Vec2::X,
                Vec2::Y * FIRST_BUTTON_DROP,
                small,
                "Menu",
                Effect::Command(Command::Pause),
            ),
            button(
                Vec2::X,
                Vec2::Y * (FIRST_BUTTON_DROP + small.y + GAP),
                small,
                "View",
                Effect::Command(Command::Camera),
            ),
            button(
                Vec2::ONE,
                above,
                vec2(PEDAL, 64.0),
                or(labels.brake, if walks { "Jump" } else { "Lock" }),
                Effect::Pedal(Pedal::Lock),
            ),
        ];
        if has_pedals {
            buttons.push(button(
                Vec2::ONE,
                Vec2::ZERO,
                pedal,
                if is_renamed { "Up" } else { "Gas" },
                Effect::Pedal(Pedal::Gas),
            ));
            buttons.push(button(
                Vec2::Y,
                Vec2::ZERO,
                pedal,
                if is_renamed { "Down" } else { "Brake" },
                Effect::Pedal(Pedal::Brake),
            ));
        }
        let own = (0..Input::BUTTONS)
            .map(|number| labels.button(number))
            .zip(0..)
            .filter(|(label, _)| !label.is_empty());
        for (row, (label, index)) in own.enumerate() {
            let inset = vec2(PEDAL + GAP, row as f32 * (small.y + GAP));
            buttons.push(button(
                Vec2::ONE,
                inset,
                small.with_x(1.2 * PEDAL),
                label,
                Effect::Pedal(Pedal::Button(index)),
            ));
        }
        buttons
    }
}
