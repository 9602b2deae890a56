//! What can be pressed: the keys of a touch screen, and the entries of a menu.

use embedded_graphics::mono_font::iso_8859_1::{FONT_7X13_BOLD, FONT_10X20};
use glam::{Vec2, vec2};

use super::layout::{ACCENT, PANEL, TEXT};
use super::paint::{Ink, Lettering};
use crate::band::Band;

const DARK_TEXT: Ink = Ink(0x181410, 1.0);

/// A labelled rectangle of the screen. Lengths are pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Button<'a> {
    /// Its middle.
    pub centre: Vec2,
    /// Its width and height.
    pub size: Vec2,
    /// What it says.
    pub label: &'a str,
    /// A picture above that, with its width: `0xRRGGBB`, row by row.
    pub picture: Option<(&'a [u32], u32)>,
    /// Whether it is chosen, or held down.
    pub is_lit: bool,
}

impl<'a> Button<'a> {
    /// The share of its height that its label takes, under a picture.
    pub const CAPTION: f32 = 0.24;

    /// With no picture, and not lit.
    pub fn new(centre: Vec2, size: Vec2, label: &'a str) -> Self {
        Self {
            centre,
            size,
            label,
            picture: None,
            is_lit: false,
        }
    }

    /// Whether a point of the screen is on it.
    pub fn holds(&self, point: Vec2) -> bool {
        (point - self.centre).abs().cmple(self.size / 2.0).all()
    }

    pub(super) fn paint(&self, band: &mut Band<'_>) {
        let (ground, ink) = if self.is_lit {
            (ACCENT, DARK_TEXT)
        } else {
            (PANEL, TEXT)
        };
        let rim = 0.04 * self.size.min_element();
        band.panel(self.centre, self.size, (5.0 * rim).min(12.0), ground);
        let mut room = self.size;
        if let Some(picture) = self.picture {
            room.y *= Self::CAPTION;
            let size = self.size - vec2(2.0 * rim, rim + room.y);
            band.picture(self.centre - self.size / 2.0 + rim, size, picture);
        }
        let large = Lettering {
            font: &FONT_10X20,
            scale: 1.0,
        };
        let fit = (room * vec2(0.86, 0.8) / large.size(self.label)).min_element();
        let lettering = match fit {
            ..1.0 => Lettering {
                font: &FONT_7X13_BOLD,
                scale: 1.0,
            },
            ..1.5 => large,
            _ => Lettering {
                scale: 1.5,
                ..large
            },
        };
        band.centred_text(
            self.label,
            self.centre + Vec2::Y * (self.size.y - room.y) / 2.0,
            lettering,
            ink,
        );
    }
}
