//! A picture at another size.

use super::{Picture, Rgba};

/// Where the new picture's two edges fall along an axis, in the old one's pixels.
pub(crate) type Span = [f64; 2];

impl Picture {
    pub fn resized(&self, size: [usize; 2]) -> Self {
        self.resampled(size, self.size.map(|count| [0.0, count as f64]))
    }

    /// Each new pixel is the mean of what it covers, or of an old pixel's width if that is more: so it shrinks without
    /// aliasing, and grows smoothly. What is clear lends no colour, and what is outside is clear.
    pub fn resampled(&self, size: [usize; 2], spans: [Span; 2]) -> Self {
        let [across, down] = [0, 1].map(|axis| taps(self.size[axis], size[axis], spans[axis]));
        let left = across.iter().map(|tap| tap.0).min().unwrap_or(0);
        let right = across.iter().map(|tap| tap.0 + tap.1.len()).max();
        let mut line = vec![[0.0_f32; 4]; right.unwrap_or(0) - left];
        let mut pixels = Vec::with_capacity(size[0] * size[1]);
        for (first, weights) in &down {
            line.fill([0.0; 4]);
            for (row, &weight) in self.pixels[first * self.size[0]..]
                .chunks(self.size[0])
                .zip(weights)
            {
                for (sum, &pixel) in line.iter_mut().zip(&row[left..]) {
                    add(sum, premultiplied(pixel), weight);
                }
            }
            pixels.extend(across.iter().map(|(first, weights)| {
                let mut sum = [0.0; 4];
                for (&pixel, &weight) in line[first - left..].iter().zip(weights) {
                    add(&mut sum, pixel, weight);
                }
                // With no alpha the quotients are NaN, which becomes 0.
                let [red, green, blue, alpha] = sum;
                [red / alpha, green / alpha, blue / alpha, alpha].map(|level| (level + 0.5) as u8)
            }));
        }
        Self { size, pixels }
    }
}

#[inline]
fn premultiplied(pixel: Rgba) -> [f32; 4] {
    let [red, green, blue, alpha] = pixel.map(f32::from);
    [red * alpha, green * alpha, blue * alpha, alpha]
}

#[inline]
fn add(sum: &mut [f32; 4], pixel: [f32; 4], weight: f32) {
    *sum = [0, 1, 2, 3].map(|channel| sum[channel] + pixel[channel] * weight);
}

/// For each new pixel, the first old one that it is made of, and their weights.
fn taps(old: usize, new: usize, [start, end]: Span) -> Vec<(usize, Vec<f32>)> {
    let step = (end - start) / new as f64;
    let reach = step.abs().max(1.0) / 2.0;
    let tap = |index: usize| {
        let middle = start + (index as f64 + 0.5) * step;
        let [from, to] = [middle - reach, middle + reach].map(|edge| edge.clamp(0.0, old as f64));
        let share =
            |pixel: usize| (to.min(pixel as f64 + 1.0) - from.max(pixel as f64)) / (to - from);
        let covered = (from as usize..to.ceil() as usize).filter(|_| from < to);
        (
            from as usize,
            covered.map(|pixel| share(pixel) as f32).collect(),
        )
    };
    (0..new).map(tap).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(pixels: &[Rgba]) -> Picture {
        Picture {
            size: [pixels.len(), 1],
            pixels: pixels.to_vec(),
        }
    }

    fn greys(levels: &[u8]) -> Picture {
        row(&levels
            .iter()
            .map(|&grey| [grey, grey, grey, 255])
            .collect::<Vec<_>>())
    }

    #[test]
    fn shrinking_takes_means_and_growing_interpolates() {
        assert_eq!(
            greys(&[0, 30, 60, 200, 100, 0]).resized([2, 1]),
            greys(&[30, 100])
        );
        assert_eq!(greys(&[0, 200]).resized([4, 1]), greys(&[0, 50, 150, 200]));
        assert_eq!(greys(&[7, 9, 250]).resized([3, 1]), greys(&[7, 9, 250]));
    }

    #[test]
    fn what_is_clear_lends_no_colour_and_what_is_outside_is_clear() {
        let edge = row(&[[200, 0, 0, 255], [0, 255, 0, 0]]);
        assert_eq!(edge.resized([1, 1]), row(&[[200, 0, 0, 128]]));
        let shifted = greys(&[10, 20]).resampled([3, 1], [[1.0, 4.0], [0.0, 1.0]]);
        assert_eq!(shifted, row(&[[20, 20, 20, 255], [0; 4], [0; 4]]));
    }
}
