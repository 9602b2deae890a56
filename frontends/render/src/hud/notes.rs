//! A level's own words on the screen: its message and its readouts.

use core::fmt::{self, Write};

use glam::{Vec2, vec2};
use truestep_game::logic::Readout;

use super::layout::{ACCENT, FAINT, Layout, TEXT};

/// The most letters in a line of a message.
const LINE: usize = 64;
/// In pixels at full size: how far the clock and the compass reach down.
pub(super) const BELOW_TOP_ROW: f32 = 52.0;
/// And the place in a race, under the clock.
const PLACE_ROW: f32 = 42.0;

/// Breaks a text at spaces into lines of up to `width` letters.
pub(super) fn lines(mut text: &str, width: usize) -> impl Iterator<Item = &str> + Clone {
    core::iter::from_fn(move || {
        text = text.trim_start();
        let end = match text.char_indices().nth(width.max(1)) {
            None => text.len(),
            Some((over, letter)) if letter.is_whitespace() => over,
            Some((over, _)) => text[..over].rfind(char::is_whitespace).unwrap_or(over),
        };
        let line;
        (line, text) = text.split_at(text[..end].find('\n').unwrap_or(end));
        (!line.is_empty()).then_some(line)
    })
}

/// A readout's value and unit.
pub(super) struct Reading<'a>(pub &'a Readout<'a>);

impl fmt::Display for Reading<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Readout {
            value, unit, word, ..
        } = *self.0;
        let decimals = usize::from(self.0.decimals.min(9));
        let scale = 10_i64.pow(decimals as u32);
        let scaled: i64 = value.saturating_mul_int(scale).saturating_round().to_num();
        let (sign, whole) = (if scaled < 0 { "-" } else { "" }, scaled.abs() / scale);
        match (word, decimals) {
            (Some(word), _) => f.write_str(word)?,
            (None, 0) => write!(f, "{sign}{whole}")?,
            (None, _) => write!(f, "{sign}{whole}.{:0decimals$}", scaled.abs() % scale)?,
        }
        if unit.is_empty() {
            Ok(())
        } else {
            write!(f, " {unit}")
        }
    }
}

impl Reading<'_> {
    fn text(&self) -> heapless::String<64> {
        let mut text = heapless::String::new();
        _ = write!(text, "{self}");
        text
    }
}

impl Layout<'_, '_> {
    /// Of the large letters, so as to stay clear of the readouts and a menu.
    pub(super) fn letters_in_a_line(&self) -> usize {
        ((0.54 * self.screen.x / self.large(1.0).size(" ").x) as usize).min(LINE)
    }

    /// Under the compass.
    pub(super) fn message(&mut self, text: &str) {
        let lettering = self.large(1.0);
        let letter = lettering.size(" ");
        let lines = lines(text, self.letters_in_a_line());
        let sizes = lines.clone().map(|line| lettering.size(line));
        let Some(size) = sizes.reduce(|all, one| vec2(all.x.max(one.x), all.y + one.y)) else {
            return;
        };
        let top = self.lowered_panel(vec2(0.5, 0.0), size, BELOW_TOP_ROW) + Vec2::X * size.x / 2.0;
        for (index, line) in lines.enumerate() {
            self.band.centred_text(
                line,
                top + Vec2::Y * letter.y * (index as f32 + 0.5),
                lettering,
                TEXT,
            );
        }
    }

    /// Under the clock.
    pub(super) fn readouts(&mut self, readouts: &[Readout<'_>], has_place: bool) {
        let (small, bold) = (self.small(), self.bold());
        let widths = readouts
            .iter()
            .map(|own| vec2(small.size(own.label).x, bold.size(&Reading(own).text()).x));
        let Some(widths) = widths.reduce(Vec2::max) else {
            return;
        };
        let (gap, pitch) = (small.size("  ").x, small.size("").y + 3.0 * small.scale);
        let size = vec2(widths.x + gap + widths.y, pitch * readouts.len() as f32);
        let corner = self.lowered_panel(
            Vec2::ZERO,
            size,
            BELOW_TOP_ROW + PLACE_ROW * f32::from(has_place),
        );
        for (line, readout) in readouts.iter().enumerate() {
            let start = corner + Vec2::Y * (pitch * line as f32 + 2.0 * small.scale);
            self.band.text(readout.label, start, small, FAINT);
            self.band.text(
                &Reading(readout).text(),
                start + Vec2::X * (widths.x + gap),
                bold,
                ACCENT,
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    #[test]
    fn lines_break_at_spaces_and_lose_no_letter() {
        let lines = |text, width| super::lines(text, width).collect::<Vec<_>>();
        assert_eq!(lines("push the ball over", 8), ["push the", "ball", "over"]);
        assert_eq!(lines("überlänge\nso", 4), ["über", "läng", "e", "so"]);
        assert!(lines("  ", 0).is_empty());
    }
}
