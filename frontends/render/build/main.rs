//! Generates the art that the crate embeds: grass, clouds, the stamps of veils, and the flutter of the flag.

mod flag;
mod noise;
mod stamps;

use std::{env, error::Error, fs, path::PathBuf};

use noise::fractal;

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

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("grass.bin"), mipmaps(&fractal(GRASS, 256)))?;
    fs::write(out.join("clouds.bin"), mipmaps(&fractal(CLOUDS, 128)))?;
    fs::write(out.join("stamps.bin"), stamps::stamps())?;
    Ok(fs::write(out.join("flag.bin"), flag::record()?)?)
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
