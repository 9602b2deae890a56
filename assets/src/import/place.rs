//! A place in a file, as a user writes it.

use std::fmt;
use std::str::FromStr;

use super::ValueError;

/// A place in the file that is imported.
///
/// As text it is `ROW,COL`, or the file's own coordinates with compass letters: `57.7N,11.9E` or `429400E,5150600N`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Place {
    /// A row and a column, from the north-west corner. In a mesh, its own two level coordinates.
    Numbers([f64; 2]),
    /// On the file's map.
    Map {
        /// The longitude or the easting.
        east: f64,
        /// The latitude or the northing.
        north: f64,
    },
}

impl FromStr for Place {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        let part = |part: &str| {
            let part = part.trim().to_uppercase();
            let digits = part.strip_suffix(['N', 'E', 'S', 'W']).unwrap_or(&part);
            let number: f64 = digits.trim_end_matches([' ', '°']).parse().ok()?;
            let letter = part[digits.len()..].chars().next();
            let sign = if matches!(letter, Some('S' | 'W')) {
                -1.0
            } else {
                1.0
            };
            number.is_finite().then_some((sign * number, letter))
        };
        let parts: Option<Vec<_>> = text.split(',').map(part).collect();
        match parts.as_deref() {
            Some(&[(first, None), (second, None)]) => Ok(Self::Numbers([first, second])),
            Some(
                &[(north, Some('N' | 'S')), (east, Some('E' | 'W'))]
                | &[(east, Some('E' | 'W')), (north, Some('N' | 'S'))],
            ) => Ok(Self::Map { east, north }),
            _ => Err(ValueError::new(
                "a place is ROW,COL, or coordinates with compass letters and decimal points, \
                      such as 57.7N,11.9E or 429400E,5150600N",
            )),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Numbers([first, second]) => write!(f, "{first},{second}"),
            Self::Map { east, north } => {
                let tidy = |number: f64| (number.abs() * 1e5).round() / 1e5;
                let up = if north < 0.0 { 'S' } else { 'N' };
                let along = if east < 0.0 { 'W' } else { 'E' };
                write!(f, "{}{up},{}{along}", tidy(north), tidy(east))
            }
        }
    }
}
