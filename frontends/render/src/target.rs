//! What both rasterizers ask of a target and of their buffers.

use core::fmt;

use embedded_graphics::prelude::Size;

/// Why a frame was not drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DrawError<E> {
    /// A buffer holds less than one row of the target.
    BufferTooSmall {
        /// Pixels in the shorter buffer.
        pixels: usize,
        /// Pixels in a row.
        needed: usize,
    },
    /// The target is too wide or too tall.
    TargetTooLarge {
        /// Its width and height, in pixels.
        size: [u32; 2],
        /// The most of each.
        max_side: u32,
    },
    /// The target's own error.
    Target(E),
}

impl<E: fmt::Display> fmt::Display for DrawError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BufferTooSmall { pixels, needed } => {
                write!(
                    f,
                    "a buffer holds {pixels} pixels, but a row needs {needed}"
                )
            }
            Self::TargetTooLarge {
                size: [width, height],
                max_side,
            } => {
                write!(
                    f,
                    "the target is {width} x {height} pixels; the most is {max_side} each way"
                )
            }
            Self::Target(error) => error.fmt(f),
        }
    }
}

impl<E: core::error::Error> core::error::Error for DrawError<E> {}

/// How many rows of a target fit a buffer of so many pixels.
pub(crate) fn band_rows<E>(size: Size, pixels: usize, most: u32) -> Result<usize, DrawError<E>> {
    let needed = size.width as usize;
    match pixels.checked_div(needed) {
        _ if size.width.max(size.height) > most => Err(DrawError::TargetTooLarge {
            size: size.into(),
            max_side: most,
        }),
        Some(0) => Err(DrawError::BufferTooSmall { pixels, needed }),
        rows => Ok(rows.unwrap_or(1).min(most as usize)),
    }
}
