//! Where each reading of the HUD goes. Lengths are pixels at full size, and scale with the screen.

use core::fmt::{self, Write};
use core::time::Duration;

use embedded_graphics::mono_font::iso_8859_1::{FONT_5X8, FONT_7X13, FONT_7X13_BOLD, FONT_10X20};
use glam::{Vec2, vec2};

use super::paint::{Ink, Lettering};
use super::{Bearing, Hud, Place, Time, notes};
use crate::band::Band;

pub(super) const PANEL: Ink = Ink(0x0e1620, 0.58);
pub(super) const TEXT: Ink = Ink(0xffffff, 1.0);
pub(super) const FAINT: Ink = Ink(0xffffff, 0.75);
const TRACK: Ink = Ink(0xffffff, 0.2);
pub(super) const ACCENT: Ink = Ink(0xffc03a, 1.0);

const MARGIN: f32 = 16.0;
const CORNER: f32 = 10.0;

/// The smallest screen on which the HUD has its full size.
const FULL_SIZE: Vec2 = vec2(800.0, 540.0);
/// And its width, if it is held upright.
const NARROWEST: f32 = 620.0;

/// Below this share of it the panels would hide the game, and plain lines replace them.
const COMPACT_BELOW: f32 = 0.6;

/// The speed at which the dial is full, and the radians that it sweeps either side of the top.
const FULL_DIAL_KM_H: f32 = 120.0;
const DIAL_SWEEP: f32 = 2.3;
const KM_H_PER_M_S: f32 = 3.6;

/// Every reading fits; anything longer would be cut short.
fn format(arguments: fmt::Arguments<'_>) -> heapless::String<48> {
    let mut text = heapless::String::new();
    let _ = text.write_fmt(arguments);
    text
}

/// Rounded. Formatting a float instead would add many kilobytes to a firmware image.
fn whole(value: f32) -> u32 {
    (value.abs() + 0.5) as u32
}

pub(super) struct Layout<'a, 'b> {
    pub band: &'a mut Band<'b>,
    pub screen: Vec2,
    unit: f32,
}

impl Hud<'_> {
    pub(crate) fn paint(&self, band: &mut Band<'_>) {
        let screen = vec2(band.screen.width as f32, band.screen.height as f32);
        let unit = Self::unit(screen);
        if self.shade > 0.0 {
            band.wash(Ink(PANEL.0, self.shade.min(1.0)));
        }
        let mut layout = Layout { band, screen, unit };
        if unit < COMPACT_BELOW {
            layout.compact(self);
        } else {
            layout.full(self);
        }
        if let Some(share) = self.progress {
            layout.seek_bar(share.clamp(0.0, 1.0));
        }
        self.buttons.iter().for_each(|button| button.paint(band));
    }

    /// The pixels in one of a HUD at full size, on a screen of this many.
    #[doc(hidden)]
    pub fn unit(screen: Vec2) -> f32 {
        let turned = vec2(screen.max_element(), screen.min_element());
        (turned / FULL_SIZE).min_element().min(screen.x / NARROWEST)
    }

    /// The two ends of the seek bar on a screen of this many pixels, and how far from it a press still counts.
    #[doc(hidden)]
    pub fn seek_bar(screen: Vec2) -> ([Vec2; 2], f32) {
        let reach = 22.0 * Self::unit(screen).max(0.5);
        (
            [0.34, 0.76].map(|share| vec2(share * screen.x, screen.y - 1.4 * reach)),
            reach,
        )
    }

    /// The clock, the speed and the distance to the flag, for a small screen.
    pub(crate) fn status(&self) -> heapless::String<48> {
        let mut status = heapless::String::new();
        if let Some(clock) = self.clock {
            let _ = write!(status, "{}", Time(clock));
        }
        if let Some(place) = self.place {
            let _ = write!(status, " {}", Place(place));
        }
        if let Some(speed) = self.speed {
            let _ = write!(status, " {} km/h", whole(speed * KM_H_PER_M_S));
        }
        if let Some(flag) = self.flag {
            let _ = write!(status, " {} m", whole(flag.distance));
        }
        status
    }

    fn rates_text(&self) -> Option<heapless::String<48>> {
        let (steps, frames) = self
            .rates
            .map(|rates| (whole(rates.steps), whole(rates.frames)))?;
        Some(format(format_args!("sim {steps} Hz  draw {frames} fps")))
    }
}

