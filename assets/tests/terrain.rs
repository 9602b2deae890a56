//! Height maps.

mod support;

use std::fs;

use png::{BitDepth, ColorType};
use support::{BALL, bake_in, start, write_png};
use tempfile::{TempDir, tempdir};
use truestep::{Shape, Vec3, real, vec3};

const GREY: (ColorType, BitDepth) = (ColorType::Grayscale, BitDepth::Eight);
const TERRAIN: &str = "[terrain]\nheightmap = 'map.png'\ncell = [2, 5]\nheight = [10, 61]\n";
/// Three columns and two rows. Each level is a fifth of a metre.
const LEVELS: [u8; 6] = [0, 5, 10, 100, 200, 255];

fn folder_with(size: [u32; 2], format: (ColorType, BitDepth), pixels: &[u8]) -> TempDir {
    let folder = tempdir().unwrap();
    write_png(&folder.path().join("map.png"), size, format, pixels);
    folder
}

fn assert_near(got: Vec3, want: Vec3) {
    assert!(
        (got - want).length() < real!(0.0001),
        "{got:?} is not {want:?}"
    );
}

fn vertex(folder: &TempDir, column: u32, row: u32) -> Vec3 {
    let game = start(bake_in(folder.path(), TERRAIN));
    let Shape::Geometry(id) = game.world().bodies().next().unwrap().shape() else {
        panic!("slot 0 is not the terrain");
    };
    game.world().height_field(id).unwrap().vertex(column, row)
}

fn refusal(folder: &TempDir, source: &str) -> String {
    bake_in(folder.path(), source).unwrap_err().to_string()
}

#[test]
fn columns_run_along_x_and_rows_along_z_from_black_to_white() {
    let folder = folder_with([3, 2], GREY, &LEVELS);
    assert_near(vertex(&folder, 0, 0), vec3!(-2, 10, -2.5));
    assert_near(vertex(&folder, 2, 0), vec3!(2, 12, -2.5));
    assert_near(vertex(&folder, 2, 1), vec3!(2, 61, 2.5));
}

#[test]
fn sixteen_bits_keep_their_low_byte() {
    let folder = folder_with(
        [2, 2],
        (ColorType::Grayscale, BitDepth::Sixteen),
        &[0, 0, 1, 200, 0, 0, 0, 0],
    );
    // 456 / 65,535 of 51 m.
    assert_near(vertex(&folder, 1, 0), vec3!(1, 10.35486, -2.5));
}

#[test]
fn every_colour_type_gives_the_same_grey() {
    let plain = bake_in(folder_with([3, 2], GREY, &LEVELS).path(), TERRAIN).unwrap();
    type Pixel = fn(u8) -> Vec<u8>;
    let formats: [(_, _, Pixel); 5] = [
        (ColorType::Grayscale, BitDepth::Sixteen, |grey| {
            vec![grey; 2]
        }),
        (ColorType::GrayscaleAlpha, BitDepth::Eight, |grey| {
            vec![grey, 7]
        }),
        (ColorType::Rgb, BitDepth::Sixteen, |grey| vec![grey; 6]),
        (ColorType::Rgba, BitDepth::Eight, |grey| {
            vec![grey, grey, grey, 7]
        }),
        (ColorType::Indexed, BitDepth::Eight, |grey| vec![255 - grey]),
    ];
    for (colour, depth, pixel) in formats {
        let folder = folder_with([3, 2], (colour, depth), &LEVELS.map(pixel).concat());
        assert_eq!(
            bake_in(folder.path(), TERRAIN).unwrap(),
            plain,
            "{colour:?}"
        );
    }
}

#[test]
fn on_terrain_measures_from_the_ground() {
    let folder = folder_with([3, 2], GREY, &LEVELS);
    let source = |x| {
        format!(
            "{TERRAIN}position = [100, 1, 0]\n{BALL}on_terrain = true\nposition = [{x}, 3, -2.5]"
        )
    };
    let game = start(bake_in(folder.path(), source(101)));
    assert_near(
        game.world().bodies().nth(1).unwrap().position(),
        vec3!(101, 15.5, -2.5),
    );
    assert!(refusal(&folder, &source(103)).contains("spans x = 98 to 102 and z = -2.5 to 2.5"));
}

#[test]
fn a_path_may_have_backslashes_and_accents() {
    let folder = folder_with([3, 2], GREY, &LEVELS);
    let plain = bake_in(folder.path(), TERRAIN).unwrap();
    for name in ["top.png", "height.png"] {
        write_png(&folder.path().join("été").join(name), [3, 2], GREY, &LEVELS);
    }
    for path in [
        r"'été\top.png'",
        r#""été\\top.png""#,
        r#""été\top.png""#,
        r#""été\height.png""#,
    ] {
        let source = TERRAIN.replace("'map.png'", path);
        assert_eq!(bake_in(folder.path(), source), Ok(plain.clone()), "{path}");
    }
    for key in ["photo", "shine_map", "detail"] {
        let [plain, windows] = [r"'été/height.png'", r#""été\height.png""#].map(|path| {
            let source = TERRAIN.replace("'map.png'", &format!("'map.png'\n{key} = {path}"));
            bake_in(folder.path(), source)
        });
        assert_eq!(windows, Ok(plain.unwrap()), "{key}");
    }
}

#[test]
fn a_bad_height_map_is_refused_by_name_and_cause() {
    let folder = folder_with([3, 2], GREY, &LEVELS);
    let map = folder.path().join("map.png");
    let refused_for = |cause: &str| {
        let message = refusal(&folder, TERRAIN);
        let named = ["level.toml:2:", "map.png", cause].map(|part| message.contains(part));
        assert_eq!(named, [true; 3], "{message}");
    };
    let whole = fs::read(&map).unwrap();
    fs::write(&map, &whole[..whole.len() - 22]).unwrap();
    refused_for("truncated");
    fs::write(&map, "not a picture at all").unwrap();
    refused_for("neither a PNG nor a JPEG");
    write_png(&map, [6, 1], GREY, &LEVELS);
    refused_for("6 x 1 samples; allowed is at least 2 x 2");
    write_png(
        &map,
        [2, 2],
        (ColorType::Rgb, BitDepth::Eight),
        &[0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0],
    );
    refused_for("row 1, column 0 is coloured");
    drop(png::Encoder::new(fs::File::create(&map).unwrap(), 60_000, 60_000).write_header());
    refused_for("60000 x 60000 samples");
    fs::remove_file(&map).unwrap();
    refused_for("cannot read");
}

#[test]
fn a_terrain_out_of_range_is_refused_at_its_key() {
    let folder = folder_with([3, 2], GREY, &LEVELS);
    for (good, bad, line, range) in [
        ("[2, 5]", "[2, 0]", ":3:", "0.01 to 500 m"),
        ("[10, 61]", "[10, 1e6]", ":4:", "12000 m"),
        ("[10, 61]", "[61, 10]", ":4:", "black comes first"),
        ("[10, 61]", "[10, 61]\nfriction = -1", ":5:", "0 to 10"),
    ] {
        let message = refusal(&folder, &TERRAIN.replace(good, bad));
        assert!(
            message.contains(line) && message.contains(range),
            "{message}"
        );
    }
}
