//! Generates the two tiling grey textures that `src/raster/texture.rs` embeds.

use std::{env, fs, io, path::PathBuf};

/// `(lattice cells across the tile, amplitude)`. Grass has little of the longest waves, which
/// would show where the tile repeats.
const GRASS: &[(usize, f32)] = &[
    (8, 0.14),
    (16, 0.2),
    (32, 0.24),
    (64, 0.28),
    (128, 0.38),
    (256, 0.42),
];
const CLOUDS: &[(usize, f32)] = &[(4, 0.36), (8, 0.5), (16, 0.32), (32, 0.2), (64, 0.12)];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("grass.bin"), mipmaps(&fractal(GRASS, 256)))?;
    fs::write(out.join("clouds.bin"), mipmaps(&fractal(CLOUDS, 128)))
}

/// A square of `size` x `size` sums of octaves of value noise.
fn fractal(octaves: &[(usize, f32)], size: usize) -> Vec<f32> {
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

/// Every mipmap, the smallest first. Each texel is stored as the 2 x 2 block that starts at it.
fn mipmaps(texels: &[f32]) -> Vec<u8> {
    let size = texels.len().isqrt();
    let block = |x: usize, y: usize| {
        [(0, 0), (1, 0), (0, 1), (1, 1)]
            .map(|(dx, dy)| texels[(y + dy) % size * size + (x + dx) % size])
    };
    let mut bytes = Vec::new();
    if size > 1 {
        let half = size / 2;
        let mean = |index: usize| {
            block(index % half * 2, index / half * 2)
                .iter()
                .sum::<f32>()
                / 4.0
        };
        bytes = mipmaps(&(0..half * half).map(mean).collect::<Vec<_>>());
    }
    let blocks = (0..size * size).flat_map(|index| block(index % size, index / size));
    bytes.extend(blocks.map(|value| (128.0 + 127.0 * value) as u8));
    bytes
}
