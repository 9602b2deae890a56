//! Baking sources from strings and scratch folders.

#![allow(dead_code, reason = "each test program uses a part")]

use std::fs::{self, File};
use std::path::Path;

use png::{BitDepth, ColorType};
use tempfile::TempDir;
use truestep_assets::{BakeError, bake_source};
use truestep_game::{Game, Level, LevelDef};

pub type TestGame = Game<Vec<u64>, Vec<u8>>;

pub const BALL: &str = "[[body]]\nshape = { type = \"sphere\", radius = 0.5 }\n";

/// The outline of an L of three square metres.
pub const ELL: [[f64; 2]; 6] = [
    [0.0, 0.0],
    [2.0, 0.0],
    [2.0, 1.0],
    [1.0, 1.0],
    [1.0, 2.0],
    [0.0, 2.0],
];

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

/// A folder with some text files.
pub fn folder_of(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

/// Writes a picture whose `pixel` is given its column and row.
pub fn paint(folder: &TempDir, name: &str, size: [u32; 2], pixel: impl Fn(u32, u32) -> [u8; 3]) {
    let pixels = (0..size[0] * size[1]).flat_map(|index| pixel(index % size[0], index / size[0]));
    let (path, format) = (folder.path().join(name), (ColorType::Rgb, BitDepth::Eight));
    write_png(&path, size, format, &pixels.collect::<Vec<_>>());
}

#[track_caller]
pub fn assert_refused(folder: &TempDir, source: &str, words: &str) {
    let error = bake_in(folder.path(), source).unwrap_err().to_string();
    assert!(error.contains(words), "{error}");
}

#[track_caller]
pub fn assert_refused_at_last_line(source: &str, words: &str) {
    let error = bake(source).expect_err(source);
    assert!(error.cause().contains(words), "{error}");
    assert_eq!(error.line(), Some(source.lines().count()), "{error}");
}

/// The source simulates exactly as a level that was built with the Rust API.
#[track_caller]
pub fn assert_same_simulation(source: &str, level: &LevelDef<'_>) {
    let id = |baked: &[u8]| Level::parse(baked).unwrap().simulation_id();
    let baked = bake(source).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(id(&baked), id(&level.write(Vec::new())), "{source}");
}

/// An OBJ file of a prism: an anticlockwise outline in x and y, from z = 0 to `depth`.
pub fn prism(outline: &[[f64; 2]], depth: f64) -> String {
    let count = outline.len();
    let ring = |z| outline.iter().map(move |[x, y]| format!("v {x} {y} {z}\n"));
    let mut text: String = ring(0.0).chain(ring(depth)).collect();
    let face = |corners: Vec<usize>| {
        let numbers = corners.iter().map(|corner| format!(" {}", corner + 1));
        format!("f{}\n", numbers.collect::<String>())
    };
    text += &face((0..count).rev().collect());
    text += &face((count..2 * count).collect());
    for (from, to) in (0..count).map(|from| (from, (from + 1) % count)) {
        text += &face(vec![from, to, to + count, from + count]);
    }
    text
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
