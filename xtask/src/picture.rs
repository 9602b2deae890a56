//! Pictures, to compare and to keep.

use std::fs::File;
use std::io::BufWriter;
use std::ops::Range;
use std::path::Path;

use anyhow::Result;

/// Red, green and blue, row by row.
#[derive(Default)]
pub struct Picture {
    width: usize,
    pixels: Vec<[u8; 3]>,
}

impl Picture {
    pub fn new(width: usize, pixels: Vec<[u8; 3]>) -> Self {
        Self { width, pixels }
    }

    /// The pixels of a rectangle that pass a test.
    pub fn count(
        &self,
        columns: Range<usize>,
        rows: Range<usize>,
        test: impl Fn([i32; 3]) -> bool,
    ) -> usize {
        let pixels = rows.flat_map(|row| &self.pixels[row * self.width..][columns.clone()]);
        pixels.filter(|pixel| test(pixel.map(i32::from))).count()
    }

    /// The share of pixels that differ from those of another picture.
    pub fn share_unlike(&self, other: &Self) -> f64 {
        self.pixels
            .iter()
            .zip(&other.pixels)
            .filter(|(a, b)| a != b)
            .count() as f64
            / self.pixels.len() as f64
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let mut encoder = png::Encoder::new(
            BufWriter::new(File::create(path)?),
            self.width as u32,
            (self.pixels.len() / self.width.max(1)) as u32,
        );
        encoder.set_color(png::ColorType::Rgb);
        Ok(encoder
            .write_header()?
            .write_image_data(self.pixels.as_flattened())?)
    }
}
