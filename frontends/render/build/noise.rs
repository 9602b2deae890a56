//! Value noise that tiles.

/// A square of `size` x `size` sums of octaves of value noise.
pub fn fractal(octaves: &[(usize, f32)], size: usize) -> Vec<f32> {
    let texel = |index: usize| {
        let octave = |&(cells, amplitude): &(usize, f32)| {
            amplitude * value_noise(index % size, index / size, size / cells, cells)
        };
        octaves.iter().map(octave).sum()
    };
    (0..size * size).map(texel).collect()
}

/// Smooth noise from -1 to 1, on a lattice of `pitch` texels that wraps after `cells`.
fn value_noise(x: usize, y: usize, pitch: usize, cells: usize) -> f32 {
    // Shifted, so that the lattices of different octaves do not line up.
    let (x, y) = (x + pitch / 3, y + pitch * 2 / 3);
    let at = |dx: usize, dy: usize| {
        let (column, row) = ((x / pitch + dx) % cells, (y / pitch + dy) % cells);
        scramble((cells << 16 | row << 8 | column) as u32)
    };
    let blend = |a: f32, b: f32, along: usize| {
        let t = (along % pitch) as f32 / pitch as f32;
        a + (b - a) * t * t * (3.0 - 2.0 * t)
    };
    let (upper, lower) = (blend(at(0, 0), at(1, 0), x), blend(at(0, 1), at(1, 1), x));
    blend(upper, lower, y)
}

/// Maps a key to -1..1 by multiplicative hashing with the golden ratio.
fn scramble(mut key: u32) -> f32 {
    for _ in 0..3 {
        key = key.wrapping_mul(0x9e37_79b9);
        key ^= key >> 15;
    }
    key as i32 as f32 / i32::MAX as f32
}
