//! Baking sources from strings and scratch folders.

#![allow(dead_code, reason = "each test program uses a part")]

use std::fs::{self, File};
use std::path::Path;

use png::{BitDepth, ColorType};
use truestep_assets::{BakeError, bake_source};
use truestep_game::{Game, Level};

pub type TestGame = Game<Vec<u64>, Vec<u8>>;

pub const BALL: &str = "[[body]]\nshape = { type = \"sphere\", radius = 0.5 }\n";

pub fn bake_in(folder: &Path, source: impl AsRef<[u8]>) -> Result<Vec<u8>, BakeError> {
    bake_source(&folder.join("level.toml"), source.as_ref()).map(|baked| baked.bytes)
}

pub fn bake(source: impl AsRef<[u8]>) -> Result<Vec<u8>, BakeError> {
    bake_in(Path::new(""), source)
}

pub fn start(baked: Result<Vec<u8>, BakeError>) -> TestGame {
    let baked = baked.unwrap_or_else(|error| panic!("{error}"));
    let capacity = Level::parse(&baked).unwrap().capacity();
    Game::new(baked, capacity, vec![0; capacity.words()]).unwrap()
}

pub fn write_png(path: &Path, size: [u32; 2], format: (ColorType, BitDepth), pixels: &[u8]) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let mut encoder = png::Encoder::new(File::create(path).unwrap(), size[0], size[1]);
    encoder.set_color(format.0);
    encoder.set_depth(format.1);
    if format.0 == ColorType::Indexed {
        encoder.set_palette(
            (0..=255)
                .rev()
                .flat_map(|grey| [grey; 3])
                .collect::<Vec<u8>>(),
        );
    }
    encoder
        .write_header()
        .unwrap()
        .write_image_data(pixels)
        .unwrap();
}