impl Layout<'_, '_> {
    fn full(&mut self, hud: &Hud) {
        if let Some(clock) = hud.clock {
            self.clock(hud, clock);
        }
        if let Some(rates) = hud.rates_text() {
            let small = self.small();
            let corner = self.panel(Vec2::X, small.size(&rates));
            self.band.text(&rates, corner, small, TEXT);
        }
        if let Some(place) = hud.place {
            let (place, large) = (format(format_args!("{}", Place(place))), self.large(1.0));
            let corner = self.lowered_panel(Vec2::ZERO, large.size(&place), notes::BELOW_TOP_ROW);
            self.band.text(&place, corner, large, ACCENT);
        }
        self.keys(hud.keys);
        self.readouts(hud.readouts, hud.place.is_some());
        match hud.banner.or(hud.hint) {
            Some(_) => self.banner(hud.banner, hud.hint.or(hud.message)),
            None => self.message(hud.message.unwrap_or_default()),
        }
        if let Some(flag) = hud.flag {
            self.compass(flag);
        }
        if let Some(speed) = hud.speed {
            self.dial(speed, hud.has_pedals);
        }
    }

    /// Small letters stay crisp only at whole multiples.
    pub fn small(&self) -> Lettering {
        Lettering {
            font: &FONT_7X13,
            scale: libm::roundf(self.unit),
        }
    }

    pub fn bold(&self) -> Lettering {
        Lettering {
            font: &FONT_7X13_BOLD,
            ..self.small()
        }
    }

    pub fn large(&self, scale: f32) -> Lettering {
        Lettering {
            font: &FONT_10X20,
            scale: (scale * self.unit).max(1.0),
        }
    }

    /// Draws a panel around content of `size`, against the edges that `anchor` (0 to 1) names.
    /// Returns the content's top left corner.
    fn panel(&mut self, anchor: Vec2, size: Vec2) -> Vec2 {
        self.lowered_panel(anchor, size, 0.0)
    }

    /// The same, further down.
    pub fn lowered_panel(&mut self, anchor: Vec2, size: Vec2, drop: f32) -> Vec2 {
        let outer = size + vec2(24.0, 14.0) * self.unit;
        let inset = outer / 2.0 + MARGIN * self.unit;
        let centre = inset + (self.screen - 2.0 * inset) * anchor + Vec2::Y * drop * self.unit;
        self.band.panel(centre, outer, CORNER * self.unit, PANEL);
        centre - size / 2.0
    }

    fn clock(&mut self, hud: &Hud, clock: Duration) {
        let (large, small) = (self.large(1.5), self.small());
        let time = format(format_args!("{}", Time(clock)));
        let limit = hud
            .clock_limit
            .map(|limit| format(format_args!(" of {}", Time(limit))));
        let (limit, size) = (limit.unwrap_or_default(), large.size(&time));
        let corner = self.panel(Vec2::ZERO, size + small.size(&limit).with_y(0.0));
        self.band.text(&time, corner, large, TEXT);
        let beside = corner + vec2(size.x, 0.8 * (size.y - small.size("").y));
        self.band.text(&limit, beside, small, FAINT);
    }

    fn seek_bar(&mut self, share: f32) {
        let ([start, end], reach) = Hud::seek_bar(self.screen);
        let now = start.lerp(end, share);
        let strokes = [
            (start, end, 0.6, PANEL),
            (start, end, 0.12, TRACK),
            (start, now, 0.12, ACCENT),
            (now, now, 0.35, ACCENT),
        ];
        for (from, to, radius, ink) in strokes {
            self.band.panel(
                from.midpoint(to),
                to - from + 2.0 * radius * reach,
                radius * reach,
                ink,
            );
        }
    }

    fn compass(&mut self, flag: Bearing) {
        let (lettering, radius) = (self.large(1.5), 16.0 * self.unit);
        let distance = format(format_args!("{} m", whole(flag.distance)));
        let (size, indent) = (lettering.size(&distance), 2.6 * radius);
        let corner = self.panel(vec2(0.5, 0.0), size + Vec2::X * indent);
        self.band.arrow(
            corner + vec2(radius, size.y / 2.0),
            radius,
            flag.angle,
            ACCENT,
        );
        self.band
            .text(&distance, corner + Vec2::X * indent, lettering, TEXT);
    }

