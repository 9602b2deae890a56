//! PNG files.

use png::{BitDepth, ColorType};
use serde_json::json;

use crate::files::*;

const CORNERS: &str = "--at 0,0 --at 0,1 --at 1,0 --at 1,1";

#[test]
fn a_plain_picture_of_any_depth_and_colour_type_runs_from_0_to_1() {
    let thirds = |pixel: fn(u8) -> Vec<u8>| [0, 85, 170, 255].map(pixel).concat();
    for (colour, depth, pixels) in [
        (
            ColorType::Grayscale,
            BitDepth::Two,
            vec![0b0001_0000, 0b1011_0000],
        ),
        (ColorType::Grayscale, BitDepth::Four, vec![0x05, 0xaf]),
        (
            ColorType::Grayscale,
            BitDepth::Sixteen,
            thirds(|level| vec![level; 2]),
        ),
        (
            ColorType::GrayscaleAlpha,
            BitDepth::Eight,
            thirds(|level| vec![level, 0]),
        ),
        (
            ColorType::Rgb,
            BitDepth::Eight,
            thirds(|level| vec![level; 3]),
        ),
        (
            ColorType::Rgba,
            BitDepth::Sixteen,
            thirds(|level| [&[level; 6][..], &[9, 9]].concat()),
        ),
    ] {
        let got = with_file("a.png", png([2, 2], colour, depth, &pixels))
            .json(&format!("inspect a.png {CORNERS}"));
        assert_near(&got["values"], &[0.0, 1.0 / 3.0, 2.0 / 3.0, 1.0], 1e-7);
        assert_eq!(got["cell"], json!(null));
    }
}

#[test]
fn a_plain_picture_says_what_scale_it_was_given() {
    let pixels: Vec<u8> = (0..41 * 41)
        .map(|index| (index % 41 * 255 / 40) as u8)
        .collect();
    let folder = with_file(
        "a.png",
        png([41, 41], ColorType::Grayscale, BitDepth::Eight, &pixels),
    );
    let notes = folder.expect(0, "import a.png --out out").1;
    assert!(
        notes.contains("1 m apart; --cell") && notes.contains("white as 4.0 m; --heights"),
        "{notes}"
    );
    let notes = folder
        .expect(
            0,
            "import a.png --out out --force --cell 2x3 --heights -5:7",
        )
        .1;
    assert_eq!(notes, "");
    assert_near(
        &level_numbers(&folder, "[terrain]", "cell"),
        &[2.0, 3.0],
        0.0,
    );
    assert_near(
        &level_numbers(&folder, "[terrain]", "height"),
        &[-5.0, 7.0],
        0.0,
    );
}

#[test]
fn a_tile_is_refused_until_its_encoding_and_its_place_are_given() {
    let pixels = [
        [128, 0, 0, 255],
        [130, 1, 128, 255],
        [1, 134, 160, 255],
        [0; 4],
    ]
    .concat();
    let folder = with_file(
        "a.png",
        png([2, 2], ColorType::Rgba, BitDepth::Eight, &pixels),
    );
    folder.refuses(
        "import a.png --out out",
        &["a.png", "--encoding terrarium or terrain-rgb"],
    );
    folder.refuses(
        "import a.png --out out --encoding terrarium",
        &["a.png", "--tile", "--cell"],
    );
    let got = folder.json(&format!(
        "inspect a.png --encoding terrarium --cell 5 {CORNERS}"
    ));
    assert_eq!(got["values"], json!([0.0, 513.5, -32377.375, null]));
    let got = folder.json("inspect a.png --encoding terrain-rgb --tile 20/0/524288 --at 1,0");
    assert_near(&got["values"], &[0.0], 1e-6);
    // The equator's 40,075,017 m make 2²⁰ such tiles, and a degree of latitude is 0.67% shorter there.
    assert_near(&got["cell"], &[19.109, 18.981], 0.001);

    std::fs::create_dir_all(folder.path("20/0")).unwrap();
    folder.write("20/0/524288.png", folder.read("a.png"));
    assert_eq!(
        folder.json("inspect 20/0/524288.png --encoding terrain-rgb")["cell"],
        got["cell"]
    );
}

#[test]
fn a_picture_that_is_cut_short_or_claims_too_much_is_refused() {
    let noise: Vec<u8> = (0..64 * 64_u32)
        .map(|index| (index.wrapping_mul(2_654_435_761) >> 13) as u8)
        .collect();
    let whole = png([64, 64], ColorType::Grayscale, BitDepth::Eight, &noise);
    with_file("a.png", &whole[..whole.len() / 2])
        .refuses("import a.png --out out", &["a.png", "truncated"]);
    for (side, words) in [(16_000, "truncated"), (2_000_000, "268435456")] {
        let mut bytes = Vec::new();
        drop(
            png::Encoder::new(&mut bytes, side, side)
                .write_header()
                .unwrap(),
        );
        with_file("a.png", bytes).refuses("import a.png --out out", &["a.png", words]);
    }
}
