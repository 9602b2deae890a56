//! Amounts of RAM and flash, as people write and read them.

use std::fmt;
use std::ops::Add;
use std::str::FromStr;

/// In bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Room {
    pub ram: u64,
    pub flash: u64,
}

impl Add for Room {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            ram: self.ram.saturating_add(other.ram),
            flash: self.flash.saturating_add(other.flash),
        }
    }
}

impl FromStr for Room {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let both = text
            .split_once(',')
            .and_then(|(ram, flash)| bytes(ram).zip(bytes(flash)));
        let (ram, flash) =
            both.ok_or("it is RAM and flash with a comma between, in bytes, K or M: 192K,1.5M")?;
        Ok(Self { ram, flash })
    }
}

/// As on a chip's data sheet, a K is 1,024 however it is spelt.
fn bytes(text: &str) -> Option<u64> {
    let text = text.trim().to_lowercase();
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = match &text[number.len()..] {
        "" | "b" => 1,
        "k" | "kb" | "kib" => 1 << 10,
        "m" | "mb" | "mib" => 1 << 20,
        _ => return None,
    };
    let number: f64 = number.trim().parse().ok()?;
    (number >= 0.0).then_some((number * f64::from(unit)) as u64)
}

/// It is rounded up, so that what is needed never looks less than it is.
pub struct Size(pub u64);

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tenths = |unit: f64| (10.0 * self.0 as f64 / unit).ceil() / 10.0;
        f.pad(&match self.0 {
            ..1024 => format!("{} B", self.0),
            1024..10_485_760 => format!("{} KiB", tenths(1024.0)),
            _ => format!("{} MiB", tenths(1_048_576.0)),
        })
    }
}