    fn dial(&mut self, speed: f32, has_pedals: bool) {
        let (unit, km_h) = (self.unit, speed * KM_H_PER_M_S);
        let radius = 58.0 * unit;
        let inset = radius + MARGIN * unit;
        let mut centre = self.screen - inset;
        if has_pedals {
            // They take both corners, and the jeep is in the middle: so beside the left one.
            centre.x = inset + 134.0 * unit;
        }
        self.band
            .panel(centre, Vec2::splat(2.0 * radius), radius, PANEL);
        let needle = DIAL_SWEEP * (2.0 * (km_h.abs() / FULL_DIAL_KM_H).min(1.0) - 1.0);
        for (end, ink) in [(DIAL_SWEEP, TRACK), (needle, ACCENT)] {
            self.band
                .arc(centre, 47.0 * unit, 7.0 * unit, [-DIAL_SWEEP, end], ink);
        }
        let reading = format(format_args!("{}", whole(km_h)));
        let label = if km_h <= -0.5 { "R km/h" } else { "km/h" };
        self.band.centred_text(
            &reading,
            centre - Vec2::Y * 2.0 * unit,
            self.large(2.2),
            TEXT,
        );
        self.band
            .centred_text(label, centre + Vec2::Y * 28.0 * unit, self.small(), FAINT);
    }

    fn keys(&mut self, keys: &[(&str, &str)]) {
        let (plain, bold) = (self.small(), self.bold());
        let widths = keys
            .iter()
            .map(|(key, action)| vec2(bold.size(key).x, plain.size(action).x));
        let Some(widths) = widths.reduce(Vec2::max) else {
            return;
        };
        let gap = plain.size("  ");
        let (indent, pitch) = (widths.x + gap.x, gap.y + 2.0 * plain.scale);
        let corner = self.panel(Vec2::Y, vec2(indent + widths.y, pitch * keys.len() as f32));
        for (line, (key, action)) in keys.iter().enumerate() {
            let start = corner + Vec2::Y * (pitch * line as f32 + plain.scale);
            self.band.text(key, start, bold, ACCENT);
            self.band
                .text(action, start + Vec2::X * indent, plain, TEXT);
        }
    }

    fn banner(&mut self, banner: Option<&str>, hint: Option<&str>) {
        let (large, plain) = (self.large(3.0), self.large(1.0));
        let hint = notes::lines(hint.unwrap_or_default(), self.letters_in_a_line());
        let lines = (banner.map(|text| (text, large, ACCENT)).into_iter())
            .chain(hint.map(|text| (text, plain, TEXT)));
        let sizes = lines
            .clone()
            .map(|(text, lettering, _)| lettering.size(text));
        let Some(size) = sizes.reduce(|all, one| vec2(all.x.max(one.x), all.y + one.y)) else {
            return;
        };
        let mut top = self.panel(vec2(0.5, 0.17), size) + Vec2::X * size.x / 2.0;
        for (text, lettering, ink) in lines {
            let height = Vec2::Y * lettering.size(text).y;
            self.band
                .centred_text(text, top + height / 2.0, lettering, ink);
            top += height;
        }
    }

    fn compact(&mut self, hud: &Hud) {
        let lettering = Lettering {
            font: &FONT_5X8,
            scale: 1.0,
        };
        let status = hud.status();
        if let Some(flag) = hud.flag {
            self.band
                .arrow(vec2(self.screen.x - 9.0, 9.0), 8.0, flag.angle, ACCENT);
        }
        let rates = hud.rates_text();
        let lines = [
            Some(status.as_str()).filter(|status| !status.is_empty()),
            rates.as_deref(),
            hud.banner,
            hud.hint,
        ];
        let width = (self.screen.x / lettering.size(" ").x) as usize;
        let message = notes::lines(hud.message.unwrap_or_default(), width.saturating_sub(1));
        for (line, text) in lines.into_iter().flatten().chain(message).enumerate() {
            let (corner, size) = (vec2(2.0, 1.0 + 10.0 * line as f32), lettering.size(text));
            self.band
                .panel(corner + size / 2.0, size + vec2(4.0, 2.0), 1.0, PANEL);
            self.band.text(text, corner, lettering, TEXT);
        }
    }
}
